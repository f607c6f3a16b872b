from django.utils import translation
from django.utils.translation import gettext
from pydantic import Field

from review.kinds.base import Fields
from review.models import Decision
from support import kinds
from support.agent import actions, grounding
from support.agent.events import CustomerWrote
from support.agent.history import Call
from support.agent.workflow import Arguments, Context, Effect, ToolError


class Notification(Arguments):
    recipient: str = Field(description="customer, or a team's name. Never an address")
    channel: kinds.Channel
    message: str = Field(min_length=1, max_length=kinds.LONGEST_NOTIFICATION, description="Short, plain text")
    ticket_id: str | None = Field(None, description="A number that create_ticket has returned, or null")


class SendNotification(Effect[Notification]):
    name = kinds.SendNotification.name
    description = (
        "Ask for a message to be sent to one of our teams or to this customer. "
        "Staff may have to approve it first. The result says what really happened."
    )
    arguments = Notification

    def choices(self, context: Context) -> dict[str, list[str]]:
        teams = [team.name for team in context.options.teams]
        return {"recipient": [kinds.CUSTOMER, *teams], "channel": kinds.channels()}

    def propose(self, context: Context, arguments: Notification) -> Fields:
        customer, ticket, message = (
            context.conversation.customer,
            arguments.ticket_id or None,
            arguments.message,
        )
        addressed = kinds.addressed(arguments.recipient, arguments.channel, customer, context.options)
        if ticket and ticket not in context.history.ticket_numbers:
            raise ToolError("No ticket in this conversation has that number. Leave ticket_id null.")
        if invented := grounding.invention(message, context.history):
            raise ToolError(str(invented))
        if addressed["recipient"] in self._overruled(context):
            raise ToolError("Staff decided against a message to this recipient. Do not ask again.")
        if ticket and arguments.channel == "sms" and ticket not in message:  # It has no subject.
            message = f"{ticket}: {message}"[: kinds.LONGEST_NOTIFICATION]
        with translation.override(context.conversation.language):
            subject = gettext("Support conversation %(id)s") % {"id": context.conversation.pk}
        subject = f"[{ticket}] {subject}" if ticket else subject
        return addressed | {
            "channel": arguments.channel,
            "subject": subject,
            "message": message,
            "ticket_id": ticket,
        }

    def is_urgent(self, context: Context, arguments: Notification) -> bool:
        return any(each.request.arguments_object().get("priority") == "urgent" for each in _recent(context))

    def _overruled(self, context: Context) -> set[str]:
        """Whom staff have kept a message from, since the customer last wrote."""
        standings = actions.standings(context.conversation)
        asked = [
            standings[c.action_id] for c in _recent(context) if c.action_id and c.request.name == self.name
        ]
        return {
            each.action.current.text.fields["recipient"]
            for each in asked
            if each.decision
            and (each.decision.kind == Decision.Kind.REJECT or "recipient" in each.decision.text.changes)
        }


def _recent(context: Context) -> list[Call]:
    return context.history.calls_since(context.history.after_last(CustomerWrote))
