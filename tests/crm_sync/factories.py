"""Records in the built-in CRM, and writes that stand for approved actions."""

import itertools
from datetime import timedelta
from uuid import uuid4

from django.db.models import F
from django.utils import timezone

from core import jobs
from core.models import Job
from crm_sync import directory, outbox
from crm_sync.models import Delivery
from crm_sync.writes import DealUpdate, Email, NewTask, NewTicket, Source, TaskCancel, TaskEdit

SOURCE = Source(
    call_id="call-123",
    pipeline_version="offline-1",
    quotes=["I'll send the SOC 2 report by Friday."],
    link="http://127.0.0.1:8000/actions/1/",
)

_ids = itertools.count(1_000_000)


def a_deal(id="opp-7", **values):
    values = {"name": "Acme renewal", "stage": "Discovery", "amount": "40000", "currency": "USD", **values}
    return directory.adopt_deal(id=id, **values)


def new_task(**values):
    return NewTask(**{"title": "Send the SOC 2 report", "owner": "Maya Chen", "source": SOURCE, **values})


def edit_of(task, **changes):
    task.refresh_from_db()
    return TaskEdit(task_id=task.pk, expected=task.fields(), fields=task.fields().model_copy(update=changes))


def cancel_of(task):
    task.refresh_from_db()
    return TaskCancel(task_id=task.pk, expected=task.fields())


def update_of(deal, field="amount", value="55000", **values):
    deal.refresh_from_db()
    values = {"expected": deal.value_of(field), "deal_was_closed": deal.is_closed, **values}
    return DealUpdate(deal_id=deal.external_id, field=field, value=value, **values)


def new_ticket(**values):
    defaults = {"title": "Service unreachable", "description": "Since 9:00.", "priority": "urgent"}
    return NewTicket(**{**defaults, "team": "technical", "customer_id": "cust-1", **values})


def an_email(**values):
    defaults = {"to": "tom@acme.example", "subject": "SOC 2 report", "body": "Here is the report."}
    return Email(**{**defaults, "reply_to": "maya@vendor.example", **values})


def approve(write, *, action_id=None, scope="call:1", **options):
    action_id = action_id or next(_ids)
    return outbox.submit(
        write, action_key=uuid4(), action_id=action_id, decision_id=next(_ids), scope=scope, **options
    )


def run(delivery):
    """The delivery, after every job that is due."""
    jobs.run_due()
    return Delivery.objects.get(pk=delivery.pk)


def deliver(write, **options):
    return run(approve(write, **options))


def wait(seconds):
    """Let time pass for every job and delivery."""
    earlier = timedelta(seconds=seconds)
    Job.objects.update(run_at=F("run_at") - earlier)
    Delivery.objects.update(doubted_at=F("doubted_at") - earlier, not_before=F("not_before") - earlier)


def run_to_rest(delivery, step=700):
    for _ in range(40):
        if (delivery := run(delivery)).settled_at:
            return delivery
        wait(step)
    raise AssertionError(f"still {delivery.state} at {timezone.now()}")
