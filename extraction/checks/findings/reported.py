"""Someone else's words: "your competitor said they'd send a quote"."""

from collections.abc import Iterator

from core.values import phrase
from extraction.checks.claims import Claim
from extraction.checks.remarks import Remark
from extraction.checks.terms import Term, first
from extraction.verdicts import Finding


def check(claim: Claim, remarks: list[Remark]) -> Iterator[Finding]:
    for remark in remarks:
        if _attributes(claim, remark):
            said = remark.clause
            message = phrase("These may be someone else's words: “%(words)s”", words=claim.words(said))
            yield claim.finding("reported", message, said)


def _is_promised(claim: Claim, term: Term) -> bool:
    """As 告诉 is in 我来核对，周四告诉您结果."""
    found = claim.commitment
    return (
        found is not None and found.verb is not None and term.means("verb") and term.start > found.verb.start
    )


def _attributes(claim: Claim, remark: Remark) -> bool:
    said = remark.clause
    match remark.where:
        case "own":
            before = said.terms[: -len(claim.commitment.rest)] if claim.commitment else said.terms
            verb = claim.commitment.verb if claim.commitment else None
            return any(
                term.means("speech", "quote") and term is not verb and not _is_promised(claim, term)
                for term in before
            )
        case "lead":
            if said.is_han and said.has("speech") and not said.has("quote", "citation"):
                if said.has("negation") or said.turn < claim.clauses[0].turn:
                    return False  # 不讲这个了
                return first(said.terms[-3:], "speech") is not None or not said.has("verb")
            return said.has("speech", "quote", "citation")
        case "trail":
            return (said.has("citation") and said.turn == claim.clauses[-1].turn) or (
                said.has("speech")
                and said.turn == claim.clauses[-1].turn
                and not said.has("so", "to_you")
                and remark.points_at_it
                and said.terms[-1].means("speech", "pronoun", "to_me", "function", "opener")
            )
    return False
