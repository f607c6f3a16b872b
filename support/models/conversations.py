from functools import cached_property
from typing import Any, Self

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.models import AppendOnly, Erasable, Role, User
from core.values import Value
from review.models import CandidateAction
from review.models.actions import ActionQuerySet

_SCOPE = "conversation:"


class Customer(Value):
    """Who is writing, as the request said. Nothing that a model writes changes it."""

    id: str = ""
    name: str = ""
    email: str = ""
    phone: str = ""

    def __str__(self) -> str:
        return self.name or self.reference

    @property
    def reference(self) -> str:
        """What a ticket knows them by."""
        return self.id or self.email or self.phone

    def address(self, channel: str) -> str:
        return self.phone if channel == "sms" else self.email


class ConversationQuerySet(models.QuerySet["Conversation"]):
    def visible_to(self, user: User) -> Self:
        return self if user.has_role(Role.REVIEWER) else self.filter(started_by=user)


class Conversation(models.Model):
    """Where a conversation stands. What was said and done is in its steps."""

    class Status(models.TextChoices):
        RUNNING = "running", _("Working")
        WAITING = "waiting", _("Waiting")
        ANSWERED = "answered", _("Answered")
        HANDED_OFF = "handed_off", _("With a person")

    workflow = models.CharField(max_length=50)
    status = models.CharField(max_length=12, choices=Status, default=Status.RUNNING)
    language = models.CharField(max_length=10, default="en", help_text="Of the customer's latest message")
    opening = models.ForeignKey(
        Erasable, null=True, on_delete=models.PROTECT, related_name="+", help_text="Customer and subject"
    )
    customer_digest = models.CharField(max_length=64, blank=True, help_text="For the limit on a customer")
    started_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+"
    )
    taken_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+"
    )
    needs_reply = models.BooleanField(
        default=False, help_text="It is with staff, who have not had the last word"
    )
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now, db_index=True)
    erased_at = models.DateTimeField(null=True)

    objects = ConversationQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["status", "id"]),
            models.Index(fields=["id"], condition=models.Q(needs_reply=True), name="needing_reply"),
            models.Index(fields=["started_by", "created_at"]),
            models.Index(fields=["customer_digest", "created_at"]),
        ]

    def __str__(self) -> str:
        return f"Conversation {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("conversation", args=[self.pk])

    @staticmethod
    def id_in(scope: str) -> int | None:
        return int(scope.removeprefix(_SCOPE)) if scope.startswith(_SCOPE) else None

    @classmethod
    def of(cls, action: CandidateAction) -> "Conversation":
        return cls.objects.select_related("opening").get(pk=cls.id_in(action.scope) or 0)

    @property
    def scope(self) -> str:
        return f"{_SCOPE}{self.pk}"

    @property
    def actions(self) -> ActionQuerySet:
        return CandidateAction.objects.filter(scope=self.scope)

    @cached_property
    def customer(self) -> Customer:
        return Customer.model_validate(self._opening.get("customer", {}))

    @property
    def subject(self) -> str:
        return str(self._opening.get("subject", ""))

    @property
    def is_closed_to_agent(self) -> bool:
        return bool(self.taken_by_id or self.erased_at)

    @property
    def _opening(self) -> dict[str, Any]:
        return (self.opening and self.opening.data) or {}


class Step(AppendOnly):
    """One thing that happened in a conversation: a value from `support.agent.events`."""

    conversation = models.ForeignKey(Conversation, on_delete=models.PROTECT, related_name="steps")
    kind = models.CharField(max_length=20)
    content = models.ForeignKey(Erasable, on_delete=models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return f"Step {self.pk}"
