"""Rows that record what happened, and the erasable rows that hold their text."""

from typing import Any, Self

from django.conf import settings
from django.db import models
from django.utils import timezone

from core.text import storable


class AppendOnly(models.Model):
    """The database refuses to update or delete these rows: see `core.triggers`."""

    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True


class ErasableQuerySet(models.QuerySet["Erasable"]):
    def keep(self, scope: str, data: Any) -> "Erasable":
        return self.create(scope=scope, data=storable(data))

    def erase(self, scope: str) -> int:
        return self.filter(scope=scope, data__isnull=False).update(data=None)


class Erasable(models.Model):
    """Text that came from a call or a customer. The one change that it allows is to be emptied.

    `scope` names whose text it is, such as `call:12`, so that one update erases all of it.
    """

    scope = models.CharField(max_length=64, db_index=True)
    data = models.JSONField(null=True)

    objects = ErasableQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Text of {self.scope}"


class AuditEvent(AppendOnly):
    """A business event. It outlives erasure, so it never holds a call's text."""

    kind = models.CharField(max_length=50)
    summary = models.JSONField(help_text="A Phrase")
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+")
    subject = models.CharField(max_length=64, db_index=True, help_text="Such as candidateaction:12")
    scope = models.CharField(max_length=64, blank=True, db_index=True, help_text="Such as call:12")

    class Meta:
        indexes = [models.Index(fields=["kind", "id"]), models.Index(fields=["created_at"])]

    def __str__(self) -> str:
        return f"{self.kind} {self.subject}"


class Singleton(models.Model):
    """Options that an admin sets in the product: one row, with defaults until it is first saved."""

    class Meta:
        abstract = True

    @classmethod
    def load(cls) -> Self:
        return cls._default_manager.filter(pk=1).first() or cls(pk=1)
