"""A call as its seller checks it: every action that matters, as the queue's own cards."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from core.models import User
from crm_sync.models import Delivery
from extraction.models import Transcript
from review import routing
from review.highlights import ShownTurn, shown_turns
from review.models import CandidateAction, Decision
from review.queue.cards import Card
from review.queue.listing import cards_for
from review.sellers import merging

State = CandidateAction.State


class SellerCard(Card):
    @property
    def turns(self) -> list[ShownTurn]:
        """The talk around its quotes."""
        assessment, call = self.action.current, self.action.transcript
        assert call
        doubts = [finding.span for finding in assessment.text.findings if finding.span]
        return shown_turns(call.turns(assessment.revision), assessment.text.evidence, doubts)

    @cached_property
    def delivery(self) -> Delivery | None:
        if self.action.state != State.APPROVED:
            return None
        return Delivery.objects.filter(action_id=self.action.pk).order_by("pk").last()

    @property
    def may_undo(self) -> bool:
        last = self.decision
        if not (last and last.kind in {Decision.Kind.APPROVE, Decision.Kind.REJECT} and self.may_decide):
            return False
        return last.actor == self.user and (self.delivery is None or self.delivery.is_withdrawable)


@dataclass
class CallCheck:
    call: Transcript
    user: User

    @cached_property
    def actions(self) -> list[CandidateAction]:
        """A checklist takes the place of its first part. What the checks refused is left out."""
        every = list(
            cards_for(self.user)
            .filter(transcript=self.call)
            .prefetch_related("assessment__revision__text")
            .order_by("pk")
        )
        places = {part.merged_into_id: part.pk for part in reversed(every)}
        shown = (each for each in every if each.state not in {State.SUPERSEDED, State.REFUSED})
        kept = (each for each in shown if not each.current.is_erased)
        return sorted(kept, key=lambda action: places.get(action.pk, action.pk))

    @cached_property
    def cards(self) -> list[SellerCard]:
        """Their own to decide come first, and keep their places once they are decided."""
        cards = [SellerCard(routing.refreshed(action), self.user) for action in self.actions]
        return sorted(cards, key=lambda card: not card.may_decide)

    @cached_property
    def left(self) -> list[CandidateAction]:
        return [card.action for card in self.cards if card.may_decide and card.action.state == State.PENDING]

    @property
    def until(self) -> datetime | None:
        return min((each.with_seller_until for each in self.left if each.with_seller_until), default=None)

    @cached_property
    def mergeable(self) -> list[CandidateAction]:
        ids = merging.mergeable(self.call)
        tasks = [action for action in self.left if action.pk in ids]
        return tasks if len(tasks) > 1 else []
