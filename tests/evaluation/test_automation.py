from datetime import timedelta

from django.utils import timezone

from core import jobs
from core.models import User
from evaluation import usage
from evaluation.advice import Record
from extraction.models import ExtractionOptions
from review import decisions
from review.models import Policy
from tests.review.factories import call_json, process


def record():
    return Record(Policy.of("create_task"), ExtractionOptions.load().pipeline().version)


def test_advice_counts_clean_human_decisions_of_this_pipeline(one_task, decide):
    decide(one_task(confidence=0.6), "not_agreed")
    decide(one_task())
    decide(one_task(), "already_done")
    decide(one_task(due_phrase="next year"))
    assert (record().decided, sorted(record().clean)) == (3, [(0.6, True), (0.9, False)])
    assert [record().wrong_at(threshold).count() for threshold in (0.6, 0.65)] == [1, 0]
    ExtractionOptions.objects.create(pk=1, guidance="Be brief.")
    assert record().decided == 0


def test_under_auto_only_the_hashs_choice_counts_at_every_confidence(automate, one_task, decide):
    automate(spot_check=0)
    decide(one_task(confidence=0.6))
    assert record().decided == 0
    automate(spot_check=1)
    decide(one_task(confidence=0.6)), decide(one_task(confidence=0.9))
    assert record().decided == 2


def test_a_type_suspends_itself_and_tells_the_admins(
    automate, one_task, decide, admin, client_of, mailoutbox
):
    User.objects.filter(pk=admin.pk).update(email="ada@vendor.example")
    automate(spot_check=1)
    decide(one_task(), "not_agreed")
    decide(one_task(confidence=0.5), "not_agreed")
    assert Policy.of("create_task").mode == "auto"
    decide(one_task(), "not_agreed")
    jobs.run_due()
    assert Policy.of("create_task").mode == "review"
    assert [(each.to, "2 of 2 spot checks" in each.body) for each in mailoutbox] == [
        (["ada@vendor.example"], True)
    ]
    assert "has suspended itself" in client_of(admin).get("/calls/").text

    automate(spot_check=1)
    decide(one_task(), "not_agreed")
    assert Policy.of("create_task").mode == "auto"


def test_the_policy_page_says_when_the_threshold_separates_nothing(one_task, admin, client_of):
    for _ in range(3):
        one_task(confidence=1.0)
    assert "the threshold separates nothing" in client_of(admin).get("/policy/").text
    one_task(confidence=0.7)
    assert "the threshold separates nothing" not in client_of(admin).get("/policy/").text


def test_saving_a_threshold_does_not_confirm_a_new_pipeline(automate, admin, client_of):
    before = automate()
    ExtractionOptions.objects.create(pk=1, guidance="Be brief.")
    client_of(admin).post("/policy/thresholds/create_task/", {"threshold": "0.9", "version": before.version})
    policy = Policy.of("create_task")
    assert (policy.threshold, policy.pipeline_version) == (0.9, before.pipeline_version)


def test_each_row_is_tallied_once_and_an_undo_is_taken_back(one_task, decide, reviewer, model, monkeypatch):
    decide(one_task())
    decide(one_task(due_phrase="next year"), title="Send the report")
    decide(undone := one_task(), "too_old")
    model.script("not JSON")
    process(call_json())
    today = timezone.localdate()
    untallied = usage.totals(today)
    monkeypatch.setattr(usage, "COMMIT_LAG", timedelta())
    usage.catch_up(), usage.catch_up()
    assert usage.totals(today) == untallied
    assert untallied[today]["rejected"] == untallied[today]["reason:too_old"] == 1

    decisions.undo(undone, actor=reviewer, version=undone.version)
    usage.catch_up()
    day = usage.totals(today)[today]
    names = ("runs", "invalid_json", "actions", "approved", "edited", "rejected", "finding:date_unsupported")
    assert [day[name] for name in names] == [4, 1, 3, 1, 1, 0, 1]
    assert usage.median_wait({"wait:0": 1, "wait:24": 2, "wait:40": 1}) == 64
