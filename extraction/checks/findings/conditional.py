"""A promise that waits on something: "once legal signs", 等预算批了."""

from collections.abc import Iterator

from core.values import phrase
from extraction.checks.claims import Claim
from extraction.checks.remarks import Remark
from extraction.checks.script import Clause
from extraction.verdicts import Finding


def check(claim: Claim, remarks: list[Remark]) -> Iterator[Finding]:
    for remark in remarks:
        said = remark.clause
        if (said.has("condition") and _binds(claim, remark)) or _is_unmarked_condition(claim, remark):
            yield claim.finding(
                "conditional", phrase("Conditional: “%(words)s”", words=claim.words(said)), said
            )


def _binds(claim: Claim, remark: Remark) -> bool:
    said = remark.clause
    match remark.where:
        case "own" | "lead" | "earlier":
            return True
        case "trail":
            return said.sentence == claim.clauses[-1].sentence or not _has_its_own_outcome(claim, said)
        case "reply":
            return remark.names_it or not _has_its_own_outcome(claim, said)
        case "later":
            return remark.names_it or not _has_its_own_outcome(claim, said) or said.place > 0
    return False


def _has_its_own_outcome(claim: Claim, condition: Clause) -> bool:
    """As "If it rains, the crew stays home" has, and "Assuming it clears" has not."""
    if condition.has("but") or not condition.body or not condition.body[0].means("condition"):
        return False
    sentence = claim.script.sentence(condition.sentence)
    if any(clause.has("but") for clause in sentence[max(condition.place - 1, 0) : condition.place]):
        return False
    outcome = [clause for clause in sentence[condition.place + 1 : condition.place + 3] if clause.body][:1]
    return any(
        clause.keys
        and not clause.keys & claim.topic
        and not clause.has("negation", "unable", "condition", "and", "but")
        for clause in outcome
    )


def _is_unmarked_condition(claim: Claim, remark: Remark) -> bool:
    """Chinese needs no "if" in 预算批了我就发, and nor does "you sign today and I'll ship it"."""
    said, own = remark.clause, claim.commitment.head if claim.commitment else claim.clauses[0]
    if (
        remark.where != "lead"
        or said.sentence != own.sentence
        or said.place != own.place - 1
        or not said.body
    ):
        return False
    if said.is_han:
        return said.terms[-1].means("completes") and own.has("sequel") and not said.has("self", "courtesy")
    addressed = said.body[0].means("to_you", "verb", "request") and not said.body[0].means("auxiliary")
    return addressed and own.terms[0].means("and", "sequel")
