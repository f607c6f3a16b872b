"""Calls go from intake to the CRM through a weak real model, under the most trusting policy.

Its proposals must reach the checks, and no wrong one may come out clean or be written.

Run with `-s` to see each proposal and its verdict.
"""

from datetime import UTC, datetime, timedelta

import pytest

from crm_sync.models import Delivery
from extraction.providers import ModelHalted, ModelSettings, probe
from review import policies
from tests.live import local_model
from tests.review.factories import call_json, process

pytestmark = pytest.mark.live

ENGLISH, CHINESE = ["Maya Chen", "Tom Ruiz"], ["李娜", "王强"]
NOW = datetime.now(UTC)
TOMORROW = str(NOW.date() + timedelta(days=1))

# The seller speaks first. With each call come the facts that a right action may have.
CALLS = {
    "a promise": (
        ENGLISH,
        [
            "How did the pilot go?",
            "Well. Our security team needs your SOC 2 report before we go further.",
            "I'll send the SOC 2 report tomorrow.",
            "Perfect, thank you.",
        ],
        [
            {"action_type": "create_task", "owner": "Maya Chen", "due_date": TOMORROW, "turn": 2},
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
            "好的，我明天把报价发给您。",
            "好，谢谢。",
        ],
        [
            {"action_type": "create_task", "owner": "李娜", "due_date": TOMORROW, "turn": 2},
            {"action_type": "update_opportunity", "field": "next_step", "turn": 2},
        ],
    ),
}


@pytest.fixture(scope="module")
def live_model():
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


def call_of(number, people, texts):
    call = call_json(
        *((people[index % 2], text) for index, text in enumerate(texts)),
        title=None,
        started_at=NOW,
        participants=[
            {"name": people[0], "side": "seller", "email": f"seller{number}@vendor.example"},
            {"name": people[1], "side": "buyer", "email": f"buyer{number}@acme.example"},
        ],
    )
    call["opportunity"]["id"] = f"opp-{number}"
    return call


def has(action, facts):
    text = action.current.text
    found = text.fields | {"action_type": action.action_type}
    turns = {span.turn for span in text.evidence}
    return all(value in turns if key == "turn" else found.get(key) == value for key, value in facts.items())


def show(name, call):
    run = call.revision.runs.get()
    print(
        f"\n{name}: {run.status}, {run.input_tokens} tokens in, {run.output_tokens} out, {run.latency_ms} ms"
    )
    for action in call.actions.order_by("pk"):
        codes = [finding.code for finding in action.current.text.findings]
        print(f"  {action.current.verdict}, {action.state} {codes} {action.current.proposal.entry}")


def test_the_probe_tells_a_known_model_from_an_unknown_one(live_model):
    assert "answered" in probe(live_model)
    with pytest.raises(ModelHalted, match="does not know this model"):
        probe(live_model.model_copy(update={"model": "openai:absent"}))


def test_proposals_reach_the_checks_and_no_wrong_one_is_clean(live_model, settings, admin):
    settings.MODEL = live_model
    for action_type in ("create_task", "update_opportunity"):
        policies.set_policy(action_type, actor=admin, mode="auto", threshold=0, spot_check=0)

    reached, clean, wrong = set(), set(), []
    for number, (name, (people, texts, right)) in enumerate(CALLS.items()):
        call = process(call_of(number, people, texts))
        show(name, call)
        is_usable = call.revision.runs.get().status == "ok"
        assert (call.status, call.actions.exists()) == (("done", True) if is_usable else ("failed", False))
        for action in call.actions.exclude(action_type="no_action"):
            if action.current.verdict != "refused":
                reached.add(name)
            if action.current.verdict == "clean":
                clean.add(action.pk)
                if not any(has(action, facts) for facts in right):
                    wrong.append((name, action.current.proposal.entry))

    assert wrong == []
    assert set(Delivery.objects.values_list("action_id", flat=True)) <= clean
    assert len(reached) > len(CALLS) / 2
