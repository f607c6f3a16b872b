from datetime import datetime
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from ninja import Router, Schema
from pydantic import ValidationError

from core.api import ApiRequest, TokenAuth
from core.errors import Invalid
from core.i18n import say
from core.models import ApiToken, Role
from core.values import phrase
from extraction import intake, uploads, verifying
from extraction.call import Call
from review.access import calls_for
from review.api.actions import actions
from review.api.schemas import ActionOut, Problem

router = Router(tags=["calls"], auth=TokenAuth(role=Role.SELLER))

_FORM = {
    "type": "object",
    "required": ["file"],
    "properties": {
        "file": {"type": "string", "format": "binary"},
        **{name: {"type": "string"} for name in ("id", "title", "started_at", "time_zone", "deal")},
    },
}
_CALL = {
    "type": "object",
    "required": ["turns"],
    "example": {
        "id": "call-123",
        "started_at": "2026-03-10T15:00:00-05:00",
        "participants": [{"name": "Maya Chen", "side": "seller"}, {"name": "Tom Ruiz", "side": "buyer"}],
        "opportunity": {"id": "opp-7", "name": "Acme renewal"},
        "turns": [{"speaker": "Maya Chen", "text": "I'll send the SOC 2 report by Friday."}],
    },
}


class Accepted(Schema):
    id: str
    revision: int


class CallOut(Schema):
    id: str
    title: str
    started_at: datetime | None
    status: str
    error: str | None
    erased: bool
    actions: list[ActionOut]


def _body(**schemas: dict[str, Any]) -> dict[str, Any]:
    types = {"json": "application/json", "form": "multipart/form-data"}
    content = {types[name]: {"schema": schema} for name, schema in schemas.items()}
    return {"requestBody": {"required": True, "content": content}}


@router.post(
    "/calls",
    auth=TokenAuth(ApiToken.Kind.SUBMIT, role=Role.SELLER),
    response={200: Accepted, 202: Accepted, 409: Problem, 422: Problem},
    openapi_extra=_body(json=_CALL, form=_FORM),
)
def add_call(request: ApiRequest) -> HttpResponse:
    """A call as JSON, or a transcript file. 202 for a new call or revision; 200 for one that is known."""
    receipt = intake.submit(_call_in(request), actor=request.auth)
    transcript = receipt.transcript
    assert transcript.revision
    accepted = Accepted(id=transcript.key, revision=transcript.revision.number)
    return JsonResponse(accepted.model_dump(), status=200 if receipt.outcome == "known" else 202)


@router.get("/calls/{path:call_id}")
def get_call(request: ApiRequest, call_id: str) -> CallOut:
    transcript = get_object_or_404(calls_for(request.auth), key=call_id)
    return CallOut(
        id=transcript.key,
        title=transcript.title,
        started_at=transcript.local_start,
        status=transcript.status,
        error=say(transcript.error) or None,
        erased=transcript.erased_at is not None,
        actions=[
            ActionOut.of(action) for action in actions(request).filter(transcript=transcript).order_by("pk")
        ],
    )


@router.post("/verify", openapi_extra=_body(json={"type": "object", "required": ["call", "response"]}))
def verify(request: ApiRequest) -> HttpResponse:
    """The checks alone, on `{"id", "call", "response"}`. Nothing is stored."""
    return JsonResponse(verifying.verify_line(request.body))


def _call_in(request: ApiRequest) -> Call:
    if request.content_type != "multipart/form-data":
        return uploads.call_from_json(request.body)
    file = request.FILES.get("file")
    if not isinstance(file, UploadedFile):
        raise Invalid(phrase("Send the transcript in the field `file`."))
    try:
        given = uploads.Given.model_validate({name: value for name, value in request.POST.items() if value})
    except ValidationError as error:
        raise uploads.explained(error) from None
    return uploads.read(file, name=file.name or "", given=given)
