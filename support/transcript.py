"""A conversation as the customer sees it, and as a reviewer does beside an action."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from django.utils import translation
from django.utils.safestring import SafeString

from core.i18n import say
from review.models import CandidateAction
from support.agent import journal
from support.agent.events import (
    ActionProposed,
    AgentReplied,
    AgentStopped,
    CustomerWrote,
    Event,
    NoticeGiven,
    Source,
    StaffWrote,
)
from support.agent.history import History
from support.knowledge import passages
from support.models import Conversation

Author = Literal["customer", "agent", "system", "staff"]


@dataclass(frozen=True)
class Said:
    author: Author
    text: str
    at: datetime
    name: str = ""
    sources: list[Source] = field(default_factory=list)
    is_fallback: bool = False


@dataclass(frozen=True)
class Evidence:
    conversation: Conversation
    messages: list[Said]
    cause: Said | None
    """The customer's last message before the action was proposed."""
    sources: list[Source]

    @property
    def articles(self) -> list[tuple[str, SafeString]]:
        """As the model read them, whatever has become of them since."""
        return [(source.title, passages.as_html(source.text)) for source in self.sources]


def messages(conversation: Conversation, steps: Iterable[tuple[datetime, Event]] | None = None) -> list[Said]:
    """A withheld reply, and what the model wrote beside a tool call, are not among them."""
    said = []
    for at, event in journal.read(conversation) if steps is None else steps:
        match event:
            case CustomerWrote():
                said.append(Said("customer", event.text, at, name=str(conversation.customer)))
            case AgentReplied():
                said.append(Said("agent", event.text, at, "", event.sources, event.is_fallback))
            case NoticeGiven():
                with translation.override(conversation.language):
                    said.append(Said("system", say(event.text), at, "", event.sources, event.is_fallback))
            case StaffWrote():
                said.append(Said("staff", event.text, at, name=event.name))
    return said


def evidence_for(action: CandidateAction) -> Evidence:
    conversation = Conversation.of(action)
    steps = list(journal.read(conversation))
    said, written, cause = messages(conversation, steps), 0, None
    by_customer = [each for each in said if each.author == "customer"]
    for _, event in steps:
        written += isinstance(event, CustomerWrote)
        if isinstance(event, ActionProposed | AgentStopped) and event.action_id == action.pk:
            cause = by_customer[written - 1]
    return Evidence(conversation, said, cause, History([event for _, event in steps]).sources())
