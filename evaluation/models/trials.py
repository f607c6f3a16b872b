from functools import cached_property

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.models import Erasable
from evaluation.measures.readings import Reading, Rules
from evaluation.measures.report import Report, report
from evaluation.measures.scoring import Score
from evaluation.models.sets import FrozenSet, Member
from review.rule import Rule


class Trial(models.Model):
    """One pipeline version over one frozen set. It makes no action, so nothing can be written from it."""

    class Source(models.TextChoices):
        MODEL = "model", _("The model was asked")
        PAST = "past", _("As it happened")
        STORED = "stored", _("Stored responses under today's checks and policy")

    frozen_set = models.ForeignKey(FrozenSet, on_delete=models.PROTECT, related_name="trials")
    source = models.CharField(max_length=10, choices=Source, default=Source.MODEL)
    responses_of = models.ForeignKey("self", null=True, on_delete=models.PROTECT, related_name="+")
    model = models.CharField(max_length=200, blank=True)
    prompt = models.CharField(max_length=50, blank=True)
    guidance = models.TextField(blank=True)
    pipeline_version = models.CharField(max_length=100, blank=True)
    policy = models.JSONField(help_text="Each action type's Rule when it began")
    done = models.PositiveIntegerField(default=0)
    stopped = models.JSONField(null=True, help_text="A Phrase: why it waits to be resumed")
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Trial {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("trial", args=[self.pk])

    @property
    def rules(self) -> Rules:
        return {name: Rule.model_validate(rule) for name, rule in self.policy.items()}

    def report(self) -> Report:
        scores = self.results.filter(score__isnull=False).values_list("score", flat=True)
        return report([Score.model_validate(score) for score in scores])


class Result(models.Model):
    """One call of a trial. Until it has a score, it is still to do."""

    trial = models.ForeignKey(Trial, on_delete=models.PROTECT, related_name="results")
    member = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="results")
    content = models.ForeignKey(Erasable, null=True, on_delete=models.PROTECT, related_name="+")
    score = models.JSONField(null=True)
    is_right = models.BooleanField(null=True)
    has_wrong_automatic = models.BooleanField(default=False)
    has_failed = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["trial", "member"], name="one_result_per_member")]

    def __str__(self) -> str:
        return f"Result {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("trial-result", args=[self.pk])

    @cached_property
    def reading(self) -> Reading | None:
        return Reading.model_validate(self.content.data) if self.content and self.content.data else None
