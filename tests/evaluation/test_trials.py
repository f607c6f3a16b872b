import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from core import jobs
from crm_sync.models import Deal, Delivery
from evaluation import sets, trials
from evaluation.models import Sample, Trial
from review import policies
from review.models import CandidateAction
from tests.review.factories import MAYA, PROMISE, TOM, call_json, deal_update, no_action, task
from tests.stand_ins.model import Fail

pytestmark = pytest.mark.django_db(transaction=True)


def run(*arguments):
    call_command(*map(str, arguments), "--json", stdout=(out := StringIO()))
    return json.loads(out.getvalue())


@pytest.fixture
def week(one_task, decide, admin, model, settings):
    for _ in range(3):
        decide(one_task())
    jobs.run_due()
    model.requests.clear()
    model.default = {"actions": [task()]}
    settings.MODEL = settings.MODEL.model_copy(update={"model_concurrency": 1})
    return sets.freeze("week", Sample.objects.all(), actor=admin)


def test_evaluate_reports_and_writes_nothing_even_under_auto(week, model, automate):
    automate()
    model.script("Sure! Here you go.", Fail(400, "invalid_prompt"))
    found = run("evaluate", "week")
    assert (found["samples"], found["failed"], found["action_recall"]) == (3, 2, 0.3333)
    assert (found["invalid_json_rate"], found["set_hash"]) == (0.3333, week.digest)
    assert found["input_tokens"] > 0
    assert (CandidateAction.objects.count(), Delivery.objects.count()) == (3, 3)


def test_a_stopped_evaluation_goes_on_without_asking_twice(week, model):
    model.script({"actions": [task()]}, Fail(429, "insufficient_quota"))
    with pytest.raises(CommandError, match="goes on from here"):
        run("evaluate", "week")
    assert run("evaluate", "week")["action_recall"] == 1
    assert (len(model.requests), Trial.objects.count()) == (4, 1)


def test_a_baseline_fails_the_command_only_on_a_regression(week, model, tmp_path):
    (baseline := tmp_path / "baseline.json").write_text(json.dumps(run("evaluate", "week")), "utf-16")
    run("evaluate", "week", "--baseline", baseline)
    model.script({"actions": [no_action()]})
    with pytest.raises(CommandError, match=r"action_recall 1 → 0\.6667"):
        run("evaluate", "week", "--baseline", baseline)
    for text, message in [("[]", "not the output"), ('{"set_hash": "0", "action_recall": 1}', "another set")]:
        baseline.write_text(text)
        with pytest.raises(CommandError, match=message):
            run("evaluate", "week", "--baseline", baseline)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["evaluate", "month"], "Choose from: starter, week"),
        (["evaluate", "missing.jsonl"], "Cannot read"),
        (["evaluate", "week", "--model", "anthropic:claude"], "only to the provider"),
        (["evaluate", "week", "--prompt", "terse"], "no prompt terse"),
        (["replay", "--since", "2001-01-01", "--until", "2001-01-02"], "No calls match"),
    ],
)
def test_a_wrong_request_names_its_cause(week, model, arguments, message):
    with pytest.raises(CommandError, match=message):
        run(*arguments)
    assert model.requests == []


def test_replay_compares_other_guidance_with_the_pipeline_in_use(week, model, tmp_path):
    (guidance := tmp_path / "guidance.txt").write_text("Never give a deadline.")
    model.default = lambda request: {
        "actions": [task(due_phrase=None if "Never give" in request.text else "tomorrow")]
    }
    found = run("replay", "week", "--guidance", guidance)
    assert (found["calls"], found["changed"], found["added"]) == (3, 3, 0)
    assert found["changes"][0]["before"]["due_date"]
    assert found["changes"][0]["after"]["findings"][0]["code"] == "date_unsupported"


def test_stored_responses_are_replayed_under_a_new_policy_with_no_model_call(week, model, automate):
    today = timezone.localdate()
    assert run("replay", "--since", today)["changes"] == []
    automate()
    for calls in (["--since", today], ["week"]):
        found = run("replay", *calls)
        assert [(each["before"]["route"], each["after"]["route"]) for each in found["changes"]] == [
            ("review", "automatic")
        ] * 3
    assert model.requests == []


def test_a_past_call_is_replayed_with_its_deal_as_it_was(propose, decide, model, admin):
    words = "So the new total is $55,000."
    policies.set_policy("update_opportunity", actor=admin, mode="auto", spot_check=0)
    propose(deal_update(words, "amount", "$55,000"), call=call_json((TOM, words), (MAYA, "Yes, $55,000.")))
    assert Deal.objects.get().amount == 55000
    model.script({"actions": [deal_update(words, "amount", "$55,000")]})
    assert run("replay", "--since", timezone.localdate(), "--model", "openai:gpt-5.4")["changes"] == []
    assert "40000" in model.requests[-1].text.replace(",", "")
    assert model.requests[-1].body["model"] == "gpt-5.4"


def test_todays_calls_go_before_an_evaluation(week, model, admin, propose):
    trials.hand_to_workers(trials.begin(week, trials.Candidate().pipeline(), actor=admin), actor=admin)
    propose(task(), call=call_json((TOM, "This is the live one."), (MAYA, PROMISE)))
    assert ["the live one" in request.text for request in model.requests] == [True, False, False, False]
