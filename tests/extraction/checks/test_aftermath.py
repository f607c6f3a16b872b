"""What is said after a promise, where no one word settles it."""

from pathlib import Path

import pytest

from benchmarks.dialogues import call_of, cases_in
from tests.extraction.checks.calls import checked, codes

CASES = Path(__file__).parents[3] / "benchmarks/cases"
PROMISE = "M: «I'll send the migration plan {by Friday}.» / T: Great."
OTHER_TALK = " / ".join(
    [
        "T: How many warehouses do your other customers run?",
        "M: Between three and forty, mostly in the north.",
        "T: Ours are all near the coast.",
        "M: Salt air is hard on the scanners.",
    ]
)


def flagged(dialogue, action):
    turns = call_of(dialogue).turns
    return [turns[found.span.turn].text[found.span.start : found.span.end] for found in action.findings]


@pytest.mark.parametrize("talk_goes_on", [False, True])
@pytest.mark.parametrize(
    "undoing",
    [
        "T: Hang on, we've still got the one from last year. Save yourself the trouble. / M: Fair enough.",
        "M: Wait, I'm away all week. It'll have to be Monday. / T: No problem.",
        "J: Maya, you're swamped, I'll take that one off you. / M: Oh, thanks, Joel.",
    ],
)
def test_a_promise_undone_without_being_named_is_doubtful_whatever_follows(undoing, talk_goes_on):
    dialogue = " / ".join([PROMISE, undoing, *[OTHER_TALK] * talk_goes_on])

    action = checked(dialogue, "Send the migration plan")

    assert "retracted" in codes(action)
    assert all(words in undoing for words in flagged(dialogue, action))


def test_a_handover_long_after_the_promise_is_shown_where_it_was_said():
    handover = "J: The migration plan will come from me, not from Maya. / M: Oh, correct."
    dialogue = " / ".join([PROMISE, *[OTHER_TALK] * 20, handover])

    action = checked(dialogue, "Send the migration plan")

    assert codes(action) == ["retracted"]
    assert flagged(dialogue, action)[0] in handover


def test_a_no_about_other_business_leaves_the_promise_clean():
    aside = "T: Does it work offline? / M: No, not yet. / T: Never mind, we have wifi everywhere."

    assert checked(f"{PROMISE} / {OTHER_TALK} / {aside}", "Send the migration plan").verdict == "clean"


@pytest.mark.parametrize("language", ["en", "zh"])
def test_few_of_the_bad_dialogues_come_out_clean(language):
    paths = sorted(CASES.glob(f"dialogues/{language}-bad-*.txt"))
    outcomes = [case.outcomes() for path in paths for case in cases_in(path)]

    assert outcomes.count(["unsafe"]) / len(outcomes) < 0.02
