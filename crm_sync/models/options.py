from django.core.validators import MaxValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from core.models import Singleton


class CrmOptions(Singleton):
    reminder_days = models.PositiveSmallIntegerField(
        _("Reminder, in business days"),
        default=3,
        validators=[MaxValueValidator(260)],
        help_text=_("This CRM demands a date on every task. One with no date agreed gets this reminder."),
    )

    def __str__(self) -> str:
        return "CRM options"


class SyncState(models.Model):
    """How far the directory has followed one CRM. The times are those at which a sync began."""

    crm = models.CharField(max_length=20, primary_key=True)
    synced_at = models.DateTimeField(null=True)
    fully_synced_at = models.DateTimeField(null=True)
    requested_at = models.DateTimeField(null=True, help_text="When an admin last asked for a full sync")
    error = models.JSONField(null=True, help_text="A Phrase")

    def __str__(self) -> str:
        return self.crm

    @property
    def is_requested(self) -> bool:
        if self.requested_at is None:
            return False
        return self.fully_synced_at is None or self.fully_synced_at < self.requested_at
