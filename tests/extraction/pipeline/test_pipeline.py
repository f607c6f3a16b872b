import json
import re
from decimal import Decimal

import pytest

from extraction.checks import CHECKS_VERSION, verify
from extraction.pipeline import Extraction, Pipeline
from extraction.prompts import UnknownPrompt, answer_schema, instructions, prompt_names
from extraction.providers import Completion, ModelHalted, ModelSettings, ModelUnavailable
from extraction.providers.batch import Batches
from tests.extraction.pipeline.calls import CHINESE, ENGLISH, PROMISE, answer, call_of, nothing, talk, task
from tests.stand_ins.model import Fail, Say

SHORT = call_of(PROMISE, "Thanks.")
LONG = call_of(PROMISE, *talk(400))
PRICES = {"model_input_price": "2", "model_output_price": "10"}
each_provider = pytest.mark.parametrize("wire", ["chat", "compatible", "anthropic"])


def attentive(received):
    return answer(task() if PROMISE in received.text else nothing())


@each_provider
def test_a_call_gives_proposals_and_what_they_cost(model_server, wire):
    model_server.script(Say(answer(task()), input_tokens=1000, output_tokens=100))
    extraction = Pipeline(model_server.settings(wire, **PRICES)).extract(SHORT)

    assert (extraction.status, extraction.error, extraction.actions) == ("ok", None, [task()])
    assert extraction.responses == [json.dumps(answer(task()))]
    assert (extraction.input_tokens, extraction.output_tokens) == (1000, 100)
    assert extraction.cost == Decimal("0.003")
    assert Extraction.model_validate_json(extraction.model_dump_json()) == extraction


def test_an_unknown_cost_is_not_zero(model_server):
    model_server.script(answer(task()), Say(answer(task()), reports_usage=False))
    assert Pipeline(model_server.settings()).extract(SHORT).cost is None
    assert Pipeline(model_server.settings(**PRICES)).extract(SHORT).cost is None


def test_the_offline_extractor_answers_in_the_same_form():
    pipeline = Pipeline(ModelSettings(_env_file=None))
    extraction = pipeline.extract(LONG)
    assert (pipeline.is_offline, extraction.status, len(extraction.responses)) == (True, "ok", 1)
    assert [action["owner"] for action in extraction.actions] == ["Maya Chen"]


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("json_schema", {"json_schema": {"name": "answer", "strict": True, "schema": answer_schema()}}),
        ("json_object", {}),
        ("prompt", None),
    ],
)
def test_each_output_mode(model_server, mode, expected):
    model_server.script(answer(task()))
    settings = model_server.settings("compatible", model_output_mode=mode, model_extra_body={"top_k": 1})
    assert Pipeline(settings).extract(SHORT).status == "ok"
    body = model_server.requests[0].body
    assert body.get("response_format") == (None if expected is None else {"type": mode} | expected)
    assert (body["max_tokens"], body["top_k"]) == (2048, 1)


def test_anthropic_gets_the_schema_beside_a_configured_effort(model_server):
    model_server.script(answer(task()))
    extra = {"output_config": {"effort": "low"}}
    Pipeline(model_server.settings("anthropic", model_extra_body=extra)).extract(SHORT)
    expected = {"effort": "low", "format": {"type": "json_schema", "schema": answer_schema()}}
    assert model_server.requests[0].body["output_config"] == expected


def test_a_draft_in_a_think_block_is_not_the_answer(model_server):
    final = nothing("He typed <think> and </think> in the chat.")
    model_server.script(
        f"<think>{json.dumps(answer(task()))}</think>\n```json\n{json.dumps(answer(final))}\n```"
    )
    assert Pipeline(model_server.settings("compatible")).extract(SHORT).actions == [final]


@each_provider
@pytest.mark.parametrize(
    ("step", "status"),
    [
        (Say(answer(nothing()), finish="length"), "incomplete"),
        (Say("I can't help with that.", finish="refusal"), "incomplete"),
        (Say(""), "invalid_json"),
        (Say(f"Here you go: {json.dumps(answer(task()))}"), "invalid_json"),
        (Say(answer()), "invalid_contract"),
        (Say({"tasks": [task()]}), "invalid_contract"),
    ],
)
def test_a_failure_is_visible_and_is_not_asked_again(model_server, wire, step, status):
    model_server.script(step)
    pipeline, stored = Pipeline(model_server.settings(wire)), []
    extraction = pipeline.extract(SHORT, on_answer=stored.append)
    assert (extraction.status, extraction.actions, len(extraction.responses)) == (status, [], 1)
    assert extraction.error
    assert pipeline.extract(SHORT, stored) == extraction
    assert len(model_server.requests) == 1


@pytest.mark.parametrize("sentence", [ENGLISH, CHINESE])
def test_a_promise_in_a_long_calls_first_minute_is_found(model_server, sentence):
    model_server.context, model_server.default = 8192, attentive
    said = talk(600, sentence)
    extraction = Pipeline(model_server.settings("compatible")).extract(call_of(PROMISE, *said))
    assert (extraction.status, extraction.actions) == ("ok", [task()])
    assert len(extraction.responses) > 2
    sent = "\n".join(request.text for request in model_server.requests)
    assert all(text in sent for text in said)


@pytest.mark.parametrize(
    ("call", "configured", "real"),
    [
        (LONG, 8192, 2048),
        (LONG, 32768, 4096),
        (LONG, 32768, 5000),
        (LONG, 32768, 8192),
        (call_of(*talk(400, CHINESE)), 65536, 4096),
        (call_of(*talk(80)), 8192, 2048),
        (call_of(*talk(80)), 8192, 2048 // 2 + 2),
        (call_of(*talk(120)), 8192, 4096 // 2 + 3),
    ],
)
def test_a_prompt_that_the_server_cut_silently_fails(model_server, call, configured, real):
    model_server.context, model_server.default = real, answer(nothing())
    extraction = Pipeline(model_server.settings("compatible", model_context=configured)).extract(call)
    assert (extraction.status, extraction.actions) == ("incomplete", [])
    assert "COUNTERSIGN_MODEL_CONTEXT" in str(extraction.error)
    assert len(model_server.requests) == 1


@pytest.mark.parametrize(
    ("call", "usage"),
    [
        (LONG, {}),
        (LONG, {"reports_usage": False}),
        (LONG, {"input_tokens": 0}),
        (LONG, {"input_tokens": 9500, "cached_tokens": 9000}),
        (LONG, {"input_tokens": 12, "cached_tokens": 9500}),
        (call_of(*talk(400, CHINESE)), {}),
        (call_of(*["嗯，对。"] * 2000), {}),
        (call_of(*["......  --- ____ " * 20] * 100), {}),
        *[(call_of(*talk(80)), {"input_tokens": count}) for count in (1, 10, 100, 1000, 1024, 1234)],
        (SHORT, {"input_tokens": 2048}),
        (call_of(*talk(55)), {"input_tokens": 2050}),
    ],
)
def test_an_honest_server_is_not_accused_of_cutting(model_server, call, usage):
    model_server.default = Say(answer(nothing()), **usage)
    assert Pipeline(model_server.settings("compatible", model_context=65536)).extract(call).status == "ok"


def test_a_retry_asks_only_for_the_parts_that_are_left(model_server):
    model_server.default = attentive
    model_server.script(attentive, Fail(503))
    pipeline, stored = Pipeline(model_server.settings("compatible")), []
    with pytest.raises(ModelUnavailable):
        pipeline.extract(LONG, on_answer=stored.append)
    answered = [Completion.model_validate_json(completion.model_dump_json()) for completion in stored]

    extraction = pipeline.extract(LONG, answered, stored.append)

    assert (extraction.status, extraction.actions) == ("ok", [task()])
    assert len(stored) == len(extraction.responses) == len(pipeline.requests(LONG))
    assert len(model_server.requests) == len(stored) + 1
    assert sum(PROMISE in request.text for request in model_server.requests) == 1


def test_one_bad_part_fails_the_call_and_keeps_every_response(model_server):
    model_server.script(answer(task()), "Sorry?")
    extraction = Pipeline(model_server.settings("compatible")).extract(LONG)
    assert (extraction.status, extraction.actions) == ("invalid_json", [])
    assert extraction.responses == [json.dumps(answer(task())), "Sorry?"]


def test_naming_speakers_between_attempts_moves_no_boundary(model_server):
    pipeline = Pipeline(model_server.settings("compatible"))
    turns = [turn.model_copy(update={"speaker": "A"}) for turn in LONG.turns]
    renamed = LONG.model_copy(update={"turns": turns, "title": "Renewal " * 20})

    def endings(call):
        return [request.messages[0].text[-90:] for request in pipeline.requests(call)]

    assert endings(renamed) == endings(LONG)


def test_a_batch_gives_the_same_extraction_at_half_the_price(model_server):
    model_server.default = attentive
    settings = model_server.settings(model_context=8192, **PRICES)
    pipeline, batches = Pipeline(settings), Batches(settings)
    requests = {f"call-{number}": request for number, request in enumerate(pipeline.requests(LONG))}
    batch = batches.submit("tag", requests)
    model_server.batches.finish()
    completions = [result.completion for result in batches.results(batches.poll(batch.id), requests).values()]

    batched, direct = pipeline.assemble(LONG, completions), pipeline.extract(LONG)

    assert batched.actions == direct.actions == [task()]
    assert batched.cost * 2 == direct.cost > 0
    assert model_server.requests[0].body == model_server.requests[len(requests)].body
    with pytest.raises(ValueError, match="parts"):
        pipeline.assemble(LONG, completions[1:])


def test_the_model_gets_the_deal_and_no_address_or_date(model_server):
    call = call_of(
        "Hello.\nTom Ruiz: I'll sign today.",
        started_at="2026-03-10T15:00:00-05:00",
        participants=[
            {"name": "Maya Chen", "side": "seller", "email": "maya@vendor.example"},
            {"name": "lee@acme.example"},
        ],
        opportunity={"name": "Acme renewal", "stages": ["Discovery", "Proposal"], "amount": "40000"},
    )
    [request] = Pipeline(model_server.settings(), guidance="Demos are tasks.").requests(call)
    assert request.system.endswith("Demos are tasks.")
    assert request.messages[0].text.splitlines() == [
        "Participants: Maya Chen (seller), lee",
        "Deal: Acme renewal",
        "Stages: Discovery, Proposal",
        "Current amount: 40000",
        "Transcript:",
        "Maya Chen: Hello. Tom Ruiz: I'll sign today.",
    ]


def test_guidance_that_fills_the_context_halts(model_server):
    with pytest.raises(ModelHalted, match="Shorten the guidance"):
        Pipeline(model_server.settings("compatible"), guidance="Be careful. " * 2000).extract(SHORT)


def test_the_version_changes_with_what_shapes_an_answer_and_nothing_else(model_server):
    def version(guidance="", **settings):
        return Pipeline(model_server.settings(**settings), guidance).version

    assert version().startswith(f"openai:gpt-5.4-mini+extract-1+contract-1+checks-{CHECKS_VERSION}+")
    assert version() == version(" \n", OPENAI_API_KEY="sk-new", model_timeout=5, **PRICES)
    assert version("One.\r\nTwo.") == version("One.\nTwo.\n")
    versions = [
        version(),
        version("One."),
        version("Two."),
        version(model="openai:" + "x" * 200 + "a"),
        version(model="openai:" + "x" * 200 + "b"),
        version(model_context=32000),
        version(model_output_mode="prompt"),
        version(model_extra_body={"reasoning_effort": "low"}),
    ]
    assert len(set(versions)) == len(versions)
    assert max(map(len, versions)) <= 100


def test_an_unknown_prompt_is_refused(model_server):
    with pytest.raises(UnknownPrompt) as raised:
        Pipeline(model_server.settings(), prompt="../../README")
    assert "extract-1" in str(raised.value.reason)


@pytest.mark.parametrize("name", prompt_names())
def test_a_prompt_spells_out_the_contract_for_servers_that_hide_the_schema(name):
    shapes = [line for line in instructions(name).splitlines() if line.startswith('{"action_type"')]
    actions = answer_schema()["properties"]["actions"]["items"]["anyOf"]
    for shape, action in zip(shapes, actions, strict=True):
        assert re.findall(r'"(\w+)":', shape) == list(action["properties"])


@pytest.mark.parametrize("name", prompt_names())
def test_a_prompts_examples_keep_the_contract_and_are_refused_for_any_other_call(name):
    examples = [line for line in instructions(name).splitlines() if line.startswith('{"actions"')]
    actions = [action for example in examples for action in verify(SHORT, example).actions]
    assert len(actions) >= len(examples) > 0
    for action in actions:
        assert (action.verdict, [finding.code for finding in action.findings]) == (
            "refused",
            ["quote_not_found"],
        )
