import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal

import pytest
from pydantic import BaseModel, Field

from extraction.providers import Completion, Message, Request, Tool, provider_for, strict_schema
from tests.stand_ins.model import WIRES, Raw, Say, Use

each_wire = pytest.mark.parametrize("wire", WIRES)


class Category(StrEnum):
    BILLING = "billing"
    SETUP = "setup"


class Search(BaseModel):
    query: str = Field(max_length=200, description="What the customer needs")
    title: str = "Any"
    category: Category | None = None


SEARCH = Tool(name="search", description="Search the articles.", parameters=strict_schema(Search))
QUESTION = Message(role="user", text="服务突然连不上了")


def ask(server, wire, *messages, **settings):
    """Each turn goes through JSON, as a job that resumes days later would have it."""
    stored = [Message.model_validate_json(message.model_dump_json()) for message in messages]
    request = Request(system="Help the customer.", messages=stored, tools=[SEARCH])
    completion = provider_for(server.settings(wire, **settings)).complete(request)
    return Completion.model_validate_json(completion.model_dump_json())


def results(completion, text="Restart the agent.", **options):
    return [
        Message(role="tool", tool_call_id=call.id, text=text, **options) for call in completion.tool_calls
    ]


@pytest.mark.parametrize("then", WIRES)
@each_wire
def test_a_tool_loop_resumes_on_the_same_model_or_another(model_server, wire, then):
    calls = [("search", {"query": "连不上"}), ("search", {"query": "outage"})]
    model_server.script(Say("Looking.", calls, thinking="sealed-thought"), "Please restart the agent.")

    first = ask(model_server, wire, QUESTION)
    second = ask(model_server, then, QUESTION, first.message, *results(first))

    assert [(call.name, json.loads(call.arguments)) for call in first.tool_calls] == calls
    assert (first.text, first.fault) == ("Looking.", None)
    assert (second.text, second.tool_calls) == ("Please restart the agent.", [])
    seen = model_server.requests[1].text
    assert seen.count("Restart the agent.") == 2
    assert all(words in seen for words in ["Help the customer.", QUESTION.text, "Looking."])
    assert ("sealed-thought" in seen) == (wire == then)


@each_wire
def test_a_conversation_goes_on_after_an_answer(model_server, wire):
    model_server.script(Say("", thinking="hm"), "Which region?", "Thanks.")
    history = [QUESTION]
    for words in ["Hello?", "Europe"]:
        history += [ask(model_server, wire, *history).message, Message(role="user", text=words)]
    assert ask(model_server, wire, *history).text == "Thanks."
    assert "Which region?" in model_server.requests[-1].text


@pytest.mark.parametrize("arguments", ['{"recipient":', "null", "[]", ""])
@pytest.mark.parametrize("then", WIRES)
@pytest.mark.parametrize("wire", ["chat", "responses"])
def test_bad_arguments_arrive_as_written_and_can_go_back(model_server, wire, then, arguments):
    model_server.script(Use("search", arguments), "Sorry.")
    first = ask(model_server, wire, QUESTION)
    second = ask(model_server, then, QUESTION, first.message, *results(first, "Not valid.", is_error=True))
    assert first.tool_calls[0].arguments == arguments
    assert second.text == "Sorry."


@pytest.mark.parametrize(
    ("wire", "said", "finish"),
    [
        *[(wire, finish, finish) for wire in WIRES for finish in ("length", "refusal")],
        ("chat", "content_filter", "refusal"),
        ("responses", "content_filter", "refusal"),
        ("responses", "reasoning_deadline_exceeded", "broken"),
        ("anthropic", "schema_enforcement_failed", "broken"),
        ("anthropic", "model_context_window_exceeded", "length"),
    ],
)
def test_an_unfinished_answer_calls_no_tool(model_server, wire, said, finish):
    model_server.script(Use("search", {"query": "x"}, finish=said))
    completion = ask(model_server, wire, QUESTION)
    assert completion.finish == finish
    assert completion.fault
    assert completion.tool_calls == completion.message.tool_calls == []


def test_a_sparse_reply_from_a_local_server_is_read(model_server):
    call = {"function": {"name": "search", "arguments": {"query": "x"}}}
    message = {"content": "<think>Search first.</think>\nOne moment.", "tool_calls": [call, call]}
    model_server.script(Raw({"choices": [{"message": message}]}))
    completion = ask(model_server, "compatible", QUESTION)
    assert completion.message.text == "One moment."
    assert len({call.id for call in completion.tool_calls}) == 2
    assert completion.tool_calls[0].arguments == '{"query": "x"}'


@each_wire
def test_cached_tokens_are_counted_once(model_server, wire):
    model_server.script(Say("Hello.", input_tokens=1000, cached_tokens=900, output_tokens=7))
    completion = ask(model_server, wire, QUESTION)
    assert (completion.input_tokens, completion.output_tokens) == (1000, 7)


@each_wire
def test_one_connection_serves_many_requests(model_server, wire):
    model_server.default = "Hello."
    for _ in range(3):
        ask(model_server, wire, QUESTION)
    assert len(model_server.connections) == 1


@pytest.mark.parametrize("wire", ["chat", "responses"])
def test_openai_is_told_to_keep_nothing(model_server, wire):
    model_server.script("Hello.")
    ask(model_server, wire, QUESTION)
    assert model_server.requests[0].wire == wire
    assert model_server.requests[0].body["store"] is False


def test_the_reasoning_effort_reaches_the_responses_api(model_server):
    model_server.script("Hello.")
    ask(model_server, "responses", QUESTION, model_extra_body={"reasoning_effort": "low"})
    assert model_server.requests[0].body["reasoning"] == {"effort": "low"}


def test_a_local_server_needs_no_key(model_server):
    model_server.key = None
    model_server.script("Hello.")
    assert ask(model_server, "compatible", QUESTION, OPENAI_API_KEY=None).text == "Hello."


def test_a_strict_schema_has_no_references_defaults_or_bounds():
    assert SEARCH.parameters == {
        "type": "object",
        "properties": {
            "query": {"type": "string", "description": "What the customer needs"},
            "title": {"type": "string"},
            "category": {"anyOf": [{"type": "string", "enum": ["billing", "setup"]}, {"type": "null"}]},
        },
        "required": ["query", "title", "category"],
        "additionalProperties": False,
    }


def test_a_tagged_union_becomes_any_of():
    class Mail(BaseModel):
        channel: Literal["mail"]

    class Sms(BaseModel):
        channel: Literal["sms"]

    class Notify(BaseModel):
        by: Annotated[Mail | Sms, Field(discriminator="channel")]

    choices = strict_schema(Notify)["properties"]["by"]["anyOf"]
    assert [choice["properties"]["channel"]["enum"] for choice in choices] == [["mail"], ["sms"]]


class Tree(BaseModel):
    children: list["Tree"]


class Bag(BaseModel):
    things: dict[str, str]


@pytest.mark.parametrize(("model", "words"), [(Tree, "recursive"), (Bag, "free-form")])
def test_a_model_that_no_strict_schema_can_hold_is_refused(model, words):
    with pytest.raises(TypeError, match=words):
        strict_schema(model)


@each_wire
def test_the_example_in_the_docs_runs(model_server, monkeypatch, capsys, wire):
    for name, value in model_server.environment(wire).items():
        monkeypatch.setenv(name, value)
    model_server.script(Use("search", {"query": "reset"}), "I found no article.")
    page = (Path(__file__).parents[3] / "docs" / "models.md").read_text(encoding="utf-8")
    exec(page.partition("```python")[2].partition("```")[0], {"__name__": __name__})
    assert capsys.readouterr().out == "I found no article.\n"
    assert "No article matches reset." in model_server.requests[1].text
