"""Words around a commitment that the checks cannot place. They may be a hedge that no list holds."""

from collections.abc import Iterator
from itertools import islice, pairwise, takewhile

from core.values import phrase
from extraction.checks.answers import agrees, only_acknowledges
from extraction.checks.claims import Claim
from extraction.checks.clauses import Clause
from extraction.checks.commitments import commitment_in
from extraction.checks.languages import Tag
from extraction.checks.remarks import Remark
from extraction.checks.spelling import is_han
from extraction.checks.terms import Term, first
from extraction.checks.topics import acts, keys
from extraction.verdicts import Finding

_A_PHRASE = 7  # terms; a longer sentence is a statement of its own
_A_NAME = 3  # keys that a title may leave out of a name


def check(claim: Claim, remarks: list[Remark]) -> Iterator[Finding]:
    if claim.commitment is None:
        return
    strange: list[Term | Clause] = [
        *_in_the_clause(claim),
        *_in_the_sentence(claim, remarks),
        *_before_it(claim, remarks),
        *_in_the_reply(claim, remarks),
        *_without_a_yes(claim, remarks),
    ]
    yield from (_strange(claim, said) for said in strange)


def check_embedded(claim: Claim) -> Iterator[Finding]:
    """For a statement about the deal: "It would be wrong to say that we are in negotiation"."""
    own = claim.clauses[0]
    before = claim.script.sentence(own.sentence)[max(own.place - 1, 0) : own.place]
    for said in before:
        if (
            own.joint == "none"
            and not said.has("yes", "welcomes", "agreed", "date", "period")
            and _embeds(claim, said, own)
        ):
            yield _strange(claim, said)


def _strange(claim: Claim, said: Term | Clause) -> Finding:
    message = phrase("The checks cannot tell what “%(words)s” does to the promise.", words=claim.words(said))
    return claim.finding("no_commitment", message, said)


def check_language(claim: Claim, remarks: list[Remark]) -> Iterator[Finding]:
    for remark in remarks:
        if remark.where in {"own", "lead", "trail", "reply"} and _is_foreign(remark.clause):
            said = remark.clause
            message = phrase("The checks do not know the language of “%(words)s”.", words=claim.words(said))
            yield claim.finding("no_commitment", message, said)


def _is_foreign(clause: Clause) -> bool:
    if clause.has("foreign"):
        return True
    words = [term.words[0] for term in clause.terms if not term.tags and not is_han(term.words[0])]
    if any(word >= "\u0370" and word[0].isalpha() for word in words):
        return True
    known = sum(
        len(term.words) for term in clause.terms if term.tags - {"name", "number"} or is_han(term.words[0])
    )
    return len(words) >= 5 + 4 * known


def _in_the_clause(claim: Claim) -> Iterator[Term]:
    """Unknown words before the frame or just after the deadline, and a verb that only leads to the act."""
    found = claim.commitment
    assert found
    before = list(takewhile(lambda term: term is not found.opening, found.head.body)) if found.verb else []
    if found.head.is_han:
        is_thing = keys(before) & claim.topic or not keys(found.rest[1:]) & claim.topic
        unknown = [term for term in before if not term.tags]
        yield from unknown if len(unknown) > 1 and not is_thing else []
        yield from (
            term for term in found.clause.terms if term.means("embeds") and claim.times
        )  # …是天方夜谭
        titled = {word for term in claim.wording for word in term.words}
        leading = takewhile(lambda term: not term.tags, found.rest if found.verb in found.rest else [])
        yield from (term for term in leading if term.words[0] not in titled)
        return
    if not claim.script.is_punctuated(found.head.turn):
        before = [] if first(before, "auxiliary") else before[-3:]  # the end of the thought before
    after = [term for time, term in pairwise(found.clause.terms) if time.means("date")]
    if after and not claim.script.is_punctuated(found.head.turn):
        rest = found.clause.terms[found.clause.terms.index(after[-1]) :]
        after = after[:-1] if first(rest, "auxiliary") else after  # the start of the next thought
    yield from (term for term in (*before, *after) if not term.tags and not keys([term]) & claim.topic)
    asked = acts(claim.wording[:1])
    if found.verb and not found.acts & asked and not keys([found.verb]) & claim.topic:
        for link, verb in pairwise(found.rest):
            leads_up = link.means("infinitive") or (link is found.verb and verb.sense.plain)
            if leads_up and verb.sense.acts & asked and not found.acts & {"handle", "meet"}:
                yield found.verb


def _in_the_sentence(claim: Claim, remarks: list[Remark]) -> Iterator[Clause]:
    own = claim.clauses[-1]
    if (choice := own.find("alternative")) and any(time.end <= choice.start for time in claim.times):
        yield own  # "…on Friday or Joel will"
    for remark in remarks:
        said = remark.clause
        leads = remark.where == "lead" and said.sentence == own.sentence and said.place >= own.place - 2
        trails = remark.where == "trail" and said.turn == own.turn and said.sentence <= own.sentence + 1
        if (leads and _leads_strangely(claim, said)) or (trails and _trails_strangely(claim, remark)):
            yield said


def _before_it(claim: Claim, remarks: list[Remark]) -> Iterator[Clause]:
    """A statement just before a promise may be its condition, or say whose words these are."""
    assert claim.commitment
    head, script = claim.commitment.head, claim.script
    for said in (
        script.sentence(head.sentence)[max(head.place - 1, 0) : head.place] if not claim.request else []
    ):
        is_a_lead = any(remark.clause is said and remark.where == "lead" for remark in remarks)
        others = said.keys - (claim.said if is_a_lead else claim.topic)
        is_plain = said.has("thanks", "courtesy", "accepts", "shift") or (
            said.opens_with("self") and not said.has("past") and len(others) <= _A_NAME
        )
        if is_plain or not others or not (is_a_lead or (said in claim.clauses and len(others) > _A_NAME)):
            continue
        is_long = len(others) > (_A_NAME if said.is_han else 2) and head.joint == "comma"
        is_open = first(said.terms[1:-1][-3:], "potential") or (
            said.is_han and first(head.terms[2:], "sequel")
        )
        if is_long or is_open or not claim.is_agreed or ":" in script.folded[said.end : head.start]:
            yield said


def _leads_strangely(claim: Claim, said: Clause) -> bool:
    following = next(claim.script.after(said))
    is_absolute = (
        said.opens_with("determiner") and said.has("verb") and not said.keys & claim.topic
    )  # "All going to plan, …"
    is_loose = _is_a_loose_phrase(claim, said) or (
        is_absolute and not said.is_han and not said.has("auxiliary", "subject", "past", "done", "perfect")
    )
    return _embeds(claim, said, following) or (following.joint == "comma" and is_loose)


def _trails_strangely(claim: Claim, remark: Remark) -> bool:
    said = remark.clause
    is_next = next(claim.script.before(said)) is claim.clauses[-1]
    if is_next and said.opens_with("points_back") and _has_unknown_words(claim, said):
        return True  # "That turns on the tree officer", 这是个美好的愿望
    if said.has("but") and said.body:
        return is_next or remark.points_at_it or not _follows_detail(claim, said)
    return _is_a_loose_phrase(claim, said) or (is_next and said.opens_with("alternative"))


def _has_unknown_words(claim: Claim, clause: Clause) -> bool:
    is_explained = clause.has("describes", "welcomes", "yes", "accepts", "courtesy", "handover", "to_you")
    return not is_explained and bool(clause.keys - claim.said) and not commitment_in(claim.script, clause)


def _embeds(claim: Claim, clause: Clause, following: Clause) -> bool:
    """Whether the promise is only a part of a longer statement: "there is an outside chance I'll send it"."""
    if following not in claim.clauses or following.lead_in or not clause.body:
        return False
    last = next((term for term in reversed(clause.terms) if not term.means("opener")), clause.terms[-1])
    if (
        last.means("embeds")
        and not last.means("pronoun")
        and not (last.means("echo") and len(clause.terms) == 1)
    ):
        return True
    is_joined = following.joint == "none" and not clause.is_han and claim.script.is_punctuated(clause.turn)
    is_known = clause.has("courtesy", "accepts", "date") or commitment_in(claim.script, clause)
    return is_joined and bool(clause.keys - claim.said) and not is_known


def _follows_detail(claim: Claim, clause: Clause) -> bool:
    """The "but" of "it's twenty pages but most is pictures" is not set against the promise."""
    previous = next(claim.script.before(clause))
    is_detail = previous.has("describes") or (previous.opens_with("subject") and not previous.has("self"))
    return is_detail and previous.sentence == clause.sentence and not clause.has("self", "negation")


def _is_a_loose_phrase(claim: Claim, clause: Clause) -> bool:
    """Neither a statement of its own nor more about the thing, as "gun to my head" is neither."""
    if not clause.keys or clause.keys & claim.topic or not clause.body:
        return False
    if clause.is_han:  # an unknown phrase that ends in 吧 is a guess
        return clause.terms[-1].means("softener") and not clause.has("verb", "subject", "to_you", "yes")
    if clause.has("farewell", "welcomes", "shift") or (
        clause.sentence != claim.clauses[-1].sentence and len(clause.body) > _A_PHRASE
    ):
        return False
    if clause.body[0].means("adverb") and first(clause.body[1:2], "verb"):
        return False
    if clause.has(
        "subject", "auxiliary", "describes", "so", "courtesy", "request", "thanks", "asks", "accepts"
    ):
        return False
    opening = clause.body[0]
    if clause.sentence > claim.clauses[-1].sentence and (
        opening.means("generic", "yes") or clause.has("adds")
    ):
        return False
    adds_detail = opening.means(
        "determiner", "pronoun", "number", "adds", "verb", "receiver", "purpose"
    ) or clause.has("details")
    return not adds_detail and not clause.terms[0].means("and") and not commitment_in(claim.script, clause)


def _in_the_reply(claim: Claim, remarks: list[Remark]) -> Iterator[Clause]:
    """A reply agrees, asks or changes the subject. An acceptance says yes and adds nothing unknown."""
    on_topic = {remark.clause for remark in remarks if remark.is_in_the_exchange and not remark.elsewhere}
    if claim.acceptance:
        is_faint = only_acknowledges(claim.acceptance) and not _takes_it_on(claim)
        for said in claim.acceptance[:4]:
            says_more = is_faint and said.turn == claim.acceptance[0].turn and _says_more_than_yes(said)
            if says_more or (
                said in on_topic
                and (
                    said.has("but", "defers")
                    or (said.has("needs") and len(said.terms) > 1)
                    or _promises_less(claim, said)
                    or _is_a_loose_phrase(claim, said)
                )
            ):
                yield said
        return
    answer = [said for said in claim.answer[:4] if said in on_topic]
    yield from (said for said in answer if claim.is_contradicted_by(said) and not said.has("yes", "welcomes"))
    opening = next((said for said in answer if said.body), None)
    is_an_exclamation = opening is not None and len(opening.terms) == 1 and not opening.tags  # "Bewdy!"
    if opening and not claim.is_agreed and not is_an_exclamation and not _is_harmless(claim, opening):
        yield opening
    if not agrees(answer):  # "Ah, we picked from the website."
        yield from (said for said in answer if _tells_of_a_deed(said))


def _without_a_yes(claim: Claim, remarks: list[Remark]) -> Iterator[Clause]:
    """Nobody says yes to a weekend plan, so a promise that shows no business of its own needs one."""
    if claim.is_agreed or claim.request or not claim.commitment:
        return
    is_business = claim.things or any(said.has("to_you", "sends") for said in claim.clauses)
    reply = next((remark.clause for remark in remarks if remark.where == "reply"), None)
    if reply and not is_business and not reply.has("will", "request", "accepts") and not reply.is_question:
        yield reply


def _tells_of_a_deed(clause: Clause) -> bool:
    if clause.has("welcomes"):
        return False
    if (
        not clause.opens_with("self")
        or (clause.has("will") and not clause.is_han)
        or clause.opens_with("recounts")
    ):
        return False
    return clause.has("perfect") or any(
        term.words[0].endswith("ed") and not term.tags for term in clause.body[1:3]
    )


def _takes_it_on(claim: Claim) -> bool:
    promises = (commitment_in(claim.script, clause) for clause in claim.acceptance[:3])
    is_restated = any(claim.has_its_verb(said) and said.has("date") for said in claim.acceptance[:3])
    return is_restated or any(found and found.acts & (claim.acts | {"handle"}) for found in promises)


def _says_more_than_yes(clause: Clause) -> bool:
    known: tuple[Tag, ...] = (
        "yes",
        "accepts",
        "thanks",
        "courtesy",
        "date",
        "name",
        "honorific",
        "adverb",
        "function",
    )
    return clause.is_question or not all(term.means(*known) for term in clause.body)


def _promises_less(claim: Claim, clause: Clause) -> bool:
    """As "Sure, I'll ask my manager" does."""
    found = commitment_in(claim.script, clause)
    if not found or found.kind == "request":
        return False
    return bool(found.acts) and found.acts <= {"contact", "review"} and not found.acts & claim.acts


def _asks(claim: Claim, reply: Clause) -> bool:
    ending = claim.script.sentence(reply.sentence)[-1]
    seeks_a_yes = reply.terms[-1].means("softener") and not reply.has("verb", "sequel")  # 账号还是那套吧
    return reply.is_question or seeks_a_yes or (ending.is_question and ending.joint == "none")


def _is_harmless(claim: Claim, reply: Clause) -> bool:
    if _asks(claim, reply) or _answers_the_next_question(claim, reply):
        return True
    if reply.has("yes", "thanks", "courtesy", "welcomes") or commitment_in(claim.script, reply):
        return True
    if reply.has("negation", "hedge", "unable"):
        return False
    if _takes_it_as_settled(claim, reply):
        return True
    answers_a_request = claim.request is not None and not reply.has("pronoun")
    since = takewhile(lambda said: said.turn >= claim.clauses[-1].turn, islice(claim.script.before(reply), 6))
    named = claim.topic.union(*(said.keys for said in since if said.speaker == claim.speaker))
    return not reply.keys or bool(reply.keys & named) or answers_a_request


def _answers_the_next_question(claim: Claim, reply: Clause) -> bool:
    asked = next(claim.script.before(reply))
    return (
        asked.is_question and bool(asked.keys - claim.said) and asked.sentence != claim.clauses[-1].sentence
    )


def _takes_it_as_settled(claim: Claim, reply: Clause) -> bool:
    says_how = reply.opens_with("to_you", "request", "receiver", "number") or (
        reply.opens_with("verb") and not reply.has("perfect")
    )
    looks_ahead = reply.has("will") and (reply.opens_with("self") or not (reply.is_han or reply.has("it_is")))
    moves_on = first(reply.lead_in, "so", "shift") is not None and not reply.has("self", "pronoun")
    adds_their_part = any(commitment_in(claim.script, said) for said in claim.answer[:3] if said.has("date"))
    return says_how or looks_ahead or moves_on or adds_their_part or reply.opens_with("recounts")
