"""The agent's action types, as review sees them."""

from typing import Any, Literal

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from pydantic import Field

from core.errors import Invalid
from core.links import absolute
from core.models import User
from core.values import phrase
from crm_sync import directory
from crm_sync.writes import Email, NewTicket, Sms, Source
from review.kinds.base import ActionKind, Fields, P, Payload, register
from review.kinds.modes import MODES, Mode
from review.models import CandidateAction
from support import transcript
from support.agent.actions import CUSTOMER_MODE
from support.models import Conversation, Customer, SupportOptions, Team

CUSTOMER = "customer"
LONGEST_TITLE = 200
LONGEST_DESCRIPTION = 10_000
LONGEST_NOTIFICATION = 1500
"""Twilio takes 1,600 characters."""

Priority = Literal["low", "medium", "high", "urgent"]
Channel = Literal["email", "sms"]

MODES[CUSTOMER_MODE] = Mode(_("Customer confirms"), _("The customer sees what will be filed, and decides."))


class ConversationActionKind(ActionKind[P]):
    """An action that a workflow's tool proposes. A reviewer sees the conversation beside it."""

    evidence_template = "support/evidence.html"

    def source_label(self, action: CandidateAction) -> str:
        return gettext("Conversation %(id)s") % {"id": Conversation.id_in(action.scope)}

    def evidence_context(self, action: CandidateAction, *, whole: bool) -> dict[str, Any]:
        return {"evidence": transcript.evidence_for(action)}


class TicketPayload(Payload):
    title: str = Field(min_length=1, max_length=LONGEST_TITLE)
    description: str = Field(min_length=1, max_length=LONGEST_DESCRIPTION)
    priority: Priority
    assigned_team: str
    customer_id: str | None


@register
class CreateTicket(ConversationActionKind[TicketPayload]):
    name = "create_ticket"
    label = _("Create ticket")
    payload = TicketPayload
    editable = ("title", "description", "priority", "assigned_team")
    modes = ("off", "review", CUSTOMER_MODE, "auto")
    edit_form = "support.views.action_forms.TicketForm"
    details_template = "support/details/ticket.html"

    def summary(self, fields: Fields) -> str:
        return str(fields["title"])

    def amend(self, action: CandidateAction, fields: Fields, edits: Fields, actor: User | None) -> Fields:
        final = fields | edits
        if "assigned_team" in edits:
            final["assigned_team"] = known_team(SupportOptions.load(), str(edits["assigned_team"])).name
        return final

    def write(self, action: CandidateAction, payload: TicketPayload) -> NewTicket:
        return NewTicket(
            title=" ".join(payload.title.split()),
            description=payload.description,
            priority=payload.priority,
            team=payload.assigned_team,
            customer_id=payload.customer_id,
            source=Source(link=absolute(Conversation.of(action).get_absolute_url())),
        )


class NotificationPayload(Payload):
    recipient: str
    channel: Channel
    address: str
    subject: str = Field(min_length=1, max_length=LONGEST_TITLE)
    message: str = Field(min_length=1, max_length=LONGEST_NOTIFICATION)
    ticket_id: str | None


@register
class SendNotification(ConversationActionKind[NotificationPayload]):
    name = "send_notification"
    label = _("Send notification")
    payload = NotificationPayload
    editable = ("recipient", "channel", "subject", "message")
    edit_form = "support.views.action_forms.NotificationForm"
    details_template = "support/details/notification.html"
    automation_warning = _(
        "Customers and teams will get messages that a model wrote and nobody has read. "
        "They cannot be taken back."
    )

    def summary(self, fields: Fields) -> str:
        return f"{fields['recipient']}: {' '.join(str(fields['message']).split())}"

    def amend(self, action: CandidateAction, fields: Fields, edits: Fields, actor: User | None) -> Fields:
        final = fields | edits
        if edits.keys() & {"recipient", "channel"}:
            customer, options = Conversation.of(action).customer, SupportOptions.load()
            final |= addressed(str(final["recipient"]), str(final["channel"]), customer, options)
        return final

    def write(self, action: CandidateAction, payload: NotificationPayload) -> Email | Sms:
        if payload.channel == "sms":
            return Sms(to=payload.address, body=payload.message)
        return Email(to=payload.address, subject=payload.subject, body=payload.message)


def channels() -> list[str]:
    return ["email", "sms"] if directory.supports("sms") else ["email"]


def known_team(options: SupportOptions, name: str) -> Team:
    if team := options.team(name):
        return team
    names = ", ".join(team.name for team in options.teams)
    raise Invalid(phrase("The team must be one of: %(teams)s.", teams=names))


def addressed(recipient: str, channel: str, customer: Customer, options: SupportOptions) -> Fields:
    """A message goes to the conversation's own customer or to a configured team, and nowhere else."""
    if channel not in channels():
        raise Invalid(phrase("The channel must be one of: %(channels)s.", channels=", ".join(channels())))
    known = {CUSTOMER: customer.address(channel)} | {
        team.name: team.address(channel) for team in options.teams
    }
    for name, address in known.items():
        if recipient.strip().casefold() in {name.casefold(), address.casefold()} - {""}:
            if not address:
                raise Invalid(phrase("No address is known for %(name)s on this channel.", name=name))
            return {"recipient": name, "address": address}
    raise Invalid(phrase("The recipient must be one of: %(recipients)s.", recipients=", ".join(known)))
