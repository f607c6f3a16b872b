from pydantic import Field

from review.kinds.base import Fields
from support import kinds
from support.agent.workflow import Arguments, Context, Effect


class Ticket(Arguments):
    title: str = Field(min_length=1, max_length=kinds.LONGEST_TITLE, description="The problem, in one line")
    description: str = Field(
        min_length=1,
        max_length=kinds.LONGEST_DESCRIPTION,
        description="What the customer reported and has tried, so that staff need not ask again",
    )
    priority: kinds.Priority = Field(description="urgent only when the customer's business is down")
    customer_id: str | None = Field(None, description="Leave null: the system knows who is writing")
    assigned_team: str = Field(description="The team that should handle it")


class CreateTicket(Effect[Ticket]):
    name = kinds.CreateTicket.name
    description = (
        "Ask for a support ticket for this customer. Staff or the customer may have to approve it first. "
        "The result says what really happened, and gives the ticket's number if one was filed."
    )
    arguments = Ticket

    def choices(self, context: Context) -> dict[str, list[str]]:
        return {"assigned_team": [team.name for team in context.options.teams]}

    def propose(self, context: Context, arguments: Ticket) -> Fields:
        return arguments.model_dump() | {
            "title": " ".join(arguments.title.split()),
            "assigned_team": kinds.known_team(context.options, arguments.assigned_team).name,
            "customer_id": context.conversation.customer.reference or None,  # Never the model's.
        }

    def is_urgent(self, context: Context, arguments: Ticket) -> bool:
        return arguments.priority == "urgent"
