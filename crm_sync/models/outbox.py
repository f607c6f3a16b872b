from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from simple_history.models import HistoricalRecords

from core.models import AppendOnly, Erasable
from crm_sync.models.directory import Deal, Owner, configured_crm
from crm_sync.writes import WRITE, TaskFields, Write


class DeliveryState(models.TextChoices):
    WAITING = "waiting", _("Waiting")
    SENDING = "sending", _("Sending")
    DONE = "done", _("Written")
    FAILED = "failed", _("Failed")
    UNKNOWN = "unknown", _("Outcome unknown")
    CONFLICT = "conflict", _("Conflict")
    CANCELLED = "cancelled", _("Not sent")


class Task(models.Model):
    """A task that Countersign generated, as last decided here or seen in the CRM."""

    class State(models.TextChoices):
        OPEN = "open", _("Open")
        COMPLETED = "completed", _("Completed")
        CANCELLED = "cancelled", _("Cancelled")

    action_id = models.BigIntegerField(unique=True)
    call_id = models.CharField(max_length=200, blank=True)
    crm = models.CharField(max_length=20, default=configured_crm)
    external_id = models.CharField(max_length=255, blank=True)
    title = models.CharField(_("title"), max_length=255)
    owner = models.CharField(max_length=200, blank=True, help_text="Who committed")
    assignee = models.ForeignKey(Owner, null=True, blank=True, on_delete=models.PROTECT, related_name="tasks")
    deal = models.ForeignKey(Deal, null=True, on_delete=models.PROTECT, related_name="tasks")
    due_date = models.DateField(_("due date"), null=True, blank=True)
    state = models.CharField(max_length=20, choices=State, default=State.OPEN)
    delivery = models.CharField(
        max_length=20, choices=DeliveryState, default=DeliveryState.WAITING, help_text="Of its latest write"
    )
    automatic = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    history = HistoricalRecords(excluded_fields=["title", "owner", "delivery"])

    def __str__(self) -> str:
        return f"Task {self.pk}"

    def fields(self) -> TaskFields:
        assignee_id = self.assignee.external_id if self.assignee else None
        return TaskFields(title=self.title, assignee_id=assignee_id, due_date=self.due_date)


class Delivery(models.Model):
    """One write, from its decision to its outcome."""

    State = DeliveryState

    key = models.CharField(max_length=64, unique=True, help_text="The action's key and the write's number")
    action_id = models.BigIntegerField(db_index=True)
    decision_id = models.BigIntegerField(unique=True)
    kind = models.CharField(max_length=20)
    payload = models.ForeignKey(Erasable, on_delete=models.PROTECT, related_name="+")
    task = models.ForeignKey(Task, null=True, on_delete=models.SET_NULL, related_name="deliveries")
    state = models.CharField(max_length=20, choices=State, default=State.WAITING)
    attempted_at = models.DateTimeField(null=True, help_text="From this moment it cannot be withdrawn")
    external_id = models.CharField(max_length=255, blank=True)
    error = models.JSONField(null=True, help_text="A Phrase")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.key

    @property
    def write(self) -> Write | None:
        """None once its text is erased."""
        return WRITE.validate_python(self.payload.data) if self.payload.data else None


class DeliveryAttempt(AppendOnly):
    """One step on a write's way: a request begun, a look-up, an outcome."""

    delivery = models.ForeignKey(Delivery, on_delete=models.PROTECT, related_name="attempts")
    state = models.CharField(max_length=20, choices=DeliveryState)
    note = models.ForeignKey(
        Erasable, null=True, on_delete=models.PROTECT, related_name="+", help_text="A Phrase"
    )

    def __str__(self) -> str:
        return f"{self.delivery_id} {self.state}"
