"""All that has happened to one action, in order."""

import json
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Prefetch

from crm_sync.models import Delivery, DeliveryAttempt
from review.models import Assessment, CandidateAction, Decision, Proposal
from review.oversight.fields import Edit, Line, Wording, sides_of
from review.rule import Reason


@dataclass(frozen=True)
class Proposed:
    template = "proposed"
    at: datetime
    proposal: Proposal
    rationale: str

    @property
    def entry(self) -> str:
        """As the model gave it. A lone surrogate, which no page could carry, stays an escape."""
        if self.proposal.content.data is None:
            return ""
        text = json.dumps(self.proposal.entry, ensure_ascii=False, indent=2)
        return text.encode(errors="backslashreplace").decode()


@dataclass(frozen=True)
class Checked:
    template = "checked"
    at: datetime
    assessment: Assessment
    reasons: list[Reason]


@dataclass(frozen=True)
class Decided:
    template = "decided"
    at: datetime
    decision: Decision
    edits: list[Edit]
    delivery: Delivery | None


@dataclass(frozen=True)
class Story:
    steps: list[Proposed | Checked | Decided]
    lines: list[Line]
    """The fields as they were approved or, until then, as proposed."""
    deliveries: list[Delivery]
    last_decision: Decision | None

    @property
    def stuck(self) -> list[Delivery]:
        return [delivery for delivery in self.deliveries if delivery.needs_person]

    @property
    def can_be_undone(self) -> bool:
        last = self.last_decision
        if last is None or last.kind not in {Decision.Kind.APPROVE, Decision.Kind.REJECT}:
            return False
        return all(
            each.is_withdrawable or each.state == Delivery.State.CANCELLED
            for each in self.deliveries
            if each.decision_id == last.pk
        )


def story_of(action: CandidateAction) -> Story:
    proposals = action.proposals.select_related("content", "author", "run__content").order_by("pk")
    assessments = action.assessments.select_related("content").order_by("pk")
    rationales = {each.proposal_id: each.text.rationale for each in assessments}
    decisions = list(action.decisions.select_related("content", "actor").order_by("pk"))
    attempts = Prefetch("attempts", DeliveryAttempt.objects.select_related("note").order_by("pk"))
    writes = Delivery.objects.filter(action_id=action.pk).select_related("payload").prefetch_related(attempts)
    deliveries = {delivery.decision_id: delivery for delivery in writes.order_by("pk")}

    fields = action.current.text.fields
    approvals = [each for each in decisions if each.kind == Decision.Kind.APPROVE]
    if approvals and action.state == CandidateAction.State.APPROVED:
        fields = approvals[-1].text.fields
    wording = Wording([fields, *(side for each in decisions for side in sides_of(each.text.changes))])

    steps: list[Proposed | Checked | Decided] = [
        *(Proposed(each.created_at, each, rationales.get(each.pk, "")) for each in proposals),
        *(Checked(each.created_at, each, _reasons(action, each)) for each in assessments),
        *(
            Decided(each.created_at, each, wording.edits(each.text.changes, fields), deliveries.get(each.pk))
            for each in decisions
        ),
    ]
    return Story(
        steps=sorted(steps, key=lambda step: step.at),
        lines=wording.lines(fields),
        deliveries=list(deliveries.values()),
        last_decision=decisions[-1] if decisions else None,
    )


def _reasons(action: CandidateAction, assessment: Assessment) -> list[Reason]:
    return assessment.open_reasons if action.in_queue else assessment.text.reasons
