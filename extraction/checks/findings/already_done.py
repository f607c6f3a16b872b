"""Nothing is left to do: "I sent that yesterday", 已经发过了."""

from collections.abc import Iterator

from core.values import phrase
from extraction.checks.claims import Claim
from extraction.checks.clauses import Clause
from extraction.checks.deadlines import resolve
from extraction.checks.remarks import Remark
from extraction.checks.terms import Term, first
from extraction.checks.times import is_last_year
from extraction.verdicts import Finding


def check(claim: Claim, remarks: list[Remark]) -> Iterator[Finding]:
    for remark in remarks:
        if _is_over(claim, remark):
            said = remark.clause
            message = phrase("This may be done already: “%(words)s”", words=claim.words(said))
            yield claim.finding("already_done", message, said)


def _is_over(claim: Claim, remark: Remark) -> bool:
    said = remark.clause
    if said.is_han and first(said.terms[-3:], "negation", "withdrawal", "unable", "forbids"):
        return False  # 先不发了 calls it off
    match remark.where:
        case "own":
            return _is_marked_done(claim, said) or _ends_as_done(claim, said)
        case "lead":
            return (
                said.has("past")
                and not said.has("courtesy")
                and (not said.keys or (remark.names_it and not said.keys - claim.topic))
            )
        case "trail" | "reply":
            return said.has("done") and remark.points_at_it and not said.keys - claim.said
        case "nearby":
            is_our_act = any(term.means("done") and term.means("sends") for term in said.terms)
            return is_our_act and remark.is_afterthought
        case "later":
            return said.has("done") and remark.names_it and not said.has("will")
    return False


def _is_marked_done(claim: Claim, clause: Clause) -> bool:
    """After its verb, "I'll have the report that was missing sent" says nothing of the past."""
    verb = claim.commitment.verb if claim.commitment else None
    limit = verb.start if verb and not clause.is_han else clause.end
    return any(
        term.means("done", "past") and term.start < limit and not _describes_the_thing(clause, term)
        for term in clause.terms
    )


def _describes_the_thing(clause: Clause, term: Term) -> bool:
    """As 刚才 does in 把刚才说的方案发给您."""
    at = clause.terms.index(term)
    return clause.is_han and first(clause.terms[at + 1 : at + 7][:-1], "possessive") is not None


def _ends_as_done(claim: Claim, clause: Clause) -> bool:
    """With no day to come, 我把对账单发给会计了 is past. So is 报价是我周一发的."""
    if not clause.is_han:
        return False
    before = next(claim.script.before(clause, turns=0), None)
    if before and clause.joint == "none" and before.terms[-1].means("auxiliary"):
        return True
    if any(map(is_last_year, claim.times)):
        return True
    today = claim.script.call.day
    days = [resolve(time, claim.script.call.started_at).day for time in claim.times]
    return first(clause.terms[-2:], "perfect") is not None and all(day == today for day in days)
