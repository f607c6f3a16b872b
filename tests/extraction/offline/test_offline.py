import json
from datetime import date
from pathlib import Path

import pytest

from benchmarks.checks_cases import found_offline
from benchmarks.checks_data import read_cases
from benchmarks.dialogues import call_of
from extraction.checks import verify
from extraction.offline import propose


def proposed(dialogue):
    call = call_of(dialogue)
    response = propose(call)
    return list(zip(json.loads(response)["actions"], verify(call, response).actions, strict=True))


@pytest.mark.parametrize(
    ("dialogue", "title", "owner"),
    [
        ("M: I'll send you the SOC 2 report by Friday. / T: Great.", "Send the SOC 2 report", "Maya Chen"),
        ("M: Can you send me the user list by Friday? / T: Will do.", "Send the user list", "Tom Ruiz"),
        ("T: We need the quote. / M: I'll get it to you Friday.", "Get the quote to Tom Ruiz", "Maya Chen"),
        ("M: I'm sending the invoice on Friday. / T: Good.", "Send the invoice", "Maya Chen"),
        ("M: You'll have the floor plan from me by Friday. / T: Good.", "Send the floor plan", "Maya Chen"),
        ("林: 报价单我周五发您。 / 王: 好。", "把报价单发给王建国", "林悦"),
    ],
)
def test_a_firm_promise_becomes_a_task_with_a_title_that_stands_alone(dialogue, title, owner):
    [(task, checked)] = proposed(dialogue)

    assert (task["title"], checked.owner, checked.due_date) == (title, owner, date(2026, 3, 13))
    assert checked.verdict == "clean"


@pytest.mark.parametrize(
    "dialogue",
    [
        "T: We should revisit security next month. / M: Sure.",
        "M: Let me share my screen. / T: Okay.",
        "M: Hang on, let me get in the truck. / T: Sure.",
        "M: Could you give me your team size? / T: Sure, we have forty drivers.",
        "M: Can you send the user list? / T: How many seats do we get?",
        "M: On this plan you'll have a named account manager. / T: Nice.",
        "T: We spent $80,000 on the old system. / M: Ouch.",
        "林: 我问个细节。 / 王: 好。",
    ],
)
def test_talk_that_leaves_nothing_to_do_gives_no_action(dialogue):
    [(_, checked)] = proposed(dialogue)

    assert (checked.action_type, checked.verdict) == ("no_action", "clean")


def test_a_promise_with_a_doubt_is_proposed_with_less_confidence():
    [(firm, _)] = proposed("M: I'll send the quote Friday. / T: Great.")
    [(vague, checked)] = proposed("M: I'll send the quote next week. / T: Great.")

    assert vague["confidence"] < firm["confidence"]
    assert [finding.code for finding in checked.findings] == ["date_vague"]


def test_a_recap_adds_no_second_task():
    assert (
        len(proposed("M: I'll send the quote Friday. / T: Great. / M: So, I'll email the quote on Friday."))
        == 1
    )


def test_the_last_agreed_total_and_the_day_of_signing_update_the_deal():
    found = proposed(
        "M: The total is $60,000. / T: Too high. / M: Then the total is $57,600. "
        "/ T: Agreed. We will sign the contract on March 27th. / M: Great."
    )

    updates = {checked.field: checked.value for _, checked in found if checked.field}
    assert updates == {"amount": "57600", "close_date": "2026-03-27"}


@pytest.mark.parametrize("language", ["en", "zh"])
def test_three_in_four_labelled_firm_tasks_are_found(language):
    cases = read_cases(Path(__file__).parents[1] / "checks/cases.jsonl")

    found = [was_found for case in cases if case.language == language for was_found in found_offline(case)]

    assert sum(found) >= 0.75 * len(found) > 0
