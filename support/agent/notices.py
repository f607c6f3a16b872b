"""What code tells the customer while the agent cannot answer. Each is true when it is given."""

from collections.abc import Collection

from django.conf import settings

from core.values import Phrase, phrase
from support.agent.actions import Phase
from support.agent.events import ActionProposed, AgentStopped, CustomerWrote, NoticeGiven, ToolReturned
from support.agent.history import History
from support.agent.journal import Journal


def of_waiting(phases: Collection[Phase], history: History) -> Phrase | None:
    if "customer" in phases:
        return phrase("Please check the ticket below. It is filed only if you confirm it.")
    filed = History(history.events[history.after_last(ActionProposed) :]).ticket_numbers
    if filed and ("staff" in phases or "delayed" in phases):
        return phrase("Your ticket is %(number)s. Another step is still waiting.", number=", ".join(filed))
    if "staff" in phases:
        return phrase(
            "Your request is waiting for our staff to approve it. I will write here once they have decided."
        )
    if "delayed" in phases:
        return phrase(
            "Your request is approved, but has not gone through yet. I will write here when it has."
        )
    return None


def give(journal: Journal, text: Phrase) -> None:
    """Unless it is what the customer was last told. The first comes with the best article of each search."""
    history = journal.history
    given = history.of(NoticeGiven, history.after_last(ActionProposed, AgentStopped))
    if not given or given[-1].text != text:
        results = [] if given else history.of(ToolReturned, history.after_last(CustomerWrote))
        sources = list(dict.fromkeys(each.sources[0] for each in results if each.sources))
        journal.add(NoticeGiven(text=text, sources=sources, is_fallback=settings.MODEL.is_offline))
