"""Words in the reply to a commitment that are no yes, no question and no change of subject."""

from collections.abc import Iterator
from itertools import islice, takewhile

from extraction.checks.answers import agrees, only_acknowledges
from extraction.checks.claims import Claim
from extraction.checks.clauses import Clause
from extraction.checks.commitments import commitment_in
from extraction.checks.findings.unaccounted_words import is_a_loose_phrase
from extraction.checks.languages import Tag
from extraction.checks.remarks import Remark
from extraction.checks.terms import first


def strange_clauses(claim: Claim, remarks: list[Remark]) -> Iterator[Clause]:
    yield from _in_the_reply(claim, remarks)
    yield from _without_a_yes(claim, remarks)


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
                    or is_a_loose_phrase(claim, said)
                )
            ):
                yield said
        return
    answer = [
        said for said in claim.answer[:4] if said in on_topic and not _is_next_round_the_table(claim, said)
    ]
    yield from (said for said in answer if claim.is_contradicted_by(said) and not said.has("yes", "welcomes"))
    opening = next((said for said in answer if said.body), None)
    is_an_exclamation = opening is not None and len(opening.terms) == 1 and not opening.tags  # "Bewdy!"
    if opening and not claim.is_agreed and not is_an_exclamation and not _is_harmless(claim, opening):
        yield opening
    if not agrees(answer):  # "Ah, we picked from the website."
        yield from (said for said in answer if _tells_of_a_deed(said))


def _is_next_round_the_table(claim: Claim, reply: Clause) -> bool:
    """Whether someone else has since promised another thing, so that the words are about that."""
    last = claim.clauses[-1]
    ending = claim.script.sentence(reply.sentence)[reply.place : reply.place + 2]
    since = takewhile(lambda said: said.turn > last.turn, islice(claim.script.before(reply), 8))
    promises = (
        commitment_in(claim.script, said) for said in (*since, *(c for c in ending if c.joint == "none"))
    )
    return any(
        found
        and found.kind == "promise"
        and found.clause.has("date")
        and found.clause.speaker != claim.speaker
        and not found.clause.keys & claim.said
        for found in promises
    )


def _without_a_yes(claim: Claim, remarks: list[Remark]) -> Iterator[Clause]:
    """Nobody says yes to a weekend plan, so a promise that shows no business of its own needs one."""
    if claim.is_agreed or claim.request or not claim.commitment:
        return
    is_business = claim.things or any(said.has("to_you", "sends") for said in claim.clauses)
    reply = next(
        (remark.clause for remark in remarks if remark.where == "reply" and remark.clause.body), None
    )
    if (
        reply
        and not is_business
        and not reply.has("will", "request", "accepts", "courtesy", "farewell")
        and not reply.is_question
    ):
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
    if _asks(claim, reply):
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


def _takes_it_as_settled(claim: Claim, reply: Clause) -> bool:
    says_how = reply.opens_with("to_you", "request", "receiver", "number") or (
        (reply.opens_with("verb") and not reply.has("perfect"))
        or (reply.opens_with("idle") and reply.has("also"))
    )
    looks_ahead = reply.has("will") and (reply.opens_with("self") or not (reply.is_han or reply.has("it_is")))
    moves_on = first(reply.lead_in, "so", "shift") is not None and not reply.has("self", "pronoun")
    adds_their_part = any(commitment_in(claim.script, said) for said in claim.answer[:3] if said.has("date"))
    return says_how or looks_ahead or moves_on or adds_their_part or reply.opens_with("recounts")
