import json
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.dialogues import action_of, call_of
from extraction.call import Call
from extraction.checks import locate_quote, verify
from extraction.checks.concordance import Concordance
from extraction.offline import propose
from tests.extraction.checks.calls import checked

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=100)

WORDS = """
    I'll we you send the quote not if maybe Friday 3/20 March 31st in 999999999 weeks of or $55k total sign
    can Tom um yes but [inaudible] ( ) ? . , --
    我 把 报价 發 给您 周五 月底 十 万 点 年 了 就 不 嗯 。 👍 𠮷 é
"""
speech = st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=20).map(" ".join)
anything = speech | speech.map(lambda text: text.replace(" ", "")) | st.text(max_size=40)
json_values = st.recursive(
    st.none() | st.booleans() | st.floats() | anything,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["actions", "evidence"]), inner)
    ),
    max_leaves=6,
)


@st.composite
def calls(draw):
    speakers = st.sampled_from(["Maya Chen", "Tom Ruiz", None])
    turns = draw(
        st.lists(st.fixed_dictionaries({"speaker": speakers, "text": anything}), min_size=1, max_size=4)
    )
    started_at = draw(st.sampled_from(["2026-03-10T15:00:00-05:00", "9999-12-31T23:00:00Z", None]))
    return call_of("M: Hello", turns=turns, started_at=started_at)


@st.composite
def actions(draw, call):
    said = st.sampled_from([turn.text for turn in call.turns])
    proposed = draw(
        st.sampled_from(["x", "amount = x", "close_date = x", "stage = x", "next_step = x", "mail T: x; x"])
    )
    action = action_of("M: «x»", proposed, evidence=draw(st.lists(said | anything, min_size=1, max_size=2)))
    for key in sorted({"title", "due_phrase", "value", "subject", "body"} & action.keys()):
        action[key] = draw(said | anything)
    return action


@SEEDED
@given(
    calls(),
    st.text() | json_values | json_values.map(json.dumps) | st.builds(dict, actions=st.lists(json_values)),
)
def test_any_response_gives_a_status_and_never_an_exception(call, response):
    result = verify(call, response)

    assert (result.status == "ok") == bool(result.actions)
    assert all(action.verdict == "refused" for action in result.actions)


@settings(SEEDED, max_examples=200)
@given(st.data())
def test_any_action_on_any_call_gets_a_verdict_that_matches_its_findings(data):
    call = data.draw(calls())

    [action] = verify(call, {"actions": [data.draw(actions(call))]}).actions

    assert (action.verdict == "clean") == (not action.findings)
    for span in [*action.evidence, *(finding.span for finding in action.findings if finding.span)]:
        assert 0 <= span.start < span.end <= len(call.turns[span.turn].text)


@SEEDED
@given(calls())
def test_the_offline_extractor_answers_any_call_within_the_contract(call):
    result = verify(call, propose(call))

    assert result.status == "ok"
    assert "contract" not in [finding.code for action in result.actions for finding in action.findings]


@SEEDED
@given(st.data())
def test_any_real_span_is_found_at_its_offsets(data):
    pieces = ["send", "Quote", "it's", "café", "15,000", "3/20", "um", "报", "價", "𠮷", "naïve", "SOC"]
    gaps = st.sampled_from([" ", ", ", ". ", " — ", "\r\n", " 👍 ", "，"])
    words = data.draw(st.lists(st.tuples(st.sampled_from(pieces), gaps), min_size=3, max_size=12))
    # A word that is there only once makes the span's place certain.
    at = data.draw(st.integers(0, len(words)))
    first, last = data.draw(st.integers(0, at)), data.draw(st.integers(at, len(words)))
    words.insert(at, ("landmark", " "))
    text = "".join(word + gap for word, gap in words)
    start = len("".join(word + gap for word, gap in words[:first]))
    end = len("".join(word + gap for word, gap in words[:last])) + len(words[last][0])
    call = Call.model_validate({"turns": [{"text": "Hello."}, {"text": text}]})

    spans = locate_quote(call, text[start:end])

    assert [(span.turn, span.start, span.end) for span in spans] == [(1, start, end)]


FIRM = st.sampled_from(
    [
        (
            "M: «I'll ship 15 readers {by March 20}.» / T: Great.",
            "Ship 15 readers",
            "'ll",
            ["'ll not", "'ll never", " won't"],
        ),
        (
            "T: «We will send 240 records {on the 18th}.» / M: Good.",
            "Send 240 records",
            "will",
            ["will not", "cannot"],
        ),
        (
            "M: «The total is $55,000.» / T: Agreed.",
            "amount = $55,000",
            " is",
            [" is not", " isn't", " was never"],
        ),
        ("林: «我{3月20号}把15台样机寄给您。» / 王: 好。", "寄15台样机", "把", ["不把", "不会把", "没法把"]),
    ]
)


@settings(SEEDED, max_examples=50)
@given(FIRM, st.data())
def test_changing_a_digit_in_a_quote_is_never_clean(firm, data):
    dialogue, proposed, *_ = firm
    [quote] = action_of(dialogue, proposed)["evidence"]
    digit = data.draw(st.sampled_from(list(re.finditer("[0-9]", quote))))
    other = data.draw(st.sampled_from("0123456789".replace(digit[0], "")))

    assert checked(dialogue, proposed).verdict == "clean"
    assert (
        checked(dialogue, proposed, evidence=[quote[: digit.start()] + other + quote[digit.end() :]]).verdict
        != "clean"
    )


@settings(SEEDED, max_examples=50)
@given(FIRM, st.data())
def test_adding_a_negation_to_the_call_or_the_quote_is_never_clean(firm, data):
    dialogue, proposed, plain, negations = firm
    negated = dialogue.replace(plain, data.draw(st.sampled_from(negations)), 1)

    for said, quoted in [(negated, negated), (negated, dialogue), (dialogue, negated)]:
        assert checked(said, proposed, evidence=action_of(quoted, proposed)["evidence"]).verdict != "clean"


@SEEDED
@given(
    st.text("ab '-1é报", max_size=30),
    st.from_regex("[ab]{1,2}([ '][ab]{1,2})?", fullmatch=True),
    st.integers(0, 2),
)
def test_the_concordance_finds_what_a_plain_search_does(text, word, ending):
    limit = f"(?![a-z]{{{ending + 1}}})" if word.isalpha() else ""
    searched = re.finditer(f"(?<![a-z])(?={re.escape(word)}{limit})", text)
    found = Concordance(f"{text}\n").offsets_of(word, ending)

    assert found == [match.start() for match in searched]
