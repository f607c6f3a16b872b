from django.db import models

from core.models import AuditEvent, User
from core.values import Phrase


def record(kind: str, summary: Phrase, *, actor: User | None, subject: models.Model, scope: str = "") -> None:
    """Note a state change, inside its transaction. Without an actor, the system made it."""
    AuditEvent.objects.create(
        kind=kind, summary=summary.model_dump(), actor=actor, subject=reference(subject), scope=scope
    )


def reference(subject: models.Model) -> str:
    return f"{subject._meta.model_name}:{subject.pk}"
