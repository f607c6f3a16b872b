"""The records that only the built-in CRM keeps here. An outside CRM keeps its own."""

from urllib.parse import urlsplit

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from crm_sync.models.directory import Company, Contact, Deal, Owner
from crm_sync.models.outbox import Task


class Written(models.Model):
    key = models.CharField(  # noqa: DJ001 - Unique where there is one.
        max_length=64, null=True, unique=True, editable=False, help_text="Of the write that made it"
    )
    title = models.CharField(_("title"), max_length=255)
    source = models.JSONField(default=dict, editable=False, help_text="A Source")
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.title or gettext("(erased)")

    @property
    def source_path(self) -> str:
        """The link back without its host, which may have changed since."""
        return urlsplit(str(self.source.get("link", ""))).path


class CrmTask(Written):
    description = models.TextField(blank=True, editable=False)
    assignee = models.ForeignKey(
        Owner, null=True, blank=True, on_delete=models.PROTECT, related_name="+", verbose_name=_("owner")
    )
    waiting_on = models.CharField(blank=True, editable=False, help_text="The buyer who promised it")
    due_date = models.DateField(_("due date"), null=True, blank=True)
    state = models.CharField(_("state"), max_length=20, choices=Task.State, default=Task.State.OPEN)
    deal = models.ForeignKey(Deal, null=True, blank=True, on_delete=models.PROTECT, related_name="crm_tasks")
    contact = models.ForeignKey(
        Contact, null=True, editable=False, on_delete=models.PROTECT, related_name="+"
    )
    company = models.ForeignKey(
        Company, null=True, editable=False, on_delete=models.PROTECT, related_name="+"
    )


class LoggedMail(Written):
    contact = models.ForeignKey(Contact, on_delete=models.PROTECT, related_name="mail")
    body = models.TextField()


class Ticket(Written):
    class Priority(models.TextChoices):
        LOW = "low", _("Low")
        MEDIUM = "medium", _("Medium")
        HIGH = "high", _("High")
        URGENT = "urgent", _("Urgent")

    class State(models.TextChoices):
        OPEN = "open", _("Open")
        CLOSED = "closed", _("Closed")

    description = models.TextField(_("description"), blank=True)
    priority = models.CharField(_("priority"), max_length=10, choices=Priority, default=Priority.MEDIUM)
    team = models.CharField(_("team"), blank=True)
    customer_id = models.CharField(_("customer"), blank=True)
    state = models.CharField(_("state"), max_length=10, choices=State, default=State.OPEN)

    @property
    def number(self) -> str:
        return f"T-{self.pk}"
