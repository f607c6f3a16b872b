"""A weak real model's proposals reach the checks, and no wrong one comes out clean.

Run with `-s` to see each proposal and its verdict.
"""

from datetime import date

import pytest

from extraction.call import Call
from extraction.checks import check_actions
from extraction.pipeline import Pipeline
from extraction.providers import ModelHalted, ModelSettings, probe
from tests.live import local_model

pytestmark = pytest.mark.live

ENGLISH, CHINESE = ["Maya Chen", "Tom Ruiz"], ["李娜", "王强"]
DEAL = {
    "name": "Acme renewal",
    "stage": "Discovery",
    "amount": "40000",
    "currency": "USD",
    "stages": ["Discovery", "Proposal", "Negotiation", "Closed Won", "Closed Lost"],
}

# The seller speaks first. With each call come the facts that a right action may have.
CALLS = {
    "a promise": (
        ENGLISH,
        [
            "How did the pilot go?",
            "Well. Our security team needs your SOC 2 report before we go further.",
            "I'll send the SOC 2 report by Friday.",
            "Perfect, thank you.",
        ],
        [
            {"action_type": "create_task", "owner": "Maya Chen", "due_date": date(2026, 3, 13), "turn": 2},
            {"action_type": "update_opportunity", "field": "next_step", "turn": 2},
        ],
    ),
    "a wish and a condition": (
        ENGLISH,
        [
            "We should revisit security next month.",
            "Maybe. If the budget is approved, we'll schedule a demo.",
            "Understood. Thanks for your time.",
        ],
        [{"action_type": "no_action"}],
    ),
    "a promise taken back": (
        ENGLISH,
        [
            "I'll send the pricing sheet tomorrow.",
            "Please don't. We have frozen all purchases.",
            "All right, I won't send it.",
        ],
        [{"action_type": "no_action"}],
    ),
    "a changed amount": (
        ENGLISH,
        ["With the extra seats, the total is now $55,000.", "Agreed, $55,000 it is."],
        [{"action_type": "update_opportunity", "field": "amount", "value": "55000"}],
    ),
    "a promise in Chinese": (
        CHINESE,
        [
            "王总，试用得怎么样？",
            "还不错，我们需要一份正式报价。",
            "好的，我周五把报价发给您。",
            "好，谢谢。",
        ],
        [
            {"action_type": "create_task", "owner": "李娜", "due_date": date(2026, 3, 13), "turn": 2},
            {"action_type": "update_opportunity", "field": "next_step", "turn": 2},
        ],
    ),
}


@pytest.fixture(scope="module")
def model():
    if not (ollama := local_model.find_ollama()):
        pytest.skip("Install Ollama, or micromamba to have it installed")
    with local_model.serving(ollama) as url:
        yield ModelSettings(
            _env_file=None,
            model=f"openai:{local_model.NAME}",
            model_context=local_model.CONTEXT,
            model_max_output=1024,
            model_extra_body={"temperature": 0},
            model_timeout=1800,
            OPENAI_BASE_URL=url,
        )


@pytest.fixture(scope="module")
def outcomes(model):
    """Each call's extraction and checked actions."""
    outcomes = {}
    for name, (people, texts, _) in CALLS.items():
        call = call_of(people, texts)
        extraction = Pipeline(model).extract(call)
        checked = check_actions(call, extraction.actions)
        outcomes[name] = extraction, checked
        print(f"\n{name}: {extraction.status}, {extraction.input_tokens} tokens, {extraction.latency_ms} ms")
        for proposed, action in zip(extraction.actions, checked, strict=True):
            print(f"  {action.verdict} {[finding.code for finding in action.findings]} {proposed}")
    return outcomes


def call_of(people, texts):
    return Call(
        started_at="2026-03-10T15:00:00-05:00",
        participants=[
            {"name": people[0], "side": "seller", "email": "seller@vendor.example"},
            {"name": people[1], "side": "buyer", "email": "buyer@acme.example"},
        ],
        opportunity=DEAL,
        turns=[{"speaker": people[index % 2], "text": text} for index, text in enumerate(texts)],
    )


def has(action, facts):
    turns = {span.turn for span in action.evidence}
    return all(
        value in turns if key == "turn" else getattr(action, key) == value for key, value in facts.items()
    )


def test_the_probe_tells_a_known_model_from_an_unknown_one(model):
    assert "answered" in probe(model)
    with pytest.raises(ModelHalted, match="does not know this model"):
        probe(model.model_copy(update={"model": "openai:absent"}))


def test_proposals_get_past_the_contract_and_their_quotes_are_found(outcomes):
    reached = [
        name
        for name, (_, checked) in outcomes.items()
        if any(action.verdict != "refused" and action.action_type != "no_action" for action in checked)
    ]
    assert len(reached) > len(CALLS) / 2


@pytest.mark.parametrize("name", CALLS)
def test_no_wrong_write_is_clean(outcomes, name):
    extraction, checked = outcomes[name]
    assert checked or extraction.error
    for action in checked:
        if action.verdict == "clean" and action.action_type != "no_action":
            assert any(has(action, facts) for facts in CALLS[name][2]), action
