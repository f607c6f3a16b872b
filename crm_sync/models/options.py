from django.db import models

from core.models import Singleton


class CrmOptions(Singleton):
    reminder_days = models.PositiveSmallIntegerField(
        default=3, help_text="Business days, for a task with no date in a CRM that demands one"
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
