"""A maybe is not a promise: "I'll try to", 再看看."""

from collections.abc import Iterator

from core.values import phrase
from extraction.checks.claims import Claim
from extraction.checks.remarks import Remark
from extraction.checks.script import Clause
from extraction.verdicts import Finding


def check(claim: Claim, remarks: list[Remark]) -> Iterator[Finding]:
    for remark in remarks:
        if remark.clause.has("caveat", "hedge") and _weakens(claim, remark):
            said = remark.clause
            yield claim.finding("hedged", phrase("Not firm: “%(words)s”", words=claim.words(said)), said)


def _weakens(claim: Claim, remark: Remark) -> bool:
    said, caveat = remark.clause, remark.clause.has("caveat")
    match remark.where:
        case "own":
            return True
        case "lead":
            return caveat or remark.points_at_it or not _stands_alone(claim, said)
        case "trail":
            if remark.drifted:
                return caveat or remark.names_it or (said.is_bare and not said.has("subject"))
            return caveat or remark.points_at_it or not said.has("describes", "so")
        case "reply":
            return (
                caveat
                or remark.names_it
                or (not remark.drifted and (said.is_bare or claim.commitment is None))
            )
        case "nearby":
            return caveat and said.speaker == claim.speaker and remark.points_at_it
        case "later":
            return remark.names_it or (caveat and remark.points_at_it)
    return False


def _stands_alone(claim: Claim, clause: Clause) -> bool:
    """As the first half of "The roller is probably worn, I'll send a new one" does."""
    is_statement = clause.has("auxiliary") or clause.is_han
    ends_there = next(claim.script.after(clause)).joint != "none" and not clause.terms[-1].means("hedge")
    return is_statement and ends_there and not clause.has("self", "condition")
