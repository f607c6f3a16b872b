"""A claim that the call goes on to move to another day."""

from collections.abc import Iterator

from core.values import phrase
from extraction.checks.claims import Claim
from extraction.checks.clauses import Clause
from extraction.checks.commitments import commitment_in
from extraction.checks.deadlines import Deadline, resolve
from extraction.checks.remarks import Remark, afterwards
from extraction.checks.terms import Term
from extraction.verdicts import Finding

_OF_AN_HOUR = {"hour", "hour_today", "oclock"}
_AROUND_AN_HOUR = {"zone", "at", "by", "before", "until"}


def check(claim: Claim, remarks: list[Remark]) -> Iterator[Finding]:
    if claim.commitment is None and not claim.times:
        return
    promised = {resolve(time, claim.script.call.started_at) for time in claim.times}
    for remark in afterwards(remarks):
        if (time := _another_day(claim, remark.clause, promised)) and _is_for_this(claim, remark, time):
            message = phrase("Another day comes up later: “%(words)s”", words=claim.words(remark.clause))
            yield claim.finding("retracted", message, remark.clause)


def _another_day(claim: Claim, said: Clause, promised: set[Deadline]) -> Term | None:
    days = (term for term in said.terms if term.means("date") and not _is_an_hour(term))
    others = (day for day in days if resolve(day, claim.script.call.started_at) not in promised)
    return next(others, None) if said.has("date") else None


def _is_for_this(claim: Claim, remark: Remark, time: Term) -> bool:
    said = remark.clause
    found = commitment_in(claim.script, said)
    if found and not found.acts & claim.acts and not said.has("change") and found.acts - {"handle"}:
        return False  # "Great, I'll read it on Monday."
    if found and found.kind == "promise" and claim.is_from_the_other_side(said) and not said.has("change"):
        return False  # "I'll share the quote with my team next week."
    is_restated = found is not None and bool(found.acts & claim.acts)
    if not claim.times and resolve(time, claim.script.call.started_at).kind == "vague" and is_restated:
        return False  # "I'll send that shortly" adds no day
    if _is_today(time) and not (
        (is_restated and not said.has("accepts")) or remark.names_it or said.has("change", "sends")
    ):
        return (
            remark.where == "reply" and len(said.body) <= 3
        )  # "Today, please", and not "anything else today?"
    if remark.where == "nearby":
        is_passing = said.is_question and not said.has("change", "pronoun", "verb", "yes", "courtesy")
        points_back = said.has("change", "but", "pronoun", "to_you", "it_is") and not said.has("farewell")
        return not said.keys and not is_passing and (remark.is_afterthought or points_back)
    if remark.names_it or said.has("change", "but"):
        return True
    if said.has("farewell") or (said.speaker != claim.speaker and _is_their_own_diary(claim, said, time)):
        return False
    return not said.keys or (remark.points_at_it and not said.has("so"))


def _is_their_own_diary(claim: Claim, said: Clause, time: Term) -> bool:
    """As "Great, we meet on Monday" is, where "We need it by Wednesday" is not."""
    started_at = claim.script.call.started_at
    theirs, promised = resolve(time, started_at).day, [resolve(own, started_at).day for own in claim.times]
    is_sooner = any(theirs and day and theirs < day for day in promised)
    is_theirs = said.opens_with("self") or said.has("describes")
    return claim.is_agreed and is_theirs and not is_sooner and not said.is_question


def _is_today(time: Term) -> bool:
    return any(part.sense.calendar == ("today",) for part in time.parts)


def _is_an_hour(time: Term) -> bool:
    """As in "The afternoon is best", which keeps the day."""
    said = {meaning for part in time.parts for meaning in part.sense.calendar or ()}
    return said <= _OF_AN_HOUR | _AROUND_AN_HOUR and bool(said & _OF_AN_HOUR)
