"""A conversation's steps, as the trace page shows them."""

import json
from dataclasses import dataclass
from datetime import datetime

from core.text import storable
from extraction.providers import ToolCall
from support.agent import actions, journal
from support.agent.events import ActionProposed, AgentStopped, Event, ModelAnswered, ToolReturned
from support.agent.history import History
from support.models import Conversation


@dataclass(frozen=True)
class Entry:
    at: datetime
    event: Event
    tool: str = ""
    """The one that a result or a proposal belongs to."""
    standing: actions.Standing | None = None

    @property
    def calls(self) -> list[tuple[str, str]]:
        requests = self.event.completion.tool_calls if isinstance(self.event, ModelAnswered) else []
        return [(call.name, _arguments(call)) for call in requests]

    @property
    def result(self) -> str:
        return _indented(self.event.result) if isinstance(self.event, ToolReturned) else ""


@dataclass(frozen=True)
class Trace:
    entries: list[Entry]
    iterations: int
    tool_calls: int
    tokens: int


def of(conversation: Conversation) -> Trace:
    steps, standings = list(journal.read(conversation)), actions.standings(conversation)
    history = History([event for _, event in steps])
    tools = {call.ref: call.request.name for call in history.calls}
    entries = [
        Entry(
            at,
            event,
            tools[event.call] if isinstance(event, ActionProposed | ToolReturned) else "",
            standings[event.action_id] if isinstance(event, ActionProposed | AgentStopped) else None,
        )
        for at, event in steps
    ]
    answers = [each.completion for each in history.of(ModelAnswered)]
    return Trace(entries, len(answers), len(tools), sum(a.input_tokens + a.output_tokens for a in answers))


def _arguments(call: ToolCall) -> str:
    parsed = call.arguments_object()
    return call.arguments if "invalid_arguments" in parsed else _indented(parsed)


def _indented(value: object) -> str:
    return str(storable(json.dumps(value, indent=2, ensure_ascii=False)))
