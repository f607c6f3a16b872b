"""A Celery thread worker with its sweep. `serve` and `worker` both run this."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

import structlog
from celery import current_app
from django.conf import settings
from django.db import Error, close_old_connections, connection
from django.utils import timezone

from core.jobs import broker
from core.jobs.kinds import KINDS
from core.jobs.queue import enqueue
from core.jobs.running import run_next
from core.models import Heartbeat, Job

SWEEP_SECONDS = 1
GRACE_SECONDS = 10

log = structlog.get_logger(__name__)


class Worker:
    def __init__(self, queues: Sequence[str], between_jobs: Callable[[], None] = lambda: None) -> None:
        self._between_jobs = between_jobs
        self._free = {queue: settings.JOB_THREADS[queue] for queue in queues}
        self._threads = sum(self._free.values())
        self._changed = threading.Condition()
        self._stopping = threading.Event()
        self._last_beat: datetime | None = None

    @contextmanager
    def running(self) -> Iterator[None]:
        """Work in the background. On leaving, jobs under way get a moment to finish."""
        self._start()
        try:
            yield
        finally:
            self._stopping.set()
            with self._changed:
                self._changed.wait_for(lambda: sum(self._free.values()) == self._threads, GRACE_SECONDS)

    def _start(self) -> None:
        for name, kind in KINDS.items():
            if kind.every and kind.queue in self._free:
                enqueue(name)

        @current_app.task(name=broker.DRAIN_TASK, shared=False)
        def drain(queue: str) -> None:
            self._drain(queue)

        # The spare thread turns away messages for a full queue, so that they never delay another's.
        celery = current_app.WorkController(
            pool_cls="threads",
            concurrency=self._threads + 1,
            queues=list(self._free),
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        )
        broker.worker_in_process.set()
        self._beat()
        threading.Thread(target=celery.start, name="celery", daemon=True).start()
        threading.Thread(target=self._sweep_until_stopped, name="sweep", daemon=True).start()

    def _drain(self, queue: str) -> None:
        with self._changed:
            if not self._free[queue]:
                return
            self._free[queue] -= 1
        try:
            close_old_connections()
            while not self._stopping.is_set() and run_next(queue):
                self._between_jobs()
        except Error:
            log.exception("database unreachable")  # The job's lease expires, and the sweep comes back to it.
            connection.close()
        finally:
            with self._changed:
                self._free[queue] += 1
                self._changed.notify_all()

    def _sweep_until_stopped(self) -> None:
        while not self._stopping.wait(SWEEP_SECONDS):
            try:
                self._beat()
                for queue, free in self._free.items():
                    for _ in Job.objects.due(queue).values("pk")[:free]:
                        broker.nudge(queue)
            except Error:
                log.exception("sweep failed")
                connection.close()

    def _beat(self) -> None:
        now = timezone.now()
        if self._last_beat is None or now - self._last_beat >= Heartbeat.INTERVAL:
            beats = [Heartbeat(queue=queue, seen_at=now) for queue in self._free]
            Heartbeat.objects.bulk_create(
                beats, update_conflicts=True, update_fields=["seen_at"], unique_fields=["queue"]
            )
            self._last_beat = now
