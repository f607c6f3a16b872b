import pytest

from benchmarks.dialogues import action_of, call_of
from extraction.checks import check_actions, locate_quote
from tests.extraction.checks.calls import checked, codes

PROMISE = "M: So «I'll, um, send the SOC 2 report {by Friday}.» / T: Great."


def located(dialogue, quote, **options):
    call = call_of(dialogue)
    return [
        call.turns[span.turn].text[span.start : span.end] for span in locate_quote(call, quote, **options)
    ]


@pytest.mark.parametrize(
    "quote",
    [
        "I'll send the SOC 2 report by Friday",
        "i’ll  SEND the SOC2 report, by friday",
        "Maya Chen: I'll send the SOC 2 report by Friday",
        "Ｉ'ｌｌ send the SOC ２ report by Friday",
    ],
)
def test_the_form_of_a_quote_does_not_matter(quote):
    assert located(PROMISE, quote) == ["I'll, um, send the SOC 2 report by Friday"]


def test_a_quote_may_run_over_turns():
    assert located(PROMISE, "by Friday. Tom Ruiz: Great.") == ["by Friday.", "Great."]


@pytest.mark.parametrize("quote", ["我周五把报价发给您", "我週五把報價發給您", "我周五，把报价发给您"])
def test_chinese_is_found_though_no_spaces_bound_it(quote):
    assert located("林: 好的我周五呃把报价发给您", quote) == ["我周五呃把报价发给您"]


@pytest.mark.parametrize(
    ("said", "quote"),
    [
        ("We cannot sign", "not sign"),
        ("It is 150 seats", "50 seats"),
        ("It is 15,000", "It is 15"),
        ("It is 55k", "It is 55"),
        ("We need 1 5 of them", "15 of them"),
        ("总价十八万五", "总价十八万"),
    ],
)
def test_a_match_never_starts_or_ends_inside_a_word_or_a_number(said, quote):
    assert located(f"M: {said}", quote) == []


def test_a_quote_is_text_and_not_a_pattern():
    assert located("M: It saves 50% (approx.) a year", "50% (approx") == ["50% (approx"]


def test_offsets_count_code_points():
    task = checked("M: 👍𠮷\r\n«I'll send the quote {Friday}.» / T: Great.", "Send the quote")

    assert [(span.turn, span.start, span.end) for span in task.evidence] == [(0, 4, 31)]


@pytest.mark.parametrize(
    ("said", "quote"),
    [
        ("We will think about it", "We will sign the contract"),
        ("Nice weather.", "I'll send the quote Friday"),
    ],
)
def test_words_that_were_not_said_are_refused(said, quote):
    task = checked(f"T: «{said}»", "Sign the contract", evidence=[quote])

    assert (task.verdict, codes(task)) == ("refused", ["quote_not_found"])


@pytest.mark.parametrize(
    ("said", "quote"),
    [
        ("We will not sign the order on Friday", "We will sign the order on Friday"),
        ("We will sign the order for 15,000", "We will sign the order for 50,000"),
        ("We will sign the new order on Friday", "We will sign ... on Friday"),
    ],
)
def test_a_near_match_is_doubtful_and_shows_what_was_really_said(said, quote):
    task = checked(f"T: «{said}» / M: Great.", "Sign the order", evidence=[quote])

    assert task.verdict == "doubtful"
    assert codes(task)[0] == "inexact_quote"
    assert said in task.findings[0].message
    assert located(f"T: {said}", quote) == []
    assert located(f"T: {said}", quote, near=True) == [said]


@pytest.mark.parametrize(("owner", "turn"), [("Maya", 0), ("Tom", 2)])
def test_the_owner_chooses_among_the_places_of_a_quote(owner, turn):
    dialogue = (
        "M: The price list, «I'll send it {Friday}». / T: Good. And who has our floor plan? Ah, me. "
        "/ T: The floor plan, I'll send it Friday. / M: Thanks."
    )
    title = "Send the price list" if owner == "Maya" else "Send the floor plan"

    [task] = check_actions(call_of(dialogue), [action_of(dialogue, title, owner=owner)])

    assert [span.turn for span in task.evidence] == [turn]
    assert task.owner.startswith(owner)
