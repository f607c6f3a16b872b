"""The list of calls. No request reads more than a bounded number of rows, however many there are."""

from datetime import UTC, date, datetime, timedelta
from typing import Any

from django import forms
from django.conf import settings
from django.db.models import DateTimeField, ExpressionWrapper, F, Max, Q, QuerySet
from django.db.models.functions import TruncDate
from django.db.models.lookups import GreaterThanOrEqual, LessThanOrEqual
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.vary import vary_on_headers

from core.access import SignedInRequest, role_required
from core.forms import DateInput
from core.models import Role
from core.paging import Page, page_of
from crm_sync.models import Deal
from extraction.models import Transcript
from review.access import calls_for, deals_for
from review.views.calls.outcomes import UNDER_WAY, listed_calls, rows_of, under_way
from review.views.teams import TeamFilter

Status = Transcript.Status

SEARCHED_AT_ONCE = 20_000
COUNTED_AT_MOST = 1000

_FURTHEST = timedelta(hours=36)
_KEPT = Q(erased_at=None)
_INDEXED = {
    "under_way": Q(status__in=UNDER_WAY),
    "done": Q(status=Status.DONE) & _KEPT,
    "failed": Q(status=Status.FAILED),
}
_SCANNED = {
    "unlinked": Q(linked=False) & _KEPT,
    "undated": Q(started_at=None) & _KEPT,
    "skipped": Q(status=Status.SKIPPED) & _KEPT,
    "erased": ~_KEPT,
}


class Filters(TeamFilter):
    q = forms.CharField(
        label=_("Search"),
        required=False,
        max_length=200,
        widget=forms.SearchInput({"placeholder": _("Title, person, deal or id")}),
    )
    show = forms.ChoiceField(
        label=_("Show"),
        required=False,
        choices=[
            ("", _("All calls")),
            ("under_way", _("Waiting or being read")),
            ("done", _("Done")),
            ("failed", _("Failed")),
            ("skipped", _("Skipped")),
            ("unlinked", _("Needs a deal")),
            ("undated", _("Needs a date")),
            ("erased", _("Erased")),
        ],
    )
    since = forms.DateField(label=_("From"), required=False, widget=DateInput())
    until = forms.DateField(label=_("To"), required=False, widget=DateInput())
    deal = forms.IntegerField(required=False, min_value=0, max_value=2**63 - 1, widget=forms.HiddenInput)
    before = forms.IntegerField(required=False, min_value=0, max_value=2**63 - 1, widget=forms.HiddenInput)


@role_required(Role.SELLER)
@vary_on_headers("HX-Request")
def calls(request: SignedInRequest) -> HttpResponse:
    filters = Filters(request)
    filters.offer_teams()
    filters.is_valid()  # A filter that makes no sense shows its error, and the others still apply.
    chosen = filters.cleaned_data
    of_team = filters.of_team("pk")
    visible, page = (
        calls_for(request.user).filter(of_team),
        _page(listed_calls(request.user).filter(of_team), chosen),
    )
    rows = rows_of(page.items)
    context = {
        "filters": filters,
        "page": page,
        "rows": rows,
        "waiting": under_way(rows),
        "is_filtered": any(chosen.values()),
        "deal": deals_for(request.user).filter(pk=chosen["deal"]).first() if chosen.get("deal") else None,
        "under_way": count_of(visible.filter(status__in=UNDER_WAY)),
        "failed": count_of(visible.filter(status=Status.FAILED)),
        "is_offline": settings.MODEL.is_offline,
    }
    return render(request, f"review/calls/list.html{'#results' if request.htmx else ''}", context)


def count_of(rows: QuerySet[Any]) -> str:
    """Empty for none. Counting stops where the exact number no longer matters."""
    count = rows.values("pk")[: COUNTED_AT_MOST + 1].count()
    return f"{COUNTED_AT_MOST:,}+" if count > COUNTED_AT_MOST else str(count or "")


def _page(visible: QuerySet[Transcript], chosen: dict[str, Any]) -> Page[Transcript]:
    """A filter that no index serves looks through one stretch of calls, and "Older" goes on from there."""
    before, words = chosen.get("before"), chosen.get("q", "")
    if words and (named := visible.filter(key=words).first()):
        return Page([named], None)
    rows = visible.filter(_INDEXED.get(chosen.get("show", ""), Q()))
    scanned = _unindexed(chosen)
    if chosen.get("deal"):
        return page_of(rows.filter(scanned, deal=chosen["deal"]), before)
    if not scanned:
        return page_of(rows, before)
    top = before or (Transcript.objects.aggregate(last=Max("pk"))["last"] or 0) + 1
    floor = top - SEARCHED_AT_ONCE
    page = page_of(rows.filter(scanned, pk__gte=floor), top)
    is_cut_short = page.before is None and visible.filter(pk__lt=floor).exists()
    return Page(page.items, floor, SEARCHED_AT_ONCE) if is_cut_short else page


def _unindexed(chosen: dict[str, Any]) -> Q:
    conditions = _SCANNED.get(chosen.get("show", ""), Q())
    for word in chosen.get("q", "").split()[:8]:
        conditions &= Q(search_text__contains=word.casefold()) | Deal.name_contains(word)
    # The day where the call took place, which is the one that the list shows. SQLite works that out in
    # Python, so a rough comparison goes first.
    day = TruncDate(ExpressionWrapper(F("started_at") + F("utc_offset"), DateTimeField()), tzinfo=UTC)
    if since := chosen.get("since"):
        conditions &= Q(started_at__gte=_noon(since) - _FURTHEST) & Q(GreaterThanOrEqual(day, since))
    if until := chosen.get("until"):
        conditions &= Q(started_at__lte=_noon(until) + _FURTHEST) & Q(LessThanOrEqual(day, until))
    return conditions


def _noon(day: date) -> datetime:
    return datetime(min(max(day.year, 2), 9998), day.month, day.day, 12, tzinfo=UTC)
