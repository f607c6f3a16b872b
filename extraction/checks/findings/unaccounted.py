"""Words around a commitment that the checks cannot place. They may be a hedge that no list holds."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from core.values import phrase
from extraction.checks.claims import Claim
from extraction.checks.commitments import agrees, answer_to, commitment_in
from extraction.checks.remarks import Remark
from extraction.checks.script import Clause
from extraction.checks.spelling import is_han
from extraction.checks.terms import Term
from extraction.checks.topics import acts, keys
from extraction.verdicts import Finding


def check(claim: Claim, remarks: list[Remark]) -> Iterator[Finding]:
    if claim.commitment is None:
        return
    for said in (*_in_the_clause(claim), *_in_the_sentence(claim, remarks), *_in_the_reply(claim, remarks)):
        message = phrase(
            "The checks cannot tell what “%(words)s” does to the promise.", words=claim.words(said)
        )
        yield claim.finding("no_commitment", message, said)


def check_language(claim: Claim, remarks: list[Remark]) -> Iterator[Finding]:
    for remark in remarks:
        if remark.where != "earlier" and _is_foreign(remark.clause):
            said = remark.clause
            message = phrase("The checks do not know the language of “%(words)s”.", words=claim.words(said))
            yield claim.finding("no_commitment", message, said)


def _is_foreign(clause: Clause) -> bool:
    words = [term.words[0] for term in clause.terms if not term.tags and not is_han(term.words[0])]
    if any(word >= "\u0370" for word in words):
        return True
    known = sum(
        len(term.words) for term in clause.terms if term.tags - {"name", "number"} or is_han(term.words[0])
    )
    return len(words) >= 5 + 4 * known


def _in_the_clause(claim: Claim) -> Iterator[Term]:
    """Unknown words before the frame or straight after the deadline, and a verb that only leads up to the act."""
    found = claim.commitment
    assert found
    if found.head.is_han:
        return
    before = takewhile(lambda term: term is not found.opening, found.head.body) if found.verb else []
    after = [term for time, term in pairwise(found.clause.terms) if time.means("date")]
    yield from (term for term in (*before, *after) if not term.tags and not keys([term]) & claim.topic)
    asked = acts(claim.wording[:1])
    if found.verb and not found.acts & asked and not keys([found.verb]) & claim.topic:
        if any(to.words == ("to",) and verb.sense.acts & asked for to, verb in pairwise(found.rest)):
            yield found.verb


def _in_the_sentence(claim: Claim, remarks: list[Remark]) -> Iterator[Clause]:
    own = claim.clauses[-1]
    for remark in remarks:
        said = remark.clause
        if remark.where == "lead" and said.sentence == own.sentence and said.place >= own.place - 2:
            if _is_a_loose_phrase(claim, said) and next(claim.script.after(said)).joint == "comma":
                yield said
        elif remark.where == "trail" and said.turn == own.turn and said.sentence <= own.sentence + 1:
            if _is_a_loose_phrase(claim, said) or (said.has("but") and said.body):
                yield said


def _is_a_loose_phrase(claim: Claim, clause: Clause) -> bool:
    """Neither a statement of its own nor more about the thing, as "gun to my head" is neither."""
    if clause.is_han or not clause.keys or clause.keys & claim.topic or not clause.body:
        return False
    if clause.has("subject", "auxiliary", "describes", "so", "courtesy", "request", "thanks", "asks"):
        return False
    opening = clause.body[0]
    adds_detail = opening.means("determiner", "number", "adds", "verb") or opening.words in {
        ("to",),
        ("for",),
    }
    return not adds_detail and not clause.terms[0].means("and") and not commitment_in(claim.script, clause)


def _in_the_reply(claim: Claim, remarks: list[Remark]) -> Iterator[Clause]:
    """A reply agrees, asks or changes the subject. An acceptance says yes and adds nothing unknown."""
    on_topic = {remark.clause for remark in remarks if remark.where in {"trail", "reply"}}
    if claim.acceptance:
        for said in claim.acceptance[:4]:
            if said in on_topic and (
                said.has("but") or _promises_less(claim, said) or _is_a_loose_phrase(claim, said)
            ):
                yield said
        return
    answer = [said for said in answer_to(claim.script, claim.clauses[-1])[:4] if said in on_topic]
    yield from (said for said in answer if said.has("but"))
    opening = next((said for said in answer if said.body), None)
    if opening and not agrees(answer) and not _is_harmless(claim, opening):
        yield opening


def _promises_less(claim: Claim, clause: Clause) -> bool:
    """As "Sure, I'll ask my manager" does."""
    found = commitment_in(claim.script, clause)
    if not found or found.kind == "request":
        return False
    return bool(found.acts) and found.acts <= {"contact", "review"} and not found.acts & claim.acts


def _is_harmless(claim: Claim, reply: Clause) -> bool:
    if reply.is_question or reply.has("yes", "thanks", "courtesy") or commitment_in(claim.script, reply):
        return True
    return not reply.has("negation", "hedge") and (reply.is_bare or bool(reply.keys & claim.topic))
