"""What a model may say. It copies words; the checks turn them into dates, amounts and people."""

from typing import Annotated, Literal

from pydantic import AfterValidator, ConfigDict, Field, TypeAdapter

from core.values import Value

CONTRACT_VERSION = 1

DealField = Literal["stage", "amount", "close_date", "next_step"]


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be blank")
    return text


Text = Annotated[str, AfterValidator(_not_blank)]


class _Action(Value):
    model_config = ConfigDict(extra="forbid", strict=True)

    evidence: list[Text] = Field(min_length=1)
    reason: Text
    confidence: float = Field(ge=0, le=1, allow_inf_nan=False)


class CreateTask(_Action):
    action_type: Literal["create_task"]
    title: Text
    owner: str | None
    due_phrase: str | None


class UpdateOpportunity(_Action):
    action_type: Literal["update_opportunity"]
    field: DealField
    value: Text


class SendFollowUp(_Action):
    action_type: Literal["send_follow_up"]
    recipient: Text
    subject: Text
    body: Text


class NoAction(_Action):
    action_type: Literal["no_action"]


Action = CreateTask | UpdateOpportunity | SendFollowUp | NoAction

ACTION: TypeAdapter[Action] = TypeAdapter(Annotated[Action, Field(discriminator="action_type")])
