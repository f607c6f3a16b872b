"""A call as a plain value: what readers produce, and what models and checks consume."""

from datetime import date, datetime
from decimal import Decimal
from typing import Literal

from pydantic import ConfigDict, Field

from core.values import Value

Side = Literal["seller", "buyer"]


class _Part(Value):
    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)


class Turn(_Part):
    speaker: str | None = None
    text: str
    start: float | None = Field(default=None, description="Seconds from the start of the call")


class Participant(_Part):
    name: str
    side: Side | None = None
    email: str | None = None


class Opportunity(_Part):
    id: str | None = None
    name: str | None = None
    stage: str | None = None
    amount: Decimal | None = None
    currency: str | None = None
    close_date: date | None = None
    next_step: str | None = None
    stages: list[str] = Field(default=[], description="The pipeline's stages, in order")
    closing_stages: list[str] = Field(default=[], description="Stages that win or lose, where the CRM says")


class Call(_Part):
    id: str | None = None
    title: str | None = None
    started_at: datetime | None = None
    participants: list[Participant] = []
    opportunity: Opportunity | None = None
    turns: list[Turn]

    @property
    def day(self) -> date | None:
        """The day where the call took place, which relative deadlines count from."""
        return self.started_at.date() if self.started_at else None
