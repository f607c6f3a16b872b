"""Reading a conversation's steps, and adding to them."""

from collections.abc import Iterator
from datetime import datetime

from django.utils import timezone

from core.models import Erasable
from support.agent.events import EVENT, Event
from support.agent.history import History
from support.models import Conversation

ADVANCE = "advance_conversation"


def read(conversation: Conversation) -> Iterator[tuple[datetime, Event]]:
    """Nothing, once the conversation is erased."""
    for at, data in conversation.steps.order_by("pk").values_list("created_at", "content__data"):
        if data is not None:
            yield at, EVENT.validate_python(data)


class Journal:
    """A conversation, locked until the transaction ends. Take its job's row first, as the worker does."""

    def __init__(self, conversation_id: int) -> None:
        self.conversation = Conversation.objects.select_for_update(no_key=True).get(pk=conversation_id)
        self.history = History([event for _, event in read(self.conversation)])

    def add(self, event: Event) -> None:
        content = Erasable.objects.keep(self.conversation.scope, event.model_dump(mode="json"))
        self.conversation.steps.create(kind=event.kind, content=content)
        self.history = History([*self.history.events, event])
        self.update(updated_at=timezone.now())

    def update(self, **changes: object) -> None:
        changes = {name: new for name, new in changes.items() if getattr(self.conversation, name) != new}
        for name, value in changes.items():
            setattr(self.conversation, name, value)
        self.conversation.save(update_fields=changes)
