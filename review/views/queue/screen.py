"""What the queue's views share: the filters in force, and the answer that opens an item."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from core.access import SignedInRequest
from core.errors import Invalid
from core.values import phrase
from review import routing
from review.models import CandidateAction
from review.queue import claims, listing
from review.queue.cards import REJECTION_REASONS, Card, addable_kinds
from review.queue.filters import Filters


class Screen:
    def __init__(self, request: SignedInRequest) -> None:
        self.request, self.user = request, request.user
        self.filters = Filters(request.GET, self.user)
        waiting = listing.waiting_for(
            self.user, with_backlog=self.filters.with_backlog, with_sellers=self.filters.with_sellers
        )
        self.waiting = self.filters.apply(waiting)

    def action(self, pk: int) -> CandidateAction:
        return get_object_or_404(listing.cards_for(self.user), pk=pk)

    def card(self, pk: int) -> Card:
        return Card(routing.refreshed(self.action(pk)), self.user)

    def take_next(self, place: CandidateAction | None) -> Card | None:
        action = claims.take_next(self.waiting, self.user, place)
        return Card(routing.refreshed(action), self.user) if action else None

    def open(self, card: Card | None, *, status: int = 200, **extra: Any) -> HttpResponse:
        """The item's panes for htmx, and otherwise the whole page."""
        path = reverse("queue-item", args=[card.action.pk]) if card else reverse("queue")
        url = path + self.filters.query
        if self.request.method == "POST" and status == 200 and not self.request.htmx:
            return redirect(url)
        context = {"card": card, "url": url, **extra}
        if card:
            context |= self.evidence(card.action, whole=card.action.action_type == "no_action")
        else:
            context["held_by_others"] = listing.has_any(self.waiting)
            context["searched"] = listing.SEARCHED_AT_ONCE
            if not self.filters.chosen:
                context["has_backlog"] = listing.has_any(listing.waiting_for(self.user, with_backlog=True))
                context["with_sellers"] = self.user.is_reviewer and listing.has_any(
                    listing.waiting_for(self.user, with_sellers=True)
                )
        if self.request.htmx:
            return self.render("answer.html", context, status)
        context |= self.rows(card.action if card else None)
        context |= {"addable": addable_kinds(), "reasons": REJECTION_REASONS}
        context["decided"] = listing.just_decided_by(self.user)
        return self.render("page.html", context, status)

    def evidence(self, action: CandidateAction, *, whole: bool) -> dict[str, Any]:
        return {"action": action, "whole": whole, **action.kind.evidence_context(action, whole=whole)}

    def rows(self, place: CandidateAction | None) -> dict[str, Any]:
        window = listing.window(self.waiting, place)
        is_whole = not (window.earlier or window.later)
        return {
            "window": window,
            "count": len(window.rows) if is_whole else listing.capped_count(self.waiting),
        }

    def render(self, template: str, context: dict[str, Any], status: int = 200) -> HttpResponse:
        context = {"filters": self.filters, "query": self.filters.query, **context}
        return render(self.request, f"review/queue/{template}", context, status=status)


def seen_versions(request: SignedInRequest) -> dict[int, int]:
    """For each action that a page sent as an `item`, the version that it showed."""
    pairs = (item.partition(":") for item in request.POST.getlist("item"))
    return {number(pk): number(version) for pk, _colon, version in pairs}


def number(text: str | None) -> int:
    """An id or a version that a page sent back."""
    if not (text and text.isdecimal() and len(text) <= 18):
        raise Invalid(phrase("The page sent something incomplete. Reload it and try again."))
    return int(text)
