from django.db import transaction
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from core.access import SignedInRequest, require, role_required
from core.models import Role
from core.paging import requested_page
from core.views.forms import refusal_shown_in
from evaluation import replays, trials
from evaluation.models import Change, Replay
from evaluation.views.trial_forms import ReplayForm
from review.highlights import shown_turns

_WITH_TEXT = ("before__content", "after__content", "after__member__content")
_WITH_TRIALS = ("before__frozen_set", "after__frozen_set")


@role_required(Role.MANAGER)
def index(request: SignedInRequest) -> HttpResponse:
    form = ReplayForm(request.POST or None)
    if form.is_valid():
        require(request.user, Role.ADMIN)
        with refusal_shown_in(form), transaction.atomic():
            candidate = None if "stored" in request.POST else form.candidate()
            replay = replays.begin(form.frozen_set(), candidate, actor=request.user)
            for trial in (replay.before, replay.after):
                trials.hand_to_workers(trial, actor=request.user)
            return redirect(replay)
    page = requested_page(request, Replay.objects.select_related(*_WITH_TRIALS))
    context = {"form": form, "page": page}
    return render(request, "evaluation/replays/index.html", context, status=422 if form.is_bound else 200)


@role_required(Role.MANAGER)
def show(request: SignedInRequest, pk: int) -> HttpResponse:
    replay = get_object_or_404(Replay.objects.select_related(*_WITH_TRIALS), pk=pk)
    kinds, marks = (dict(replay.changes.values_list(name).annotate(Count("pk"))) for name in ("kind", "mark"))
    changes = replay.changes.select_related(*_WITH_TEXT)
    context = {
        "replay": replay,
        "kinds": [(kind, label, kinds.get(kind, 0)) for kind, label in Change.Kind.choices],
        "marks": [(label, marks.get(mark, 0)) for mark, label in Change.Mark.choices],
        "failed": replay.after.results.filter(has_failed=True).count(),
        "first_unmarked": replay.changes.filter(mark="").order_by("pk").last(),
        "page": requested_page(
            request, changes.filter(kind=kind) if (kind := request.GET.get("kind")) in kinds else changes
        ),
    }
    return render(request, "evaluation/replays/replay.html", context)


@role_required(Role.MANAGER)
def change(request: SignedInRequest, pk: int) -> HttpResponse:
    this = get_object_or_404(Change.objects.select_related("replay", *_WITH_TEXT), pk=pk)
    others = this.replay.changes.order_by("pk")
    following = others.filter(pk__lt=pk).last()  # In the order of the list, newest first.
    if request.method == "POST":
        replays.mark(this, request.POST.get("mark", ""), actor=request.user)
        return redirect(following or this.replay)
    example, actions = this.after.member.example, [action for action in (this.was, this.now) if action]
    quotes = [span for action in actions for span in action.spans]
    doubts = [finding.span for action in actions for finding in action.findings if finding.span]
    context = {
        "change": this,
        "example": example,
        "turns": example and shown_turns(example.call.turns, quotes, doubts, whole="whole" in request.GET),
        "previous": others.filter(pk__gt=pk).first(),
        "following": following,
        "number": others.filter(pk__gte=pk).count(),
        "total": others.count(),
    }
    return render(request, "evaluation/replays/change.html", context)
