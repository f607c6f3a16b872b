"""Erasing a conversation: its text and its customer go from everywhere, and what was decided stays."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from core import audit, jobs
from core.access import require
from core.models import Erasable, Role, User
from core.values import phrase
from crm_sync import outbox
from review.calls.erasure import clear_write_ahead_log
from review.calls.proposing import supersede
from review.models import CandidateAction
from support.agent.journal import ADVANCE, Journal
from support.models import Conversation, SupportOptions


@transaction.atomic
def erase(conversation: Conversation, *, actor: User | None) -> None:
    """Without an actor, the retention period has ended."""
    if actor:
        require(actor, Role.ADMIN)
    jobs.cancel(ADVANCE, conversation.pk)
    journal = Journal(conversation.pk)
    if journal.conversation.erased_at:
        return
    if journal.conversation.status != Conversation.Status.ANSWERED:
        journal.update(status=Conversation.Status.HANDED_OFF)
    journal.update(erased_at=timezone.now(), customer_digest="", needs_reply=False)
    for action in conversation.actions.select_for_update():
        if action.state == CandidateAction.State.PENDING:
            supersede(action)
    conversation.actions.update(summary="", search_text="")
    outbox.erase(conversation.scope)
    Erasable.objects.erase(conversation.scope)
    summary = (
        phrase("Erased the conversation")
        if actor
        else phrase("Erased the conversation at the end of its retention")
    )
    audit.record("conversation.erased", summary, actor=actor, subject=conversation, scope=conversation.scope)
    transaction.on_commit(clear_write_ahead_log)


def erase_expired() -> None:
    if days := SupportOptions.load().retention_days:
        expired = Conversation.objects.filter(
            erased_at=None, updated_at__lt=timezone.now() - timedelta(days=days)
        )
        while conversation := expired.first():
            erase(conversation, actor=None)
