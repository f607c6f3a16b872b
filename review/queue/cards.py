"""An action as one person sees it before deciding: what `review/queue/card.html` draws."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from core.models import User
from crm_sync import directory
from extraction import suggestions
from review.access import may_decide, may_see
from review.kinds.base import ACTION_KINDS, ActionKind
from review.kinds.deal import allowed_fields
from review.models import CandidateAction, Decision, Policy
from review.oversight.fields import Line, Wording
from review.queue import claims
from review.queue.forms import ActionForm, form_for
from review.rule import Reason

State = CandidateAction.State

REJECTION_REASONS: list[Decision.Reason] = [
    each for each in Decision.Reason if each != Decision.Reason.MISSED_ACTION
]


@dataclass
class Card:
    action: CandidateAction
    user: User
    sent: Mapping[str, Any] | None = None
    problem: str = ""
    """Why the last attempt to decide it was turned down."""

    @cached_property
    def may_decide(self) -> bool:
        return may_decide(self.user, self.action)

    @cached_property
    def form(self) -> ActionForm | None:
        is_open = self.action.state == State.PENDING and self.may_decide
        return form_for(self.action, self.user, self.sent) if is_open else None

    @cached_property
    def cautions(self) -> list[Reason]:
        """As of now: an item can grow old, or a CRM field change, while it waits."""
        if self.form is None:
            return []
        filled = {name: value for name, value in self.form.shown.items() if value is not None}
        return self.action.kind.cautions(self.action, self.form.proposed | filled)

    @cached_property
    def likely_deal(self) -> suggestions.Suggestion | None:
        call = self.action.transcript
        found = suggestions.clear_favourite(call) if call and not call.linked else None
        return found if found and may_see(self.user, found.deal) else None

    @property
    def reasons(self) -> list[Reason]:
        said = {each.code for each in self.cautions}
        return [each for each in self.action.current.open_reasons if each.code not in said]

    @property
    def confidence(self) -> float | None:
        """Under automation, a confidence above the threshold would give a spot check away."""
        assessment = self.action.current
        return None if assessment.policy_mode == "auto" else assessment.proposal.confidence

    @cached_property
    def holder(self) -> User | None:
        return claims.holder(self.action, self.user)

    @cached_property
    def decision(self) -> Decision | None:
        if self.action.in_queue:
            return None
        return self.action.decisions.select_related("actor", "content").order_by("pk").last()

    @property
    def lines(self) -> list[Line]:
        """The fields of an action that can no longer be edited."""
        fields = (self.decision and self.decision.text.fields) or self.action.current.text.fields
        return Wording([fields]).lines(fields)

    @property
    def claimed_quotes(self) -> list[str]:
        """What the model said it heard, for finding the real words of a refused action."""
        entry = self.action.current.proposal.entry
        quotes = entry.get("evidence") if isinstance(entry, dict) else None
        return [each for each in quotes if isinstance(each, str)] if isinstance(quotes, list) else []

    @property
    def rejection_reasons(self) -> list[Decision.Reason]:
        if self.action.action_type == "no_action":
            return [Decision.Reason.MISSED_ACTION, Decision.Reason.OTHER]
        from_a_call = self.action.transcript_id is not None
        return [each for each in REJECTION_REASONS if from_a_call or each != Decision.Reason.NOT_AGREED]


def addable_kinds() -> list[ActionKind[Any]]:
    """What a reviewer may add at words that the model missed."""
    possible = {
        "create_task": directory.supports("new_task"),
        "update_opportunity": bool(allowed_fields()),
        "send_follow_up": directory.supports("email"),
    }
    off = set(Policy.objects.filter(mode="off").values_list("action_type", flat=True))
    return [ACTION_KINDS[name] for name, can in possible.items() if can and name not in off]
