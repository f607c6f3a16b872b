"""Calls that the live pipeline has read, and what it made of them then."""

import json
from datetime import date, datetime, time, timedelta

from django.db import transaction
from django.utils import timezone

from evaluation import sets
from evaluation.measures.examples import Example
from evaluation.measures.readings import Effort, Proposed, Reading
from evaluation.models import FrozenSet, Member
from evaluation.samples.collecting import item_of
from extraction.models import Run, Transcript
from review.calls.checking import entries_of
from review.models import Assessment

POLICYS_OWN_REASONS = {"finding", "policy", "threshold", "amount"}
_RESOLVED = ("owner", "due_date", "value", "evidence", "spans")


@transaction.atomic
def freeze_range(first: date, last: date) -> FrozenSet:
    """The calls of those days, each with its deal as it was. An undated call counts on the day it came."""
    start, end = (timezone.make_aware(datetime.combine(day, time())) for day in (first, last + timedelta(1)))
    read = Transcript.objects.filter(status=Transcript.Status.DONE, erased_at=None)
    calls = read.filter(started_at__gte=start, started_at__lt=end) | read.filter(
        started_at=None, created_at__gte=start, created_at__lt=end
    )
    sets.check_size(calls[: sets.MOST_CALLS + 1].count())
    return sets.store("", [_entry(transcript) for transcript in calls.select_for_update().order_by("pk")])


def response_to(member: Member) -> Reading:
    run = _run_of(member)
    return Reading(
        entries_json=json.dumps(entries_of(run.revision.transcript, run)),
        effort=Effort.model_validate(run, from_attributes=True),
    )


def as_assessed(member: Member, today: list[Proposed]) -> list[Proposed]:
    """A proposal that repeated a decided action was never assessed, and stays as today's checks see it."""
    assessments = Assessment.objects.filter(proposal__run=_run_of(member)).select_related(
        "proposal", "content"
    )
    latest = {each.proposal.position: each for each in assessments.order_by("pk")}
    return [_then(latest[n], action) if n in latest else action for n, action in enumerate(today)]


def _entry(transcript: Transcript) -> sets.Entry:
    call = transcript.call()
    if assessment := Assessment.objects.filter(action__transcript=transcript).order_by("pk").last():
        call = call.model_copy(update={"opportunity": assessment.text.opportunity})
    return sets.Entry(
        transcript.scope, transcript.revision_id, Example(id=transcript.key, call=call, expected=[])
    )


def _run_of(member: Member) -> Run:
    return Run.objects.filter(revision=member.revision, status="ok").latest("pk")


def _then(assessment: Assessment, today: Proposed) -> Proposed:
    by_policy = any(reason.code in POLICYS_OWN_REASONS for reason in assessment.text.reasons)
    route = "automatic" if assessment.route == "review" and not by_policy else assessment.route
    then = {"verdict": assessment.verdict, "findings": assessment.text.findings, "route": route}
    item = item_of(assessment, today.action_type)
    return today.model_copy(update=then | {name: getattr(item, name) for name in _RESOLVED})
