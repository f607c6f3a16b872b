"""A maybe is not a promise: "I'll try to", 再看看."""

from collections.abc import Iterator

from core.values import phrase
from extraction.checks.claims import Claim
from extraction.checks.remarks import Remark
from extraction.verdicts import Finding


def check(claim: Claim, remarks: list[Remark]) -> Iterator[Finding]:
    for remark in remarks:
        if remark.clause.has("caveat", "hedge") and _weakens(claim, remark):
            said = remark.clause
            yield claim.finding("hedged", phrase("Not firm: “%(words)s”", words=claim.words(said)), said)


def _weakens(claim: Claim, remark: Remark) -> bool:
    caveat = remark.clause.has("caveat")
    match remark.where:
        case "own" | "lead":
            return True
        case "trail":
            return caveat or remark.points_at_it or not remark.clause.has("describes", "so")
        case "reply":
            return caveat or remark.names_it or not remark.clause.keys or claim.commitment is None
        case "nearby":
            return caveat and remark.clause.speaker == claim.speaker and remark.points_at_it
        case "later":
            return remark.names_it or (caveat and remark.points_at_it)
    return False
