"""A scripted answer in each wire format."""

import json
import uuid

from tests.stand_ins.model_script import Raw

_ANTHROPIC_ERRORS = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    429: "rate_limit_error",
    529: "overloaded_error",
}


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


def count_tokens(text):
    """As an efficient tokenizer would: 4.5 ASCII characters, or 1.7 others, to a token."""
    plain = len(text.encode("ascii", "ignore"))
    return int(plain / 4.5 + (len(text) - plain) / 1.7) + 1


def error(wire, fail):
    if wire == "anthropic":
        body = {"type": _ANTHROPIC_ERRORS.get(fail.status, "api_error"), "message": fail.message}
        details = {"details": {"error_code": fail.code}} if fail.code else {}
        return Raw({"type": "error", "error": body | details}, fail.status, fail.headers)
    kind = "server_error" if fail.status >= 500 else "invalid_request_error"
    body = {"message": fail.message, "type": kind, "param": None, "code": fail.code}
    return Raw({"error": body}, fail.status, fail.headers)


def answer(received, say, context, thoughts):
    """The reply's body. `thoughts` gains the reasoning that must come back with each tool call."""
    tokens = count_tokens(received.text) if say.input_tokens is None else say.input_tokens
    text = _text(say.text)
    calls = [(_id("call"), name, _text(arguments)) for name, arguments in say.calls]
    if say.thinking:
        thoughts |= {call_id: (received.wire, received.body["model"], say.thinking) for call_id, *_ in calls}
    write = {"chat": _chat, "responses": _responses, "anthropic": _anthropic}[received.wire]
    body = write(say, text, calls, min(tokens, context or tokens)) | {"model": received.body["model"]}
    if not say.reports_usage:
        del body["usage"]
    return body


def _text(value):
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:16]}"


def _chat(say, text, calls, tokens):
    message = {"role": "assistant", "content": text or None, "refusal": None}
    finish = "tool_calls" if calls and say.finish == "stop" else say.finish
    if say.finish == "refusal":
        message |= {"content": None, "refusal": text or "I can't help with that."}
        finish = "stop"
    if calls:
        message["tool_calls"] = [
            {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}
            for call_id, name, arguments in calls
        ]
    if say.thinking:
        message["reasoning_content"] = say.thinking
    return {
        "id": _id("chatcmpl"),
        "object": "chat.completion",
        "created": 0,
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": {
            "prompt_tokens": tokens,
            "completion_tokens": say.output_tokens,
            "total_tokens": tokens + say.output_tokens,
            "prompt_tokens_details": {"cached_tokens": say.cached_tokens},
        },
    }


def _responses(say, text, calls, tokens):
    output = []
    if say.thinking:
        output.append(
            {"type": "reasoning", "id": _id("rs"), "summary": [], "encrypted_content": say.thinking}
        )
    if text or say.finish == "refusal":
        part = {"type": "output_text", "text": text, "annotations": []}
        content = [{"type": "refusal", "refusal": text} if say.finish == "refusal" else part]
        output.append(
            {
                "type": "message",
                "id": _id("msg"),
                "role": "assistant",
                "status": "completed",
                "content": content,
            }
        )
    output += [
        {"type": "function_call", "id": _id("fc"), "call_id": call_id, "name": name, "arguments": arguments}
        for call_id, name, arguments in calls
    ]
    reason = {"stop": None, "refusal": None, "length": "max_output_tokens"}.get(say.finish, say.finish)
    return {
        "id": _id("resp"),
        "object": "response",
        "created_at": 0,
        "status": "incomplete" if reason else "completed",
        "incomplete_details": reason and {"reason": reason},
        "error": None,
        "output": output,
        "usage": {
            "input_tokens": tokens,
            "input_tokens_details": {"cached_tokens": say.cached_tokens, "cache_write_tokens": 0},
            "output_tokens": say.output_tokens,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": tokens + say.output_tokens,
        },
    }


def _anthropic(say, text, calls, tokens):
    content = [{"type": "thinking", "thinking": "", "signature": say.thinking}] if say.thinking else []
    content += [{"type": "text", "text": text}] if text else []
    content += [
        {"type": "tool_use", "id": call_id, "name": name, "input": _object(arguments)}
        for call_id, name, arguments in calls
    ]
    reasons = {"stop": "tool_use" if calls else "end_turn", "length": "max_tokens"}
    return {
        "id": _id("msg"),
        "type": "message",
        "role": "assistant",
        "content": content,
        "stop_reason": reasons.get(say.finish, say.finish),
        "usage": {
            "input_tokens": tokens - say.cached_tokens,
            "cache_read_input_tokens": say.cached_tokens,
            "output_tokens": say.output_tokens,
        },
    }


def _object(arguments):
    """Anthropic's tool input is always an object, so the worst that it can send is an empty one."""
    try:
        parsed = json.loads(arguments)
    except ValueError:
        return {}
    return parsed if isinstance(parsed, dict) else {}
