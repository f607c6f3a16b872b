from functools import cached_property
from typing import Self

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.models import Erasable
from evaluation.measures.examples import Example
from extraction.call import Turn
from extraction.models import Revision
from review.models import CandidateAction, Decision


class SampleQuerySet(models.QuerySet["Sample"]):
    def in_full(self) -> Self:
        return self.select_related("content", "revision__text").prefetch_related("tags")

    def unbiased(self, action_type: str, pipeline_version: str) -> Self:
        return self.filter(is_unbiased=True, action_type=action_type, pipeline_version=pipeline_version)


class Sample(models.Model):
    """A person's answer about one action, or an imported answer about a whole call."""

    class Outcome(models.TextChoices):
        RIGHT = "right", _("Right")
        EDITED = "edited", _("Needed an edit")
        WRONG = "wrong", _("Wrong")
        MISSED = "missed", _("Missed by the model")
        MOOT = "moot", _("Not the model's doing")
        WRITTEN = "written", _("Whole call")

    ERRORS = (Outcome.EDITED, Outcome.WRONG)

    action = models.OneToOneField(CandidateAction, null=True, on_delete=models.PROTECT, related_name="sample")
    fingerprint = models.CharField(max_length=64, blank=True, db_index=True, help_text="Of an imported line")
    scope = models.CharField(max_length=64, db_index=True, help_text="Whose text it holds")
    revision = models.ForeignKey(Revision, null=True, on_delete=models.PROTECT, related_name="+")
    content = models.ForeignKey(Erasable, on_delete=models.PROTECT, related_name="+")
    action_type = models.CharField(max_length=30, blank=True)
    outcome = models.CharField(max_length=10, choices=Outcome)
    reason = models.CharField(max_length=20, choices=Decision.Reason, blank=True)
    labelled_by = models.CharField(max_length=150)
    created_at = models.DateTimeField(default=timezone.now)

    # What threshold advice reads.
    pipeline_version = models.CharField(max_length=100, blank=True)
    confidence = models.FloatField(null=True)
    is_clean = models.BooleanField(default=False)
    is_unbiased = models.BooleanField(default=False, help_text="It came to a person whatever its confidence")
    is_spot_check = models.BooleanField(default=False)

    objects = SampleQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["outcome", "id"]),
            models.Index(fields=["action_type", "id"]),
            models.Index(
                fields=["action_type", "pipeline_version", "id"],
                condition=models.Q(is_unbiased=True),
                name="unbiased_samples",
            ),
        ]

    def __str__(self) -> str:
        return f"Sample {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("sample", args=[self.pk])

    @cached_property
    def answer(self) -> Example:
        """As stored. With a revision, the turns stay there, and are not copied for each decision."""
        return Example.model_validate(self.content.data)

    def example(self) -> Example:
        assert self.content.data
        call = self.answer.call
        if self.revision:
            names = self.content.data["names"]
            turns = [
                Turn.model_validate(turn | {"speaker": names.get(turn["speaker"], turn["speaker"])})
                for turn in self.revision.text.data or []
            ]
            call = call.model_copy(update={"turns": turns})
        labels = {name: getattr(self, name) for name in ("outcome", "reason", "labelled_by")}
        tags = sorted(tag.name for tag in self.tags.all())
        return self.answer.model_copy(update={"call": call, "tags": tags, **labels})


class SampleTag(models.Model):
    sample = models.ForeignKey(Sample, on_delete=models.CASCADE, related_name="tags")
    name = models.CharField(max_length=50)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "sample"], name="one_tag_of_a_name")]

    def __str__(self) -> str:
        return self.name
