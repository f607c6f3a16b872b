"""The agent's side effects: proposing one to review, and finding out where it stands."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from django.conf import settings
from django.utils import timezone

from core import audit
from core.values import Phrase, phrase
from crm_sync.models import Delivery
from extraction.models import ExtractionOptions
from extraction.providers.exchange import Json
from review import routing
from review.kinds.base import Fields
from review.models import AssessmentText, CandidateAction, Decision, Proposal, ReviewOptions
from review.rule import Reason, reason
from review.transitions import move
from support.agent.workflow import ToolError
from support.models import Conversation

CUSTOMER_MODE = "customer"
MOST_UNREVIEWED = 3
"""Of one type in one conversation, so that nobody can talk the agent into a flood."""
PROMPT_WRITE = timedelta(seconds=15)

State = CandidateAction.State
Phase = Literal["staff", "customer", "under_way", "delayed", "settled"]

_WRITE_OUTCOMES: dict[str, Json] = {
    Delivery.State.FAILED: {
        "status": "failed",
        "detail": "It was not done. Staff can see that. Do not retry.",
    },
    Delivery.State.UNKNOWN: {"status": "unknown", "detail": "It may not have been done. Staff will check."},
    Delivery.State.CANCELLED: {"status": "cancelled", "detail": "Staff called it off. It was not done."},
}
PENDING: Json = {"status": "pending", "detail": "It has not been done yet. You will be told the outcome."}


@dataclass(frozen=True)
class Standing:
    action: CandidateAction
    phase: Phase
    decision: Decision | None = None
    delivery: Delivery | None = None
    until: datetime | None = None
    """When the phase ends by itself."""

    @property
    def fields(self) -> Fields:
        return (self.decision and self.decision.text.fields) or self.action.current.text.fields

    @property
    def ticket_number(self) -> str | None:
        return (self.delivery and self.delivery.number) or None

    @property
    def is_done(self) -> bool:
        return self.delivery is not None and self.delivery.state == Delivery.State.DONE

    @property
    def result(self) -> Json:
        """What really happened, for the model."""
        if self.phase != "settled":
            return PENDING
        if self.decision is None:
            return {"status": "not_allowed", "detail": "The team has switched this off. It was not done."}
        redacted, text = ExtractionOptions.load().redactor().text, self.decision.text
        if self.decision.kind == Decision.Kind.REJECT:
            by = "staff" if self.decision.actor_id else "the customer"
            return {
                "status": "rejected",
                "by": by,
                "reason": self.decision.reason,
                "note": redacted(text.note),
            }
        result: Json = {"status": "done"}
        if self.delivery and not self.is_done:
            result = dict(_WRITE_OUTCOMES.get(self.delivery.state, _WRITE_OUTCOMES[Delivery.State.FAILED]))
        elif self.delivery and self.delivery.kind == "new_ticket":
            result["ticket_number"] = self.ticket_number
        if text.changes:
            result["edited_by_staff"] = {name: redacted(str(new)) for name, (_, new) in text.changes.items()}
        return result


def standings(conversation: Conversation) -> dict[int, Standing]:
    """By action id, oldest first."""
    actions = list(conversation.actions.in_full().order_by("pk"))
    decisions = Decision.objects.filter(action__in=actions).select_related("content", "actor").order_by("pk")
    latest = {decision.action_id: decision for decision in decisions}
    deliveries = Delivery.objects.in_bulk([each.pk for each in latest.values()], field_name="decision_id")
    return {action.pk: _standing(action, latest.get(action.pk), deliveries) for action in actions}


def awaits_customer(action: CandidateAction) -> bool:
    return action.state == State.PENDING and not action.in_queue


def propose(
    conversation: Conversation, action_type: str, entry: Json, fields: Fields, *, urgent: bool
) -> CandidateAction:
    earlier = [each for each in standings(conversation).values() if each.action.action_type == action_type]
    for each in earlier:
        if each.action.current.text.fields == fields and (each.phase != "settled" or each.is_done):
            raise ToolError("You have already asked for exactly this, so it was not asked for again.")
    action, proposal = begin(conversation, action_type, entry, urgent=urgent)
    cautions = _cautions(earlier)
    text = AssessmentText(fields=fields, quotes=[conversation.subject])
    routing.assess(action, proposal, "clean", text, cautions=cautions)
    if action.current.policy_mode == CUSTOMER_MODE and not cautions and ReviewOptions.load().automatic:
        move(action, in_queue=False)
    return action


def begin(
    conversation: Conversation, action_type: str, entry: Json, *, urgent: bool
) -> tuple[CandidateAction, Proposal]:
    priority = CandidateAction.Priority.URGENT if urgent else CandidateAction.Priority.NORMAL
    action = CandidateAction.objects.create(
        action_type=action_type, scope=conversation.scope, priority=priority
    )
    audit.record(
        "action.proposed", phrase("Proposed the action"), actor=None, subject=action, scope=action.scope
    )
    return action, routing.add_proposal(action, entry)


def leave_to_staff(conversation: Conversation) -> None:
    """The customer is no longer asked to confirm anything."""
    for action in conversation.actions.filter(state=State.PENDING, in_queue=False):
        move(action, in_queue=True)


def _standing(
    action: CandidateAction, decision: Decision | None, deliveries: dict[int, Delivery]
) -> Standing:
    if action.state == State.PENDING:
        return Standing(action, "customer" if awaits_customer(action) else "staff")
    now = timezone.now()
    delivery = deliveries.get(decision.pk) if decision else None
    if delivery and delivery.settled_at is None:
        if now < (until := delivery.not_before + PROMPT_WRITE):
            return Standing(action, "under_way", decision, delivery, until)
        return Standing(action, "delayed", decision, delivery)
    if decision and decision.actor_id and action.state == State.REJECTED:
        until = decision.created_at + timedelta(seconds=settings.UNDO_SECONDS)
        if now < until:  # A slip that is undone in time never reaches the customer.
            return Standing(action, "under_way", decision, until=until)
    return Standing(action, "settled", decision, delivery)


def _cautions(earlier: list[Standing]) -> list[Reason]:
    said: list[Phrase] = []
    by_staff = [each.decision for each in earlier if each.decision and each.decision.actor_id]
    if any(decision.kind == Decision.Kind.REJECT or decision.text.changes for decision in by_staff):
        said.append(phrase("A reviewer has already rejected or edited one like it in this conversation."))
    if any(each.delivery and each.phase == "settled" and not each.is_done for each in earlier):
        said.append(phrase("An earlier one in this conversation did not go through, and may yet."))
    if len(earlier) >= MOST_UNREVIEWED:
        said.append(phrase("This conversation has had %(count)s of these already.", count=len(earlier)))
    return [reason("conversation", each) for each in said]
