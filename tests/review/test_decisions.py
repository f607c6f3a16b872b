from datetime import date

import pytest
from django.db import transaction

from core import jobs
from core.errors import Conflict, Forbidden, Invalid
from core.models import AuditEvent
from crm_sync.models import Deal, Delivery, Task
from extraction.verdicts import Span
from review import corrections, decisions, policies, routing
from review.calls import additions
from review.models import CandidateAction
from tests.core.factories import UserFactory
from tests.review.factories import MAYA, PROMISE, TOM, call_json, deal_update, follow_up, no_action, task

RAISE = "We agreed, the contract total is $55,000."


@pytest.fixture
def action(propose):
    return propose(task())[0]


@pytest.fixture
def amount_change(propose):
    return propose(deal_update(RAISE, "amount", "$55,000"), call=call_json((TOM, RAISE)))[0]


def approve(action, actor, **edits):
    return decisions.approve(action, actor=actor, version=action.version, edits=edits)


def reloaded(action):
    return CandidateAction.objects.get(pk=action.pk)


def test_an_edit_is_what_gets_written_and_is_kept_as_a_diff(action, reviewer):
    decision = approve(action, reviewer, title="Send  the\nreport", due_date="2031-01-02", owner="tom ruiz")
    jobs.run_due()
    written = Task.objects.get()
    assert (written.title, written.due_date, written.owner) == ("Send the report", date(2031, 1, 2), TOM)
    assert decision.text.changes["owner"] == (MAYA, TOM)
    assert AuditEvent.objects.filter(kind="action.approve", actor=reviewer).count() == 1


@pytest.mark.parametrize(
    "edits",
    [
        {"title": " "},
        {"title": ["x"]},
        {"title": "x" * 201},
        {"due_date": "next month"},
        {"owner": "Nobody Known"},
        {"assignee_id": "missing"},
        {"deal_id": "missing"},
        {"company_id": "not editable"},
    ],
)
def test_a_bad_edit_changes_nothing(action, reviewer, edits):
    with pytest.raises(Invalid):
        approve(action, reviewer, **edits)
    assert (reloaded(action).state, Delivery.objects.count()) == ("pending", 0)


def test_an_old_tab_gets_a_conflict_that_names_who_was_first(action, reviewer, manager):
    old_tab = reloaded(action)
    decisions.reject(action, actor=reviewer, version=action.version, reason="too old")
    with pytest.raises(Conflict, match="rejected") as conflict:
        approve(old_tab, manager)
    assert str(conflict.value.reason) == "dana has already rejected this action."
    assert action.decisions.get().reason == "too_old"
    assert not Delivery.objects.exists()


def test_of_two_tasks_only_the_approved_one_is_written(propose, reviewer):
    other = "I'll book the workshop room tomorrow."
    first, second = propose(
        task(), task(other, "Book the room"), call=call_json((MAYA, PROMISE), (MAYA, other))
    )
    decisions.reject(first, actor=reviewer, version=first.version, reason="They have it")
    approve(second, reviewer)
    jobs.run_due()
    assert [written.title for written in Task.objects.all()] == ["Book the room"]
    assert first.decisions.get().text.note == "They have it"


def test_an_approval_that_rolls_back_sends_nothing(action, reviewer):
    with transaction.atomic():
        approve(action, reviewer)
        transaction.set_rollback(True)
    jobs.run_due()
    assert (reloaded(action).state, Delivery.objects.count()) == ("pending", 0)


def test_undo_works_until_the_write_is_attempted(action, reviewer, settings):
    settings.UNDO_SECONDS = 60
    approve(action, reviewer)
    jobs.run_due()
    decisions.undo(action, actor=reviewer, version=action.version)
    assert (action.state, Task.objects.count()) == ("pending", 0)

    settings.UNDO_SECONDS = 0
    approve(action, reviewer)
    jobs.run_due()
    with pytest.raises(Conflict):
        decisions.undo(action, actor=reviewer, version=action.version)
    assert (reloaded(action).state, Task.objects.get().delivery) == ("approved", "done")


def test_a_reviewer_cannot_undo_a_colleagues_decision(action, reviewer, manager):
    decisions.reject(action, actor=reviewer, version=action.version, reason="duplicate")
    with pytest.raises(Forbidden):
        decisions.undo(action, actor=UserFactory(), version=action.version)
    decisions.undo(action, actor=manager, version=action.version)
    assert reloaded(action).in_queue


def test_only_a_manager_may_edit_a_proposal_into_closing_the_deal(amount_change, reviewer, manager):
    with pytest.raises(Forbidden):
        approve(amount_change, reviewer, field="stage", value="Closed Won")
    with pytest.raises(Invalid):
        approve(amount_change, manager, field="stage", value="Signed")
    approve(amount_change, manager, field="stage", value="closed won")
    jobs.run_due()
    assert Deal.objects.get().stage.name == "Closed Won"


def test_an_edit_cannot_reach_a_field_that_policy_rules_out(amount_change, reviewer, admin):
    policies.set_policy("update_opportunity", actor=admin, fields=["amount"])
    with pytest.raises(Forbidden):
        approve(amount_change, reviewer, field="next_step", value="Call back")


def test_a_deal_change_replaces_only_the_value_that_was_shown(amount_change, reviewer):
    Deal.objects.update(amount=42_000)
    approve(amount_change, reviewer)
    jobs.run_due()
    assert (Deal.objects.get().amount, Delivery.objects.get().state) == (42_000, "conflict")

    decisions.undo(amount_change, actor=UserFactory(), version=amount_change.version)
    shown = routing.refreshed(reloaded(amount_change))
    assert shown.current.text.fields["expected"] == "42000"
    approve(shown, reviewer)
    jobs.run_due()
    assert Deal.objects.get().amount == 55_000


def test_a_follow_up_goes_only_to_a_known_address(propose, reviewer, mailoutbox):
    [action] = propose(follow_up())
    with pytest.raises(Invalid):
        approve(action, reviewer, address="stranger@elsewhere.example")
    approve(action, reviewer, subject="The report\r\nBcc: x@elsewhere.example")
    jobs.run_due()
    [message] = mailoutbox
    assert (message.recipients(), message.reply_to) == (["tom@acme.example"], ["maya@vendor.example"])


def test_confirming_no_action_writes_nothing(propose, reviewer):
    [action] = propose(no_action())
    approve(action, reviewer)
    assert (action.state, Delivery.objects.count()) == ("recorded", 0)


def test_adding_a_missed_action_overturns_no_action(propose, reviewer):
    [nothing] = propose(no_action())
    added = additions.add_action(
        nothing.transcript, "create_task", [Span(turn=1, start=0, end=len(PROMISE))], actor=reviewer
    )
    fields = added.current.text.fields
    assert (added.state, fields["owner"], added.current.text.quotes) == ("pending", MAYA, [PROMISE])
    assert fields["due_date"]
    assert (reloaded(nothing).state, nothing.decisions.get().reason) == ("rejected", "missed_action")


@pytest.mark.parametrize("spans", [[], [Span(turn=9, start=0, end=1)], [Span(turn=0, start=-3, end=999)]])
def test_added_words_must_be_in_the_call(action, reviewer, spans):
    with pytest.raises(Invalid):
        additions.add_action(action.transcript, "create_task", spans, actor=reviewer)


def test_a_refused_action_can_be_approved_only_once_rescued(propose, reviewer):
    [action] = propose(task("I promise that the audit papers are coming"))
    with pytest.raises(Conflict, match="rescue"):
        approve(action, reviewer)
    additions.rescue(
        action, [Span(turn=1, start=0, end=len(PROMISE))], actor=reviewer, version=action.version
    )
    approve(action, reviewer)
    assert Delivery.objects.get().write.source.quotes == [PROMISE]


def test_a_manager_edits_and_cancels_a_task_and_a_reviewer_cannot(action, reviewer, manager):
    approve(action, reviewer)
    jobs.run_due()
    fields = Task.objects.get().fields().model_copy(update={"title": "Send the new report"})
    with pytest.raises(Forbidden):
        corrections.edit_task(action, fields, actor=reviewer, version=action.version, reason="other")
    corrections.edit_task(action, fields, actor=manager, version=action.version, reason="wrong_details")
    corrections.cancel_task(action, actor=manager, version=action.version, reason="plans_changed")
    jobs.run_due()
    written = Task.objects.get()
    assert (written.title, written.state, written.delivery) == ("Send the new report", "cancelled", "done")


def test_a_deal_change_is_reverted_once(amount_change, manager):
    approve(amount_change, manager)
    jobs.run_due()
    corrections.revert_deal_change(
        amount_change, actor=manager, version=amount_change.version, reason="other"
    )
    jobs.run_due()
    assert Deal.objects.get().amount == 40_000
    with pytest.raises(Conflict):
        corrections.revert_deal_change(
            amount_change, actor=manager, version=amount_change.version, reason="other"
        )
