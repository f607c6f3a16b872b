"""The dead letters: calls that failed, and for admins, other work that was given up."""

from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.db.models import Max, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext, ngettext
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from core.access import SignedInRequest, role_required
from core.models import Role
from core.paging import page_of, requested_page
from extraction.models import Run, Transcript
from review.access import calls_for
from review.calls import details, replays
from review.views.calls.access import requested_call
from review.views.calls.listing import count_of

REPLAYED_AT_ONCE = 100
JOBS_SHOWN = 50


@dataclass(frozen=True)
class Failure:
    call: Transcript
    run: Run | None
    """Absent where no answer arrived."""


@role_required(Role.REVIEWER)
def failed_calls(request: SignedInRequest) -> HttpResponse:
    page = requested_page(request, _failed(request))
    context: dict[str, Any] = {
        "page": page,
        "failures": _with_runs(page.items),
        "count": count_of(_failed(request)),
    }
    if request.user.is_admin:
        context["jobs"] = replays.dead_jobs().order_by("-pk")[:JOBS_SHOWN]
    return render(request, "review/calls/failed.html", context)


@role_required(Role.REVIEWER)
@require_POST
def replay(request: SignedInRequest, pk: int) -> HttpResponse:
    details.read_again(requested_call(request, pk), actor=request.user)
    messages.success(request, gettext("The call will be read again."))
    return redirect("failed-calls")


@role_required(Role.REVIEWER)
@require_POST
def replay_all(request: SignedInRequest) -> HttpResponse:
    """Each request takes a share, and asks for the next. Going by id, it never meets a call twice."""
    page = page_of(_failed(request), _number(request, "before"), REPLAYED_AT_ONCE)
    replayed = (_number(request, "replayed") or 0) + replays.replay_calls(page.items, actor=request.user)
    if page.before and request.htmx:
        context = {"before": page.before, "replayed": replayed}
        return render(request, "review/calls/failed.html#replay-all", context)
    said = ngettext("%(count)s call will be read again.", "%(count)s calls will be read again.", replayed)
    messages.success(request, said % {"count": replayed})
    return HttpResponseClientRedirect(reverse("failed-calls")) if request.htmx else redirect("failed-calls")


@role_required(Role.ADMIN)
@require_POST
def replay_job(request: SignedInRequest, pk: int) -> HttpResponse:
    replays.replay_job(pk, actor=request.user)
    messages.success(request, gettext("The job will run again."))
    return redirect("failed-calls")


def _failed(request: SignedInRequest) -> QuerySet[Transcript]:
    return calls_for(request.user).filter(status=Transcript.Status.FAILED)


def _number(request: SignedInRequest, name: str) -> int | None:
    digits = request.POST.get(name, "")[:18]
    return int(digits) if digits.isdecimal() else None


def _with_runs(calls: list[Transcript]) -> list[Failure]:
    runs = Run.objects.filter(revision__in=[call.revision_id for call in calls])
    newest = runs.values("revision").annotate(last=Max("pk")).values("last")
    by_revision = {run.revision_id: run for run in runs.filter(pk__in=newest).select_related("content")}
    return [Failure(call, _cause(call, by_revision.get(call.revision_id or 0))) for call in calls]


def _cause(call: Transcript, run: Run | None) -> Run | None:
    """An earlier attempt's response must not be shown as the cause of a later failure."""
    error = run.text.error if run else None
    return run if error and error.model_dump() == call.error else None
