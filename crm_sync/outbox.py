"""The way in for every write, and the ways out for one that did not go through."""

from contextlib import suppress
from datetime import timedelta
from typing import TypeVar
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from core import audit, jobs
from core.access import require
from core.errors import Conflict, Invalid
from core.hooks import Hook
from core.models import Erasable, Role, User
from core.values import Phrase, phrase
from crm_sync import connectors, directory, erasure, tasks
from crm_sync.connectors.records import Receipt
from crm_sync.delivery import states
from crm_sync.delivery.states import Outcome, on_settled
from crm_sync.delivery.switch import DELIVER, set_writes, writes_enabled
from crm_sync.models import Deal, Delivery, Owner, Task
from crm_sync.models.directory import configured_crm
from crm_sync.models.outbox import DeliveryState as State
from crm_sync.writes import DealUpdate, NewTask, TaskCancel, TaskEdit, Write

__all__ = [
    "confirm",
    "dismiss",
    "erase",
    "hurry",
    "on_reopen",
    "on_settled",
    "reopen",
    "resend",
    "retry",
    "retry_failed",
    "set_writes",
    "submit",
    "withdraw",
    "writes_enabled",
]

Dated = TypeVar("Dated", NewTask, TaskEdit)

MOST_RETRIED_AT_ONCE = 500
MOVED_ON = phrase("This write has moved on since the page was loaded.")

on_reopen: Hook[[Delivery, User]] = Hook()


@transaction.atomic
def submit(
    write: Write,
    *,
    action_key: UUID,
    action_id: int,
    decision_id: int,
    scope: str,
    automatic: bool = False,
    delay: float = 0,
) -> Delivery:
    """Queue a decision's write, inside the decision's transaction. For `delay` seconds it is not sent."""
    if not directory.supports(write.kind, getattr(write, "field", None)):
        raise Invalid(phrase("That kind of write cannot be made with the present set-up."))
    if isinstance(write, TaskEdit) and (mended := _refused_task_with(write)):
        automatic = _known_task(write.task_id).automatic
        write = mended
    delivery = Delivery(action_id=action_id, decision_id=decision_id, kind=write.kind)
    match write:
        case NewTask():
            write = _with_reminder(write, write.due_date is None)
            delivery.task = _new_task(write, action_id, automatic)
            delivery.deal_was_closed = bool(delivery.task.deal and delivery.task.deal.is_closed)
        case TaskEdit() | TaskCancel():
            if isinstance(write, TaskEdit):
                write = _with_reminder(write, bool(write.expected.due_date and not write.fields.due_date))
            delivery.task = _known_task(write.task_id)
            delivery.crm = delivery.task.crm
        case DealUpdate():
            delivery.deal = _known_deal(write.deal_id)
            delivery.field, delivery.said_at = write.field, write.said_at
            delivery.deal_was_closed = write.deal_was_closed
    earlier = Delivery.objects.filter(action_id=action_id).count()
    delivery.key = f"{action_key.hex}-{earlier + 1}"
    delivery.payload = Erasable.objects.keep(scope, write.model_dump(mode="json"))
    delivery.not_before = timezone.now() + timedelta(seconds=delay)
    delivery.save()
    if isinstance(write, TaskCancel) and _stop_creation(delivery):
        return delivery
    if delivery.task and (earlier or not isinstance(write, NewTask)):  # A new task is as its write says.
        tasks.refresh(delivery.task)
    jobs.enqueue(DELIVER, delivery.pk, delay=delay)
    return delivery


@transaction.atomic
def withdraw(decision_id: int) -> None:
    """Cancel a decision's write, if it has one. Raises `Conflict` once it has landed, or may have."""
    delivery = Delivery.objects.filter(decision_id=decision_id).first()
    if delivery is None or (delivery := _take(delivery)).state == State.CANCELLED:
        return
    if delivery.state == State.DONE:
        raise Conflict(phrase("This has already been written, so it cannot be withdrawn."))
    if not delivery.is_withdrawable:
        raise Conflict(phrase("This has been sent and may have arrived, so it cannot be withdrawn."))
    states.call_off(delivery)


@transaction.atomic
def erase(scope: str) -> None:
    """Cancel a scope's unsent writes and blank the copies of its text. Call before its rows are emptied."""
    for each in Delivery.objects.filter(payload__scope=scope).order_by("-pk"):
        delivery = states.lock(each)
        if delivery.is_withdrawable:
            states.call_off(delivery)
        erasure.blank_copies(delivery, delivery.write)
    Delivery.objects.filter(payload__scope=scope).update(error=None)


@transaction.atomic
def retry(delivery: Delivery, *, actor: User) -> None:
    """Try a failed write or a conflict again. An unknown one is looked up again, as it was at first."""
    delivery = _take_troubled(delivery, actor)
    state = State.UNKNOWN if delivery.state == State.UNKNOWN else State.WAITING
    _restart(delivery, state, phrase("Asked for another try"), actor)


def retry_failed(*, actor: User) -> int:
    """The oldest failed writes, once their common cause is mended. Returns how many were started."""
    started = 0
    failed = Delivery.objects.filter(state=State.FAILED, payload__data__isnull=False).order_by("pk")
    for delivery in failed[:MOST_RETRIED_AT_ONCE]:
        with suppress(Conflict):
            retry(delivery, actor=actor)
            started += 1
    return started


@transaction.atomic
def resend(delivery: Delivery, *, actor: User) -> None:
    """A person has checked that an unknown write did not arrive."""
    delivery = _take_troubled(delivery, actor, only=State.UNKNOWN)
    _restart(delivery, State.WAITING, phrase("Said that the write had not arrived, and sent it again"), actor)


@transaction.atomic
def confirm(delivery: Delivery, *, actor: User, external_id: str = "") -> None:
    """A person has checked that an unknown write did arrive. Without its id, a task cannot be followed."""
    delivery = _take_troubled(delivery, actor, only=State.UNKNOWN)
    receipt = Receipt(id=external_id, number=external_id if delivery.kind == "new_ticket" else "")
    states.settle(delivery, Outcome(State.DONE, receipt=receipt), actor=actor)


@transaction.atomic
def dismiss(delivery: Delivery, *, actor: User) -> None:
    """Leave the CRM as it is, and stop asking about this write. One that still waits is never sent."""
    require(actor, Role.ADMIN)
    delivery = _take(delivery)
    if not delivery.needs_person and not delivery.is_withdrawable:
        raise Conflict(MOVED_ON)
    states.call_off(delivery, actor=actor)


@transaction.atomic
def hurry(delivery: Delivery, *, actor: User) -> None:
    """Cut a waiting write's back-off short. Its turn and any settling period still hold."""
    require(actor, Role.ADMIN)
    jobs.enqueue(DELIVER, delivery.pk)


@transaction.atomic
def reopen(delivery: Delivery, *, actor: User) -> bool:
    """Hand a refused or conflicting write back to be decided again, and say whether it was taken.

    It is not edited here, because what is sent must be what a decision was shown.
    """
    require(actor, Role.ADMIN)
    if not delivery.can_be_reopened:
        raise Conflict(MOVED_ON)
    on_reopen.run(delivery, actor)
    return Delivery.objects.filter(pk=delivery.pk, state=State.CANCELLED).exists()


def _take(delivery: Delivery) -> Delivery:
    """Lock it against the worker, whose job will then go on with it or wake the write behind it."""
    jobs.enqueue(DELIVER, delivery.pk)
    return states.lock(delivery)


def _take_troubled(delivery: Delivery, actor: User, only: State | None = None) -> Delivery:
    require(actor, Role.ADMIN)
    delivery = _take(delivery)
    if not delivery.needs_person or (only and delivery.state != only):
        raise Conflict(MOVED_ON)
    return delivery


def _restart(delivery: Delivery, state: State, summary: Phrase, actor: User) -> None:
    if delivery.write is None:
        raise Invalid(phrase("Its text has been erased, so it cannot be sent."))
    delivery.doubts = 0
    states.move(delivery, state)
    audit.record("write.restarted", summary, actor=actor, subject=delivery, scope=delivery.scope)


def _with_reminder(write: Dated, has_no_date: bool) -> Dated:
    """The write with a reminder exactly where the CRM will demand one."""
    reminder = None
    if has_no_date and connectors.configured().demands_due_date:
        reminder = write.reminder_date or directory.reminder_date(timezone.localdate())
    return write.model_copy(update={"reminder_date": reminder})


def _refused_task_with(edit: TaskEdit) -> NewTask | None:
    """A task that the CRM refused has nothing to edit there, so it is sent again as edited."""
    creation = _known_task(edit.task_id).deliveries.filter(kind="new_task").order_by("pk").last()
    if creation and creation.state == State.FAILED and isinstance(creation.write, NewTask):
        return creation.write.model_copy(update={**dict(edit.fields), "reminder_date": edit.reminder_date})
    return None


def _new_task(write: NewTask, action_id: int, automatic: bool) -> Task:
    known = Task.with_withdrawn.select_for_update(no_key=True).filter(action_id=action_id).first()
    task = known or Task(action_id=action_id)
    if known and known.state != Task.State.CANCELLED:
        for creation in known.deliveries.filter(kind="new_task").exclude(state=State.CANCELLED):
            if not creation.is_withdrawable:
                raise Conflict(phrase("This task has already been sent to the CRM."))
            states.call_off(creation)
    task.crm, task.external_id, task.confirmed = configured_crm(), "", None
    task.title, task.owner, task.call_id = write.title, write.owner or "", write.source.call_id
    task.assignee = Owner.objects.filter(crm=task.crm, external_id=write.assignee_id or "").first()
    task.deal = Deal.objects.filter(crm=task.crm, external_id=write.deal_id or "").first()
    task.due_date, task.reminder_date = write.due_date, write.reminder_date
    task.state, task.automatic, task.withdrawn = Task.State.OPEN, automatic, False
    task.save()
    return task


def _known_task(pk: int) -> Task:
    if task := Task.objects.select_for_update(no_key=True).filter(pk=pk).first():
        return task
    raise Conflict(phrase("This task has been withdrawn."))


def _known_deal(id: str) -> Deal:
    deals = Deal.objects.select_for_update(no_key=True).filter(crm=configured_crm(), external_id=id)
    if deal := deals.first():
        return deal
    raise Invalid(phrase("The CRM has no record %(id)s.", id=id))


def _stop_creation(cancel: Delivery) -> bool:
    """A task that never reached the CRM is cancelled by not sending it."""
    creation = cancel.to_same_record().filter(kind="new_task").order_by("pk").last()
    if creation is None or not creation.is_withdrawable:
        return False
    states.settle(cancel, Outcome(State.DONE, phrase("The task had not reached the CRM, and now will not.")))
    states.call_off(creation)
    return True
