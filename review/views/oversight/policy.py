"""The policy page, which staff may read and an admin may change."""

from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from core.access import SignedInRequest, role_required
from core.models import Role
from core.paging import requested_page
from core.views.forms import refusal_shown_in
from core.views.site import go_back
from crm_sync import outbox
from extraction.models import ExtractionOptions
from review import policies
from review.kinds.base import ACTION_KINDS, ActionKind
from review.kinds.deal import FIELD_LABELS, UpdateOpportunity
from review.kinds.modes import MODES
from review.models import Policy, ReviewOptions
from review.views.oversight.policy_forms import OptionsForm, PolicyForm, per_cent

_SWITCHES = {"automatic": policies.set_automatic, "writes": outbox.set_writes}


@dataclass(frozen=True)
class Card:
    form: PolicyForm
    saved: Any
    """The policy's row in the history, once it has one."""
    is_unconfirmed: bool


@role_required(Role.REVIEWER)
def show(request: SignedInRequest) -> HttpResponse:
    return _page(request)


@role_required(Role.ADMIN)
@require_POST
def save(request: SignedInRequest, action_type: str) -> HttpResponse:
    kind, policy = _kind(action_type), Policy.of(action_type)
    form = PolicyForm(request.POST, kind, policy)
    if form.is_valid():
        with refusal_shown_in(form):
            if form.has_changed() or _is_unconfirmed(kind, policy, _pipeline_version()):
                policy = policies.set_policy(action_type, actor=request.user, **form.changes())
                said = gettext("%(type)s: saved as version %(version)s.")
            else:
                said = gettext("%(type)s: nothing was changed.")
            messages.success(request, said % {"type": kind.label, "version": policy.version})
            return redirect(f"{reverse('policy')}#{action_type}")
    return _page(request, refused=form)


@role_required(Role.ADMIN)
@require_POST
def save_options(request: SignedInRequest) -> HttpResponse:
    form = OptionsForm(request.POST, instance=ReviewOptions.load())
    if not form.is_valid():
        return _page(request, options=form)
    policies.set_review_options(actor=request.user, **form.cleaned_data)
    messages.success(request, gettext("Saved the review options."))
    return redirect(f"{reverse('policy')}#options")


@role_required(Role.ADMIN)
@require_POST
def switch(request: SignedInRequest, name: str) -> HttpResponse:
    if name not in _SWITCHES or request.POST.get("to") not in {"on", "off"}:
        raise Http404
    _SWITCHES[name](request.POST["to"] == "on", actor=request.user)
    return go_back(request)


@role_required(Role.REVIEWER)
def versions(request: SignedInRequest, action_type: str) -> HttpResponse:
    kind, history = _kind(action_type), Policy.history.filter(action_type=action_type)
    page = requested_page(request, history.select_related("history_user"))
    default = Policy(pk=action_type)
    before_the_page = page.before and history.filter(pk__lt=page.before).order_by("pk").last()
    values = [_values(kind, each) for each in [*page.items, before_the_page or default]]
    rows = [
        (saved, [(value, value != earlier[label]) for label, value in now.items()])
        for saved, now, earlier in zip(page.items, values, values[1:], strict=False)
    ]
    context = {"kind": kind, "page": page, "rows": rows, "default": _values(kind, default)}
    return render(request, "review/policy/versions.html", context)


def _page(
    request: SignedInRequest, *, refused: PolicyForm | None = None, options: OptionsForm | None = None
) -> HttpResponse:
    stored, pipeline_version = Policy.objects.in_bulk(), _pipeline_version()
    current = Q(pk=None)
    for policy in stored.values():
        current |= Q(action_type=policy.pk, version=policy.version)
    saved = {each.action_type: each for each in Policy.history.filter(current).select_related("history_user")}
    cards = []
    kinds = [kind for kind in ACTION_KINDS.values() if kind.modes]
    for kind in sorted(kinds, key=lambda kind: not kind.from_pipeline):
        policy = stored.get(kind.name) or Policy(pk=kind.name)
        form = refused if refused and refused.kind is kind else PolicyForm(None, kind, policy)
        cards.append(Card(form, saved.get(kind.name), _is_unconfirmed(kind, policy, pipeline_version)))
    context = {
        "cards": cards,
        "options": options or OptionsForm(instance=ReviewOptions.load()),
        "pipeline_version": pipeline_version,
        "writes_enabled": outbox.writes_enabled(),
    }
    return render(request, "review/policy/policy.html", context, status=422 if refused or options else 200)


def _kind(action_type: str) -> ActionKind[Any]:
    if action_type not in ACTION_KINDS or not ACTION_KINDS[action_type].modes:
        raise Http404
    return ACTION_KINDS[action_type]


def _pipeline_version() -> str:
    return ExtractionOptions.load().pipeline().version


def _is_unconfirmed(kind: ActionKind[Any], policy: Policy, pipeline_version: str) -> bool:
    return policy.mode == "auto" and kind.from_pipeline and policy.pipeline_version != pipeline_version


def _values(kind: ActionKind[Any], policy: Policy) -> dict[str, str]:
    """What one version says, under the headings of the table of versions."""
    values = {gettext("Mode"): str(MODES[policy.mode].label)}
    if kind.from_pipeline:
        values[gettext("Threshold")] = f"{policy.threshold:g}"
        values[gettext("Spot checks")] = f"{per_cent(policy.spot_check)}%"
        values[gettext("Error target")] = f"{per_cent(policy.target_error)}%"
        values[gettext("Pipeline version")] = policy.pipeline_version or "—"
    if kind.sellers_decide is not None:
        is_for_sellers = kind.is_for_sellers(policy.sellers_decide)
        values[gettext("Sellers decide")] = gettext("Yes") if is_for_sellers else gettext("No")
    if kind.name == UpdateOpportunity.name:
        allowed = [str(FIELD_LABELS[name]) for name in policy.fields or []]
        values[gettext("Fields")] = gettext("All") if policy.fields is None else ", ".join(allowed) or "—"
        largest = policy.largest_change
        values[gettext("Largest change")] = gettext("No limit") if largest is None else f"{largest}%"
    return values
