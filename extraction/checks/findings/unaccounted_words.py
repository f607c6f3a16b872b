"""Words in and beside a commitment's own sentence that the checks cannot place."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from extraction.checks.claims import Claim
from extraction.checks.clauses import Clause
from extraction.checks.commitments import commitment_in
from extraction.checks.remarks import Remark
from extraction.checks.spelling import is_han
from extraction.checks.subjects import takes_up_another_thing
from extraction.checks.terms import Term, first
from extraction.checks.topics import acts, is_topical, keys

_A_PHRASE = 7  # terms; a longer sentence is a statement of its own
_A_NAME = 3  # keys that a title may leave out of a name


def strange_words(claim: Claim, remarks: list[Remark]) -> Iterator[Term | Clause]:
    yield from _in_the_clause(claim)
    yield from _in_the_sentence(claim, remarks)
    yield from _before_it(claim, remarks)


def _in_the_clause(claim: Claim) -> Iterator[Term]:
    """Unknown words before the frame or just after the deadline, and a verb that only leads to the act."""
    found = claim.commitment
    assert found
    before = found.before_its_frame if found.verb else []
    if found.head.is_han:
        is_thing = keys(before) & claim.topic or not keys(found.rest[1:]) & claim.topic
        unknown = [term for term in before if not term.tags]
        yield from unknown if len(unknown) > 1 and not is_thing else []
        if claim.times and (link := found.clause.find("embeds")):
            yield link  # 周一上门是天方夜谭
        titled = {word for term in claim.wording for word in term.words}
        leading = takewhile(lambda term: not term.tags, found.rest if found.verb in found.rest else [])
        yield from (term for term in leading if term.words[0] not in titled and is_han(term.words[0]))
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
    if claim.request or not head.place:
        return
    said = script.sentence(head.sentence)[head.place - 1]
    is_a_lead = any(remark.clause is said and remark.where == "lead" for remark in remarks)
    others = said.keys - (claim.said if is_a_lead else claim.topic)
    is_strange = bool(others) if is_a_lead else said in claim.clauses and len(others) > _A_NAME
    is_their_own = said.opens_with("self") and not said.has("past") and len(others) <= _A_NAME
    if not is_strange or is_their_own or said.has("thanks", "courtesy", "accepts", "shift"):
        return
    if _only_sets_the_subject(said):
        return
    is_long = len(others) > (_A_NAME if said.is_han else 2) and head.joint == "comma"
    is_open = first(said.terms[1:-1][-3:], "potential") or (said.is_han and first(head.terms[2:], "sequel"))
    if is_long or is_open or not claim.is_agreed or ":" in script.folded[said.end : head.start]:
        yield said


def _leads_strangely(claim: Claim, said: Clause) -> bool:
    if said.has("shift") or _only_sets_the_subject(said):
        return False
    following = next(claim.script.after(said))
    is_absolute = (
        said.opens_with("determiner") and said.has("verb") and not said.keys & claim.topic
    )  # "All going to plan, …"
    is_loose = is_a_loose_phrase(claim, said) or (
        is_absolute and not said.is_han and not said.has("auxiliary", "subject", "past", "done", "perfect")
    )
    return embeds(claim, said, following) or (following.joint == "comma" and is_loose)


def _only_sets_the_subject(clause: Clause) -> bool:
    """As "For the autumn campaign," does, unlike "For the right price," and "On the off chance,"."""
    opening, name = clause.body[:2], clause.body[2:]
    is_led_in = first(opening[:1], "purpose", "source", "enquires") and first(opening[1:], "definite")
    return bool(is_led_in and name) and all(is_topical(term) and not term.means("approval") for term in name)


def _trails_strangely(claim: Claim, remark: Remark) -> bool:
    said = remark.clause
    if remark.elsewhere and takes_up_another_thing(claim, said):
        return False
    is_next = next(claim.script.before(said)) is claim.clauses[-1]
    if is_next and said.opens_with("points_back") and _has_unknown_words(claim, said):
        return True  # "That turns on the tree officer", 这是个美好的愿望
    if said.has("but") and said.body:
        return is_next or remark.points_at_it or not _follows_detail(claim, said)
    return is_a_loose_phrase(claim, said) or (is_next and said.opens_with("alternative"))


def _has_unknown_words(claim: Claim, clause: Clause) -> bool:
    is_explained = clause.has("describes", "welcomes", "yes", "accepts", "courtesy", "handover", "to_you")
    return not is_explained and bool(clause.keys - claim.said) and not commitment_in(claim.script, clause)


def embeds(claim: Claim, clause: Clause, following: Clause) -> bool:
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


def is_a_loose_phrase(claim: Claim, clause: Clause) -> bool:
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
