"""Nothing is left to do: "I sent that yesterday", 已经发过了."""

from collections.abc import Iterator

from core.values import phrase
from extraction.checks.claims import Claim
from extraction.checks.remarks import Remark
from extraction.checks.script import Clause
from extraction.verdicts import Finding


def check(claim: Claim, remarks: list[Remark]) -> Iterator[Finding]:
    for remark in remarks:
        if _is_over(claim, remark):
            said = remark.clause
            message = phrase("This may be done already: “%(words)s”", words=claim.words(said))
            yield claim.finding("already_done", message, said)


def _is_over(claim: Claim, remark: Remark) -> bool:
    said = remark.clause
    match remark.where:
        case "own":
            return said.has("done", "past") or _ends_as_done(said)
        case "lead":
            return said.has("past") and (said.is_bare or (remark.names_it and not said.keys - claim.topic))
        case "trail" | "reply":
            return said.has("done") and remark.points_at_it
        case "later":
            return said.has("done") and remark.names_it
    return False


def _ends_as_done(clause: Clause) -> bool:
    """我把对账单发给会计了: with no day to come, 了 after the act marks the past."""
    endings = [term.words for term in clause.terms[-2:]]
    return ("了",) in endings and not clause.has("date")
