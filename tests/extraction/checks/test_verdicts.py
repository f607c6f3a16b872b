"""What a response as a whole comes to, and the fields that code works out from its words."""

import json
from datetime import date

import pytest

from benchmarks.dialogues import action_of, call_of
from extraction.checks import check_actions, same_thing, verify
from extraction.contract import MAX_ACTIONS
from tests.extraction.checks.calls import checked, codes

PROMISE = "M: «I'll send the quote {Friday}.» / T: Great."
TASK = action_of(PROMISE, "Send the quote")
NOTHING = {"action_type": "no_action", "evidence": ["Great."], "reason": "Only talk.", "confidence": 0.5}
OTHER_TALK = " / ".join(
    ["T: How loud is the fan, if it runs at all? / M: No idea, maybe forty decibels."] * 150
)


def verdicts(dialogue, *actions):
    return [(action.verdict, codes(action)) for action in check_actions(call_of(dialogue), actions)]


@pytest.mark.parametrize(
    "broken",
    [
        TASK | {"confidence": "0.9"},
        TASK | {"confidence": True},
        TASK | {"confidence": float("nan")},
        TASK | {"evidence": []},
        TASK | {"evidence": [" "]},
        TASK | {"priority": "high"},
        TASK | {"action_type": "delete_deal"},
        {key: value for key, value in TASK.items() if key != "owner"},
        "Send the quote",
    ],
)
def test_a_broken_action_is_refused_and_the_others_go_on(broken):
    assert verdicts(PROMISE, broken, TASK) == [("refused", ["contract"]), ("clean", [])]


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("<think>a draft</think>\n```json\n%s\n```", "ok"),
        ("Here you are: %s", "invalid_json"),
        ('{"result": %s}', "invalid_contract"),
    ],
)
def test_wrapping_is_removed_and_nothing_is_repaired(text, status):
    assert verify(call_of(PROMISE), text % json.dumps({"actions": [TASK]})).status == status


def test_actions_past_the_limit_are_refused_unread():
    assert verdicts(PROMISE, *[NOTHING] * (MAX_ACTIONS + 1))[-2:] == [
        ("clean", []),
        ("refused", ["contract"]),
    ]


def test_no_action_is_clean_only_alone():
    assert verdicts(PROMISE, NOTHING) == [("clean", [])]
    assert verdicts(PROMISE, NOTHING, TASK) == [("doubtful", ["contradicted"]), ("clean", [])]


def test_a_promise_repeated_in_the_recap_is_one_promise():
    dialogue = f"{PROMISE} / {OTHER_TALK} / M: To recap, I'll get the pricing over to you Friday."
    recap = TASK | {
        "title": "Get the pricing to Tom",
        "evidence": ["I'll get the pricing over to you Friday"],
    }

    assert verdicts(dialogue, TASK, recap) == [("clean", []), ("doubtful", ["duplicate"])]


def test_two_things_in_one_sentence_are_two_tasks():
    dialogue = "M: «I'll send the quote and the floor plan {Friday}.» / T: Great."
    tasks = [action_of(dialogue, title) for title in ("Send the quote", "Send the floor plan")]

    assert verdicts(dialogue, *tasks) == [("clean", []), ("clean", [])]


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("Send the quote", "Email the pricing", True),
        ("发送报价单", "把报价单发给客户", True),
        ("Send the contract", "Sign the contract", False),
        ("Send the quote", "Send the floor plan", False),
    ],
)
def test_titles_are_compared_by_act_and_thing(one, other, is_same):
    assert same_thing(one, other) is is_same


def test_doubt_about_other_things_leaves_a_promise_clean():
    assert checked(f"{OTHER_TALK} / {PROMISE} / {OTHER_TALK}", "Send the quote").verdict == "clean"


def test_a_finding_points_at_its_cause_however_late_it_comes():
    dialogue = f"{PROMISE} / {OTHER_TALK} / T: Oh, and hold off on the quote."

    [finding] = checked(dialogue, "Send the quote").findings

    cause = call_of(dialogue).turns[finding.span.turn].text[finding.span.start : finding.span.end]
    assert (finding.code, cause) == ("retracted", "and hold off on the quote")


@pytest.mark.parametrize(
    ("dialogue", "title", "named", "owner"),
    [
        (PROMISE, "Send the quote", "maya", "Maya Chen"),
        (PROMISE, "Send the quote", "Ms. Chen", "Maya Chen"),
        (PROMISE, "Send the quote", "Dana", None),
        (PROMISE, "Send the quote", None, None),
        ("王: «我们{周五}把名单发给你。» / 林: 好。", "发送名单", "王总", "王建国"),
    ],
)
def test_an_owner_is_a_participant_by_their_full_name(dialogue, title, named, owner):
    task = checked(dialogue, title, owner=named)

    assert (task.owner, codes(task)) == (owner, [] if owner else ["owner_unsupported"])


def test_a_name_that_fits_two_people_names_neither():
    call = call_of(PROMISE, participants=[{"name": "Maya Chen"}, {"name": "Maya Osei"}])

    [task] = check_actions(call, [TASK | {"owner": "Maya"}])

    assert (task.owner, codes(task)) == (None, ["owner_unsupported"])


def test_days_count_from_the_call_at_its_own_offset():
    [task] = check_actions(call_of(PROMISE, started_at="2024-10-31T21:37:00-04:00"), [TASK])

    assert task.due_date == date(2024, 11, 1)


def test_a_call_with_no_date_resolves_no_relative_day():
    [task] = check_actions(call_of(PROMISE, started_at=None), [TASK])

    assert (task.due_date, codes(task)) == (None, ["date_vague"])


def test_the_reviewer_is_offered_the_readings_of_an_ambiguous_day():
    task = checked("M: «I'll send the quote {next Friday}.» / T: Great.", "Send the quote")

    assert (task.due_date, task.date_readings) == (None, [date(2026, 3, 13), date(2026, 3, 20)])


@pytest.mark.parametrize("copied", ["Monday", "2026-03-13", "Friday at noon sharp or never"])
def test_a_phrase_that_was_never_said_gives_no_date(copied):
    task = checked(PROMISE, "Send the quote", due_phrase=copied)

    assert (task.due_date, codes(task)) == (None, ["date_unsupported"])


@pytest.mark.parametrize(
    ("words", "value"),
    [
        ("fifty-five thousand", "55000"),
        ("$55k", "55000"),
        ("55,000 dollars", "55000"),
        ("fifty five grand", "55000"),
        ("a hundred and twenty thousand", "120000"),
        ("twelve hundred dollars", "1200"),
        ("$1.25 million", "1250000"),
        ("two and a half million", "2500000"),
        ("half a million", "500000"),
        ("eighteen lakh", "1800000"),
        ("$9,999.50", "9999.5"),
        ("五万五", "55000"),
        ("5.5万", "55000"),
        ("五萬五千元", "55000"),
        ("五万零五百", "50500"),
        ("26万8", "268000"),
        ("两千三", "2300"),
        ("一百二十万", "1200000"),
        ("一亿两千万", "120000000"),
    ],
)
def test_an_amount_is_read_as_it_is_spoken(words, value):
    dialogue = (
        f"M: «The total is {words}.» / T: Agreed." if words.isascii() else f"林: «总价{words}。» / 王: 可以。"
    )

    update = checked(dialogue, f"amount = {words}")

    assert (update.verdict, update.value) == ("clean", value)


def test_an_update_needs_a_deal():
    dialogue = "M: «The total is $55k.» / T: Agreed."

    [update] = check_actions(call_of(dialogue, opportunity=None), [action_of(dialogue, "amount = $55k")])

    assert (update.value, codes(update)) == (None, ["value_unsupported"])


@pytest.mark.parametrize(("recipient", "address"), [("Tom", "tom@acme.example"), ("tom@evil.example", None)])
def test_an_address_comes_from_the_call_and_never_from_the_model(recipient, address):
    mail = checked("M: «I'll email you the pricing.» / T: Great.", f"mail {recipient}: Pricing; Here it is.")

    assert (mail.address, mail.verdict == "clean") == (address, address is not None)


def test_a_link_that_the_call_does_not_hold_is_doubted():
    mail = checked("M: «I'll email you the pricing.» / T: Great.", "mail T: Pricing; See pricing.example/pay")

    assert codes(mail) == ["title_unsupported"]


def test_words_that_one_finding_explains_are_not_also_called_unknown():
    action = checked("M: If the board approves the budget, «I'll send the quote {Friday}.»", "Send the quote")

    assert codes(action) == ["conditional"]


@pytest.mark.parametrize(
    "rest",
    [
        "T: Non merci.",
        "T: Seulement si le service juridique est d'accord.",
        "T: Okay. / M: Finalement non, je ne peux pas.",
        "T: Okay. / M: Ach, das geht leider nicht.",
        "T: Okay. / M: Нет, не получится.",
    ],
)
def test_a_promise_is_not_clean_where_another_language_follows(rest):
    assert (
        checked(f"M: «I'll send the report {{by Friday}}.» / {rest}", "Send the report").verdict == "doubtful"
    )


def test_a_name_from_another_language_is_no_doubt():
    said = "M: «I'll send the report to Ana de la Cruz {by Friday}.» / T: Merci."

    assert checked(said, "Send the report to Ana de la Cruz").verdict == "clean"


def test_nothing_to_do_is_not_clean_in_a_call_that_cannot_be_read():
    call = call_of("M: Bonjour, je vous appelle pour le contrat. / T: Nous ne sommes pas encore prêts.")
    nothing = {"action_type": "no_action", "evidence": ["Bonjour"], "reason": "None.", "confidence": 1}

    [action] = verify(call, {"actions": [nothing]}).actions

    assert (action.verdict, codes(action)) == ("doubtful", ["no_commitment"])


def test_what_is_called_off_is_not_taken_for_done():
    assert codes(
        checked("林: «我{周五}把报价单发给您。» / 王: 好的。 / 林: 报价单先不发了。", "发送报价单")
    ) == ["retracted"]


def test_the_day_that_a_promise_moved_to_is_offered():
    task = checked(
        "M: «I'll send the quote {on Thursday}.» / T: Okay. / M: Wait, make that Friday.", "Send the quote"
    )

    assert (task.verdict, [str(day) for day in task.date_readings]) == ("doubtful", ["2026-03-13"])


@pytest.mark.parametrize(
    ("said", "title", "words"),
    [
        (
            "I'll send the invoice {within two days of signing}.",
            "Send the invoice",
            "“within two days of signing”",
        ),
        ("I'll send the SOC 2 report.", "Send the SOC 3 report", "“SOC 3”"),
    ],
)
def test_a_finding_quotes_words_that_make_sense_alone(said, title, words):
    assert any(words in finding.message for finding in checked(f"M: «{said}» / T: Great.", title).findings)
