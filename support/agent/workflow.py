"""A workflow is a prompt and a set of tools. This is all that the loop knows of one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from django_stubs_ext import StrOrPromise
from pydantic import ConfigDict

from core.values import Value
from extraction import providers
from review.kinds.base import Fields
from support.agent.events import Source
from support.agent.history import History
from support.models import Conversation, SupportOptions


class ToolError(Exception):
    """The call makes no sense as it stands. The model reads the message, and can correct the call."""


class ToolUnavailable(Exception):
    """A passing failure, which is worth trying again."""


@dataclass(frozen=True)
class Context:
    """What a tool can rely on, because no model wrote it."""

    conversation: Conversation
    history: History
    options: SupportOptions


class Arguments(Value):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, coerce_numbers_to_str=True)


class Result(Value):
    def sources(self) -> list[Source]:
        """What a reply may cite from this."""
        return []


A = TypeVar("A", bound=Arguments)


class _Tool(ABC, Generic[A]):
    name: ClassVar[str]
    description: ClassVar[str]
    arguments: type[A]

    def choices(self, context: Context) -> dict[str, list[str]]:
        """For the arguments whose values depend on the set-up, those that the model is offered."""
        return {}

    def offer(self, context: Context) -> providers.Tool:
        schema = providers.strict_schema(self.arguments)
        for name, values in self.choices(context).items():
            schema["properties"][name]["enum"] = values
        return providers.Tool(name=self.name, description=self.description, parameters=schema)


class Lookup(_Tool[A]):
    """A tool that changes nothing, and so runs at once."""

    result: ClassVar[type[Result]]

    @abstractmethod
    def run(self, context: Context, arguments: A) -> object:
        """A `result`, or data that is valid as one."""


class Effect(_Tool[A]):
    """A tool that proposes an action of the `ActionKind` with its name. Policy decides what comes of it."""

    @abstractmethod
    def propose(self, context: Context, arguments: A) -> Fields:
        """The action's fields, fully resolved: a reviewer sees these, and the worker sends them."""

    def is_urgent(self, context: Context, arguments: A) -> bool:
        return False


Tool = Lookup[Any] | Effect[Any]


@dataclass(frozen=True)
class Workflow:
    name: str
    label: StrOrPromise
    prompt: Path
    """A released prompt is never edited: a change is a new file with the next number."""
    tools: Sequence[Tool]
    for_customers: bool = False
    """Whether a token that may only submit can start it."""
    briefing: Callable[[Context], str] | None = None
    """Facts of the moment, which follow the prompt."""
    fallback: Callable[[History], providers.Completion] | None = None
    """Answers in the model's place when none is set up."""

    def tool(self, name: str) -> Tool | None:
        return next((tool for tool in self.tools if tool.name == name), None)

    def instructions(self, context: Context) -> str:
        prompt = self.prompt.read_text(encoding="utf-8").strip()
        return f"{prompt}\n\n{self.briefing(context)}" if self.briefing else prompt


WORKFLOWS: dict[str, Workflow] = {}


def register(workflow: Workflow) -> Workflow:
    WORKFLOWS[workflow.name] = workflow
    return workflow
