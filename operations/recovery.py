"""After a restore, the world outside is ahead of the database: any unfinished write may have been made."""

from django.db import transaction
from django.utils import timezone

from core import audit, jobs
from core.models import AuditEvent, Hold
from core.values import phrase
from crm_sync.delivery import states
from crm_sync.delivery.switch import DELIVER
from crm_sync.models import Delivery
from review.decisions import on_decision
from review.models import Decision

RESTORED = "database.restored"


@transaction.atomic
def distrust_unfinished_writes() -> int:
    paused = phrase("Outside writes are paused, because the database was restored from a backup.")
    jobs.hold(DELIVER, paused, actor=None)
    audit.record(RESTORED, phrase("Restored the database"), actor=None, subject=Hold(kind=DELIVER))
    unfinished = list(Delivery.objects.under_way().order_by("pk"))
    doubt = phrase("It may have been sent after the backup was made.")
    for delivery in unfinished:
        delivery.doubted_at = timezone.now()
        states.move(delivery, Delivery.State.UNKNOWN, doubt)
        jobs.enqueue(DELIVER, delivery.pk)
    return len(unfinished)


@on_decision
def look_up_before_writing(decision: Decision) -> None:
    """An action older than a restore may have been approved, and written, in the time that was lost."""
    restored_since = AuditEvent.objects.filter(kind=RESTORED, created_at__gt=decision.action.created_at)
    if restored_since.exists():
        Delivery.objects.filter(decision_id=decision.pk).update(doubted_at=timezone.now())
