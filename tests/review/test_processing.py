from datetime import timedelta

import pytest
from django.utils import timezone

from core import jobs
from core.models import Hold, Job
from crm_sync.models import Deal, Task
from extraction.models import Run, Transcript
from review import decisions, policies
from review.calls import details, proposing
from review.models import CandidateAction
from tests.review.factories import MAYA, PROMISE, TOM, call_json, deal_update, no_action, process, task
from tests.stand_ins.model import Fail, Say


@pytest.fixture
def automatic(model, admin):
    for action_type in ("create_task", "update_opportunity", "no_action"):
        policies.set_policy(action_type, actor=admin, mode="auto", spot_check=0)


def reasons(action):
    return {reason.code for reason in action.current.text.reasons}


def test_a_new_install_reviews_everything(propose):
    [action] = propose(task())
    assert (action.state, action.current.verdict, reasons(action)) == ("pending", "clean", {"policy"})
    assert action.current.text.quotes == [PROMISE]
    assert not Task.objects.exists()


def test_a_run_keeps_what_the_model_said(propose, model):
    [action] = propose(task(), task(confidence=float("nan")))[:1]
    run = action.current.proposal.run
    assert "NaN" in run.text.responses[0]
    assert (run.status, run.model, run.proposals.count()) == ("ok", "openai:gpt-5.4-mini", 2)
    assert run.input_tokens > 0


def test_a_clean_action_is_written_under_a_named_policy(propose, automatic):
    [action] = propose(task())
    decision = action.decisions.get()
    assert (action.state, decision.actor, decision.policy) == ("approved", None, "create_task v1")
    written = Task.objects.get()
    assert (written.delivery, written.automatic, written.assignee.name) == ("done", True, MAYA)
    assert written.due_date == timezone.localdate() + timedelta(days=1)


def test_next_month_never_becomes_a_date(propose, automatic):
    words = "Let's look again next month."
    [action] = propose(
        task(words, "Look again", due_phrase="next month", confidence=1), call=call_json((MAYA, words))
    )
    assert (action.state, action.current.text.fields["due_date"]) == ("pending", None)


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"opportunity": None}, "unlinked"),
        ({"started_at": None}, "undated"),
        ({"started_at": "2026-03-10T10:00:00Z"}, "stale"),
        ({"started_at": "2026-03-10T10:00:00Z"}, "overdue"),
        ({"participants": [{"name": MAYA}]}, "unassigned"),
    ],
)
def test_circumstances_that_are_never_automatic(propose, automatic, changes, code):
    [action] = propose(task(), call=call_json(**changes))
    assert action.state == "pending"
    assert code in reasons(action)


def test_a_repeat_of_an_open_task_is_not_automatic(propose, automatic):
    propose(task())
    [repeat] = propose(task(title="Send Tom the SOC 2 report"))
    assert (repeat.state, reasons(repeat)) == ("pending", {"repeat"})


def test_a_field_changed_after_the_call_is_not_automatic(propose, automatic):
    words = "We agreed, the contract total is $45,000."
    propose(task())
    Deal.objects.update(changes={"amount": (timezone.now() + timedelta(minutes=1)).isoformat()})
    [action] = propose(deal_update(words, "amount", "$45,000"), call=call_json((TOM, words)))
    assert action.state == "pending"
    assert "changed" in reasons(action)


def test_the_switch_stops_automatic_approval(propose, automatic, admin):
    policies.set_automatic(False, actor=admin)
    [action] = propose(task())
    assert (action.state, reasons(action)) == ("pending", {"paused"})


def test_the_offline_extractor_is_never_automatic(admin):
    policies.set_policy("create_task", actor=admin, mode="auto", threshold=0, spot_check=0)
    action = process(call_json()).actions.get()
    assert (action.action_type, action.state, reasons(action)) == ("create_task", "pending", {"offline"})


def test_a_type_that_is_off_is_recorded_and_not_written(propose, admin):
    policies.set_policy("create_task", actor=admin, mode="off")
    [action] = propose(task())
    assert (action.state, action.in_queue, Task.objects.count()) == ("recorded", False, 0)


def test_no_action_is_recorded_under_auto(propose, automatic):
    assert [action.state for action in propose(no_action())] == ["recorded"]


def test_a_refused_action_does_not_stop_the_others(propose):
    actions = propose(task("We will sign the contract"), 7, task())
    assert [(each.state, each.in_queue) for each in actions] == [("refused", False)] * 2 + [("pending", True)]


def test_a_call_whose_actions_were_all_refused_comes_to_the_queue(propose):
    [action] = propose(task("We will sign the contract"))
    assert (action.state, action.in_queue) == ("refused", True)


@pytest.mark.parametrize("answer", ["Sure! Here it is", {"tasks": []}, Say('{"actions": [', finish="length")])
def test_a_bad_answer_fails_visibly_and_is_not_asked_for_again(model, reviewer, answer):
    model.script(answer)
    transcript = process(call_json())
    jobs.enqueue("process_call", transcript.pk)
    jobs.run_due()
    assert (transcript.status, len(model.requests), transcript.actions.count()) == ("failed", 1, 0)
    assert transcript.error

    model.script({"actions": [task()]})
    details.read_again(transcript, actor=reviewer)
    jobs.run_due()
    assert (transcript.actions.get().state, Run.objects.count()) == ("pending", 2)


def test_a_busy_model_is_asked_again_no_sooner_than_it_said(model):
    model.script(Fail(429, headers={"Retry-After": "120"}), {"actions": [task()]})
    transcript = process(call_json())
    assert transcript.status == "queued"
    assert Job.objects.get(kind="process_call").run_at > timezone.now() + timedelta(seconds=100)
    Job.objects.update(run_at=timezone.now())
    jobs.run_due()
    assert Transcript.objects.get().status == "done"


def test_no_credit_holds_every_call_instead_of_failing_them(model):
    model.script(Fail(429, "insufficient_quota"))
    assert [process(call_json()).status for _ in range(3)] == ["queued"] * 3
    assert len(model.requests) == 1
    assert "credit" in Hold.objects.get().reason["template"]


def test_a_crash_after_the_answer_costs_no_second_request(model, reviewer, monkeypatch):
    model.script({"actions": [task()]})
    with monkeypatch.context() as patch:
        patch.setattr(proposing, "propose", lambda *arguments: 1 / 0)
        transcript = process(call_json())
    details.read_again(transcript, actor=reviewer)
    jobs.run_due()
    assert (len(model.requests), CandidateAction.objects.count()) == (1, 1)


def test_the_model_never_sees_a_card_number(propose, model):
    propose(no_action("Use the card"), call=call_json((TOM, "Use the card 4111 1111 1111 1111 please.")))
    assert "4111" not in model.requests[0].text


def test_a_buyers_promise_goes_to_the_seller_to_wait_for(propose, reviewer):
    words = "I'll send the signed order form tomorrow."
    [action] = propose(task(words, "Send the signed order form", TOM), call=call_json((TOM, words)))
    decisions.approve(action, actor=reviewer, version=action.version)
    written = Task.objects.get()
    assert (written.owner, written.assignee.name) == (TOM, MAYA)
