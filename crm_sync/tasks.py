"""Keeps each `Task` row truthful: what the CRM last showed, with the writes still under way on top."""

from crm_sync.connectors.records import RemoteTask
from crm_sync.models import Delivery, Owner, Task
from crm_sync.models.outbox import UNFINISHED
from crm_sync.writes import NewTask, TaskCancel, TaskEdit, TaskFields, Write

State = Delivery.State


def observe(task: Task, seen: RemoteTask) -> None:
    """Take the CRM's word for a task whose row is locked. `refresh` then saves it."""
    if seen.state == "cancelled" and not seen.fields.title:  # A deleted task shows no fields.
        seen = seen.model_copy(update={"fields": _base(task).fields})
    elif seen.fields.due_date == task.reminder_date:
        seen = _with_fields(seen, due_date=None)
    if task.erased:
        seen = _with_fields(seen, title="")
    task.confirmed = seen.model_dump(mode="json", exclude={"version"})


def landed(task: Task, delivery: Delivery) -> None:
    """Count a completed write as the CRM's word, until the CRM is read."""
    write = delivery.write
    if delivery.kind == "new_task":
        task.external_id = delivery.external_id
    if isinstance(write, TaskEdit) and write.fields.due_date != write.expected.due_date:
        task.reminder_date = write.reminder_date
    observe(task, _after(write, _base(task)))


def refresh(task: Task) -> None:
    deliveries = list(task.deliveries.exclude(state=State.CANCELLED).select_related("payload").order_by("pk"))
    shown = _base(task)
    for delivery in deliveries:
        if delivery.state in UNFINISHED or _is_unwritten_creation(delivery):
            shown = _after(delivery.write, shown)
    task.title = "" if task.erased else shown.fields.title
    task.assignee = Owner.objects.filter(crm=task.crm, external_id=shown.fields.assignee_id or "").first()
    task.due_date, task.state = shown.fields.due_date, shown.state
    task.withdrawn = not deliveries
    task.delivery = _progress(deliveries)
    _save(task)


def _save(task: Task) -> None:
    """History gets a row only when something that it keeps has changed."""
    kept = {name: getattr(task, name) for name in ("assignee", "due_date", "state", "withdrawn")}
    if Task.with_withdrawn.filter(pk=task.pk, **kept).exists():
        task.save_without_historical_record()  # type: ignore[attr-defined]
    else:
        task.save()


def _progress(deliveries: list[Delivery]) -> str:
    if not deliveries:
        return State.CANCELLED
    holding_up = (each for each in deliveries if each.state in UNFINISHED or _is_unwritten_creation(each))
    state = next(holding_up, deliveries[-1]).state
    return State.WAITING if state == State.SENDING else state


def _is_unwritten_creation(delivery: Delivery) -> bool:
    return delivery.kind == "new_task" and delivery.state != State.DONE


def _base(task: Task) -> RemoteTask:
    if task.confirmed:
        return RemoteTask.model_validate(task.confirmed)
    return RemoteTask(id=task.external_id, fields=task.fields())


def _after(write: Write | None, task: RemoteTask) -> RemoteTask:
    match write:
        case NewTask():
            fields = TaskFields(title=write.title, assignee_id=write.assignee_id, due_date=write.due_date)
            return RemoteTask(id=task.id, fields=fields)
        case TaskEdit():
            return _with_fields(task, **write.fields.changes_from(write.expected))
        case TaskCancel():
            return task.model_copy(update={"state": "cancelled"})
    return task


def _with_fields(task: RemoteTask, **changes: object) -> RemoteTask:
    return task.model_copy(update={"fields": task.fields.model_copy(update=changes)})
