"""Handing a conversation to a person: first a real ticket, and only then the words that say so."""

from collections.abc import Iterator

import structlog

from core import audit
from core.values import Phrase, phrase
from review import routing
from review.models import AssessmentText, CandidateAction
from review.rule import reason
from support.agent import actions, notices
from support.agent.events import AgentStopped, CustomerWrote
from support.agent.journal import Journal
from support.kinds import LONGEST_DESCRIPTION, CreateTicket
from support.models import Conversation, SupportOptions
from support.wording import sounds_urgent

SYSTEM_POLICY = "system hand-over v1"

log = structlog.get_logger(__name__)


def begin(journal: Journal, why: Phrase) -> None:
    conversation = journal.conversation
    said = [each.text for each in journal.history.of(CustomerWrote)]
    urgent = any(map(sounds_urgent, said)) or (
        conversation.actions.filter(priority=CandidateAction.Priority.URGENT).exists()
    )
    fields = {
        "title": conversation.subject,
        "description": "\n\n".join(_description(journal, why, said))[:LONGEST_DESCRIPTION],
        "priority": "urgent" if urgent else "high",
        "assigned_team": SupportOptions.load().teams[0].name,
        "customer_id": conversation.customer.reference or None,
    }
    actions.leave_to_staff(conversation)
    action, proposal = actions.begin(conversation, CreateTicket.name, fields, urgent=urgent)
    because = reason("hand_over", phrase("The agent stopped, so code raised this ticket without review."))
    text = AssessmentText(fields=fields, quotes=[conversation.subject], reasons=[because])
    routing.approve_unreviewed(action, proposal, text, system_policy=SYSTEM_POLICY)
    journal.add(AgentStopped(reason=why, action_id=action.pk))
    journal.update(needs_reply=True)
    summary = phrase("Handed the conversation to a person")
    audit.record(
        "conversation.handed_off", summary, actor=None, subject=conversation, scope=conversation.scope
    )
    log.warning("agent stopped", reason=why.template)


def report(journal: Journal, ticket: actions.Standing) -> None:
    """Tell the customer how far the ticket has come."""
    if ticket.phase == "under_way":
        return
    is_settled = ticket.phase == "settled"
    if not is_settled:
        said = phrase(
            "I cannot finish this myself. I am opening a ticket for a person, but it is not filed yet."
        )
    elif not ticket.is_done:
        said = phrase(
            "I cannot finish this myself, and could not make sure that a ticket was filed. "
            "This conversation is now in our staff's list, and they can answer you here."
        )
    elif ticket.ticket_number:
        said = phrase(
            "I cannot finish this myself, so I have passed it to a person. Your ticket is %(number)s.",
            number=ticket.ticket_number,
        )
    else:
        said = phrase("I cannot finish this myself, so I have passed it to a person with a ticket.")
    notices.give(journal, said)
    journal.update(status=Conversation.Status.HANDED_OFF if is_settled else Conversation.Status.WAITING)


def _description(journal: Journal, why: Phrase, said: list[str]) -> Iterator[str]:
    yield f"The support agent handed this conversation over. {why}"
    if numbers := journal.history.ticket_numbers:
        yield f"Earlier tickets: {', '.join(numbers)}"
    yield "The customer wrote, latest first:"
    yield from reversed(said)
