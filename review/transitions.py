"""The one place where a stored action changes."""

from typing import Any

from core.errors import Conflict
from core.values import Phrase, phrase
from review.models import CandidateAction, Decision


def move(action: CandidateAction, **changes: Any) -> None:
    """Apply the changes if the action is still as it was read. In a race, the second gets a conflict."""
    changes["version"] = action.version + 1
    unchanged = CandidateAction.objects.filter(pk=action.pk, state=action.state, version=action.version)
    if not unchanged.update(**changes):
        raise Conflict(what_happened(action))
    for name, value in changes.items():
        setattr(action, name, value)


def expect(action: CandidateAction, version: int, *states: str) -> None:
    """Make sure that the action is the one that the person saw, and can still be decided in this way."""
    if (
        action.version == version
        and action.state == CandidateAction.State.REFUSED
        and action.state not in states
    ):
        raise Conflict(phrase("The checks refused this action. Attach words from the call to rescue it."))
    if action.version != version or action.state not in states:
        raise Conflict(what_happened(action))


def what_happened(action: CandidateAction) -> Phrase:
    now = CandidateAction.objects.get(pk=action.pk)
    last = now.decisions.select_related("actor").order_by("pk").last()
    if now.merged_into_id:
        return phrase("This task has been merged into a checklist.")
    if now.state == CandidateAction.State.SUPERSEDED:
        return phrase("This action has been superseded.")
    if last and last.kind == Decision.Kind.REJECT:
        return phrase("%(name)s has already rejected this action.", name=last.decider)
    if last and last.kind == Decision.Kind.APPROVE:
        return phrase("%(name)s has already approved this action.", name=last.decider)
    if last and last.assessment_id == now.assessment_id:
        return phrase("%(name)s has changed this action since you opened it.", name=last.decider)
    return phrase("This action has changed since you opened it. Look at it again.")
