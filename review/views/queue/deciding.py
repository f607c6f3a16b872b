"""Approving, rejecting and undoing, one item or a selection. Each answers with the item to look at next."""

from collections.abc import Callable

from django.db import transaction
from django.http import HttpResponse
from django.views.decorators.http import require_POST

from core.access import SignedInRequest, role_required
from core.errors import Conflict, Invalid, status_of
from core.i18n import say
from core.models import Role
from core.values import Explained, phrase
from review import decisions, routing
from review.access import require_decider
from review.models import CandidateAction
from review.queue import batches, claims
from review.queue.cards import Card
from review.sellers import merging
from review.transitions import expect
from review.views.queue.screen import Screen, number, seen_versions


@role_required(Role.SELLER)
@require_POST
def approve(request: SignedInRequest, pk: int) -> HttpResponse:
    screen, version = Screen(request), number(request.POST.get("version"))
    card = Card(screen.action(pk), request.user, request.POST)
    require_decider(request.user, card.action)
    try:
        expect(card.action, version, CandidateAction.State.PENDING)
    except Conflict as error:
        return _turned_down(screen, card, error)
    assert card.form
    edits = card.form.checked_edits()
    if edits is None:
        return screen.open(card, status=422)
    return _decide(
        screen, card, lambda it: decisions.approve(it, actor=request.user, version=version, edits=edits)
    )


@role_required(Role.SELLER)
@require_POST
def reject(request: SignedInRequest, pk: int) -> HttpResponse:
    screen, version = Screen(request), number(request.POST.get("version"))
    reason, note = request.POST.get("reason", ""), request.POST.get("note", "")
    return _decide(
        screen,
        Card(screen.action(pk), request.user),
        lambda it: decisions.reject(it, actor=request.user, version=version, reason=reason, note=note),
    )


@role_required(Role.SELLER)
@require_POST
def approve_selected(request: SignedInRequest) -> HttpResponse:
    drafted = {number(each) for each in request.POST.getlist("drafted")}
    return _report(
        request, batches.approve(seen_versions(request), actor=request.user, drafted=drafted), "approved"
    )


@role_required(Role.SELLER)
@require_POST
def reject_selected(request: SignedInRequest) -> HttpResponse:
    reason, note = request.POST.get("reason", ""), request.POST.get("note", "")
    results = batches.reject(seen_versions(request), actor=request.user, reason=reason, note=note)
    return _report(request, results, "rejected")


@role_required(Role.SELLER)
@require_POST
def undo(request: SignedInRequest) -> HttpResponse:
    screen, results = Screen(request), batches.undo(seen_versions(request), actor=request.user)
    if len(results) == 1 and results[0].problem:
        raise Conflict(results[0].problem)
    first = next((each for each in results if not each.problem), results[0]).action
    claims.take(first, request.user)
    return screen.open(screen.card(first.pk), results=results if len(results) > 1 else [], outcome="undone")


@role_required(Role.SELLER)
@require_POST
def merge(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    """The selected tasks or, from a card, all that its call has waiting."""
    screen, seen = Screen(request), seen_versions(request)
    first = pk or next(iter(seen), None)
    call = screen.action(first).transcript if first else None
    if call is None:
        raise Invalid(phrase("Merging takes two waiting tasks or more, from one call."))
    checklist = merging.merge(call, merging.mergeable(call) if pk else seen, actor=request.user)
    claims.take(checklist, request.user)
    return screen.open(screen.card(checklist.pk), decided=[checklist], outcome="merged")


def _decide(screen: Screen, card: Card, decide: Callable[[CandidateAction], object]) -> HttpResponse:
    """One commit holds the decision and the next claim. The search for that item comes first, unlocked."""
    action = card.action
    following = claims.next_free(screen.waiting, screen.user, action)
    # Deciding ends the claim on this item. If that was the person's one claim, there is none to let go of.
    take = claims.hold if action.claimed_by_id == screen.user.pk else claims.take
    try:
        with transaction.atomic():
            decide(action)
            is_ours = following is not None and take(following, screen.user)
    except Explained as error:
        return _turned_down(screen, card, error)
    shown = (
        Card(routing.refreshed(following), screen.user) if following and is_ours else screen.take_next(action)
    )
    return screen.open(shown, decided=[action])


def _turned_down(screen: Screen, card: Card, error: Explained) -> HttpResponse:
    again = screen.card(card.action.pk)
    # After a conflict, what was sent may be an older proposal's values. The browser has the person's own.
    again.sent = None if isinstance(error, Conflict) else card.sent
    again.problem = say(error.reason)
    return screen.open(again, status=status_of(error))


def _report(request: SignedInRequest, results: list[batches.Result], outcome: str) -> HttpResponse:
    screen, decided = Screen(request), [each.action for each in results if not each.problem]
    return screen.open(screen.take_next(results[0].action), results=results, decided=decided, outcome=outcome)
