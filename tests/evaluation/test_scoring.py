import pytest

from evaluation.measures.changes import differences
from evaluation.measures.examples import Example, digest_of
from evaluation.measures.readings import Reading, judged
from evaluation.measures.report import regressions, report
from evaluation.measures.scoring import score
from extraction.call import Call
from review.rule import Rule
from tests.review.factories import MAYA, PROMISE, TOM, call_json, deal_update, no_action, task

DEMO, AMOUNT = "I'll book the demo room.", "So the new total is $55,000."
CALL = call_json(
    (MAYA, PROMISE),
    (TOM, "Great, thanks."),
    (MAYA, DEMO),
    (TOM, AMOUNT),
    started_at="2026-03-10T15:00:00-05:00",
)
REPORT = {
    "action_type": "create_task",
    "title": "Share the audit report",
    "owner": MAYA,
    "due_date": "2026-03-11",
    "evidence": [PROMISE],
}
ROOM = task(DEMO, "Book the demo room", due_phrase=None)


def example(*expected, **more):
    return Example(call=CALL, expected=list(expected), **more).located()


def reading(*entries, **rules):
    return Reading(actions=judged(Call.model_validate(CALL), entries, rules))


def figures(*pairs):
    return report([score(*pair) for pair in pairs]).headline()


def test_failed_runs_stay_in_the_denominator():
    wanted = example(REPORT)
    found = figures(
        *[(wanted, reading(task()))] * 80,
        *[(wanted, reading(ROOM))] * 10,
        *[(wanted, Reading(status="invalid_json"))] * 4,
        *[(wanted, Reading(status="failed"))] * 6,
    )
    assert (found["accuracy"], found["action_precision"], found["action_recall"]) == (0.8, 0.8, 0.8)
    assert (found["samples"], found["failed"], found["invalid_json_rate"]) == (100, 10, 0.04)
    assert (found["wrong_automatic"], found["review_rate"]) == (10, 0.1)


def test_a_found_action_with_a_wrong_detail_is_a_wrong_automatic_approval():
    found = figures((example(REPORT | {"due_date": "2026-03-12"}), reading(task())))
    assert (found["action_precision"], found["owner_accuracy"], found["date_accuracy"]) == (1, 1, 0)
    assert (found["wrong_automatic"], found["accuracy"]) == (1, 0)


def test_automatic_is_counted_at_each_types_own_threshold_whatever_its_mode():
    strict, off = Rule(threshold=0.95), Rule(mode="off")
    assert figures((example(), reading(task(), create_task=strict)))["wrong_automatic"] == 0
    assert figures((example(), reading(task(), create_task=off)))["wrong_automatic"] == 1


def test_a_repeat_is_a_duplicate_and_not_a_second_hit():
    found = figures((example(REPORT), reading(task(), task())))
    assert (found["action_precision"], found["action_recall"], found["duplicate_rate"]) == (0.5, 1, 0.5)


def test_amounts_are_compared_as_numbers():
    wanted = {
        "action_type": "update_opportunity",
        "field": "amount",
        "value": "55000.00",
        "evidence": [AMOUNT],
    }
    assert (
        figures((example(wanted), reading(deal_update(AMOUNT, "amount", "$55,000"))))["amount_accuracy"] == 1
    )


def test_abstaining_is_right_only_where_nothing_was_agreed():
    found = figures((example(), reading(no_action())), (example(REPORT), reading(no_action())))
    assert (found["abstention_precision"], found["action_recall"], found["action_precision"]) == (
        0.5,
        0,
        None,
    )


def test_an_invented_quote_is_bad_evidence_and_no_abstention():
    found = figures((example(), reading(task("I will wire the money today."), "not an action")))
    assert (found["evidence_quality"], found["abstention_precision"], found["review_rate"]) == (0, None, 1)


def test_an_action_that_nobody_judged_counts_neither_way():
    found = figures((example(unjudged=[REPORT]), reading(task())))
    assert (found["action_precision"], found["action_recall"], found["wrong_automatic"]) == (None, None, 0)


def test_rates_are_broken_down_and_have_intervals():
    scores = [score(example(REPORT, tags=["Long Call"]), reading(task())), score(example(), reading(task()))]
    result = report(scores)
    assert result.by_tag["long-call"]["action_precision"].value == 1
    assert result.by_action_type["create_task"]["action_precision"].interval == (0.0126, 0.9874)


@pytest.mark.parametrize(
    ("change", "tolerance", "worse"),
    [
        ({"action_recall": 0.49}, 0, ["action_recall"]),
        ({"action_recall": 0.48, "review_rate": 0.4}, 0.02, []),
        ({"review_rate": 0.6}, 0.02, ["review_rate"]),
        ({"wrong_automatic": 1}, 1, ["wrong_automatic"]),
    ],
)
def test_regressions(change, tolerance, worse):
    before = figures() | {"action_recall": 0.5, "review_rate": 0.5}
    assert regressions(before, before | change, tolerance) == worse


def test_a_sets_hash_follows_its_answers_and_not_their_order():
    one, other = example(REPORT).digest(), example().digest()
    assert digest_of([one, other]) == digest_of([other, one]) != digest_of([one, one])
    assert Example(call=CALL, expected=[REPORT]).digest() == one


@pytest.mark.parametrize(
    ("after", "kinds"),
    [
        ([task(title="Send SOC 2 report", confidence=0.85, reason="Other words.")], []),
        ([ROOM, task()], ["added"]),
        ([no_action()], ["dropped", "added"]),
        ([task(due_phrase=None)], ["changed"]),
        ([task(confidence=0.5)], ["rerouted"]),
    ],
)
def test_differences_between_two_readings(after, kinds):
    sides = (reading(*entries, create_task=Rule(mode="auto")).actions for entries in ([task()], after))
    assert [each.kind for each in differences(*sides)] == kinds
