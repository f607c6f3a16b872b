from decimal import Decimal

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _
from simple_history.models import HistoricalRecords

from core.models import Singleton
from review.kinds.base import ACTION_KINDS
from review.rule import Rule

_SHARE = [MinValueValidator(0.0), MaxValueValidator(1.0)]


class Policy(models.Model):
    """The policy for one action type. Until an admin saves one, it is version 0: review everything."""

    action_type = models.CharField(max_length=30, primary_key=True)
    version = models.PositiveIntegerField(default=0)
    mode = models.CharField(max_length=10, default="review")
    threshold = models.FloatField(_("threshold"), default=0.8, validators=_SHARE)
    pipeline_version = models.CharField(max_length=100, blank=True)
    spot_check = models.FloatField(_("share that is spot-checked"), default=0.05, validators=_SHARE)
    target_error = models.FloatField(
        _("highest acceptable error"),
        default=0.05,
        validators=[MinValueValidator(0.001), MaxValueValidator(0.5)],
    )
    fields = models.JSONField(null=True, blank=True, help_text="The deal fields allowed; null allows all")
    largest_change = models.PositiveIntegerField(
        _("largest automatic change of amount, in per cent"), null=True, blank=True, default=50
    )
    sellers_decide = models.BooleanField(null=True, blank=True, help_text="Null: the type's own default")

    history = HistoricalRecords()

    def __str__(self) -> str:
        return f"{self.action_type} v{self.version}"

    @classmethod
    def of(cls, action_type: str) -> "Policy":
        return cls.objects.filter(pk=action_type).first() or cls(pk=action_type)

    @property
    def is_for_sellers(self) -> bool:
        return ACTION_KINDS[self.action_type].is_for_sellers(self.sellers_decide)

    @property
    def rule(self) -> Rule:
        return Rule(
            mode=self.mode,
            threshold=self.threshold,
            pipeline_version=self.pipeline_version,
            spot_check=self.spot_check,
            fields=self.fields,
            largest_change=None if self.largest_change is None else Decimal(self.largest_change),
        )


class ReviewOptions(Singleton):
    automatic = models.BooleanField(default=True, help_text="The switch over every automatic approval")
    stale_days = models.PositiveSmallIntegerField(
        _("a call is too old for automation after (days)"), default=3
    )

    history = HistoricalRecords()

    def __str__(self) -> str:
        return "Review options"
