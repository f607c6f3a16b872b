"""Every write that can leave the product, fully resolved: the worker sends this and nothing else.

A `*_id` is the CRM's own id, except `task_id`, which is a `Task` row.
"""

from datetime import date, datetime
from typing import Annotated, Any, Literal, get_args

from pydantic import Field, TypeAdapter

from core.values import Value

DealField = Literal["stage", "amount", "close_date", "next_step"]
DEAL_FIELDS: tuple[DealField, ...] = get_args(DealField)


class Source(Value):
    """Where a write came from, for the person who finds it in the CRM."""

    call_id: str = ""
    pipeline_version: str = ""
    quotes: list[str] = []
    link: str = ""


class NewTask(Value):
    kind: Literal["new_task"] = "new_task"
    title: str
    description: str = Field(default="", description="A checklist, or the draft of a message")
    owner: str | None = Field(default=None, description="Who committed")
    assignee_id: str | None = Field(default=None, description="Whose task it is in the CRM")
    waiting_on_owner: bool = Field(default=False, description="A buyer's promise, for the seller to wait for")
    due_date: date | None = None
    reminder_date: date | None = Field(default=None, description="For a CRM that demands a date")
    deal_id: str | None = None
    contact_id: str | None = None
    company_id: str | None = None
    source: Source = Source()


class TaskFields(Value):
    title: str
    assignee_id: str | None = None
    due_date: date | None = None

    def changes_from(self, earlier: "TaskFields") -> dict[str, Any]:
        return {name: value for name, value in self if value != getattr(earlier, name)}


class TaskEdit(Value):
    kind: Literal["task_edit"] = "task_edit"
    task_id: int
    expected: TaskFields
    fields: TaskFields
    reminder_date: date | None = Field(
        default=None, description="Replaces a cleared date, where one is demanded"
    )


class TaskCancel(Value):
    kind: Literal["task_cancel"] = "task_cancel"
    task_id: int
    expected: TaskFields


class DealUpdate(Value):
    """Values are text, as `Deal.value_of` gives them."""

    kind: Literal["deal_update"] = "deal_update"
    deal_id: str
    field: DealField
    value: str | None
    expected: str | None
    said_at: datetime | None = Field(default=None, description="When the call took place; None for a revert")
    deal_was_closed: bool = False
    source: Source = Source()


class Email(Value):
    kind: Literal["email"] = "email"
    to: str
    subject: str
    body: str
    reply_to: str | None = None


class NewTicket(Value):
    kind: Literal["new_ticket"] = "new_ticket"
    title: str
    description: str
    priority: Literal["low", "medium", "high", "urgent"]
    team: str
    customer_id: str | None = None
    source: Source = Source()


class Sms(Value):
    kind: Literal["sms"] = "sms"
    to: str
    body: str


Write = NewTask | TaskEdit | TaskCancel | DealUpdate | Email | NewTicket | Sms

_Tagged = Annotated[Write, Field(discriminator="kind")]
WRITE: TypeAdapter[Write] = TypeAdapter(_Tagged)
