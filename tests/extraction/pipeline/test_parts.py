import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.call import Turn
from extraction.merging import merge
from extraction.providers.tokens import estimate
from extraction.splitting import split
from tests.extraction.pipeline.calls import CHINESE, PROMISE, call_of, nothing, talk, task

BUDGET = 500
PHRASES = ["Yes. ", "and so on ", "好的。", "没有标点", "👍𠮷", "x", "\n", "3.5 million, "]
texts = st.lists(st.tuples(st.sampled_from(PHRASES), st.integers(0, 400)), max_size=3).map(
    lambda runs: "".join(words * times for words, times in runs)
)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(texts, max_size=8))
def test_every_part_fits_and_no_word_changes_speaker(said):
    turns = [Turn(speaker=str(index), text=text) for index, text in enumerate(said)]
    parts = split(turns, BUDGET)
    assert all(sum(estimate(turn.text) for turn in part) <= BUDGET for part in parts)
    for turn in turns:
        pieces = [piece.text for part in parts for piece in part if piece.speaker == turn.speaker]
        assert all(piece in turn.text for piece in pieces)
        characters = iter("".join(pieces))
        assert all(character in characters for character in turn.text)


def test_a_call_that_fits_is_one_part():
    turns = call_of(*talk(5)).turns
    assert split(turns, BUDGET) == [turns]


@pytest.mark.parametrize("lead_in", [0, 6, 60])
def test_a_request_and_its_yes_are_always_in_one_part(lead_in):
    request = " ".join([*talk(lead_in), "Can you send it by Thursday?"])
    reply = " ".join(["Will do.", *talk(lead_in)])
    for position in range(15):
        parts = split(call_of(*talk(position), request, reply, *talk(15)).turns, BUDGET)
        texts = [" ".join(turn.text for turn in part) for part in parts]
        assert any("Thursday? Will do." in text for text in texts)


@pytest.mark.parametrize("sentences", [[f"{text} " for text in talk(200)], talk(200, CHINESE)])
def test_one_oversized_turn_is_split_between_sentences(sentences):
    parts = split(call_of("".join(sentences)).turns, 2000)
    assert len(parts) <= 2 * estimate("".join(sentences)) / 2000
    for sentence in sentences:
        assert any(sentence in turn.text for part in parts for turn in part)


def test_a_single_part_is_left_for_the_checks():
    entries = [task(), task(), nothing(), "junk"]
    assert merge([entries]) == entries


def test_an_overlaps_repeat_and_the_empty_parts_are_dropped():
    again = task("i’ll send the SOC 2 report by Friday", title="Send SOC 2 report to Tom", confidence=0.8)
    assert merge([[nothing()], [task()], [again], [nothing()]]) == [task()]


def test_parts_that_all_found_nothing_give_one_no_action():
    assert merge([[nothing("Hello.")], [nothing("Bye.")]]) == [nothing("Bye.")]


def amount(value):
    change = {"action_type": "update_opportunity", "field": "amount", "value": value}
    return nothing("It is 5.5 million or 55 million.") | change


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (task(), task(title="Book the security review")),
        (task(title="Send the SOC 2 report"), task(title="Send the SOC 1 report")),
        (task(), task(owner="Tom Ruiz")),
        (task(), task(due_phrase="Monday")),
        (task(), task("I'll get you the SOC 2 report.")),
        (task(evidence=[PROMISE, "Never said."]), task()),
        (amount("5.5 million"), amount("55 million")),
        (task(confidence="high"), task()),
        (task(), None),
    ],
)
def test_what_differs_is_kept(first, second):
    assert merge([[first], [second]]) == [first, second]
