"""Prometheus metrics. They are read from the database, so one scrape covers every process."""

import threading
from collections.abc import Iterator
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Count, Max, Min, Q
from django.utils import timezone
from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from core.models import Heartbeat, Hold, Job
from crm_sync.models import Delivery
from crm_sync.models.outbox import TROUBLED
from extraction.models import Run, Transcript
from review.models import CandidateAction

LATENCY_BUCKETS = (0.5, 1, 2, 4, 8, 15, 30, 60, 120, 300)
COMMIT_LAG = timedelta(seconds=5)


class Queues(Collector):
    def collect(self) -> Iterator[Metric]:
        yield from self._jobs()
        yield from self._review()
        yield from self._writes()

    def _jobs(self) -> Iterator[Metric]:
        due = Q(dead=False, run_at__lte=timezone.now())
        depth = _gauge("jobs_waiting", "Jobs that are due and not yet taken", "queue")
        age = _gauge("jobs_oldest_seconds", "How long the oldest due job has waited", "queue")
        dead = _gauge("dead_letters", "Jobs that have given up and wait for a person", "queue")
        alive = _gauge("worker_up", "Whether a worker has lately reported for the queue", "queue")
        for queue in settings.JOB_THREADS:
            found = Job.objects.filter(queue=queue).aggregate(
                depth=Count("pk", filter=due),
                oldest=Min("run_at", filter=due),
                given_up=Count("pk", filter=Q(dead=True)),
            )
            depth.add_metric([queue], found["depth"])
            age.add_metric([queue], _age(found["oldest"]))
            dead.add_metric([queue], found["given_up"])
            alive.add_metric([queue], Heartbeat.is_alive(queue))
        held = _gauge("jobs_held", "Kinds of job on hold: paused writes, or a refused key", "kind")
        for kind in Hold.objects.values_list("kind", flat=True):
            held.add_metric([kind], 1)
        yield from (depth, age, dead, alive, held)

    def _review(self) -> Iterator[Metric]:
        live = CandidateAction.objects.filter(in_queue=True, priority__lt=CandidateAction.Priority.BACKLOG)
        found = live.aggregate(depth=Count("pk"), oldest=Min("created_at"))
        yield GaugeMetricFamily("countersign_review_waiting", "Actions in the live queue", found["depth"])
        yield GaugeMetricFamily(
            "countersign_review_oldest_seconds", "How long the oldest has waited", _age(found["oldest"])
        )
        failed = Transcript.objects.filter(status=Transcript.Status.FAILED).count()
        yield GaugeMetricFamily("countersign_calls_failed", "Calls on the dead-letter page", failed)

    def _writes(self) -> Iterator[Metric]:
        writes = _gauge("writes", "Writes that are not done, by state", "state")
        states = [Delivery.State.WAITING, Delivery.State.SENDING, *TROUBLED]
        counts = dict(Delivery.objects.filter(state__in=states).values_list("state").annotate(Count("pk")))
        for state in states:
            writes.add_metric([state], counts.get(state, 0))
        yield writes


class Exporter:
    """Its counters take in the runs stored since the last scrape, starting from the first."""

    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        registry.register(Queues())
        self._runs = Counter("countersign_runs", "Readings of a call", ["model", "status"], registry=registry)
        self._tokens = Counter(
            "countersign_model_tokens", "Tokens", ["model", "direction"], registry=registry
        )
        self._latency = Histogram(
            "countersign_model_latency_seconds",
            "Time that the model took over a call",
            ["model"],
            buckets=LATENCY_BUCKETS,
            registry=registry,
        )
        self._last_run: int | None = None
        self._scraping = threading.Lock()

    def scrape(self) -> bytes:
        with self._scraping:
            self._count_new_runs()
            return generate_latest(self._registry)

    def _count_new_runs(self) -> None:
        if self._last_run is None:
            self._last_run = Run.objects.aggregate(last=Max("pk", default=0))["last"]
        for run in Run.objects.filter(pk__gt=self._last_run).order_by("pk").iterator():
            if timezone.now() - run.created_at < COMMIT_LAG:  # One with a lower id may yet be committed.
                return
            self._runs.labels(run.model, run.status).inc()
            self._tokens.labels(run.model, "input").inc(run.input_tokens)
            self._tokens.labels(run.model, "output").inc(run.output_tokens)
            self._latency.labels(run.model).observe(run.latency_ms / 1000)
            self._last_run = run.pk


def _gauge(name: str, meaning: str, label: str) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"countersign_{name}", meaning, labels=[label])


def _age(moment: datetime | None) -> float:
    return (timezone.now() - moment).total_seconds() if moment else 0
