"""Giving dead letters another try."""

from collections.abc import Iterable
from contextlib import suppress

from django.db import transaction
from django.db.models import QuerySet

from core import audit, jobs
from core.access import require
from core.errors import Conflict
from core.jobs.kinds import KINDS
from core.models import Job, Role, User
from core.values import phrase
from extraction.models import Transcript
from review.calls import details


def replay_calls(calls: Iterable[Transcript], *, actor: User) -> int:
    replayed = 0
    for call in calls:
        with suppress(Conflict):  # Erased since it was listed.
            details.read_again(call, actor=actor)
            replayed += 1
    return replayed


def dead_jobs() -> QuerySet[Job]:
    """A kind with `on_dead` marks its call or write as failed, and is replayed from there."""
    return Job.objects.filter(dead=True, kind__in=[name for name, kind in KINDS.items() if not kind.on_dead])


@transaction.atomic
def replay_job(pk: int, *, actor: User) -> None:
    require(actor, Role.ADMIN)
    job = dead_jobs().select_for_update().filter(pk=pk).first()
    if job is None:
        raise Conflict(phrase("This job has already been replayed."))
    jobs.enqueue(job.kind, job.subject, priority=job.priority)
    audit.record("jobs.replayed", phrase("Replayed the job %(job)s", job=job), actor=actor, subject=job)
