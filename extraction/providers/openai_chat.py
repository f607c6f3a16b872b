"""Chat completions: OpenAI's own, and those of every server that copies them."""

import json
import uuid

from pydantic import BaseModel, Field, JsonValue

from extraction.providers import errors, tokens
from extraction.providers.exchange import (
    Completion,
    Finish,
    Json,
    Message,
    Reasoning,
    Request,
    Tool,
    ToolCall,
)
from extraction.providers.openai_client import client_for, sorted_errors
from extraction.providers.settings import ModelSettings

_FINISHES: dict[str | None, Finish] = {"length": "length", "content_filter": "refusal"}
_INTERRUPTED = {"abort", "error", "insufficient_system_resource"}


def complete(settings: ModelSettings, request: Request) -> Completion:
    create = client_for(settings).chat.completions.with_raw_response.create
    arguments = parameters(settings, request)
    with sorted_errors():
        reply = create(**arguments, extra_body=settings.model_extra_body)
        completion = read(settings, json.loads(reply.content))
    # OpenAI refuses a prompt that is too long. Ollama trims it and answers the rest.
    if not settings.is_hosted and tokens.was_cut(request, completion.input_tokens, settings.context_tokens):
        return completion.model_copy(update={"finish": "prompt_cut"})
    return completion


def parameters(settings: ModelSettings, request: Request) -> Json:
    system = [{"role": "system", "content": request.system}] if request.system else []
    body: Json = {
        "model": settings.model_name,
        "messages": system + [_message(settings, message) for message in request.messages],
        settings.token_parameter: settings.output_tokens,
    }
    if not settings.is_compatible:
        body["store"] = False
    if request.tools:
        body["tools"] = [_tool(settings, tool) for tool in request.tools]
    if request.output_schema and settings.model_output_mode == "json_schema":
        schema = {"name": "answer", "strict": True, "schema": request.output_schema}
        body["response_format"] = {"type": "json_schema", "json_schema": schema}
    elif request.output_schema and settings.model_output_mode == "json_object":
        body["response_format"] = {"type": "json_object"}
    return body


def _tool(settings: ModelSettings, tool: Tool) -> Json:
    strict = {"strict": True} if settings.model_output_mode == "json_schema" else {}
    return {"type": "function", "function": tool.model_dump() | strict}


def _message(settings: ModelSettings, message: Message) -> Json:
    wire: Json = {"role": message.role, "content": message.text}
    if message.role == "tool":
        wire["tool_call_id"] = message.tool_call_id
    if message.tool_calls:
        wire["tool_calls"] = [_tool_call(settings, call) for call in message.tool_calls]
    for fields in message.reasoning_from(_origin(settings)):
        wire |= fields
    return wire


def _tool_call(settings: ModelSettings, call: ToolCall) -> Json:
    # Local servers parse earlier calls to fill their chat template, and fail on bad ones.
    parsed = settings.is_compatible
    arguments = json.dumps(call.arguments_object(), ensure_ascii=False) if parsed else call.arguments
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": arguments}}


def _origin(settings: ModelSettings) -> str:
    return f"chat {settings.model_name}"


# Compatible servers leave out much that the SDK's types require, so these name only what is read.
class _Function(BaseModel):
    name: str
    arguments: JsonValue = ""


class _Call(BaseModel):
    id: str | None = None
    function: _Function


class _Said(BaseModel):
    content: str | None = None
    refusal: str | None = None
    tool_calls: list[_Call] | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None


class _Choice(BaseModel):
    message: _Said
    finish_reason: str | None = None


class _Cached(BaseModel):
    cached_tokens: int | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    prompt_tokens_details: _Cached | None = None


class _Reply(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


def read(settings: ModelSettings, body: object) -> Completion:
    """The completion in a reply's body. Raises ValueError if it holds none."""
    if isinstance(body, dict) and isinstance(error := body.get("error"), dict):
        # A gateway that has already sent 200 puts the status in the body.
        status = error.get("code")
        raise errors.refusal(status if isinstance(status, int) else 502, body)
    reply = _Reply.model_validate(body)
    choice, usage = reply.choices[0], reply.usage or _Usage()
    if choice.finish_reason in _INTERRUPTED:
        raise errors.refusal(503, {"code": choice.finish_reason})
    said = choice.message
    # DeepSeek refuses the next turn of a tool loop without its reasoning.
    thought = said.model_dump(include={"reasoning_content", "reasoning"}, exclude_none=True)
    return Completion(
        text=said.refusal or said.content or "",
        finish="refusal" if said.refusal else _FINISHES.get(choice.finish_reason, "stop"),
        tool_calls=[_read_call(call) for call in said.tool_calls or []],
        reasoning=Reasoning(origin=_origin(settings), items=[thought]) if thought else None,
        input_tokens=_input_tokens(usage),
        output_tokens=max(usage.completion_tokens or 0, 0),
    )


def _read_call(call: _Call) -> ToolCall:
    arguments = call.function.arguments
    return ToolCall(
        id=call.id or f"call_{uuid.uuid4().hex[:24]}",
        name=call.function.name,
        arguments=arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False),
    )


def _input_tokens(usage: _Usage) -> int:
    counted = max(usage.prompt_tokens or 0, 0)
    cached = (usage.prompt_tokens_details or _Cached()).cached_tokens or 0
    # OpenAI counts cached tokens within the prompt's. A server that has more of them counts them apart.
    return counted + cached if cached > counted else counted
