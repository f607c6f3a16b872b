"""Blanking the copies of a write's text that live outside its erasable payload."""

from crm_sync import mail
from crm_sync.models import CrmTask, Deal, Delivery, LoggedMail, Task, Ticket
from crm_sync.writes import DealUpdate, Write


def blank_copies(delivery: Delivery, write: Write | None) -> None:
    if delivery.task_id:
        _blank_task(Task.with_withdrawn.get(pk=delivery.task_id))
    if delivery.kind == "new_task":
        CrmTask.objects.filter(key=delivery.key).update(title="", description="", waiting_on="", source={})
    elif delivery.kind == "new_ticket":
        Ticket.objects.filter(key=delivery.key).update(title="", description="", customer_id="", source={})
    elif delivery.kind == "email":
        mail.forget(delivery.key)
        LoggedMail.objects.filter(key=delivery.key).delete()
    elif isinstance(write, DealUpdate) and write.field == "next_step" and delivery.attempted_at:
        Deal.objects.filter(pk=delivery.deal_id or 0, crm="builtin", next_step=write.value).update(
            next_step=""
        )
    delivery.webhooks.exclude(state=Delivery.State.DONE).update(state=Delivery.State.CANCELLED, error=None)


def _blank_task(task: Task) -> None:
    if task.confirmed:
        task.confirmed["fields"]["title"] = ""
    Task.with_withdrawn.filter(pk=task.pk).update(title="", owner="", confirmed=task.confirmed, erased=True)
    if task.crm == "builtin" and task.external_id:
        CrmTask.objects.filter(pk=task.external_id).update(title="")
