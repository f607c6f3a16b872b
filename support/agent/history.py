"""A conversation's events, and what follows from them. No database, clock or network."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from extraction.providers import Message, ToolCall
from support.agent.events import (
    ActionProposed,
    AgentReplied,
    CallRef,
    CustomerWrote,
    Event,
    ModelAnswered,
    ReplyWithheld,
    Source,
    ToolReturned,
)

SYSTEM_NOTE = "[system]"

E = TypeVar("E", bound=Event)


@dataclass
class Call:
    """A tool call, and what has come of it."""

    ref: CallRef
    request: ToolCall
    action_id: int | None = None
    results: list[ToolReturned] = field(default_factory=list)

    @property
    def signature(self) -> str:
        """The same for two calls that differ only in order, case, spacing or nulls."""
        given = {name: value for name, value in self.request.arguments_object().items() if value is not None}
        written = json.dumps([self.request.name, given], sort_keys=True, ensure_ascii=False)
        return "".join(written.casefold().split())


@dataclass(frozen=True)
class History:
    events: Sequence[Event]

    def of(self, kind: type[E], since: int = 0) -> list[E]:
        return [event for event in self.events[since:] if isinstance(event, kind)]

    def last(self, kind: type[E]) -> E | None:
        return next((event for event in reversed(self.events) if isinstance(event, kind)), None)

    def after_last(self, *kinds: type[Event]) -> int:
        return max((at + 1 for at, event in enumerate(self.events) if isinstance(event, kinds)), default=0)

    @cached_property
    def turn_start(self) -> int:
        """Where the agent began the work for its next reply."""
        return self.after_last(CustomerWrote, AgentReplied)

    @cached_property
    def calls(self) -> list[Call]:
        calls: dict[CallRef, Call] = {}
        for at, event in enumerate(self.events):
            match event:
                case ModelAnswered():
                    for position, request in enumerate(event.completion.tool_calls):
                        ref = CallRef(answer=at, position=position)
                        # A server's own ids may repeat from one answer to the next, which others refuse.
                        is_taken = any(call.request.id == request.id for call in calls.values())
                        id = f"{request.id}_{at}_{position}" if is_taken else request.id
                        calls[ref] = Call(ref, request.model_copy(update={"id": id}))
                case ActionProposed():
                    calls[event.call].action_id = event.action_id
                case ToolReturned():
                    calls[event.call].results.append(event)
        return list(calls.values())

    def calls_since(self, start: int) -> list[Call]:
        return [call for call in self.calls if call.ref.answer >= start]

    def sources(self, since: int = 0) -> list[Source]:
        found = {each.id: each for result in self.of(ToolReturned, since) for each in result.sources}
        return list(found.values())

    @property
    def ticket_numbers(self) -> list[str]:
        numbers = (each.result.get("ticket_number") for each in self.of(ToolReturned))
        return list(dict.fromkeys(str(number) for number in numbers if number))

    @property
    def unread(self) -> list[Event]:
        """What calls for an answer from the model."""
        answer = self.last(ModelAnswered)
        fresh = self.events[answer.read if answer else 0 :]
        return [event for event in fresh if isinstance(event, CustomerWrote | ToolReturned | ReplyWithheld)]

    def exchanges(self) -> list[list[Message]]:
        """What the model reads, in groups that each begin with the customer and can be left out whole."""
        placed: list[tuple[float, bool, list[Message]]] = []
        calls = {call.ref: call for call in self.calls}
        for at, event in enumerate(self.events):
            match event:
                case CustomerWrote():
                    text = event.text.replace(SYSTEM_NOTE, "(system)")
                    placed.append((at, True, [Message(role="user", text=text)]))
                case ModelAnswered():
                    own = [call for call in self.calls if call.ref.answer == at]
                    placed.append((event.read - 0.5, False, _answer_and_results(event, own)))
                case ToolReturned() if event is not calls[event.call].results[0]:
                    news = f"News of your {calls[event.call].request.name} call: {_written(event)}"
                    placed.append((at, False, [_note(news)]))
                case ReplyWithheld():
                    placed.append((at, False, [_note(f"The customer was not shown that. {event.reason}")]))
        exchanges: list[list[Message]] = []
        for _, opens, messages in sorted(placed, key=lambda each: each[0]):
            if opens:
                exchanges.append([])
            exchanges[-1] += messages
        return exchanges


def _answer_and_results(answer: ModelAnswered, calls: list[Call]) -> list[Message]:
    said = answer.completion.message
    if (requests := [call.request for call in calls]) != said.tool_calls:
        said = Message(role="assistant", text=said.text, tool_calls=requests)
    if not said.text.strip() and not calls:
        return []
    results = [(call.request.id, call.results[0]) for call in calls]
    return [
        said,
        *(
            Message(role="tool", tool_call_id=id, text=_written(to), is_error=to.is_error)
            for id, to in results
        ),
    ]


def _written(returned: ToolReturned) -> str:
    return json.dumps(returned.result, ensure_ascii=False)


def _note(text: str) -> Message:
    return Message(role="user", text=f"{SYSTEM_NOTE} {text}")
