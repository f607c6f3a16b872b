"""OpenAI's Responses API, the only one in which its recent models both reason and call tools.

Nothing is stored at OpenAI: each request carries the whole conversation, with its encrypted reasoning.
"""

import json

from pydantic import BaseModel

from extraction.providers import errors
from extraction.providers.exchange import Completion, Finish, Json, Message, Reasoning, Request, ToolCall
from extraction.providers.openai_client import client_for, sorted_errors
from extraction.providers.settings import ModelSettings

_INCOMPLETE: dict[object, Finish] = {"max_output_tokens": "length", "content_filter": "refusal"}
_STATUS_OF_FAILURE = {"server_error": 500, "rate_limit_exceeded": 429}


def complete(settings: ModelSettings, request: Request) -> Completion:
    create = client_for(settings).responses.with_raw_response.create
    arguments = _parameters(settings, request)
    with sorted_errors():
        reply = create(**arguments, extra_body=_extra_body(settings))
        return _read(settings, json.loads(reply.content))


def _parameters(settings: ModelSettings, request: Request) -> Json:
    strict = settings.model_output_mode == "json_schema"
    body: Json = {
        "model": settings.model_name,
        "input": [item for message in request.messages for item in _items(settings, message)],
        "tools": [{"type": "function", "strict": strict} | tool.model_dump() for tool in request.tools],
        "max_output_tokens": settings.output_tokens,
        "store": False,
    }
    if request.system:
        body["instructions"] = request.system
    if request.output_schema and strict:
        schema = {"name": "answer", "strict": True, "schema": request.output_schema}
        body["text"] = {"format": {"type": "json_schema"} | schema}
    return body


def _extra_body(settings: ModelSettings) -> Json:
    """One setting serves both of OpenAI's APIs, which spell the effort differently."""
    extra = dict(settings.model_extra_body)
    if effort := extra.pop("reasoning_effort", None):
        extra["reasoning"] = {"effort": effort}
    return extra


def _items(settings: ModelSettings, message: Message) -> list[Json]:
    if message.role == "tool":
        return [{"type": "function_call_output", "call_id": message.tool_call_id, "output": message.text}]
    if output := message.reasoning_from(_origin(settings)):
        return output
    said: list[Json] = [{"role": message.role, "content": message.text}] if message.text else []
    return said + [
        {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": call.arguments}
        for call in message.tool_calls
    ]


def _origin(settings: ModelSettings) -> str:
    return f"responses {settings.model_name}"


class _Content(BaseModel):
    type: str
    text: str = ""
    refusal: str = ""


class _Item(BaseModel):
    type: str
    content: list[_Content] | None = None
    phase: str | None = None
    call_id: str = ""
    name: str = ""
    arguments: str = ""


class _Usage(BaseModel):
    input_tokens: int = 0
    output_tokens: int = 0


class _Reply(BaseModel):
    status: str = "completed"
    output: list[Json]
    error: Json | None = None
    incomplete_details: Json | None = None
    usage: _Usage | None = None


def _read(settings: ModelSettings, body: object) -> Completion:
    reply = _Reply.model_validate(body)
    if reply.error:
        raise errors.refusal(_STATUS_OF_FAILURE.get(str(reply.error.get("code")), 400), reply.error)
    items = [_Item.model_validate(item) for item in reply.output]
    answers = [item for item in items if item.type == "message" and item.phase != "commentary"]
    content = [part for item in answers for part in item.content or []]
    usage = reply.usage or _Usage()
    return Completion(
        text="".join(part.text or part.refusal for part in content),
        finish="refusal" if any(part.type == "refusal" for part in content) else _finish(reply),
        tool_calls=[
            ToolCall(id=item.call_id, name=item.name, arguments=item.arguments)
            for item in items
            if item.type == "function_call"
        ],
        reasoning=Reasoning(origin=_origin(settings), items=_returnable(reply.output)),
        input_tokens=usage.input_tokens,
        output_tokens=usage.output_tokens,
    )


def _returnable(output: list[Json]) -> list[Json]:
    """All of it, since a reasoning item is refused without the item that followed it, unless none did."""
    return output if output and output[-1]["type"] != "reasoning" else []


def _finish(reply: _Reply) -> Finish:
    if reply.status == "completed":
        return "stop"
    return _INCOMPLETE.get((reply.incomplete_details or {}).get("reason"), "broken")
