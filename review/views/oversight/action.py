"""An action's page: its evidence, its whole story, and the ways out of a write that did not go through."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from core.access import SignedInRequest, role_required
from core.errors import Invalid
from core.models import Role
from core.values import phrase
from crm_sync import outbox
from crm_sync.models import Delivery
from review import decisions
from review.access import actions_for, may_decide, tasks_for
from review.corrections import revertible_change
from review.highlights import shown_turns
from review.models import CandidateAction
from review.oversight.story import story_of
from review.oversight.tasks import is_overdue
from review.views.oversight.live import render_live

_WAYS_OUT = {"retry": outbox.retry, "resend": outbox.resend, "dismiss": outbox.dismiss}


class Seen(forms.Form):
    version = forms.IntegerField()


class Arrival(forms.Form):
    external_id = forms.CharField(required=False, max_length=255)


@role_required(Role.SELLER)
def show(request: SignedInRequest, pk: int) -> HttpResponse:
    action = _requested(request, pk)
    story, task = story_of(action), tasks_for(request.user).filter(action_id=pk).first()
    last, user = story.last_decision, request.user
    may_undo = last and may_decide(user, action) and (user.is_manager or last.actor == user or story.stuck)
    context = {
        "story": story,
        "source": action.kind.source_label(action),
        "task": task,
        "is_overdue": task and is_overdue(task),
        "may_undo": may_undo and story.can_be_undone and not action.current.is_erased,
        "is_revertible": revertible_change(story.deliveries) is not None,
        **_evidence(action),
    }
    return render_live(
        request,
        "review/action/action.html",
        context,
        state=[
            action.version,
            task and (task.fields(), task.state),
            *((write.state, write.settled_at) for write in story.deliveries),
        ],
        is_busy=any(write.settled_at is None for write in story.deliveries),
    )


@role_required(Role.SELLER)
def quote(request: SignedInRequest, pk: int) -> HttpResponse:
    return render(request, "review/action/evidence.html#dialog", _evidence(_requested(request, pk)))


@role_required(Role.SELLER)
@require_POST
def reopen(request: SignedInRequest, pk: int) -> HttpResponse:
    """Undoes the decision. That is also how a failed write is edited and sent again."""
    action, seen = _requested(request, pk), Seen(request.POST)
    decisions.undo(
        action, actor=request.user, version=seen.cleaned_data["version"] if seen.is_valid() else -1
    )
    messages.success(request, gettext("It is back in the queue. Nothing is sent until it is approved."))
    return redirect("queue-item", pk)


@role_required(Role.ADMIN)
@require_POST
def settle(request: SignedInRequest, pk: int, write: int) -> HttpResponse:
    action, way = _requested(request, pk), request.POST.get("way", "")
    delivery = get_object_or_404(Delivery, pk=write, action_id=action.pk)
    if way == "confirm":
        arrival = Arrival(request.POST)
        if not arrival.is_valid():
            raise Invalid(phrase("Copy the record's id from the CRM, or leave it empty."))
        outbox.confirm(delivery, actor=request.user, **arrival.cleaned_data)
    elif way in _WAYS_OUT:
        _WAYS_OUT[way](delivery, actor=request.user)
    else:
        raise Http404
    return redirect(action)


def _requested(request: SignedInRequest, pk: int) -> CandidateAction:
    return get_object_or_404(actions_for(request.user).select_related("assessment__revision__text"), pk=pk)


def _evidence(action: CandidateAction) -> dict[str, Any]:
    """Of a call, the talk around the quotes. With no quote found there is nothing to point at."""
    if action.transcript is None:
        return {"action": action, **action.kind.evidence_context(action, whole=True)}
    text, turns = action.current.text, []
    doubts = [finding.span for finding in text.findings if finding.span]
    if text.evidence or doubts:
        turns = shown_turns(action.transcript.turns(action.current.revision), text.evidence, doubts)
    return {"action": action, "turns": turns}
