"""For a day from their message, a call's actions wait for its sellers, out of the reviewers' way."""

from datetime import datetime, timedelta

from django.db.models import Exists, Max, OuterRef, Q, QuerySet
from django.db.models.functions import Lower
from django.utils import timezone

from core.models import Role
from review.access import types_kept_from_sellers
from review.models import CandidateAction, Policy, Proposal, SellerMessage

LASTS = timedelta(days=1)


def deadline(action: CandidateAction, proposal: Proposal) -> datetime | None:
    """None where nobody is waited for. Checking a pending action again never takes it from the reviewers."""
    if action.assessment and action.state == CandidateAction.State.PENDING:
        return action.with_seller_until
    if proposal.author and proposal.author.is_reviewer:
        return None
    told: datetime | None = _told(action.transcript_id).aggregate(at=Max("created_at"))["at"]
    if told and timezone.now() < told + LASTS and Policy.of(action.action_type).is_for_sellers:
        return told + LASTS
    return None


def release_due() -> None:
    """Hand the reviewers what has had its day, and what no seller can decide any longer."""
    is_over = (
        Q(with_seller_until__lte=timezone.now())
        | Q(action_type__in=types_kept_from_sellers())
        | ~Exists(_told(OuterRef("transcript")))
    )
    # The version stays, so that a seller who has the page open can still decide.
    CandidateAction.objects.filter(is_over, with_seller_until__isnull=False).update(with_seller_until=None)


def _told(call: OuterRef | int | None) -> QuerySet[SellerMessage]:
    """The messages that may have reached someone who is still one of the call's sellers."""
    return SellerMessage.objects.filter(
        Q(transcript=call) & ~Q(state=SellerMessage.State.FAILED),
        seller__is_active=True,
        seller__role=Role.SELLER,
        transcript__sellers__address=Lower("seller__email"),
    )
