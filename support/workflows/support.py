"""Customer support: search, a ticket, a notification."""

from pathlib import Path

from django.utils.translation import gettext_lazy as _

from support import fallback, kinds
from support.agent.workflow import Context, Workflow, register
from support.models import Customer, Team
from support.tools.notification import SendNotification
from support.tools.search import SearchKnowledgeBase
from support.tools.ticket import CreateTicket


def briefing(context: Context) -> str:
    """Says how each can be reached, and never who the customer is or what the addresses are."""

    def channels(person: Customer | Team) -> str:
        return ", ".join(filter(person.address, kinds.channels())) or "none"

    teams = [f"- {team.name}: {team.handles} (channels: {channels(team)})" for team in context.options.teams]
    customer = f"The customer's channels: {channels(context.conversation.customer)}"
    return "\n".join(["# Teams", "", *teams, "", customer])


SUPPORT = register(
    Workflow(
        name="support",
        label=_("Customer support"),
        prompt=Path(__file__).with_name("support-1.md"),
        tools=[SearchKnowledgeBase(), CreateTicket(), SendNotification()],
        for_customers=True,
        briefing=briefing,
        fallback=fallback.answer,
    )
)
