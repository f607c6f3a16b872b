"""A call's page: its words, its actions, and all that has happened to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.dateformat import format as format_date
from django.utils.translation import gettext

from core.access import SignedInRequest, role_required
from core.models import AuditEvent, Role, User
from extraction.call import Turn
from extraction.models import ExtractionOptions, Revision, Run, Transcript
from review.highlights import shown_turns
from review.kinds.deal import FIELD_LABELS
from review.models import CandidateAction
from review.views.calls.access import requested_call
from review.views.calls.forms import DetailsForm, LinkForm
from review.views.calls.outcomes import UNDER_WAY

TURNS_ON_A_PAGE = 1000
EVENTS_SHOWN = 100


@dataclass(frozen=True)
class ShownAction:
    action: CandidateAction
    words_url: str

    @property
    def facts(self) -> list[object]:
        """What its summary leaves out: who, which field, and by when."""
        fields = self.action.current.text.fields
        due = fields.get("due_date")
        facts = [
            fields.get("owner") or fields.get("recipient"),
            FIELD_LABELS.get(fields.get("field", "")),
            due and format_date(date.fromisoformat(due), gettext("j M Y")),
        ]
        return [fact for fact in facts if fact]


@role_required(Role.SELLER)
def call(request: SignedInRequest, pk: int) -> HttpResponse:
    transcript = requested_call(request, pk)
    if request.GET.get("seen") == _stage(transcript):
        return HttpResponse(status=204)
    return page(request, transcript)


def page(
    request: SignedInRequest,
    call: Transcript,
    *,
    details: DetailsForm | None = None,
    link: LinkForm | None = None,
    status: int = 200,
) -> HttpResponse:
    revisions = list(call.revisions.order_by("-number"))
    revision = _requested_revision(request, revisions)
    turns = call.turns(revision)
    actions = list(call.actions.in_full().order_by("pk"))
    events = AuditEvent.objects.filter(scope=call.scope).select_related("actor").order_by("-pk")
    context = {
        "call": call,
        "stage": _stage(call) if call.status in UNDER_WAY else "",
        "revisions": revisions,
        "revision": revision,
        "actions": [
            ShownAction(action, _words_url(request, action, revision, revisions)) for action in actions
        ],
        "waiting": sum(action.in_queue for action in actions),
        "events": events[:EVENTS_SHOWN],
        **_talk(request, turns, [action for action in actions if _rests_on(action, revision)]),
        **_runs(call),
        **({} if call.erased_at else _forms(call, request.user, turns, details, link)),
    }
    return render(request, "review/calls/call.html", context, status=status)


def _stage(call: Transcript) -> str:
    """Changes when there is something new to show of a call that is under way."""
    return f"{call.status}-{call.revision_id}-{bool(call.error)}-{hasattr(call, 'batched')}"


def _requested_revision(request: SignedInRequest, revisions: list[Revision]) -> Revision:
    number = request.GET.get("revision")
    for revision in revisions:
        if number in {None, str(revision.number)}:
            return revision
    raise Http404


def _rests_on(action: CandidateAction, revision: Revision) -> bool:
    is_history = revision.pk != revision.transcript.revision_id
    return action.current.revision_id == revision.pk and (is_history or action.state != "superseded")


def _talk(request: SignedInRequest, turns: list[Turn], actions: list[CandidateAction]) -> dict[str, Any]:
    texts = [action.current.text for action in actions]
    quotes = [span for text in texts for span in text.evidence]
    doubts = [finding.span for text in texts for finding in text.findings if finding.span]
    shown = shown_turns(turns, quotes, doubts, whole=True)
    return {"turns": Paginator(shown, TURNS_ON_A_PAGE).get_page(request.GET.get("part"))}


def _words_url(
    request: SignedInRequest, action: CandidateAction, shown: Revision, revisions: Sequence[Revision]
) -> str:
    if not action.current.text.evidence:
        return ""
    turn = action.current.text.evidence[0].turn
    part = turn // TURNS_ON_A_PAGE + 1
    if action.current.revision_id == shown.pk and request.GET.get("part", "1") == str(part):
        return f"#turn-{turn}"
    number = next(each.number for each in revisions if each.pk == action.current.revision_id)
    return f"{shown.transcript.get_absolute_url()}?revision={number}&part={part}#turn-{turn}"


def _runs(call: Transcript) -> dict[str, Any]:
    runs = list(
        Run.objects.filter(revision__transcript=call).select_related("content", "revision").order_by("-pk")
    )
    pipeline = ExtractionOptions.load().pipeline()
    is_current = any(
        (run.revision_id, run.pipeline_version, run.status) == (call.revision_id, pipeline.version, "ok")
        for run in runs
    )
    return {
        "runs": runs,
        "is_offline": pipeline.is_offline,
        "is_outdated": call.status == Transcript.Status.DONE and not is_current and not call.erased_at,
    }


def _forms(
    call: Transcript, user: User, turns: list[Turn], details: DetailsForm | None, link: LinkForm | None
) -> dict[str, Any]:
    form = details or DetailsForm(None, call)
    first_words = {turn.speaker: turn.text for turn in reversed(turns)}
    return {
        "details": form,
        "people": [(row, first_words.get(row.initial.get("name", ""), "")) for row in form.people],
        "needs_details": call.started_at is None or call.seller is None,
        "details_are_wrong": details is not None,
        "link": link or LinkForm(None, call, user),
    }
