"""Every change of a delivery's state, and what follows from it in the same transaction.

Rows are locked in one order everywhere: the delivery's job, its task or deal, then the delivery.
"""

from collections.abc import Callable
from dataclasses import dataclass

from django.utils import timezone

from core import audit
from core.models import Erasable, User
from core.values import Phrase, phrase
from crm_sync import mail_log, tasks, webhooks
from crm_sync.connectors.records import Receipt, RemoteTask
from crm_sync.models import Deal, Delivery, Task
from crm_sync.models.outbox import DeliveryState as State

Listener = Callable[[Delivery], None]

_listeners: list[Listener] = []

_SUMMARIES = {
    State.DONE: phrase("The write was made"),
    State.FAILED: phrase("The write failed"),
    State.UNKNOWN: phrase("The write's outcome is unknown"),
    State.CONFLICT: phrase("The write stopped at a conflict"),
    State.CANCELLED: phrase("The write was called off"),
}


@dataclass(frozen=True)
class Outcome:
    state: State
    reason: Phrase | None = None
    receipt: Receipt | None = None
    seen: RemoteTask | None = None


def on_settled(callback: Listener) -> Listener:
    """Call back, inside the transaction, whenever a delivery comes to rest.

    That is at done, failed, conflict or cancelled, and at unknown once look-ups have not settled it.
    A person can set a resting delivery going again, so one delivery may be announced more than once.
    """
    if callback not in _listeners:
        _listeners.append(callback)
    return callback


def lock(delivery: Delivery) -> Delivery:
    """The delivery as it is now, with every other write to its record kept out."""
    if delivery.task_id:
        Task.with_withdrawn.select_for_update(no_key=True).get(pk=delivery.task_id)
    elif delivery.deal_id:
        Deal.objects.select_for_update(no_key=True).get(pk=delivery.deal_id)
    return Delivery.objects.select_for_update(no_key=True).get(pk=delivery.pk)


def move(delivery: Delivery, state: State, reason: Phrase | None = None) -> None:
    """Take a locked delivery to a state that the worker goes on from."""
    delivery.settled_at = None
    _record(delivery, Outcome(state, reason))


def settle(delivery: Delivery, outcome: Outcome, *, actor: User | None = None) -> None:
    """Bring a locked delivery to rest."""
    delivery.settled_at = timezone.now()
    if outcome.receipt:
        delivery.external_id, delivery.number = outcome.receipt.id, outcome.receipt.number
    _record(delivery, outcome)
    summary = _SUMMARIES[outcome.state]
    audit.record(f"write.{outcome.state}", summary, actor=actor, subject=delivery, scope=delivery.scope)
    if outcome.state == State.DONE and delivery.payload.data:
        webhooks.announce(delivery)
        mail_log.request(delivery)
    for listener in _listeners:
        listener(delivery)


def call_off(delivery: Delivery, *, actor: User | None = None) -> None:
    """Cancel a locked delivery and, where it would have created a task, the edits that waited for it."""
    if delivery.kind == "new_task":
        for follower in delivery.to_same_record().filter(state=State.WAITING).order_by("-pk"):
            settle(lock(follower), Outcome(State.CANCELLED), actor=actor)
    settle(delivery, Outcome(State.CANCELLED), actor=actor)


def _record(delivery: Delivery, outcome: Outcome) -> None:
    erased = delivery.payload.data is None
    reason = outcome.reason.model_dump() if outcome.reason else None
    if erased and outcome.reason and outcome.reason.params:  # They could quote what was erased.
        reason = None
    delivery.state, delivery.error = outcome.state, reason
    delivery.save()
    note = Erasable.objects.keep(delivery.scope, reason) if reason and not erased else None
    delivery.attempts.create(state=outcome.state, note=note)
    if delivery.task_id:
        task = Task.with_withdrawn.get(pk=delivery.task_id)
        if outcome.state == State.DONE:
            tasks.landed(task, delivery)
        if outcome.seen:
            tasks.observe(task, outcome.seen)
        tasks.refresh(task)
