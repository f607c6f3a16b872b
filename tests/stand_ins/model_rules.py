"""What the real services refuse with a 400, by their documentation, SDKs and users' reports."""

import json
import re

from tests.stand_ins.model_wires import strings

_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
_SCHEMA_KEYS = {"type", "description", "title", "enum", "const", "anyOf", "items", "minItems", "format"}
_SCHEMA_KEYS |= {"properties", "required", "additionalProperties", "$defs", "$ref", "pattern"}
_CHAT_KEYS = {"model", "messages", "max_completion_tokens", "response_format", "tools", "tool_choice"}
_CHAT_KEYS |= {"store", "reasoning_effort", "metadata", "service_tier", "parallel_tool_calls", "verbosity"}
_RESPONSES_KEYS = {"model", "input", "instructions", "max_output_tokens", "text", "tools", "tool_choice"}
_RESPONSES_KEYS |= {"store", "reasoning", "include", "metadata", "service_tier", "parallel_tool_calls"}
_ANTHROPIC_KEYS = {"model", "messages", "system", "max_tokens", "output_config", "tools", "tool_choice"}
_ANTHROPIC_KEYS |= {"thinking", "metadata", "service_tier", "cache_control", "stop_sequences"}


class Refused(Exception):
    def __init__(self, message, code=None):
        super().__init__(message)
        self.code = code


def check(received, output_modes, thoughts):
    body = received.body
    if received.wire == "chat":
        _chat(body, output_modes)
        called = [call["id"] for message in body["messages"] for call in message.get("tool_calls", [])]
    elif received.wire == "responses":
        called = _responses(body)
    else:
        _require("anthropic-version" in received.headers, "anthropic-version: header is required")
        called = _anthropic(body)
    sent = set(strings(body))
    for wire, model, thought in (thoughts[call_id] for call_id in called if call_id in thoughts):
        if (wire, model) == (received.wire, body["model"]):
            _require(thought in sent, "The reasoning of a tool call must be passed back.")
        else:
            _require(thought not in sent, "This reasoning belongs to another model.")


def _require(condition, message, code=None):
    if not condition:
        raise Refused(message, code)


def _only(body, known):
    for key in body:
        _require(key in known, f"Unsupported parameter: '{key}'.", "unsupported_parameter")


def _strict(schema, *, root=True):
    _require(not root or schema.get("type") == "object", "Invalid schema: the root must be an object.")
    for key in schema:
        _require(key in _SCHEMA_KEYS, f"Invalid schema: '{key}' is not permitted.")
    _require({"type", "anyOf", "$ref"} & schema.keys(), "Invalid schema: a type is required.")
    fields = schema.get("properties", {})
    if schema.get("type") == "object":
        _require(schema.get("additionalProperties") is False, "Invalid schema: additionalProperties.")
        _require(set(schema.get("required", [])) == fields.keys(), "Invalid schema: all must be required.")
    items = [schema["items"]] if "items" in schema else []
    for child in [*fields.values(), *schema.get("anyOf", []), *schema.get("$defs", {}).values(), *items]:
        _strict(child, root=False)


def _tool(tool, schema_key):
    _require(_NAME.fullmatch(tool.get("name", "")), "Invalid tool name.")
    _require(isinstance(tool.get(schema_key), dict), f"A tool needs {schema_key}.")
    if tool.get("strict"):
        _strict(tool[schema_key])


def _chat(body, output_modes):
    is_gpt = body["model"].startswith("gpt-")
    if is_gpt:
        _only(body, _CHAT_KEYS)
    if body.get("tools") and re.match(r"gpt-(5\.6|6)", body["model"]):
        allowed = body.get("reasoning_effort") == "none" and "astra" not in body["model"]
        _require(allowed, "Function tools with reasoning are not supported here. Use /v1/responses.")
    _require(body.get("tools") != [], "Invalid 'tools': empty array.")
    for tool in body.get("tools", []):
        _tool(tool.get("function", {}), "parameters")
    if wanted := body.get("response_format"):
        _require(wanted["type"] in output_modes, "This response_format type is unavailable now")
        if wanted["type"] == "json_schema":
            _tool(wanted["json_schema"], "schema")
        else:
            said = " ".join(strings(body["messages"])).lower()
            _require("json" in said, "'messages' must contain the word 'json' to use 'response_format'.")
    waiting = set()
    for message in body["messages"]:
        if message["role"] == "tool":
            _require(message.get("tool_call_id") in waiting, "A tool message must answer a tool call.")
            waiting.remove(message["tool_call_id"])
            continue
        _require(not waiting, "Each tool call must be followed by a tool message.")
        for call in message.get("tool_calls", []):
            waiting.add(call["id"])
            _require(is_gpt or _is_object(call["function"]["arguments"]), "invalid tool call arguments")
    _require(not waiting, "Each tool call must be followed by a tool message.")


def _is_object(arguments):
    try:
        return isinstance(json.loads(arguments), dict)
    except ValueError:
        return False


def _responses(body):
    _only(body, _RESPONSES_KEYS)
    for tool in body.get("tools", []):
        _tool(tool, "parameters")
    if wanted := body.get("text", {}).get("format"):
        _tool(wanted, "schema")
    items = body["input"]
    for item, following in zip(items, [*items[1:], {}], strict=True):
        if item.get("type") == "reasoning":
            _require(item.get("encrypted_content"), "Items are not persisted when `store` is false.")
            followed = following.get("type") in {"function_call", "message", "reasoning"}
            _require(followed, "A reasoning item was provided without its required following item.")
    called = [item["call_id"] for item in items if item.get("type") == "function_call"]
    answered = [item["call_id"] for item in items if item.get("type") == "function_call_output"]
    _require(sorted(called) == sorted(answered), "No tool output found for a function call.")
    return called


def _anthropic(body):
    _only(body, _ANTHROPIC_KEYS)
    _require("max_tokens" in body, "max_tokens: Field required")
    _require(body.get("tool_choice", {}).get("type") not in {"any", "tool"}, "tool_choice cannot be forced.")
    for tool in body.get("tools", []):
        _tool(tool, "input_schema")
    if wanted := body.get("output_config", {}).get("format"):
        _strict(wanted["schema"])
    messages = body["messages"]
    _require(messages and messages[-1]["role"] == "user", "The conversation must end with a user message.")
    called, waiting = [], []
    for message in messages:
        _require(message["role"] in {"user", "assistant"}, "Unexpected role.")
        _require(message["content"], "All messages must have non-empty content.")
        content = message["content"]
        blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
        results = [block.get("tool_use_id") for block in blocks if block["type"] == "tool_result"]
        leading = all(block["type"] == "tool_result" for block in blocks[: len(results)])
        _require(leading and sorted(results) == sorted(waiting), "tool_result must follow its tool_use.")
        waiting = [block["id"] for block in blocks if block["type"] == "tool_use"]
        called += waiting
        for block in blocks:
            _require(block["type"] != "text" or block["text"].strip(), "Text blocks must be non-empty.")
            if block["type"] == "tool_use":
                _require(_NAME.fullmatch(block["id"]), "tool_use.id: String should match pattern")
                _require(isinstance(block["input"], dict), "tool_use.input: Input should be a dictionary")
    return called
