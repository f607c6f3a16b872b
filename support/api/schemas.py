from datetime import datetime
from typing import Annotated, Any, Self

from ninja import Schema
from pydantic import BeforeValidator, ConfigDict, Field, field_validator

from review.api.schemas import Paging
from support import addresses, transcript
from support.agent import actions
from support.agent.events import Source
from support.models import Conversation, Customer
from support.workflows.support import SUPPORT

Detail = Annotated[str, BeforeValidator(lambda given: "" if given is None else given), Field(max_length=200)]


class CustomerIn(Schema):
    """Who your site knows the writer to be. Messages to the customer go to these addresses and no others."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, coerce_numbers_to_str=True)

    id: Detail = ""
    name: Detail = ""
    email: Detail = ""
    phone: Detail = Field("", description="With its country code: +14155550123")

    @field_validator("email")
    @classmethod
    def _is_address(cls, email: str) -> str:
        return email and addresses.email(email)

    @field_validator("phone")
    @classmethod
    def _is_number(cls, phone: str) -> str:
        return phone and addresses.phone(phone)


class MessageIn(Schema):
    message: str


class ConversationIn(MessageIn):
    customer: CustomerIn | None = None
    workflow: str = SUPPORT.name


class Accepted(Schema):
    id: int


class MessageOut(Schema):
    author: transcript.Author = Field(description="`system` is a notice that code wrote")
    text: str
    at: datetime
    articles: list[Source]
    fallback: bool = Field(description="No model is set up")

    @classmethod
    def of(cls, said: transcript.Said) -> Self:
        return cls(
            author=said.author, text=said.text, at=said.at, articles=said.sources, fallback=said.is_fallback
        )


class ConversationAction(Schema):
    id: int
    version: int
    action_type: str
    verdict: str
    state: str
    awaits: str | None = Field(description="`staff` or `customer`, while it is pending")
    fields: dict[str, Any] = Field(description="What approving sends or, once approved, what was approved")
    delivery: str | None
    ticket_number: str | None

    @classmethod
    def of(cls, standing: actions.Standing, *, for_staff: bool) -> Self:
        action = standing.action
        return cls(
            id=action.pk,
            version=action.version,
            action_type=action.action_type,
            verdict=action.current.verdict,
            state=action.state,
            awaits=standing.phase if action.state == action.State.PENDING else None,
            fields=standing.fields
            if for_staff or action.current.policy_mode == actions.CUSTOMER_MODE
            else {},
            delivery=standing.delivery.state if standing.delivery else None,
            ticket_number=standing.ticket_number,
        )


class ConversationBrief(Schema):
    id: int
    status: Conversation.Status
    workflow: str
    subject: str
    customer: Customer
    updated_at: datetime
    erased_at: datetime | None


class ConversationOut(ConversationBrief):
    reply: str | None = Field(description="The latest message to the customer since they last wrote")
    messages: list[MessageOut]
    actions: list[ConversationAction]


class ConversationFilter(Paging):
    status: Conversation.Status | None = None


class ConversationList(Schema):
    items: list[ConversationBrief]
    next: int | None


class ArticleOut(Schema):
    id: str
    title: str
    category: str
    text: str = Field(description="Markdown")
