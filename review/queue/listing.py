"""The queue's order: urgent first, a backlog last, and otherwise the oldest."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from core.models import User
from review.access import actions_for, types_kept_from_sellers
from review.models import CandidateAction, Decision

Actions = QuerySet[CandidateAction]

MOST_COUNTED = 999
ROWS_BEFORE, ROWS_AFTER = 30, 70
UNDO_OFFERED_FOR = timedelta(minutes=5)
SEARCHED_AT_ONCE = 10_000

_LIVE = [CandidateAction.Priority.URGENT, CandidateAction.Priority.NORMAL]


@dataclass(frozen=True)
class Window:
    """The rows around the open item, and the nearest that were left out on each side."""

    rows: list[CandidateAction]
    earlier: CandidateAction | None
    later: CandidateAction | None


def cards_for(user: User) -> Actions:
    """With what every card reads and no more: each joined column costs every decision a little."""
    related = ("assessment__content", "assessment__proposal", "transcript", "deal")
    return actions_for(user).select_related(None).select_related(*related)


def waiting_for(user: User, *, with_backlog: bool = False, with_sellers: bool | None = False) -> Actions:
    """A backlog is left out unless asked for: months of old promises would bury today's.

    A reviewer gets what waits for its seller, or what does not, or with None both.
    """
    waiting = cards_for(user).filter(in_queue=True).order_by("priority", "pk")
    if not user.is_reviewer:
        waiting = waiting.exclude(action_type__in=types_kept_from_sellers())
    elif with_sellers is not None:
        waiting = waiting.filter(with_seller_until__isnull=not with_sellers)
    return waiting if with_backlog else waiting.filter(priority__in=_LIVE)


def has_any(actions: Actions) -> bool:
    """In the queue's order. `exists` drops it, and PostgreSQL may then read every decided action first."""
    return bool(actions.values("pk")[:1])


def capped_count(actions: Actions) -> str:
    count = actions.values("pk")[: MOST_COUNTED + 1].count()
    return f"{MOST_COUNTED}+" if count > MOST_COUNTED else str(count)


def end_of_stretch(actions: Actions) -> int | None:
    """The first id that one request of a search leaves for the next, if so many are waiting."""
    ids = actions.order_by("pk").values_list("pk", flat=True)
    beyond = slice(SEARCHED_AT_ONCE, SEARCHED_AT_ONCE + 1)
    ends = [pk for each in CandidateAction.Priority for pk in ids.filter(priority=each)[beyond]]
    return min(ends, default=None)


def just_decided_by(user: User) -> list[CandidateAction]:
    """Their last decision's action, so that a reload or a new filter does not take the undo away."""
    last = Decision.objects.filter(actor=user).order_by("-pk").first()
    is_verdict = last and last.kind in {Decision.Kind.APPROVE, Decision.Kind.REJECT}
    if not (last and is_verdict and timezone.now() - last.created_at < UNDO_OFFERED_FOR):
        return []
    return list(actions_for(user).filter(pk=last.action_id, in_queue=False))


def after(actions: Actions, place: CandidateAction | None, limit: int) -> list[CandidateAction]:
    if place is None:
        return list(actions[:limit])
    peers = actions.filter(priority=place.priority, pk__gt=place.pk)
    return _first(limit, peers, actions.filter(priority__gt=place.priority))


def before(actions: Actions, place: CandidateAction, limit: int) -> list[CandidateAction]:
    """Nearest first."""
    peers = actions.filter(priority=place.priority, pk__lt=place.pk)
    return _first(limit, peers.reverse(), actions.filter(priority__lt=place.priority).reverse())


def window(actions: Actions, place: CandidateAction | None) -> Window:
    actions = actions.select_related(None).select_related("assessment__content", "transcript", "deal")
    actions = actions.prefetch_related("claimed_by")
    above = before(actions, place, ROWS_BEFORE + 1) if place else []
    own = list(actions.filter(pk=place.pk)) if place else []
    below = after(actions, place, ROWS_AFTER + 1)
    return Window(
        rows=[*reversed(above[:ROWS_BEFORE]), *own, *below[:ROWS_AFTER]],
        earlier=next(iter(above[ROWS_BEFORE:]), None),
        later=next(iter(below[ROWS_AFTER:]), None),
    )


def _first(limit: int, near: Actions, far: Actions) -> list[CandidateAction]:
    """Two ranges of the index, in turn: joined by OR, a database would read it from the start."""
    found = list(near[:limit])
    return found if len(found) == limit else [*found, *far[: limit - len(found)]]
