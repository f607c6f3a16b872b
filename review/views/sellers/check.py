"""One call's actions on one page. A GET decides nothing, because mail scanners open links too."""

from collections.abc import Callable
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from core.access import SignedInRequest, role_required
from core.errors import Conflict, status_of
from core.i18n import say
from core.models import Role
from core.values import Explained
from review import decisions, routing
from review.access import require_decider
from review.calls import details
from review.kinds.call import call_of
from review.models import CandidateAction
from review.queue.listing import cards_for
from review.sellers import merging
from review.sellers.page import CallCheck, SellerCard
from review.transitions import expect
from review.views.calls.access import requested_call
from review.views.calls.forms import LinkForm
from review.views.queue.screen import number, seen_versions

TEMPLATE = "review/sellers/check.html"


@role_required(Role.SELLER)
@require_safe
@never_cache
def show(request: SignedInRequest, pk: int) -> HttpResponse:
    return _page(request, pk)


@role_required(Role.SELLER)
@require_POST
def link(request: SignedInRequest, pk: int) -> HttpResponse:
    call = requested_call(request, pk)
    form = LinkForm(request.POST, call, request.user)
    if not form.is_valid():
        return _page(request, pk, link=form, status=422)
    details.link(call, form.cleaned_data["record"], actor=request.user)
    return _page(request, pk)


@role_required(Role.SELLER)
@require_POST
def merge(request: SignedInRequest, pk: int) -> HttpResponse:
    merging.merge(requested_call(request, pk), seen_versions(request), actor=request.user)
    return _page(request, pk)


@role_required(Role.SELLER)
@require_POST
def split(request: SignedInRequest, pk: int) -> HttpResponse:
    action = _action(request, pk)
    merging.split(action, actor=request.user, version=_version(request))
    return _page(request, call_of(action).pk)


@role_required(Role.SELLER)
@require_safe
@never_cache
def card(request: SignedInRequest, pk: int) -> HttpResponse:
    """An approved card asks for this until its write has settled."""
    return _answer(request, SellerCard(_action(request, pk), request.user))


@role_required(Role.SELLER)
@require_POST
def preview(request: SignedInRequest, pk: int) -> HttpResponse:
    return _answer(request, SellerCard(_action(request, pk), request.user, request.POST))


@role_required(Role.SELLER)
@require_POST
def approve(request: SignedInRequest, pk: int) -> HttpResponse:
    card, version = SellerCard(_action(request, pk), request.user, request.POST), _version(request)
    require_decider(request.user, card.action)
    try:
        expect(card.action, version, CandidateAction.State.PENDING)
    except Conflict as error:
        return _turned_down(request, pk, error)
    assert card.form
    if (edits := card.form.checked_edits()) is None:
        return _answer(request, card, status=422)
    return _decide(request, pk, decisions.approve, edits=edits)


@role_required(Role.SELLER)
@require_POST
def reject(request: SignedInRequest, pk: int) -> HttpResponse:
    why = {name: request.POST.get(name, "") for name in ("reason", "note")}
    return _decide(request, pk, decisions.reject, **why)


@role_required(Role.SELLER)
@require_POST
def undo(request: SignedInRequest, pk: int) -> HttpResponse:
    return _decide(request, pk, decisions.undo)


def _decide(request: SignedInRequest, pk: int, decide: Callable[..., object], **details: Any) -> HttpResponse:
    action = _action(request, pk)
    try:
        decide(action, actor=request.user, version=_version(request), **details)
    except Explained as error:
        return _turned_down(request, pk, error)
    return _answer(request, SellerCard(routing.refreshed(_action(request, pk)), request.user))


def _turned_down(request: SignedInRequest, pk: int, error: Explained) -> HttpResponse:
    # After a conflict, what was sent may be an older proposal's values. The browser has the person's own.
    sent = None if isinstance(error, Conflict) else request.POST
    card = SellerCard(routing.refreshed(_action(request, pk)), request.user, sent, say(error.reason))
    return _answer(request, card, status=status_of(error))


def _answer(request: SignedInRequest, card: SellerCard, status: int = 200) -> HttpResponse:
    call = call_of(card.action)
    if not request.htmx and status == 200:
        return redirect("check-call", call.pk)
    check = CallCheck(call, request.user)
    if request.htmx:
        return render(
            request, f"{TEMPLATE}#answer", {"call": call, "check": check, "card": card}, status=status
        )
    check.cards = [card if each.action == card.action else each for each in check.cards]
    return _page(request, call.pk, check=check, status=status)


def _page(request: SignedInRequest, pk: int, *, status: int = 200, **given: Any) -> HttpResponse:
    if request.method == "POST" and status == 200 and not request.htmx:
        return redirect("check-call", pk)
    call = requested_call(request, pk)
    context = {
        "call": call,
        "check": CallCheck(call, request.user),
        "link": LinkForm(None, call, request.user),
    }
    return render(request, f"{TEMPLATE}#check" if request.htmx else TEMPLATE, context | given, status=status)


def _action(request: SignedInRequest, pk: int) -> CandidateAction:
    return get_object_or_404(cards_for(request.user), pk=pk, transcript__isnull=False)


def _version(request: SignedInRequest) -> int:
    return number(request.POST.get("version"))
