"""The outbox, on the built-in CRM."""

from datetime import date
from uuid import uuid4

import pytest
from django.db import transaction

from core import jobs
from core.errors import Conflict, Forbidden, Invalid
from core.i18n import say
from core.models import AuditEvent, Hold, Job
from crm_sync import outbox
from crm_sync.connectors.builtin import Builtin
from crm_sync.delivery import states
from crm_sync.models import CrmTask, Deal, Delivery, Task
from crm_sync.writes import Sms
from tests.crm_sync.factories import (
    a_deal,
    approve,
    cancel_of,
    deliver,
    edit_of,
    new_task,
    new_ticket,
    run,
    update_of,
    wait,
)

pytestmark = pytest.mark.django_db

TOO_LONG = "x" * 256


@pytest.fixture
def settled(monkeypatch):
    heard = []
    monkeypatch.setattr(states, "_listeners", [])
    outbox.on_settled(lambda delivery: heard.append((delivery.kind, delivery.state, delivery.number)))
    return heard


def during_the_read(monkeypatch, happen):
    """Something happens after the worker has claimed the job, and before it commits `sending`."""
    read = Builtin.read_deal

    def read_deal(self, id):
        monkeypatch.setattr(Builtin, "read_deal", read)
        deal = read(self, id)
        happen()
        return deal

    monkeypatch.setattr(Builtin, "read_deal", read_deal)


def test_a_key_is_the_actions_key_and_the_writes_number():
    key, common = uuid4(), {"action_id": 1, "scope": "call:1"}
    first = outbox.submit(new_task(), action_key=key, decision_id=1, **common)
    second = outbox.submit(edit_of(first.task, title="New"), action_key=key, decision_id=2, **common)
    assert (first.key, second.key) == (f"{key.hex}-1", f"{key.hex}-2")


def test_nothing_is_sent_when_the_approval_rolls_back():
    with transaction.atomic():
        approve(new_task())
        transaction.set_rollback(True)
    jobs.run_due()
    assert [model.objects.count() for model in (CrmTask, Task, Job)] == [0, 0, 0]


def test_a_job_that_comes_twice_writes_once():
    delivery = deliver(new_task())
    jobs.enqueue("deliver", delivery.pk)
    assert [step.state for step in run(delivery).attempts.order_by("pk")] == ["sending", "done"]
    assert CrmTask.objects.count() == 1


def test_a_write_waits_out_its_undo_time_even_when_woken():
    delivery = approve(new_task(), delay=5)
    jobs.enqueue("deliver", delivery.pk)
    assert run(delivery).state == "waiting"
    wait(5)
    assert run(delivery).state == "done"


def test_an_undone_task_leaves_the_list_and_returns_as_the_same_row():
    first = approve(new_task(), action_id=1, delay=5)
    outbox.withdraw(first.decision_id)
    wait(5)
    assert run(first).state == "cancelled"
    assert (Task.objects.count(), CrmTask.objects.count()) == (0, 0)

    deliver(new_task(title="Second thoughts"), action_id=1)
    task = Task.objects.get()
    assert (task.pk, task.title, task.delivery) == (first.task_id, "Second thoughts", "done")


@pytest.mark.parametrize("state", ["sending", "unknown", "done"])
def test_what_may_have_landed_cannot_be_withdrawn(state):
    delivery = approve(new_task())
    Delivery.objects.update(state=state)
    with pytest.raises(Conflict):
        outbox.withdraw(delivery.decision_id)


def test_a_withdrawal_wins_against_a_worker_that_is_still_reading(monkeypatch):
    delivery = approve(update_of(a_deal()))
    during_the_read(monkeypatch, lambda: outbox.withdraw(delivery.decision_id))
    assert run(delivery).state == "cancelled"
    assert Deal.objects.get().amount == 40000


def test_paused_writes_wait_until_they_are_resumed(admin):
    delivery = approve(new_task())
    outbox.set_writes(False, actor=admin)
    assert (run(delivery).state, outbox.writes_enabled(), Hold.objects.count()) == ("waiting", False, 1)
    outbox.set_writes(True, actor=admin)
    assert run(delivery).state == "done"


def test_a_pause_is_heeded_at_the_last_moment(admin, monkeypatch):
    delivery = approve(update_of(a_deal()))
    during_the_read(monkeypatch, lambda: outbox.set_writes(False, actor=admin))
    assert (run(delivery).state, Deal.objects.get().amount) == ("waiting", 40000)


def test_only_an_admin_pauses_or_retries(manager):
    with pytest.raises(Forbidden):
        outbox.set_writes(False, actor=manager)
    with pytest.raises(Forbidden):
        outbox.retry(deliver(new_task(title=TOO_LONG)), actor=manager)


def test_an_edit_between_the_read_and_the_write_is_kept(monkeypatch):
    delivery = approve(update_of(a_deal()))
    during_the_read(monkeypatch, lambda: Deal.objects.update(amount=61000))
    run(delivery)
    wait(10)
    assert (run(delivery).state, Deal.objects.get().amount) == ("conflict", 61000)


def test_edits_of_an_unwritten_task_show_at_once_and_wait_their_turn():
    creation = approve(new_task(), delay=5)
    edit = approve(edit_of(creation.task, due_date=date(2026, 3, 13)))
    assert (run(edit).state, Task.objects.get().due_date) == ("waiting", date(2026, 3, 13))
    wait(5)
    assert (run(edit).state, CrmTask.objects.get().due_date) == ("done", date(2026, 3, 13))


def test_cancelling_an_unwritten_task_stops_its_writes():
    creation = approve(new_task())
    edit = approve(edit_of(creation.task, title="New"))
    cancel = deliver(cancel_of(creation.task))
    assert [run(each).state for each in (creation, edit, cancel)] == ["cancelled", "cancelled", "done"]
    assert (Task.objects.get().state, CrmTask.objects.count()) == ("cancelled", 0)


def test_a_failed_edit_leaves_the_task_as_the_crm_has_it(admin):
    task = deliver(new_task()).task
    edit = approve(edit_of(task, title=TOO_LONG))
    assert Task.objects.get().title == TOO_LONG
    assert "at most 255" in say(run(edit).error)
    assert Task.objects.values_list("title", "delivery").get() == ("Send the SOC 2 report", "failed")
    outbox.dismiss(edit, actor=admin)
    assert Task.objects.get().delivery == "done"


def test_a_withdrawn_cancel_reopens_the_task():
    cancel = approve(cancel_of(deliver(new_task()).task), delay=5)
    assert Task.objects.get().state == "cancelled"
    outbox.withdraw(cancel.decision_id)
    assert Task.objects.get().state == "open"


@pytest.mark.parametrize("withdrawn_first", [True, False])
def test_a_refused_task_can_be_edited_and_sent_again(withdrawn_first):
    failed = deliver(new_task(title=TOO_LONG), action_id=1)
    assert Task.objects.get().delivery == "failed"
    if withdrawn_first:
        outbox.withdraw(failed.decision_id)
    assert deliver(new_task(), action_id=1).state == "done"
    assert (run(failed).state, Task.objects.get().delivery, CrmTask.objects.count()) == (
        "cancelled",
        "done",
        1,
    )


def test_a_written_task_cannot_be_created_again():
    deliver(new_task(), action_id=1)
    with pytest.raises(Conflict):
        approve(new_task(), action_id=1)


def test_a_conflict_can_be_tried_again_and_only_once(admin):
    delivery = approve(update_of(a_deal()))
    Deal.objects.update(amount=1)
    assert run(delivery).state == "conflict"
    Deal.objects.update(amount=40000)
    outbox.retry(delivery, actor=admin)
    with pytest.raises(Conflict):
        outbox.retry(delivery, actor=admin)
    assert run(delivery).state == "done"
    assert AuditEvent.objects.get(kind="write.restarted").actor == admin


def test_upper_packages_hear_how_each_write_ended(settled):
    ticket = deliver(new_ticket())
    deliver(new_ticket(title=TOO_LONG))
    outbox.withdraw(approve(new_task()).decision_id)
    assert settled == [
        ("new_ticket", "done", f"T-{ticket.external_id}"),
        ("new_ticket", "failed", ""),
        ("new_task", "cancelled", ""),
    ]


def test_what_is_not_set_up_is_not_queued():
    with pytest.raises(Invalid):
        approve(Sms(to="+15005550006", body="Hello"))


def test_a_write_for_another_crm_is_not_sent():
    delivery = approve(new_task())
    Delivery.objects.update(crm="hubspot")
    assert (run(delivery).state, CrmTask.objects.count()) == ("failed", 0)


def test_history_follows_a_tasks_date_and_not_its_delivery():
    task = deliver(new_task()).task
    deliver(edit_of(task, due_date=date(2026, 3, 13)))
    assert [row.due_date for row in task.history.all()] == [date(2026, 3, 13), None]
