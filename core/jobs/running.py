"""Running one job, and recording how it ended."""

import random
from contextlib import suppress
from datetime import timedelta

import structlog
from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.utils import timezone

from core.jobs.kinds import KINDS, GiveUp, Halt, Postpone, Retry
from core.jobs.leases import Lease, LeaseLost
from core.jobs.queue import hold
from core.models import Job
from core.values import Phrase, phrase

LONGEST_BACK_OFF_SECONDS = 600

log = structlog.get_logger(__name__)


def run_due() -> None:
    """Run every due job in this thread, until none is left."""
    while any(run_next(queue) for queue in settings.JOB_THREADS):
        pass


def run_next(queue: str) -> bool:
    lease = Lease.claim(queue)
    if lease is None:
        return False
    with suppress(LeaseLost), structlog.contextvars.bound_contextvars(job=str(lease.job)):
        _run(lease)
    return True


def _run(lease: Lease) -> None:
    try:
        kind = KINDS[lease.job.kind]
        if lease.job.attempts > kind.max_attempts:
            raise GiveUp(phrase("The worker stopped each time that it ran this job."))
        with lease.kept_alive():
            kind.handler(lease)
    except (LeaseLost, OperationalError, InterfaceError):
        raise  # Nothing can be recorded. The lease will expire, and the job be taken again.
    except Postpone as postponed:
        _come_back(lease, postponed.seconds, attempts=lease.job.attempts - 1)
    except Retry as failure:
        _retry(lease, failure)
    except Halt as failure:
        hold(lease.job.kind, failure.reason, actor=None)
        _come_back(lease, 0, attempts=lease.job.attempts - 1)
    except GiveUp as failure:
        _bury(lease, failure.reason)
    except Exception as error:
        log.exception("job crashed")
        _bury(lease, phrase("Unexpected %(error)s. The log says where.", error=type(error).__name__))
    else:
        _finish(lease)


def _finish(lease: Lease) -> None:
    if every := KINDS[lease.job.kind].every:
        _come_back(lease, every.total_seconds(), attempts=0)
    elif not Job.objects.filter(pk=lease.job.pk, lease=lease.job.lease, asked_again=False).delete()[0]:
        _come_back(lease, 0, attempts=0)


def _retry(lease: Lease, failure: Retry) -> None:
    attempts = lease.job.attempts
    if attempts >= KINDS[lease.job.kind].max_attempts:
        _bury(lease, failure.reason)
        return
    back_off = min(2**attempts, LONGEST_BACK_OFF_SECONDS) * random.uniform(0.5, 1)
    _come_back(lease, max(back_off, failure.after or 0), attempts=attempts, error=failure.reason)


def _come_back(lease: Lease, seconds: float, *, attempts: int, error: Phrase | None = None) -> None:
    with lease.atomic():
        job = Job.objects.get(pk=lease.job.pk)
        wait = 0 if job.asked_again and error is None else seconds
        job.lease, job.attempts, job.run_at = None, attempts, timezone.now() + timedelta(seconds=wait)
        job.error = error.model_dump() if error else None
        job.save()


def _bury(lease: Lease, reason: Phrase) -> None:
    kind = KINDS.get(lease.job.kind)
    if kind and kind.every:  # A periodic job's next turn is its replay.
        _come_back(lease, kind.every.total_seconds(), attempts=0, error=reason)
        return
    with lease.atomic():
        job = Job.objects.get(pk=lease.job.pk)
        if job.asked_again:  # What it was asked to do has changed since this attempt began.
            _come_back(lease, 0, attempts=0)
            return
        job.lease, job.dead, job.error = None, True, reason.model_dump()
        job.save()
        if kind and kind.on_dead:
            kind.on_dead(lease.subject, reason)
    log.warning("job left as a dead letter")
