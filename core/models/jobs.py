from datetime import timedelta
from typing import Self

from django.db import models
from django.utils import timezone


class JobQuerySet(models.QuerySet["Job"]):
    def due(self, queue: str) -> Self:
        """Jobs whose time has come, and jobs whose worker has stopped renewing its lease."""
        return (
            self.filter(queue=queue, dead=False, run_at__lte=timezone.now())
            .exclude(kind__in=Hold.objects.values("kind"))
            .order_by("priority", "run_at")
        )


class Job(models.Model):
    """Work that is still to do. The row goes when the work is done."""

    class Priority(models.IntegerChoices):
        LIVE = 0
        BACKLOG = 10

    kind = models.CharField(max_length=50)
    subject = models.CharField(max_length=100, blank=True)
    queue = models.CharField(max_length=20)
    priority = models.SmallIntegerField(default=Priority.LIVE)
    run_at = models.DateTimeField(help_text="When to start or, under a lease, when the lease expires")
    lease = models.UUIDField(null=True)
    attempts = models.PositiveIntegerField(default=0)
    asked_again = models.BooleanField(default=False, help_text="Enqueued while running, so run once more")
    dead = models.BooleanField(default=False)
    error = models.JSONField(null=True, help_text="A Phrase")
    created_at = models.DateTimeField(default=timezone.now)

    objects = JobQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "subject"], name="one_job_per_subject")]
        indexes = [
            models.Index(
                fields=["queue", "priority", "run_at"], condition=models.Q(dead=False), name="jobs_due"
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.subject}"


class Hold(models.Model):
    """While this row exists, jobs of its kind wait, and every page says why."""

    kind = models.CharField(max_length=50, primary_key=True)
    reason = models.JSONField(help_text="A Phrase")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.kind

    @property
    def is_notice(self) -> bool:
        """It holds no job, and stands on every page until an admin has seen it."""
        return self.kind.startswith("notice-")


class Heartbeat(models.Model):
    INTERVAL = timedelta(seconds=5)

    queue = models.CharField(max_length=20, primary_key=True)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.queue

    @classmethod
    def is_alive(cls, queue: str) -> bool:
        return cls.objects.filter(queue=queue, seen_at__gte=timezone.now() - 6 * cls.INTERVAL).exists()
