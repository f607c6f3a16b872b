"""Actions that rest on words which a reviewer selected: those that the model missed, and rescued ones."""

from typing import Any

from django.db import transaction

from core import audit
from core.errors import Invalid
from core.models import User
from core.values import phrase
from extraction import offline
from extraction.call import Call
from extraction.models import Transcript
from extraction.response import proposed_actions
from extraction.verdicts import Span
from review import decisions, routing
from review.access import may_decide
from review.calls import proposing
from review.calls.checking import check_at, kind_named, words_at
from review.calls.details import lock
from review.kinds.call import call_of, words_in
from review.models import CandidateAction, Decision, Policy
from review.transitions import expect

LONGEST_SELECTION = 2000


@transaction.atomic
def add_action(
    transcript: Transcript, action_type: str, spans: list[Span], *, actor: User
) -> CandidateAction:
    """A pending action at these words, for the reviewer to complete. It overturns a waiting `no_action`."""
    transcript = lock(transcript, actor)
    call = transcript.call()
    entry = _draft(call, action_type, spans)
    if action_type == "no_action" or Policy.of(action_type).mode == "off":
        raise Invalid(phrase("This type of action cannot be added."))
    action = proposing.new_action(transcript, action_type)
    _propose(action, call, entry | _offline_reading(call, action_type, spans), spans, actor)
    audit.record(
        "action.added", phrase("Added a missed action"), actor=actor, subject=action, scope=action.scope
    )
    for nothing in transcript.actions.filter(action_type="no_action", state=CandidateAction.State.PENDING):
        if may_decide(actor, nothing):
            missed = Decision.Reason.MISSED_ACTION
            decisions.reject(nothing, actor=actor, version=nothing.version, reason=missed)
    return action


@transaction.atomic
def rescue(action: CandidateAction, spans: list[Span], *, actor: User, version: int) -> None:
    """Give a refused action real words. It keeps what it can of the model's proposal, and becomes pending."""
    action.transcript = lock(call_of(action), actor)
    expect(action, version, CandidateAction.State.REFUSED)
    call, proposed = action.transcript.call(), action.current.proposal.entry
    entry = _draft(call, action.action_type, spans)
    keys = entry.keys() - {"evidence", "confidence"}
    kept = {key: words for key in keys if (words := words_in(proposed or {}, key))}
    _propose(action, call, entry | kept, spans, actor)
    summary = phrase("Rescued the action with words from the call")
    audit.record("action.rescued", summary, actor=actor, subject=action, scope=action.scope)


def _propose(
    action: CandidateAction, call: Call, entry: dict[str, Any], spans: list[Span], actor: User
) -> None:
    proposal = routing.add_proposal(action, entry, author=actor)
    proposing.assess(action, proposal, check_at(call_of(action), call, entry, spans))


def _draft(call: Call, action_type: str, spans: list[Span]) -> dict[str, Any]:
    inside = all(
        0 <= s.turn < len(call.turns) and 0 <= s.start < s.end <= len(call.turns[s.turn].text) for s in spans
    )
    quotes = words_at(call, spans) if inside else []
    if not quotes or not all(quote.strip() for quote in quotes):
        raise Invalid(phrase("Select some words in the transcript first."))
    if sum(map(len, quotes)) > LONGEST_SELECTION:
        raise Invalid(phrase("Select %(limit)s characters at most.", limit=LONGEST_SELECTION))
    common = {"action_type": action_type, "evidence": quotes, "reason": "—", "confidence": 1.0}
    return common | kind_named(action_type).draft(call, " ".join(quotes), call.turns[spans[-1].turn].speaker)


def _offline_reading(call: Call, action_type: str, spans: list[Span]) -> dict[str, Any]:
    """A title, an owner and a deadline to start from, where the rules can see them in the selection."""
    turns = [
        call.turns[span.turn].model_copy(update={"text": words})
        for span, words in zip(spans, words_at(call, spans), strict=True)
    ]
    for entry in proposed_actions(offline.propose(call.model_copy(update={"turns": turns}))):
        if isinstance(entry, dict) and entry["action_type"] == action_type:
            return {key: value for key, value in entry.items() if key not in {"evidence", "reason"}}
    return {}
