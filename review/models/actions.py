import json
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.models import AppendOnly, Erasable
from core.values import Value
from crm_sync.models import Deal
from extraction.call import Opportunity
from extraction.models import Revision, Run, Transcript
from extraction.verdicts import Finding, Span
from review.kinds.base import ACTION_KINDS
from review.rule import UNMARKED, Reason

if TYPE_CHECKING:
    from review.kinds.base import ActionKind


class ActionQuerySet(models.QuerySet["CandidateAction"]):
    def in_full(self) -> Self:
        """With all that showing an action reads, but for the words of its call."""
        return self.select_related(
            "assessment__content", "assessment__proposal__run", "transcript", "deal__stage", "claimed_by"
        )


class CandidateAction(models.Model):
    """Something that may be written. It keeps its id across runs, and only `review.transitions` moves it."""

    class State(models.TextChoices):
        PENDING = "pending", _("Waiting for review")
        APPROVED = "approved", _("Approved")
        REJECTED = "rejected", _("Rejected")
        REFUSED = "refused", _("Refused")
        SUPERSEDED = "superseded", _("Superseded")
        RECORDED = "recorded", _("Recorded")

    class Priority(models.IntegerChoices):
        URGENT = 0
        NORMAL = 1
        BACKLOG = 2

    key = models.UUIDField(
        default=uuid4, help_text="Unique across installations: its writes' keys start with it"
    )
    action_type = models.CharField(max_length=30)
    scope = models.CharField(max_length=64, db_index=True, help_text="Its source, such as call:12")
    transcript = models.ForeignKey(Transcript, null=True, on_delete=models.PROTECT, related_name="actions")
    state = models.CharField(max_length=12, choices=State, default=State.PENDING)
    version = models.PositiveIntegerField(default=0)
    assessment = models.ForeignKey("Assessment", null=True, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    merged_into = models.ForeignKey("self", null=True, on_delete=models.PROTECT, related_name="parts")

    # What the queue sorts, filters and searches on.
    in_queue = models.BooleanField(default=False, help_text="Pending, or refused along with all of its call")
    priority = models.SmallIntegerField(choices=Priority, default=Priority.NORMAL)
    summary = models.CharField(max_length=255, blank=True)
    search_text = models.TextField(blank=True)
    finding_codes = models.CharField(max_length=400, blank=True, help_text="Between spaces: ' hedged gap '")
    seller = models.CharField(max_length=255, blank=True)
    deal = models.ForeignKey(Deal, null=True, on_delete=models.PROTECT, related_name="actions")
    claimed_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+"
    )
    claimed_until = models.DateTimeField(null=True)
    with_seller_until = models.DateTimeField(null=True, help_text="While set, it is out of the default queue")

    objects = ActionQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(
                fields=["priority", "id"],
                condition=models.Q(in_queue=True, with_seller_until=None),
                name="queue_order",
            ),
            models.Index(
                fields=["priority", "id"],
                condition=models.Q(with_seller_until__isnull=False),
                name="queue_with_sellers",
            ),
            *(
                models.Index(
                    fields=[name, "priority", "id"],
                    condition=models.Q(in_queue=True),
                    name=f"queue_by_{name}",
                )
                for name in ("action_type", "seller", "deal", "transcript")
            ),
            models.Index(fields=["state", "id"]),
        ]

    def __str__(self) -> str:
        return f"Action {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("action", args=[self.pk])

    @property
    def kind(self) -> "ActionKind[Any]":
        return ACTION_KINDS[self.action_type]

    @property
    def is_checklist(self) -> bool:
        """Merged from several tasks, its `parts`."""
        return "checklist" in self.current.text.fields

    @property
    def current(self) -> "Assessment":
        """An action gets its first assessment in the transaction that creates it."""
        assert self.assessment
        return self.assessment


class Proposal(AppendOnly):
    """What a model, or a person, proposed."""

    action = models.ForeignKey(CandidateAction, on_delete=models.PROTECT, related_name="proposals")
    run = models.ForeignKey(Run, null=True, on_delete=models.PROTECT, related_name="proposals")
    position = models.PositiveIntegerField(default=0, help_text="Among the run's actions")
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+"
    )
    confidence = models.FloatField(null=True)
    content = models.ForeignKey(Erasable, on_delete=models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "position"], name="one_proposal_per_position")]

    def __str__(self) -> str:
        return f"Proposal {self.pk}"

    @property
    def entry(self) -> Any:
        """As proposed, whether or not it keeps the contract. None once erased."""
        return json.loads(self.content.data) if self.content.data else None


class AssessmentText(Value):
    fields: dict[str, Any] = {}
    """What approving would send, resolved."""
    findings: list[Finding] = []
    evidence: list[Span] = []
    quotes: list[str] = []
    """The transcript's own words at `evidence`."""
    rationale: str = ""
    """The model's reason."""
    date_readings: list[date] = []
    reasons: list[Reason] = []
    """Why it went where it went."""
    opportunity: Opportunity | None = None


class Assessment(AppendOnly):
    """What the checks and the policy made of a proposal, at one moment."""

    action = models.ForeignKey(CandidateAction, on_delete=models.PROTECT, related_name="assessments")
    proposal = models.ForeignKey(Proposal, on_delete=models.PROTECT, related_name="assessments")
    revision = models.ForeignKey(Revision, null=True, on_delete=models.PROTECT, related_name="+")
    verdict = models.CharField(max_length=10)
    route = models.CharField(max_length=10)
    policy = models.CharField(max_length=50, help_text="Such as create_task v3")
    policy_mode = models.CharField(max_length=10)
    spot_checked = models.BooleanField(default=False, help_text="The hash selects it, whatever its route")
    content = models.ForeignKey(Erasable, on_delete=models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return f"Assessment {self.pk}"

    @cached_property
    def text(self) -> AssessmentText:
        return AssessmentText.model_validate(self.content.data or {})

    @property
    def is_erased(self) -> bool:
        return self.content.data is None

    @property
    def open_reasons(self) -> list[Reason]:
        """The reasons, for one who may still decide: a spot check must look like any other clean action."""
        return [UNMARKED if each.code in {"spot_check", "threshold"} else each for each in self.text.reasons]
