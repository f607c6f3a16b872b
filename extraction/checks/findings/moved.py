"""A claim that the call goes on to move to another day."""

from collections.abc import Iterator
from datetime import date

from core.values import phrase
from extraction.checks.claims import Claim
from extraction.checks.clauses import Clause
from extraction.checks.commitments import commitment_in
from extraction.checks.deadlines import resolve
from extraction.checks.remarks import Remark, afterwards, is_past_the_answer
from extraction.checks.subjects import has_its_own_topic, promises_another_thing
from extraction.checks.terms import Term
from extraction.verdicts import Finding

_OF_AN_HOUR = {"hour", "hour_today", "oclock"}
_AROUND_AN_HOUR = {"zone", "at", "by", "before", "until"}


def check(claim: Claim, remarks: list[Remark]) -> Iterator[Finding]:
    if claim.commitment is None and not claim.times:
        return
    for remark in afterwards(remarks):
        if (time := another_day(claim, remark.clause)) and _is_for_this(claim, remark, time):
            message = phrase("Another day comes up later: “%(words)s”", words=claim.words(remark.clause))
            yield claim.finding("retracted", message, remark.clause)


def days_it_moved_to(claim: Claim, findings: list[Finding]) -> list[date]:
    """For the reviewer to choose from."""
    script = claim.script
    spans = [finding.span for finding in findings if finding.code == "retracted" and finding.span]
    starts = [script.start_of(span.turn) + span.start for span in spans]
    times = (another_day(claim, said) for at in starts for said in script.clauses(at, at + 1))
    deadlines = [resolve(time, script.call.started_at) for time in times if time]
    return [
        day
        for each in deadlines
        if each.kind != "past"
        for day in ([each.day] if each.day else each.readings)
    ]


def another_day(claim: Claim, said: Clause) -> Term | None:
    if not said.has("date"):
        return None
    started_at = claim.script.call.started_at
    days = (term for term in said.terms if term.means("date") and not _is_no_new_day(term))
    return next((day for day in days if resolve(day, started_at) not in claim.days), None)


def _is_for_this(claim: Claim, remark: Remark, time: Term) -> bool:
    said = remark.clause
    found = commitment_in(claim.script, said)
    if said.opens_with("forbids") and said.is_han and said.sentence == claim.clauses[-1].sentence:
        return False  # 明天就寄，不用拖到下周一
    if promises_another_thing(claim, said):
        return False
    if is_past_the_answer(claim, remark):
        if claim.commitment is None:  # A date that is only stated has nothing else to be confused with.
            return said.keys <= claim.said and not found and not said.has("farewell") and not remark.elsewhere
        is_asked_for = said.is_question and said.has("yes") and remark.where == "reply"
        return (said.has("change") or is_asked_for) and remark.alone and not remark.drifted
    if found and not found.acts & claim.acts and not said.has("change") and found.acts - {"handle"}:
        return False  # "Great, I'll read it on Monday."
    if found and found.kind == "promise" and claim.is_from_the_other_side(said) and not said.has("change"):
        return False  # "I'll share the quote with my team next week."
    if not remark.names_it and not said.has("change") and _has_its_own_subject(claim, said, time):
        return False
    is_restated = found is not None and bool(found.acts & claim.acts)
    if not claim.times and resolve(time, claim.script.call.started_at).kind == "vague" and is_restated:
        return False  # "I'll send that shortly" adds no day
    if _is_today(time) and not (
        (is_restated and not said.has("accepts")) or remark.names_it or said.has("change", "sends")
    ):
        return (
            remark.where == "reply" and len(said.body) <= 3
        )  # "Today, please", and not "anything else today?"
    if remark.names_it or said.has("change", "but"):
        return True
    if said.has("farewell"):
        return False
    return not said.keys or (remark.points_at_it and not said.has("so"))


def _has_its_own_subject(claim: Claim, said: Clause, time: Term) -> bool:
    """As "Doing anything fun this weekend?" has."""
    if said.is_question and said.keys and resolve(time, claim.script.call.started_at).kind == "vague":
        return True
    return has_its_own_topic(claim, said)


def _is_today(time: Term) -> bool:
    return any(part.sense.calendar == ("today",) for part in time.parts)


def _is_no_new_day(time: Term) -> bool:
    """As in "The afternoon is best", 这就对了 and "sales are down this year"."""
    said = {meaning for part in time.parts for meaning in part.sense.calendar or ()}
    if time.parts[0].means("at_once", "plain") or said in ({"this", "year"}, {"last", "year"}):
        return True
    return said <= _OF_AN_HOUR | _AROUND_AN_HOUR and bool(said & _OF_AN_HOUR)
