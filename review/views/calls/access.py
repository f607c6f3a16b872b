"""Every page gets its calls from here, so that who may see which is decided once."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from core.access import SignedInRequest
from core.models import Role, User
from extraction.models import Transcript


def calls_for(user: User) -> QuerySet[Transcript]:
    return Transcript.objects.all() if user.has_role(Role.REVIEWER) else Transcript.objects.none()


def requested_call(request: SignedInRequest, pk: int) -> Transcript:
    calls = calls_for(request.user).select_related("revision", "deal__stage", "contact", "company", "batched")
    return get_object_or_404(calls, pk=pk)
