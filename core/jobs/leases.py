import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import uuid4

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.utils import timezone

from core.models import Job


class LeaseLost(Exception):
    """The job was cancelled, or another worker took it over. Whatever this one found is dropped."""


@dataclass(frozen=True)
class Lease:
    job: Job

    @classmethod
    def claim(cls, queue: str) -> "Lease | None":
        if not Job.objects.due(queue).exists():  # Looking first spares SQLite's one write lock.
            return None
        with transaction.atomic():
            job = Job.objects.due(queue).select_for_update(skip_locked=True).first()
            if job is None:
                return None
            job.lease, job.run_at, job.asked_again = uuid4(), _expiry(), False
            job.attempts += 1  # Counted now, so that a job which kills its worker cannot do so for ever.
            job.save()
        return cls(job)

    @property
    def subject(self) -> str:
        return self.job.subject

    @contextmanager
    def atomic(self) -> Iterator[None]:
        """A transaction that begins only while this worker still holds the job."""
        with transaction.atomic():
            if not self._renew():
                raise LeaseLost
            yield

    @contextmanager
    def kept_alive(self) -> Iterator[None]:
        finished = threading.Event()
        threading.Thread(target=self._renew_until, args=[finished], daemon=True).start()
        try:
            yield
        finally:
            finished.set()

    def _renew_until(self, finished: threading.Event) -> None:
        while not finished.wait(settings.JOB_LEASE_SECONDS / 4):
            with suppress(DatabaseError):  # Three more chances come before the lease expires.
                self._renew()
            connection.close()

    def _renew(self) -> bool:
        return bool(Job.objects.filter(pk=self.job.pk, lease=self.job.lease).update(run_at=_expiry()))


def _expiry() -> datetime:
    return timezone.now() + timedelta(seconds=settings.JOB_LEASE_SECONDS)
