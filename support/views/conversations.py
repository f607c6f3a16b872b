"""The list of conversations, the chat and its trace."""

import hashlib
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from core.access import SignedInRequest, role_required
from core.models import Role
from core.paging import requested_page
from core.views.forms import refusal_shown_in
from crm_sync.models import Ticket
from support import conversations, erasure, transcript
from support.agent import actions
from support.agent.workflow import WORKFLOWS
from support.models import Conversation
from support.views import trace
from support.views.forms import StartForm

FILTERS = {
    "needs_reply": (_("Needs a reply"), Q(needs_reply=True)),
    **{status.value: (status.label, Q(status=status)) for status in Conversation.Status},
}


@role_required(Role.REVIEWER)
def index(request: SignedInRequest) -> HttpResponse:
    rows = Conversation.objects.visible_to(request.user).select_related("opening", "taken_by")
    if (shown := request.GET.get("show")) in FILTERS:
        rows = rows.filter(FILTERS[shown][1])
    filters = [(name, label) for name, (label, _condition) in FILTERS.items()]
    context = {"page": requested_page(request, rows), "filters": filters, "shown": shown}
    return render(request, "support/conversations.html", context)


@role_required(Role.REVIEWER)
def start(request: SignedInRequest) -> HttpResponse:
    form = StartForm(request.POST or None)
    if form.is_valid():
        with refusal_shown_in(form):
            workflow, message = WORKFLOWS[form.cleaned_data["workflow"]], form.cleaned_data["message"]
            return redirect(conversations.start(workflow, message, form.customer(), actor=request.user))
    context = {"form": form, "is_offline": settings.MODEL.is_offline}
    return render(request, "support/start.html", context, status=422 if form.errors else 200)


@role_required(Role.REVIEWER)
def show(request: SignedInRequest, pk: int) -> HttpResponse:
    """An open page asks again and again, and is told nothing until something has changed."""
    context = _chat(request, pk)
    if request.GET.get("seen") == context["stamp"]:
        return HttpResponse(status=204)
    context["said"] = transcript.messages(context["conversation"])
    return render(request, f"support/chat.html{'#news' if request.htmx else ''}", context)


@role_required(Role.REVIEWER)
def show_trace(request: SignedInRequest, pk: int) -> HttpResponse:
    conversation = _conversation(request, pk)
    return render(
        request, "support/trace.html", {"conversation": conversation, "trace": trace.of(conversation)}
    )


@role_required(Role.REVIEWER)
@require_POST
def write(request: SignedInRequest, pk: int) -> HttpResponse:
    send = conversations.reply if request.POST.get("author") == "staff" else conversations.add_message
    send(_conversation(request, pk), request.POST.get("message", ""), actor=request.user)
    return redirect("conversation", pk)


@role_required(Role.REVIEWER)
@require_POST
def answer(request: SignedInRequest, pk: int, action_id: int, *, confirmed: bool) -> HttpResponse:
    decide = conversations.confirm if confirmed else conversations.decline
    decide(_conversation(request, pk), action_id, actor=request.user)
    return redirect("conversation", pk)


@role_required(Role.REVIEWER)
@require_POST
def take_over(request: SignedInRequest, pk: int) -> HttpResponse:
    conversations.take_over(_conversation(request, pk), actor=request.user)
    return redirect("conversation", pk)


@role_required(Role.ADMIN)
@require_POST
def erase(request: SignedInRequest, pk: int) -> HttpResponse:
    erasure.erase(_conversation(request, pk), actor=request.user)
    messages.success(request, gettext("Erased the conversation."))
    return redirect("conversation", pk)


def _conversation(request: SignedInRequest, pk: int) -> Conversation:
    rows = Conversation.objects.visible_to(request.user).select_related("opening", "taken_by", "started_by")
    return get_object_or_404(rows, pk=pk)


def _chat(request: SignedInRequest, pk: int) -> dict[str, Any]:
    conversation = _conversation(request, pk)
    standings = list(actions.standings(conversation).values())
    moving = [(each.action.version, each.delivery and each.delivery.state) for each in standings]
    state = (conversation.updated_at, conversation.status, conversation.erased_at, moving)
    return {
        "conversation": conversation,
        "standings": standings,
        "to_confirm": [
            (each, Ticket.Priority(each.fields["priority"]).label)
            for each in standings
            if each.phase == "customer"
        ],
        "is_customer": conversation.started_by == request.user,
        "stamp": hashlib.sha256(repr(state).encode()).hexdigest()[:16],
    }
