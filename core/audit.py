from functools import partial

import structlog
from django.db import models, transaction

from core.models import AuditEvent, User
from core.values import Phrase

log = structlog.get_logger(__name__)


def record(kind: str, summary: Phrase, *, actor: User | None, subject: models.Model, scope: str = "") -> None:
    """Note a state change, inside its transaction. Without an actor, the system made it."""
    event = AuditEvent.objects.create(
        kind=kind, summary=summary.model_dump(), actor=actor, subject=reference(subject), scope=scope
    )
    transaction.on_commit(partial(log.info, kind, subject=event.subject, scope=scope, actor=event.actor_id))


def reference(subject: models.Model) -> str:
    return f"{subject._meta.model_name}:{subject.pk}"
