from functools import cached_property
from typing import Any

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from core.models import AppendOnly, Erasable
from core.values import Value
from review.models.actions import Assessment, CandidateAction


class DecisionText(Value):
    fields: dict[str, Any] = {}
    """The final values."""
    changes: dict[str, tuple[Any, Any]] = {}
    """For each edited field, its value before and after."""
    note: str = ""


class Decision(AppendOnly):
    """Who decided what. Nothing is written outside without one."""

    class Kind(models.TextChoices):
        APPROVE = "approve", _("Approved")
        REJECT = "reject", _("Rejected")
        UNDO = "undo", _("Undone")
        MERGE = "merge", _("Merged into a checklist")
        EDIT_TASK = "edit_task", _("Task edited")
        CANCEL_TASK = "cancel_task", _("Task cancelled")
        REVERT = "revert", _("Reverted")

    class Reason(models.TextChoices):
        NOT_AGREED = "not_agreed", _("Not agreed on the call")
        WRONG_DETAILS = "wrong_details", _("Wrong details")
        DUPLICATE = "duplicate", _("Duplicate")
        ALREADY_DONE = "already_done", _("Already done")
        TOO_OLD = "too_old", _("Too old")
        PLANS_CHANGED = "plans_changed", _("Plans changed")
        MISSED_ACTION = "missed_action", _("There was something to do")
        OTHER = "other", _("Something else")

    action = models.ForeignKey(CandidateAction, on_delete=models.PROTECT, related_name="decisions")
    assessment = models.ForeignKey(Assessment, on_delete=models.PROTECT, related_name="decisions")
    kind = models.CharField(max_length=12, choices=Kind)
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+")
    policy = models.CharField(max_length=50, help_text="The version in force; with no actor, it decided")
    reason = models.CharField(max_length=20, choices=Reason, blank=True)
    undoes = models.OneToOneField("self", null=True, on_delete=models.PROTECT, related_name="undone_by")
    content = models.ForeignKey(Erasable, on_delete=models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return f"Decision {self.pk}"

    @cached_property
    def text(self) -> DecisionText:
        return DecisionText.model_validate(self.content.data or {})

    @property
    def decider(self) -> str:
        return str(self.actor or self.policy)
