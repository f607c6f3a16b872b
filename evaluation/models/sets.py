from functools import cached_property

from django.db import models
from django.utils import timezone

from core.models import AppendOnly, Erasable
from evaluation.measures.examples import Example
from extraction.models import Revision


class FrozenSet(models.Model):
    """Calls with their answers, fixed for good. One without a name holds the past calls of a replay."""

    name = models.CharField(max_length=100, blank=True)
    digest = models.CharField(max_length=64, db_index=True)
    size = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)
    retired_at = models.DateTimeField(null=True)
    awaits_successor = models.BooleanField(default=False)
    successor = models.OneToOneField("self", null=True, on_delete=models.PROTECT, related_name="predecessor")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["name"],
                condition=models.Q(retired_at=None) & ~models.Q(name=""),
                name="one_living_set_of_a_name",
            )
        ]

    def __str__(self) -> str:
        return self.name or self.short_digest

    @property
    def short_digest(self) -> str:
        return self.digest[:12]


class Member(AppendOnly):
    frozen_set = models.ForeignKey(FrozenSet, on_delete=models.PROTECT, related_name="members")
    scope = models.CharField(max_length=64, db_index=True)
    digest = models.CharField(max_length=64)
    revision = models.ForeignKey(Revision, null=True, on_delete=models.PROTECT, related_name="+")
    content = models.ForeignKey(Erasable, on_delete=models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return f"Member {self.pk}"

    @cached_property
    def example(self) -> Example | None:
        """None once erased."""
        return Example.model_validate(self.content.data) if self.content.data else None
