from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from extraction.models.calls import Transcript


class Source(models.Model):
    """A place that calls come from, and how far it has been read. Credentials are never stored here."""

    class Kind(models.TextChoices):
        ZOOM = "zoom", "Zoom"
        GONG = "gong", "Gong"
        FIREFLIES = "fireflies", "Fireflies"
        FOLDER = "folder", _("Folder")

    kind = models.CharField(max_length=10, choices=Kind)
    folder = models.CharField(max_length=100, blank=True, help_text="Its name, in the watched directory")
    host = models.CharField(max_length=254, blank=True, help_text="A folder's seller")
    host_name = models.CharField(max_length=200, blank=True)
    time_zone = models.CharField(max_length=64, blank=True)

    live_from = models.DateTimeField(help_text="Earlier calls are history")
    cursor = models.DateTimeField(null=True, help_text="When the last complete listing began")
    polled_at = models.DateTimeField(null=True)
    error = models.JSONField(null=True, help_text="A Phrase, if the last poll failed")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "folder"], name="one_source_per_place")]

    def __str__(self) -> str:
        return self.folder or self.get_kind_display()

    @property
    def is_folder(self) -> bool:
        return self.kind == self.Kind.FOLDER


class Recording(models.Model):
    """One thing that a source listed. It is fetched by a job of its own, so that it holds up no other."""

    class State(models.TextChoices):
        DUE = "due", _("Being fetched")
        AWAITED = "awaited", _("No transcript yet")
        FAILED = "failed", _("Failed")
        ADDED = "added", _("Added")
        LEFT = "left", _("Left out")

    source = models.ForeignKey(Source, on_delete=models.CASCADE, related_name="recordings")
    key = models.CharField(max_length=64, help_text="A hash of its id")
    remote_id = models.TextField(blank=True, help_text="Cleared once settled: a file's name can tell much")
    version = models.TextField(blank=True, help_text="When it changes, the recording is fetched again")
    started_at = models.DateTimeField()
    found_at = models.DateTimeField(default=timezone.now)
    backlog = models.BooleanField(default=False)

    state = models.CharField(max_length=10, choices=State, default=State.DUE)
    error = models.JSONField(null=True, help_text="A Phrase")
    transcript = models.ForeignKey(Transcript, null=True, on_delete=models.PROTECT, related_name="recordings")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "key"], name="one_recording_per_id")]
        indexes = [models.Index(fields=["state", "source"])]

    def __str__(self) -> str:
        return f"Recording {self.pk}"
