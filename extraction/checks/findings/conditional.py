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
    if remark.where in {"own", "lead", "earlier"}:
        return True
    if remark.where == "nearby" or (not remark.names_it and _holds_its_outcome(claim, said)):
        return False
    if (
        remark.names_it
        or said.has("but")
        or said.sentence == claim.clauses[-1].sentence
        and not remark.drifted
    ):
        return True
    if remark.drifted and said.joint == "none" and next(claim.script.before(said)).keys - claim.topic:
        return False  # it belongs to the words just before it
    return not _has_its_own_outcome(claim, said)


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


def _holds_its_outcome(claim: Claim, clause: Clause) -> bool:
    """As 护理部看了就明白 does, and 款到了就发 does not."""
    cue = clause.find("condition")
    assert cue
    outcome = clause.terms[clause.terms.index(cue) + 1 :]
    is_ours = any(term.sense.acts & claim.acts for term in outcome) or all(
        term.words[0] in "行可成好" for term in outcome
    )
    return cue.words[-1] in {"就", "再"} and not is_ours
