"""What can happen in a conversation. The loop keeps no other state, so it can stop after any of these."""

from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from core.values import Phrase, Value
from extraction.providers.exchange import Completion, Json


class Source(Value):
    """An article that a tool returned, which a reply may therefore cite."""

    id: str
    title: str
    text: str


class CustomerWrote(Value):
    kind: Literal["customer"] = "customer"
    text: str


class ModelAnswered(Value):
    kind: Literal["model"] = "model"
    completion: Completion
    model: str
    prompt: str
    read: int
    """How many events there were when it was asked. The customer may have written since."""


class ModelFailed(Value):
    kind: Literal["model_failed"] = "model_failed"
    reason: Phrase
    seconds: float
    """What the attempt and the wait after it cost the customer."""


class CallRef(Value):
    """A tool call, by its place: some servers give every call the same id."""

    answer: int
    position: int


class ActionProposed(Value):
    kind: Literal["proposed"] = "proposed"
    call: CallRef
    action_id: int


class ToolReturned(Value):
    """A call's result. An action can have several: it may be pending at first, or fail and be tried again."""

    kind: Literal["result"] = "result"
    call: CallRef
    result: Json
    is_error: bool = False
    sources: list[Source] = []
    tries: int = 1


class ReplyWithheld(Value):
    kind: Literal["withheld"] = "withheld"
    reason: Phrase


class AgentReplied(Value):
    kind: Literal["reply"] = "reply"
    text: str
    sources: list[Source] = []
    is_fallback: bool = False


class NoticeGiven(Value):
    """What code, not a model, told the customer."""

    kind: Literal["notice"] = "notice"
    text: Phrase
    sources: list[Source] = []
    is_fallback: bool = False


class AgentStopped(Value):
    kind: Literal["stopped"] = "stopped"
    reason: Phrase
    action_id: int
    """The ticket that hands the conversation over."""


class TakenOver(Value):
    kind: Literal["taken_over"] = "taken_over"
    name: str


class StaffWrote(Value):
    kind: Literal["staff"] = "staff"
    text: str
    name: str


Event = (
    CustomerWrote
    | ModelAnswered
    | ModelFailed
    | ActionProposed
    | ToolReturned
    | ReplyWithheld
    | AgentReplied
    | NoticeGiven
    | AgentStopped
    | TakenOver
    | StaffWrote
)

_Tagged = Annotated[Event, Field(discriminator="kind")]

EVENT: TypeAdapter[Event] = TypeAdapter(_Tagged)
