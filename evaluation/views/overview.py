"""Live use over time."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import timedelta
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.utils import formats, timezone
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from core.access import SignedInRequest, role_required
from core.models import Role
from evaluation import usage
from evaluation.charts import BarChart, Series, whole
from review.models import Decision
from review.queue.findings import FINDING_LABELS

DAYS_IN_A_BAR = {7: 1, 30: 1, 91: 7, 364: 7}
COMMONEST = 6
BY_PEOPLE = ("approved", "edited", "rejected")

Amounts = dict[str, float]


@role_required(Role.MANAGER)
def show(request: SignedInRequest) -> HttpResponse:
    days = next((days for days in DAYS_IN_A_BAR if str(days) == request.GET.get("days")), 30)
    first = timezone.localdate(timezone=timezone.get_default_timezone()) - timedelta(days - 1)
    totals, step = usage.totals(first), DAYS_IN_A_BAR[days]
    starts = [first + timedelta(offset) for offset in range(0, days, step)]
    bars = [_sum(totals.get(start + timedelta(n), {}) for n in range(step)) for start in starts]
    period = _sum(bars)
    context = {
        "days": days,
        "periods": dict(zip(DAYS_IN_A_BAR, [_("Week"), _("Month"), _("Quarter"), _("Year")], strict=True)),
        "is_empty": not any(period.values()),
        "charts": _charts([formats.date_format(start, _("j M")) for start in starts], bars, period),
        "rankings": {
            _("Commonest findings"): _commonest(period, "finding", FINDING_LABELS),
            _("Commonest reasons for rejecting"): _commonest(period, "reason", dict(Decision.Reason.choices)),
        },
    }
    return render(request, "evaluation/overview.html", context)


def _charts(labels: list[str], bars: list[Amounts], period: Amounts) -> list[BarChart]:
    def counts(title: str, *parts: tuple[str, str, str]) -> BarChart:
        series = [Series(label, tone, [bar[name] for bar in bars]) for name, label, tone in parts]
        return BarChart(title, labels, series, headline=whole(sum(period[name] for name, *rest in parts)))

    def shares(title: str, of: tuple[str, ...], *parts: tuple[str, str, str]) -> BarChart:
        series = [Series(label, tone, [_share(bar, name, of) for bar in bars]) for name, label, tone in parts]
        overall = [_share(period, name, of) for name, *rest in parts]
        headline = " · ".join("—" if share is None else _percent(share) for share in overall)
        return BarChart(title, labels, series, _percent, 0.1, headline)

    wait = usage.median_wait(period)
    waits = [usage.median_wait(bar) for bar in bars]
    return [
        counts(_("Actions proposed"), ("actions", _("Actions"), "accent")),
        shares(_("Share automated"), ("automatic", *BY_PEOPLE), ("automatic", _("Automatic"), "accent")),
        shares(
            _("Edited and rejected by people"),
            BY_PEOPLE,
            ("edited", _("Edited"), "warn"),
            ("rejected", _("Rejected"), "danger"),
        ),
        BarChart(
            _("Median time to a decision"),
            labels,
            [Series(_("Median"), "accent", waits)],
            _duration,
            headline="—" if wait is None else _duration(wait),
        ),
        counts(
            _("Duplicate writes"),
            ("twins", _("A second copy found in the CRM"), "danger"),
            ("cancelled_as_duplicate", _("Cancelled as a duplicate"), "warn"),
        ),
        shares(_("Invalid JSON"), ("runs",), ("invalid_json", _("Invalid JSON"), "danger")),
        counts(_("Calls read"), ("runs", _("Calls"), "accent")),
        BarChart(
            _("Model cost"),
            labels,
            [Series(_("Cost"), "accent", [bar["cost"] for bar in bars])],
            "{:,.2f}".format,
            0.02,
            f"{period['cost']:,.2f}",
        ),
    ]


def _sum(parts: Iterable[Mapping[str, float]]) -> Amounts:
    total: Amounts = defaultdict(float)
    for part in parts:
        for name, amount in part.items():
            total[name] += amount
    return total


def _share(amounts: Amounts, name: str, of: tuple[str, ...]) -> float | None:
    all_of_them = sum(amounts[each] for each in of)
    return amounts[name] / all_of_them if all_of_them else None


def _commonest(
    period: Amounts, group: str, labels: Mapping[Any, StrOrPromise]
) -> list[tuple[StrOrPromise, int]]:
    counts = [
        (label, int(count)) for code, label in labels.items() if (count := period.get(f"{group}:{code}"))
    ]
    return sorted(counts, key=lambda pair: -pair[1])[:COMMONEST]


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.05 or not share else f"{share:.1%}"


def _duration(seconds: float) -> str:
    if seconds < 120:
        return _("%(count)s s") % {"count": whole(seconds)}
    if seconds < 7200:
        return _("%(count)s min") % {"count": whole(seconds / 60)}
    return _("%(count)s h") % {"count": whole(seconds / 3600)}
