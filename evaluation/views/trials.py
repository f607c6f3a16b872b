from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from core.access import SignedInRequest, require, role_required
from core.models import Role
from core.paging import requested_page
from core.views.forms import refusal_shown_in
from core.views.site import go_back
from evaluation import sets, trials
from evaluation.labels import MEASURE_LABELS
from evaluation.models import FrozenSet, Result, Trial
from evaluation.views.trial_forms import TrialForm
from review.highlights import shown_turns
from review.kinds.base import ACTION_KINDS

SETS_SHOWN = 50
RESULT_FILTERS = {
    "wrong": (_("Not wholly right"), {"is_right": False}),
    "automatic": (_("Wrong automatic approvals"), {"has_wrong_automatic": True}),
    "failed": (_("Failed runs"), {"has_failed": True}),
    "all": (_("All calls"), {"is_right__isnull": False}),
}


@role_required(Role.MANAGER)
def index(request: SignedInRequest) -> HttpResponse:
    form = TrialForm(request.POST or None)
    if form.is_valid():
        require(request.user, Role.ADMIN)
        with refusal_shown_in(form):
            trial = trials.begin(form.frozen_set(), form.candidate().pipeline(), actor=request.user)
            trials.hand_to_workers(trial, actor=request.user)
            return redirect(trial)
    frozen = FrozenSet.objects.exclude(name="").select_related("successor").order_by("-pk")[:SETS_SHOWN]
    context = {
        "form": form,
        "sets": frozen,
        "starter_is_listed": sets.living().filter(name=sets.STARTER).exists(),
        "page": requested_page(
            request, Trial.objects.exclude(frozen_set__name="").select_related("frozen_set")
        ),
    }
    return render(request, "evaluation/trials/index.html", context, status=422 if form.is_bound else 200)


@role_required(Role.MANAGER)
def show(request: SignedInRequest, pk: int) -> HttpResponse:
    trial = get_object_or_404(Trial.objects.exclude(frozen_set__name="").select_related("frozen_set"), pk=pk)
    shown = request.GET["show"] if request.GET.get("show") in RESULT_FILTERS else "wrong"
    results = trial.results.filter(**RESULT_FILTERS[shown][1]).select_related("member__content", "content")
    report = trial.report()
    context = {
        "trial": trial,
        "report": report,
        "overall": [(MEASURE_LABELS[measure], rate) for measure, rate in report.overall.items()],
        "groups": {
            _("Action type"): [
                (ACTION_KINDS[name].label, rates) for name, rates in report.by_action_type.items()
            ],
            _("Tag"): report.by_tag.items(),
        },
        "columns": MEASURE_LABELS,
        "filters": {name: label for name, (label, lookups) in RESULT_FILTERS.items()},
        "shown": shown,
        "page": requested_page(request, results),
    }
    return render(request, "evaluation/trials/trial.html", context)


@role_required(Role.MANAGER)
def progress(request: SignedInRequest, pk: int) -> HttpResponse:
    trial = get_object_or_404(Trial.objects.select_related("frozen_set"), pk=pk)
    if trial.finished_at:
        return HttpResponseClientRefresh()
    return render(request, "evaluation/parts/progress.html", {"trial": trial})


@role_required(Role.ADMIN)
@require_POST
def steer(request: SignedInRequest, pk: int) -> HttpResponse:
    trial = get_object_or_404(Trial, pk=pk)
    (trials.pause if "pause" in request.POST else trials.hand_to_workers)(trial, actor=request.user)
    return go_back(request)


@role_required(Role.MANAGER)
def result(request: SignedInRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(
        Result.objects.select_related("trial__frozen_set", "member__content", "content"), pk=pk
    )
    example, reading, turns = found.member.example, found.reading, []
    if example and reading:
        quotes = [span for item in [*example.expected, *reading.actions] for span in item.spans]
        doubts = [finding.span for action in reading.actions for finding in action.findings if finding.span]
        turns = shown_turns(example.call.turns, quotes, doubts, whole="whole" in request.GET)
    context = {"result": found, "example": example, "reading": reading, "turns": turns}
    return render(request, "evaluation/trials/result.html", context)
