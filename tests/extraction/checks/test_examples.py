"""Each finding, each way to promise and each deadline, from the lists in examples/."""

from pathlib import Path

import pytest

from benchmarks.checks_data import read_cases
from benchmarks.dialogues import call_of, read_dialogues
from tests.extraction.checks.calls import checked, codes

HERE = Path(__file__).parent
BATCHES = [HERE / "cases.jsonl", *sorted((HERE.parents[2] / "benchmarks/cases").glob("*.jsonl"))]
JOKES = {"en-38-65"}  # that nothing marks as one
EXAMPLES = [line for path in sorted(HERE.glob("examples/*.txt")) for line in read_dialogues(path)]


def deadlines():
    for line in (HERE / "examples/deadlines.tsv").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            meaning, phrases = line.split("\t")
            yield from ((phrase, meaning) for phrase in phrases.split(" | "))


@pytest.mark.parametrize(
    ("proposed", "dialogue"), [rest for heading, *rest in EXAMPLES if heading == "clean"]
)
def test_what_is_firm_is_clean(proposed, dialogue):
    action = checked(dialogue, proposed)

    assert (action.verdict, action.findings) == ("clean", [])


@pytest.mark.parametrize(("code", "proposed", "dialogue"), [each for each in EXAMPLES if each[0] != "clean"])
def test_a_doubt_is_named_and_points_at_words_of_the_call(code, proposed, dialogue):
    action = checked(dialogue, proposed, confidence=1)

    assert action.verdict == "doubtful"
    assert code in codes(action)
    turns = call_of(dialogue).turns
    for finding in action.findings:
        assert finding.message
        assert turns[finding.span.turn].text[finding.span.start : finding.span.end].strip()


@pytest.mark.parametrize(("phrase", "meaning"), list(deadlines()))
def test_a_deadline_is_a_day_only_where_it_names_one(phrase, meaning):
    if phrase.isascii():
        task = checked(f"M: «I'll send the quote {{{phrase}}}.» / T: Great.", "Send the quote")
    else:
        task = checked(f"林: «我{{{phrase}}}把报价发给您。» / 王: 好。", "发送报价")

    if meaning.startswith("date_"):
        assert task.due_date is None
        assert meaning in codes(task)
    else:
        assert (task.verdict, str(task.due_date).removeprefix("2026-")) == ("clean", meaning)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_no_labelled_case_is_wrongly_clean_and_nine_in_ten_firm_ones_pass(language):
    cases = [case for path in BATCHES for case in read_cases(path) if case.language == language]
    outcomes = [(outcome, case.id) for case in cases for outcome in case.outcomes()]
    firm = [outcome for outcome, _ in outcomes if outcome in {"passed", "cautious"}]

    assert [case for outcome, case in outcomes if outcome in {"unsafe", "wrong"} and case not in JOKES] == []
    assert firm.count("passed") / len(firm) >= 0.9
