"""Asking for jobs, and holding them back. Each call joins its caller's transaction."""

from datetime import timedelta
from functools import partial

from django.db import transaction
from django.utils import timezone

from core import audit
from core.jobs.broker import nudge
from core.jobs.kinds import KINDS
from core.models import Hold, Job, User
from core.values import Phrase, phrase


@transaction.atomic(savepoint=False)
def enqueue(kind: str, subject: object = "", *, delay: float = 0, priority: int = Job.Priority.LIVE) -> None:
    """Make sure that the job runs from now on, at least once. This also replays a dead letter."""
    queue, run_at = KINDS[kind].queue, timezone.now() + timedelta(seconds=delay)
    job, created = Job.objects.select_for_update().get_or_create(
        kind=kind, subject=str(subject), defaults={"queue": queue, "run_at": run_at, "priority": priority}
    )
    if not created:
        if job.lease:
            job.asked_again = True
        elif job.dead:
            job.dead, job.attempts, job.run_at = False, 0, run_at
        else:
            job.run_at = min(job.run_at, run_at)
        job.priority = min(job.priority, priority)
        job.save()
    if not delay:
        transaction.on_commit(partial(nudge, queue))


def cancel(kind: str, subject: object) -> None:
    """Drop the job. A worker that is running it loses its lease."""
    Job.objects.filter(kind=kind, subject=str(subject)).delete()


def is_held(kind: str) -> bool:
    return Hold.objects.filter(kind=kind).exists()


@transaction.atomic
def hold(kind: str, reason: Phrase, *, actor: User | None) -> None:
    held, created = Hold.objects.get_or_create(kind=kind, defaults={"reason": reason.model_dump()})
    if created:
        audit.record("jobs.held", reason, actor=actor, subject=held)


@transaction.atomic
def release(kind: str, *, actor: User | None) -> None:
    deleted, _ = Hold.objects.filter(kind=kind).delete()
    if deleted:
        summary = phrase("Resumed the work that was on hold: %(kind)s", kind=kind)
        audit.record("jobs.released", summary, actor=actor, subject=Hold(kind=kind))
