"""Erasing a call: its text goes from everywhere, and the record of what was decided stays."""

from contextlib import suppress
from datetime import timedelta

from django.db import OperationalError, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from core import audit, jobs
from core.access import require
from core.hooks import Hook
from core.models import Erasable, Role, User
from core.values import phrase
from crm_sync import outbox
from extraction.intake import PROCESS_CALL
from extraction.models import Answer, BatchedCall, ExtractionOptions, Transcript
from review.calls import proposing
from review.sellers import messages

on_erase: Hook[[Transcript]] = Hook()


@transaction.atomic
def erase(transcript: Transcript, *, actor: User | None) -> None:
    """Without an actor, the retention period has ended."""
    if actor:
        require(actor, Role.ADMIN)
    transcript = Transcript.objects.select_for_update().get(pk=transcript.pk)
    if transcript.erased_at:
        return
    jobs.cancel(PROCESS_CALL, transcript.pk)
    for action in transcript.actions.select_for_update():
        if action.in_queue:
            proposing.supersede(action)
    transcript.actions.update(summary="", search_text="", seller="")
    Answer.objects.filter(revision__transcript=transcript).delete()
    BatchedCall.objects.filter(transcript=transcript).delete()
    transcript.known_speakers.all().delete()
    messages.forget(transcript)
    outbox.erase(transcript.scope)
    on_erase.run(transcript)
    Erasable.objects.erase(transcript.scope)

    if transcript.status != Transcript.Status.DONE:
        transcript.status = Transcript.Status.SKIPPED
    transcript.title, transcript.host, transcript.people, transcript.error = "", "", [], None
    transcript.erased_at = timezone.now()
    transcript.save()
    summary = phrase("Erased the call") if actor else phrase("Erased the call at the end of its retention")
    audit.record("call.erased", summary, actor=actor, subject=transcript, scope=transcript.scope)
    transaction.on_commit(clear_write_ahead_log)


@transaction.atomic
def allow_return(transcript: Transcript, *, actor: User) -> None:
    require(actor, Role.ADMIN)
    if Transcript.objects.filter(pk=transcript.pk, erased_at__isnull=False).update(may_return=True):
        summary = phrase("Allowed the erased call to be imported again")
        audit.record("call.allowed_back", summary, actor=actor, subject=transcript, scope=transcript.scope)


def erase_expired() -> None:
    """Retention counts from a call's arrival, so that a backlog of old calls can still be reviewed."""
    days = ExtractionOptions.load().retention_days
    if days is None:
        return
    expired = expired_after(days)
    while transcript := expired.first():
        erase(transcript, actor=None)


def expired_after(days: int) -> QuerySet[Transcript]:
    cutoff = timezone.now() - timedelta(days=days)
    return Transcript.objects.filter(erased_at=None, revision__created_at__lt=cutoff)


def clear_write_ahead_log() -> None:
    """SQLite's log keeps the old pages until it is emptied. If it is busy, a later checkpoint reuses them."""
    if connection.vendor == "sqlite":
        with suppress(OperationalError), connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
