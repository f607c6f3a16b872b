from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from evaluation.measures.readings import Proposed
from evaluation.models.trials import Result, Trial


class Replay(models.Model):
    before = models.ForeignKey(Trial, on_delete=models.PROTECT, related_name="+")
    after = models.ForeignKey(Trial, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    compared_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Replay {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("replay", args=[self.pk])


class Change(models.Model):
    class Kind(models.TextChoices):
        ADDED = "added", _("Added")
        DROPPED = "dropped", _("Dropped")
        CHANGED = "changed", _("Changed")
        REROUTED = "rerouted", _("Routed differently")

    class Mark(models.TextChoices):
        BETTER = "better", _("Better")
        SAME = "same", _("No different")
        WORSE = "worse", _("Worse")

    replay = models.ForeignKey(Replay, on_delete=models.PROTECT, related_name="changes")
    kind = models.CharField(max_length=10, choices=Kind)
    before = models.ForeignKey(Result, on_delete=models.PROTECT, related_name="+")
    after = models.ForeignKey(Result, on_delete=models.PROTECT, related_name="+")
    before_index = models.PositiveSmallIntegerField(null=True)
    after_index = models.PositiveSmallIntegerField(null=True)
    mark = models.CharField(max_length=10, choices=Mark, blank=True)
    marked_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+"
    )

    def __str__(self) -> str:
        return f"Change {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("replay-change", args=[self.pk])

    @property
    def was(self) -> Proposed | None:
        return _action(self.before, self.before_index)

    @property
    def now(self) -> Proposed | None:
        return _action(self.after, self.after_index)


def _action(result: Result, index: int | None) -> Proposed | None:
    return result.reading.actions[index] if result.reading and index is not None else None
