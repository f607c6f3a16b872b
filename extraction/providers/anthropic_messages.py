"""Anthropic's Messages API. Its OpenAI-compatible layer ignores schemas, so this uses its own SDK."""

import json
import logging
import re
from functools import cache
from itertools import groupby

import anthropic
from pydantic import BaseModel, JsonValue

from extraction.providers import errors
from extraction.providers.exchange import Completion, Finish, Json, Message, Reasoning, Request, ToolCall
from extraction.providers.settings import ModelSettings

# At DEBUG the SDK logs each request whole, call text included.
logging.getLogger("anthropic._base_client").setLevel(logging.INFO)

_FINISHES: dict[str | None, Finish] = {
    "end_turn": "stop",
    "stop_sequence": "stop",
    "tool_use": "stop",
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "refusal",
}


def complete(settings: ModelSettings, request: Request) -> Completion:
    # Given no key, the SDK would look for other credentials on the machine.
    client = _client(settings.base_url, settings.api_key or "none", settings.model_timeout)
    arguments = _parameters(settings, request)
    # `from None`: the SDK's message would carry the server's into a logged traceback.
    try:
        reply = client.messages.with_raw_response.create(**arguments)
        return _read(settings, json.loads(reply.http_response.content))
    except anthropic.APIStatusError as error:
        raise errors.refusal(error.status_code, error.body, error.response.headers) from None
    except anthropic.APIConnectionError as error:
        raise errors.unreachable(timed_out=isinstance(error, anthropic.APITimeoutError)) from None
    except ValueError:
        raise errors.unreadable() from None


@cache
def _client(base_url: str, api_key: str, timeout: float) -> anthropic.Anthropic:
    limits = anthropic.Timeout(timeout, connect=min(timeout, 10))
    return anthropic.Anthropic(
        base_url=base_url, api_key=api_key, timeout=limits, max_retries=0, http_client=_pool()
    )


@cache
def _pool() -> anthropic.DefaultHttpxClient:
    return anthropic.DefaultHttpxClient()  # One for all clients: each would load the CA certificates again.


def _parameters(settings: ModelSettings, request: Request) -> Json:
    strict = {"strict": True} if settings.model_output_mode == "json_schema" else {}
    extra = dict(settings.model_extra_body)
    body: Json = {
        "model": settings.model_name,
        "max_tokens": settings.output_tokens,
        "messages": _turns(settings, request.messages),
        "extra_body": extra,
    }
    if request.system:
        body["system"] = request.system
    if request.tools:
        body["tools"] = [
            {"name": tool.name, "description": tool.description, "input_schema": tool.parameters} | strict
            for tool in request.tools
        ]
    if request.output_schema and strict:
        # An effort in the extra body lives under the same key, and must not displace the schema.
        schema = {"type": "json_schema", "schema": request.output_schema}
        body["output_config"] = extra.pop("output_config", {}) | {"format": schema}
    return body


def _turns(settings: ModelSettings, messages: list[Message]) -> list[Json]:
    """Tool results are the user's, and those of one turn's calls must arrive in one turn."""
    spoken = [(message.role, block) for message in messages for block in _blocks(settings, message)]
    sides = groupby(spoken, key=lambda pair: "assistant" if pair[0] == "assistant" else "user")
    return [{"role": role, "content": [block for _, block in pairs]} for role, pairs in sides]


def _blocks(settings: ModelSettings, message: Message) -> list[Json]:
    if message.role == "tool":
        result = {"tool_use_id": _id(message.tool_call_id), "content": message.text}
        return [{"type": "tool_result", "is_error": message.is_error, **result}]
    if content := message.reasoning_from(_origin(settings)):
        return content
    said: list[Json] = [{"type": "text", "text": message.text}] if message.text.strip() else []
    return said + [
        {"type": "tool_use", "id": _id(call.id), "name": call.name, "input": call.arguments_object()}
        for call in message.tool_calls
    ]


def _id(call_id: str) -> str:
    """A conversation may have begun on a server whose ids Anthropic does not allow."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", call_id)


def _origin(settings: ModelSettings) -> str:
    return f"anthropic {settings.model_name}"


class _Block(BaseModel):
    type: str
    text: str = ""
    id: str = ""
    name: str = ""
    input: JsonValue = None


class _Usage(BaseModel):
    input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None
    cache_read_input_tokens: int | None = None
    output_tokens: int | None = None


class _Reply(BaseModel):
    content: list[Json]
    stop_reason: str | None = None
    usage: _Usage | None = None


def _read(settings: ModelSettings, body: object) -> Completion:
    reply = _Reply.model_validate(body)
    blocks = [_Block.model_validate(block) for block in reply.content]
    usage = reply.usage or _Usage()
    counts = [usage.input_tokens, usage.cache_creation_input_tokens, usage.cache_read_input_tokens]
    has_thought = any(block.type in {"thinking", "redacted_thinking"} for block in blocks)
    return Completion(
        text="".join(block.text for block in blocks if block.type == "text"),
        # Any other reason, such as `schema_enforcement_failed`, means that the reply is not to be used.
        finish=_FINISHES.get(reply.stop_reason, "broken"),
        tool_calls=[
            ToolCall(id=block.id, name=block.name, arguments=json.dumps(block.input, ensure_ascii=False))
            for block in blocks
            if block.type == "tool_use"
        ],
        reasoning=Reasoning(origin=_origin(settings), items=reply.content) if has_thought else None,
        input_tokens=sum(filter(None, counts)),
        output_tokens=usage.output_tokens or 0,
    )
