"""Looking at the queue."""

from django.http import HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from core.access import SignedInRequest, role_required
from core.models import Role
from review.queue import claims, listing
from review.queue.cards import Card
from review.transitions import what_happened
from review.views.queue.screen import Screen, number


@role_required(Role.SELLER)
@never_cache
def show(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    screen = Screen(request)
    if pk is None:
        return screen.open(screen.take_next(None))
    claims.take(screen.action(pk), request.user)
    return screen.open(screen.card(pk))


@role_required(Role.SELLER)
@never_cache
def skip(request: SignedInRequest, pk: int) -> HttpResponse:
    screen = Screen(request)
    action = screen.action(pk)
    return screen.open(screen.take_next(action) or (screen.card(pk) if action.in_queue else None))


@role_required(Role.SELLER)
@never_cache
def rows(request: SignedInRequest) -> HttpResponse:
    """The list as it is now, and any news of the open item. The item itself is left alone."""
    screen = Screen(request)
    action = screen.action(number(request.GET["open"])) if "open" in request.GET else None
    context = {"action": action}
    if action and "active" in request.GET:
        claims.renew(action, request.user)
    if action and action.version != number(request.GET.get("version")):
        return screen.render("rows.html", screen.rows(action) | context | {"news": what_happened(action)})
    return screen.render("rows.html", screen.rows(action) | context)


@role_required(Role.SELLER)
def filters(request: SignedInRequest) -> HttpResponse:
    screen = Screen(request)
    screen.filters.offer_sellers_of(listing.waiting_for(request.user, with_backlog=True, with_sellers=None))
    return screen.render("sheets.html#filters", {})


@role_required(Role.SELLER)
def evidence(request: SignedInRequest, pk: int) -> HttpResponse:
    screen = Screen(request)
    return screen.render(
        "item.html#evidence", screen.evidence(screen.action(pk), whole="whole" in request.GET)
    )


@role_required(Role.SELLER)
@require_POST
def preview(request: SignedInRequest, pk: int) -> HttpResponse:
    """The card with a draft's edits and all that follows from them. Nothing is stored."""
    screen = Screen(request)
    return screen.render("card.html", {"card": Card(screen.action(pk), request.user, request.POST)})
