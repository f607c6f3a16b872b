from django.shortcuts import get_object_or_404

from core.access import SignedInRequest
from extraction.models import Transcript
from review.access import calls_for


def requested_call(request: SignedInRequest, pk: int) -> Transcript:
    calls = calls_for(request.user).select_related("revision", "deal__stage", "contact", "company", "batched")
    return get_object_or_404(calls, pk=pk)
