"""What has come of each call in a list, and the request that keeps that up to date."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Count, QuerySet
from django.http import HttpResponse
from django.shortcuts import render

from core.access import SignedInRequest, role_required
from core.models import Role, User
from extraction.models import Transcript
from review.access import calls_for
from review.models import CandidateAction

UNDER_WAY = (Transcript.Status.QUEUED, Transcript.Status.RUNNING)
WATCHED_AT_ONCE = 100


@dataclass(frozen=True)
class Row:
    call: Transcript
    counts: dict[str, int]
    """Its actions by state. A `no_action` that stands counts as `nothing`."""


@role_required(Role.SELLER)
def progress(request: SignedInRequest) -> HttpResponse:
    """Looks at a bounded number of calls, and sends those that are still under way to the back."""
    ids = [int(each) for each in request.GET.get("ids", "").split(",") if each.isdecimal() and len(each) < 19]
    rows = rows_of(list(listed_calls(request.user).filter(pk__in=ids[:WATCHED_AT_ONCE])))
    context = {"news": rows, "waiting": ids[WATCHED_AT_ONCE:] + under_way(rows)}
    return render(request, "review/calls/progress.html", context)


def listed_calls(user: User) -> QuerySet[Transcript]:
    return calls_for(user).select_related("deal", "contact", "company", "batched").defer("batched__answers")


def rows_of(calls: list[Transcript]) -> list[Row]:
    counts: dict[int | None, Counter[str]] = defaultdict(Counter)
    actions = CandidateAction.objects.filter(transcript__in=calls)
    for call, state, kind, count in actions.values_list("transcript", "state", "action_type").annotate(
        Count("pk")
    ):
        is_nothing = kind == "no_action" and state in {"approved", "recorded"}
        if state != CandidateAction.State.SUPERSEDED:
            counts[call]["nothing" if is_nothing else state] += count
    return [Row(call, dict(counts[call.pk])) for call in calls]


def under_way(rows: Iterable[Row]) -> list[int]:
    return [row.call.pk for row in rows if row.call.status in UNDER_WAY]
