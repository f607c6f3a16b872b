"""What is said to a model and what it answers, as values that survive a round trip through JSON."""

import json
import re
from typing import Any, Literal, Protocol

from core.values import Phrase, Value, phrase

Json = dict[str, Any]
Finish = Literal["stop", "length", "refusal", "prompt_cut", "broken"]

_THINKING = re.compile(r"\A\s*<think>.*?</think>\s*", re.DOTALL)

_FAULTS: dict[Finish, Phrase] = {
    "length": phrase(
        "The model ran out of room before it finished its answer. Raise COUNTERSIGN_MODEL_MAX_OUTPUT."
    ),
    "refusal": phrase("The model refused to answer."),
    "prompt_cut": phrase(
        "The model's server read only part of the text. "
        "Give it a larger context, or set COUNTERSIGN_MODEL_CONTEXT to the size that it has."
    ),
    "broken": phrase("The model's server could not complete the answer."),
}


class Tool(Value):
    name: str
    description: str
    parameters: Json
    """From `strict_schema`."""


class ToolCall(Value):
    id: str
    name: str
    arguments: str
    """As the model wrote them, which may not be JSON."""

    def arguments_object(self) -> Json:
        """For servers that refuse a history in which a call's arguments are not an object."""
        try:
            parsed = json.loads(self.arguments, parse_constant=str)
        except (ValueError, RecursionError):
            parsed = None
        return parsed if isinstance(parsed, dict) else {"invalid_arguments": self.arguments}


class Reasoning(Value):
    """What a provider wants back on the next turn, untouched. No other model or wire format can read it."""

    origin: str
    items: list[Json]


class Message(Value):
    role: Literal["user", "assistant", "tool"]
    text: str = ""
    tool_calls: list[ToolCall] = []
    reasoning: Reasoning | None = None
    tool_call_id: str = ""
    """The call that a `tool` message answers."""
    is_error: bool = False

    def reasoning_from(self, origin: str) -> list[Json]:
        return self.reasoning.items if self.reasoning and self.reasoning.origin == origin else []


class Request(Value):
    system: str = ""
    messages: list[Message]
    tools: list[Tool] = []
    output_schema: Json | None = None
    """From `strict_schema`. Some servers never show it to the model, so describe the JSON in `system` too."""


class Completion(Value):
    text: str = ""
    finish: Finish = "stop"
    tool_calls: list[ToolCall] = []
    """Empty unless the answer is whole."""
    reasoning: Reasoning | None = None
    input_tokens: int = 0
    """Cached ones included. Zero where the server does not say."""
    output_tokens: int = 0
    latency_ms: int = 0
    batched: bool = False

    @property
    def fault(self) -> Phrase | None:
        """Why this is not a whole answer, if it is not."""
        return _FAULTS.get(self.finish)

    @property
    def message(self) -> Message:
        """This answer as a conversation's next turn."""
        text = _THINKING.sub("", self.text)
        return Message(role="assistant", text=text, tool_calls=self.tool_calls, reasoning=self.reasoning)


class Provider(Protocol):
    def complete(self, request: Request) -> Completion:
        """Ask once. Raises `ModelUnavailable`, `ModelRejected` or `ModelHalted`, and never retries."""
