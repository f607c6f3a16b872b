"""Deciding a selection. Each item is its own transaction, and has its own result."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from core.errors import Conflict, Invalid
from core.models import User
from core.values import Explained, Phrase, phrase
from review import decisions, routing
from review.access import actions_for
from review.models import CandidateAction
from review.queue import claims
from review.sellers import merging

LARGEST = 200

Versions = Mapping[int, int]
"""For each action's id, the version that the person saw."""


@dataclass(frozen=True)
class Result:
    action: CandidateAction
    problem: Phrase | None = None

    @property
    def failed(self) -> bool:
        return self.problem is not None


def approve(seen: Versions, *, actor: User, drafted: Collection[int] = ()) -> list[Result]:
    def decide(action: CandidateAction, version: int) -> None:
        _leave_to_holder(action, actor)
        if action.pk in drafted:
            raise Conflict(phrase("You have edited this one. Open it to approve it with your edits."))
        decisions.approve(routing.refreshed(action), actor=actor, version=version)

    return _each(seen, actor, decide)


def reject(seen: Versions, *, actor: User, reason: str, note: str) -> list[Result]:
    def decide(action: CandidateAction, version: int) -> None:
        _leave_to_holder(action, actor)
        decisions.reject(action, actor=actor, version=version, reason=reason, note=note)

    decisions.read_reason(reason, note)
    return _each(seen, actor, decide)


def undo(seen: Versions, *, actor: User) -> list[Result]:
    """A checklist that still waits is split, and its result names its first part."""
    parts: dict[CandidateAction, CandidateAction] = {}

    def take_back(action: CandidateAction, version: int) -> None:
        if action.in_queue and action.is_checklist:
            parts[action] = merging.split(action, actor=actor, version=version)[0]
        else:
            decisions.undo(action, actor=actor, version=version)

    return [
        Result(parts.get(each.action, each.action), each.problem) for each in _each(seen, actor, take_back)
    ]


def _each(seen: Versions, actor: User, decide: Callable[[CandidateAction, int], object]) -> list[Result]:
    if len(seen) > LARGEST:
        raise Invalid(phrase("Select %(limit)s items at most.", limit=LARGEST))
    results = []
    for action in actions_for(actor).filter(pk__in=seen).order_by("priority", "pk"):
        try:
            decide(action, seen[action.pk])
        except Explained as error:
            results.append(Result(action, error.reason))
        else:
            results.append(Result(action))
    if not results:
        raise Invalid(phrase("Select some items first."))
    return results


def _leave_to_holder(action: CandidateAction, actor: User) -> None:
    if colleague := claims.holder(action, actor):
        raise Conflict(phrase("%(name)s has this one open.", name=colleague))
