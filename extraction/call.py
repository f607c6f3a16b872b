"""A call as a plain value: what readers produce, and what models and checks consume."""

from datetime import date, datetime
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import BeforeValidator, ConfigDict, Field

from core.values import Value

Side = Literal["seller", "buyer"]


def _blank_as_none(value: object) -> object:
    return value.strip() or None if isinstance(value, str) else value


def _lower_case(value: object) -> object:
    return value.lower() if isinstance(value, str) else value


def _none_as_empty(value: object) -> object:
    return [] if value is None else value


# Scripts and spreadsheets write "" or null for what they do not know.
_Blank = BeforeValidator(_blank_as_none)
_Null = BeforeValidator(_none_as_empty)


class _Part(Value):
    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)


class Turn(_Part):
    speaker: Annotated[str | None, _Blank] = None
    text: str
    start: Annotated[float | None, _Blank] = Field(
        default=None, description="Seconds from the start of the call"
    )


class Participant(_Part):
    name: Annotated[str, _Blank]
    side: Annotated[Side | None, BeforeValidator(_lower_case), _Blank] = None
    email: Annotated[str | None, _Blank] = None


class Opportunity(_Part):
    id: Annotated[str | None, _Blank] = None
    name: str | None = None
    stage: str | None = None
    amount: Annotated[Decimal | None, _Blank] = None
    currency: str | None = None
    close_date: Annotated[date | None, _Blank] = None
    next_step: str | None = None
    stages: Annotated[list[str], _Null] = Field(default=[], description="The pipeline's stages, in order")
    closing_stages: Annotated[list[str], _Null] = Field(
        default=[], description="Stages that win or lose, where the CRM says"
    )


class Call(_Part):
    id: Annotated[str | None, _Blank] = None
    title: str | None = None
    started_at: Annotated[datetime | None, _Blank] = None
    participants: Annotated[list[Participant], _Null] = []
    opportunity: Opportunity | None = None
    turns: list[Turn]

    @property
    def day(self) -> date | None:
        """The day where the call took place, which relative deadlines count from."""
        return self.started_at.date() if self.started_at else None
