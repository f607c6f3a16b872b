"""What a model may say. It copies words; the checks turn them into dates, amounts and people."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, ConfigDict, Field, TypeAdapter

from core.values import Value

CONTRACT_VERSION = 1

# Limits far above real use, so that no response can make the checks slow.
MAX_ACTIONS = 100
MAX_QUOTES = 20
MAX_QUOTE_LENGTH = 4_000
MAX_LINE_LENGTH = 1_000
MAX_TEXT_LENGTH = 20_000

ACTION_TYPES = ("create_task", "update_opportunity", "send_follow_up", "no_action")

DealField = Literal["stage", "amount", "close_date", "next_step"]

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be blank")
    return text


def _storable(limit: int) -> AfterValidator:
    """Checked here and not in the schema, since model APIs differ in the keywords that they accept."""

    def check(text: str) -> str:
        if len(text) > limit:
            raise ValueError(f"must be at most {limit} characters")
        if _UNSTORABLE.search(text):
            raise ValueError("must not hold a NUL or half a surrogate pair")
        return text

    return AfterValidator(check)


def _few_enough(quotes: list[str]) -> list[str]:
    if len(quotes) > MAX_QUOTES:
        raise ValueError(f"must be at most {MAX_QUOTES} quotes")
    return quotes


Words = Annotated[str, _storable(MAX_LINE_LENGTH)]
Line = Annotated[Words, AfterValidator(_not_blank)]
Quote = Annotated[str, _storable(MAX_QUOTE_LENGTH), AfterValidator(_not_blank)]
Text = Annotated[str, _storable(MAX_TEXT_LENGTH), AfterValidator(_not_blank)]


class _Action(Value):
    model_config = ConfigDict(extra="forbid", strict=True)

    evidence: Annotated[list[Quote], Field(min_length=1), AfterValidator(_few_enough)]
    reason: Text
    confidence: float = Field(ge=0, le=1, allow_inf_nan=False)


class CreateTask(_Action):
    action_type: Literal["create_task"]
    title: Line
    owner: Words | None
    due_phrase: Words | None


class UpdateOpportunity(_Action):
    action_type: Literal["update_opportunity"]
    field: DealField
    value: Line


class SendFollowUp(_Action):
    action_type: Literal["send_follow_up"]
    recipient: Line
    subject: Line
    body: Text


class NoAction(_Action):
    action_type: Literal["no_action"]


Action = CreateTask | UpdateOpportunity | SendFollowUp | NoAction

_Tagged = Annotated[Action, Field(discriminator="action_type")]
ACTION: TypeAdapter[Action] = TypeAdapter(_Tagged)
