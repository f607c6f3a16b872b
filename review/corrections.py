"""A manager's changes to what was approved. Each is a decision, and the CRM follows it."""

from collections.abc import Iterable

from django.db import transaction

from core.access import require
from core.errors import Conflict, Invalid
from core.models import Role, User
from core.values import phrase
from crm_sync.models import Delivery, Task
from crm_sync.writes import DealUpdate, TaskCancel, TaskEdit, TaskFields
from review import decisions
from review.kinds.call import day_from, deal_with
from review.kinds.task import assignee_with
from review.models import CandidateAction, Decision, DecisionText
from review.transitions import expect, move


@transaction.atomic
def edit_task(
    action: CandidateAction, fields: TaskFields, *, actor: User, version: int, reason: str, note: str = ""
) -> Decision:
    code, note = _begin(action, actor, version, reason, note)
    task = _open_task(action)
    fields = fields.model_copy(update={"title": " ".join(fields.title.split())})
    before, after = task.fields().model_dump(mode="json"), fields.model_dump(mode="json")
    changes = {name: (before[name], after[name]) for name in after if before[name] != after[name]}
    if action.current.is_erased:
        raise Conflict(phrase("This call has been erased. Change the task in the CRM."))
    if not changes:
        raise Invalid(phrase("Nothing was changed."))
    if not 0 < len(fields.title) <= 200:
        raise Invalid(phrase("A title has 1 to 200 characters."))
    if "assignee_id" in changes and fields.assignee_id:
        assignee_with(fields.assignee_id)
    if "due_date" in changes and fields.due_date:
        day_from(fields.due_date)

    text = DecisionText(fields=after, changes=changes, note=note)
    decision = decisions.record(
        action, Decision.Kind.EDIT_TASK, phrase("Edited the task"), text, actor=actor, reason=code
    )
    decisions.send(TaskEdit(task_id=task.pk, expected=task.fields(), fields=fields), decision)
    decisions.on_decision.run(decision)
    return decision


@transaction.atomic
def cancel_task(
    action: CandidateAction, *, actor: User, version: int, reason: str, note: str = ""
) -> Decision:
    code, note = _begin(action, actor, version, reason, note)
    task = _open_task(action)
    summary, text = phrase("Cancelled the task"), DecisionText(note=note)
    decision = decisions.record(action, Decision.Kind.CANCEL_TASK, summary, text, actor=actor, reason=code)
    decisions.send(TaskCancel(task_id=task.pk, expected=task.fields()), decision)
    decisions.on_decision.run(decision)
    return decision


@transaction.atomic
def revert_deal_change(
    action: CandidateAction, *, actor: User, version: int, reason: str, note: str = ""
) -> Decision:
    """Put back the value that the change replaced, if the field still holds the one that it set."""
    code, note = _begin(action, actor, version, reason, note)
    change = revertible_change(Delivery.objects.filter(action_id=action.pk))
    if change is None:
        raise Conflict(phrase("There is no written change to revert."))
    text = DecisionText(changes={"value": (change.value, change.expected)}, note=note)
    summary = phrase("Reverted the deal change")
    decision = decisions.record(action, Decision.Kind.REVERT, summary, text, actor=actor, reason=code)
    back = {"value": change.expected, "expected": change.value, "said_at": None}
    decisions.send(
        change.model_copy(update=back | {"deal_was_closed": deal_with(change.deal_id).is_closed}), decision
    )
    decisions.on_decision.run(decision)
    return decision


def revertible_change(deliveries: Iterable[Delivery]) -> DealUpdate | None:
    """The deal change among one action's writes, unless a revert of it is written or under way."""
    unsent = [Delivery.State.CANCELLED, Delivery.State.FAILED, Delivery.State.CONFLICT]
    sent = [delivery for delivery in deliveries if delivery.state not in unsent]
    if len(sent) != 1 or sent[0].state != Delivery.State.DONE:
        return None
    write = sent[0].write
    return write if isinstance(write, DealUpdate) else None


def _begin(action: CandidateAction, actor: User, version: int, reason: str, note: str) -> tuple[str, str]:
    require(actor, Role.MANAGER)
    expect(action, version, CandidateAction.State.APPROVED)
    move(action)
    return decisions.read_reason(reason, note)


def _open_task(action: CandidateAction) -> Task:
    task = Task.objects.filter(action_id=action.pk, state=Task.State.OPEN).first()
    if task is None:
        raise Conflict(phrase("This task is no longer open."))
    return task
