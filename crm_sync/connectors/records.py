"""A CRM's records as plain values, in the same shape whichever CRM they come from."""

from datetime import date, datetime
from decimal import Decimal
from typing import Literal

from core.values import Phrase, Value
from crm_sync.writes import DealField, TaskFields


class RemoteRecord(Value):
    id: str
    name: str = ""
    archived: bool = False


class RemotePerson(RemoteRecord):
    email: str = ""
    company_id: str | None = None


class RemoteStage(RemoteRecord):
    closes: bool = False


class RemotePipeline(RemoteRecord):
    stages: list[RemoteStage]


class RemoteDeal(RemoteRecord):
    pipeline_id: str | None = None
    stage_id: str | None = None
    amount: Decimal | None = None
    currency: str = ""
    close_date: date | None = None
    next_step: str = ""
    owner_id: str | None = None
    company_id: str | None = None
    contact_ids: list[str] | None = None
    """None where the links, to the company too, were not read."""
    version: str = ""
    """What a conditional write compares, in a CRM that has one."""
    side_values: dict[str, str | float | None] = {}
    """What the CRM changes along with the stage, and an undo puts back."""

    def value_of(self, field: DealField) -> str | None:
        """As `Connector.update_deal` takes it."""
        value = self.stage_id if field == "stage" else getattr(self, field)
        return f"{value:f}" if isinstance(value, Decimal) else str(value or "") or None


class RemoteTask(Value):
    id: str
    fields: TaskFields = TaskFields(title="")
    state: Literal["open", "completed", "cancelled"] = "open"
    version: str = ""

    @classmethod
    def deleted(cls, id: str) -> "RemoteTask":
        return cls(id=id, state="cancelled")


class Receipt(Value):
    id: str
    number: str = ""


class Found(Value):
    """The records that carry a write's key, oldest first."""

    receipts: list[Receipt] = []
    complete: bool = True
    """False where only a lagging search could be asked, so that a miss proves nothing."""


class SentMail(Value):
    key: str
    contact_id: str
    owner_id: str | None
    subject: str
    body: str
    sent_at: datetime
    """In whole milliseconds, so that it can be known again by this."""


class Check(Value):
    name: str
    ok: bool
    detail: Phrase
