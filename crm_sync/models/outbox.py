from typing import Self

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


IN_FLIGHT = (DeliveryState.SENDING, DeliveryState.UNKNOWN)
UNFINISHED = (DeliveryState.WAITING, *IN_FLIGHT)
NOT_LANDED = (DeliveryState.WAITING, DeliveryState.FAILED, DeliveryState.CONFLICT)
TROUBLED = (DeliveryState.FAILED, DeliveryState.UNKNOWN, DeliveryState.CONFLICT)


class ListedTasks(models.Manager["Task"]):
    def get_queryset(self) -> models.QuerySet["Task"]:
        return super().get_queryset().filter(withdrawn=False)


class Task(models.Model):
    """A task that Countersign generated, as last decided here or seen in the CRM."""

    class State(models.TextChoices):
        OPEN = "open", _("Open")
        COMPLETED = "completed", _("Completed")
        CANCELLED = "cancelled", _("Cancelled")

    action_id = models.BigIntegerField(unique=True)
    call_id = models.CharField(blank=True)
    crm = models.CharField(max_length=20, default=configured_crm)
    external_id = models.CharField(max_length=255, blank=True)
    title = models.CharField(_("title"))
    owner = models.CharField(blank=True, help_text="Who committed")
    assignee = models.ForeignKey(Owner, null=True, blank=True, on_delete=models.PROTECT, related_name="tasks")
    deal = models.ForeignKey(Deal, null=True, on_delete=models.PROTECT, related_name="tasks")
    due_date = models.DateField(_("due date"), null=True, blank=True)
    state = models.CharField(max_length=20, choices=State, default=State.OPEN)
    delivery = models.CharField(
        max_length=20, choices=DeliveryState, default=DeliveryState.WAITING, help_text="Of its latest write"
    )
    automatic = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    reminder_date = models.DateField(null=True, editable=False, help_text="Stands in the CRM for no date")
    confirmed = models.JSONField(
        null=True, editable=False, help_text="The RemoteTask that the CRM last showed"
    )
    withdrawn = models.BooleanField(default=False, editable=False, help_text="Its creation was taken back")
    erased = models.BooleanField(default=False, editable=False, help_text="No sync may bring its title back")

    objects = ListedTasks()
    with_withdrawn = models.Manager["Task"]()
    history = HistoricalRecords(excluded_fields=["title", "owner", "delivery", "confirmed"])

    class Meta:
        indexes = [
            models.Index(fields=["crm", "external_id"]),
            models.Index(fields=["due_date", "id"]),
            models.Index(fields=["state", "due_date"]),
            models.Index(fields=["delivery"]),
            models.Index(fields=["id"], condition=models.Q(automatic=True), name="automatic_tasks"),
        ]

    def __str__(self) -> str:
        return f"Task {self.pk}"

    def fields(self) -> TaskFields:
        assignee_id = self.assignee.external_id if self.assignee else None
        return TaskFields(title=self.title, assignee_id=assignee_id, due_date=self.due_date)


class DeliveryQuerySet(models.QuerySet["Delivery"]):
    def needing_person(self) -> Self:
        return self.filter(state__in=TROUBLED, settled_at__isnull=False)

    def under_way(self) -> Self:
        return self.filter(state__in=UNFINISHED, settled_at=None)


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
    attempted_at = models.DateTimeField(null=True, help_text="When its first request began")
    external_id = models.CharField(max_length=255, blank=True)
    error = models.JSONField(null=True, help_text="A Phrase")
    created_at = models.DateTimeField(default=timezone.now)
    not_before = models.DateTimeField(default=timezone.now, help_text="The end of the time for an undo")
    settled_at = models.DateTimeField(null=True, help_text="When the worker had nothing more to try")
    crm = models.CharField(max_length=20, default=configured_crm, help_text="Whose ids the payload holds")
    number = models.CharField(max_length=255, blank=True, help_text="A ticket's number, as people quote it")

    doubted_at = models.DateTimeField(null=True, help_text="When a request last ended without an answer")
    doubts = models.PositiveSmallIntegerField(default=0, help_text="How many did")
    keyed = models.BooleanField(default=False, help_text="The receiver refuses a second copy")

    deal = models.ForeignKey(Deal, null=True, on_delete=models.PROTECT, related_name="updates")
    field = models.CharField(max_length=20, blank=True)
    said_at = models.DateTimeField(null=True)
    deal_was_closed = models.BooleanField(default=False)
    side_values = models.JSONField(
        default=dict, help_text="What the CRM changes along with the field, before"
    )

    objects = DeliveryQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["state", "id"])]

    def __str__(self) -> str:
        return self.key

    @property
    def scope(self) -> str:
        return self.payload.scope

    @property
    def is_withdrawable(self) -> bool:
        return self.state in NOT_LANDED

    @property
    def needs_person(self) -> bool:
        """False for an unknown outcome that the worker is still looking up."""
        return self.state in TROUBLED and self.settled_at is not None

    @property
    def can_be_reopened(self) -> bool:
        return self.state in (DeliveryState.FAILED, DeliveryState.CONFLICT) and self.payload.data is not None

    def to_same_record(self) -> "DeliveryQuerySet":
        """The other writes to this one's task or deal."""
        others = Delivery.objects.exclude(pk=self.pk)
        if self.task_id:
            return others.filter(task=self.task_id)
        return others.filter(deal=self.deal_id) if self.deal_id else others.none()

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
