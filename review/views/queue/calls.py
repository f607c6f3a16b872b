"""What a reviewer can do to an item's call without leaving the queue."""

from typing import Annotated

from django.http import Http404, HttpResponse
from django.utils.translation import gettext
from django.views.decorators.http import require_http_methods, require_POST
from django_htmx.http import retarget, trigger_client_event
from pydantic import Field, TypeAdapter, ValidationError

from core.access import SignedInRequest, role_required
from core.errors import Conflict, Invalid
from core.models import Role
from core.values import phrase
from crm_sync.models import Deal
from extraction.models import Transcript
from extraction.verdicts import Span
from review.calls import additions, details
from review.calls.additions import LONGEST_SELECTION
from review.models import CandidateAction
from review.queue import claims
from review.views.calls.forms import LinkForm
from review.views.queue.screen import Screen, number

_SPANS: TypeAdapter[list[Span]] = TypeAdapter(Annotated[list[Span], Field(max_length=LONGEST_SELECTION)])


@role_required(Role.SELLER)
@require_POST
def add(request: SignedInRequest, pk: int) -> HttpResponse:
    screen = Screen(request)
    call = _call_of(screen.action(pk))
    added = additions.add_action(
        call, request.POST.get("type", ""), _selected(request, call), actor=request.user
    )
    claims.take(added, request.user)
    return screen.open(screen.card(added.pk), outcome="changed")


@role_required(Role.SELLER)
@require_POST
def rescue(request: SignedInRequest, pk: int) -> HttpResponse:
    screen = Screen(request)
    action, version = screen.action(pk), number(request.POST.get("version"))
    additions.rescue(action, _selected(request, _call_of(action)), actor=request.user, version=version)
    return screen.open(screen.card(pk), outcome="changed")


@role_required(Role.SELLER)
@require_http_methods(["GET", "POST"])
def link(request: SignedInRequest, pk: int) -> HttpResponse:
    """Choose the deal: for the whole call at once, or as an edit of this action alone."""
    screen = Screen(request)
    action = screen.action(pk)
    form = LinkForm(request.POST if request.method == "POST" else None, _call_of(action), request.user)
    if form.is_valid():
        record = form.cleaned_data["record"]
        if "alone" not in request.POST:
            details.link(_call_of(action), record, actor=request.user)
            return screen.open(screen.card(pk), outcome="linked")
        if record is None or isinstance(record, Deal):
            edit = {"name": "deal_id", "text": record.external_id if record else ""}
            return trigger_client_event(HttpResponse(status=204), "queue:edit", edit)
        form.add_error("record", gettext("For one action, choose a deal."))
    sheet = screen.render("sheets.html#link", {"action": action, "form": form}, 422 if form.errors else 200)
    return retarget(sheet, "#sheet")


def _call_of(action: CandidateAction) -> Transcript:
    if action.transcript is None:
        raise Http404
    return action.transcript


def _selected(request: SignedInRequest, call: Transcript) -> list[Span]:
    if number(request.POST.get("revision")) != call.revision_id:
        raise Conflict(
            phrase("The call has a newer transcript. Select the words in one of its newer actions.")
        )
    try:
        return _SPANS.validate_json(request.POST.get("spans", ""))
    except ValidationError:
        raise Invalid(phrase("Select some words in the transcript first.")) from None
