"""The checks: does the call support what a model proposes? Plain functions of the call and the response."""

from collections.abc import Sequence

from core.values import phrase
from extraction.call import Call
from extraction.checks.findings import duplicate
from extraction.checks.gate import Gate, refusal
from extraction.checks.quotes import Quotes
from extraction.checks.script import Script
from extraction.contract import MAX_ACTIONS, MAX_QUOTE_LENGTH
from extraction.response import InvalidResponse, proposed_actions
from extraction.verdicts import CheckedAction, Span, Verification

__all__ = ["CHECKS_VERSION", "check_actions", "locate_quote", "same_thing", "verify"]

# Raise this when the same call and response could get another verdict.
CHECKS_VERSION = 3


def verify(call: Call, response: object) -> Verification:
    """Judge a model's response, as raw text or already parsed. Whatever it holds, this does not raise."""
    try:
        actions = proposed_actions(response)
    except InvalidResponse as error:
        return Verification(status=error.status, error=str(error.reason))
    return Verification(status="ok", actions=check_actions(call, actions))


def check_actions(call: Call, actions: Sequence[object]) -> list[CheckedAction]:
    """One result for each raw entry, in order. Entries past the limit are refused unread."""
    gate = Gate(Script(call), actions)
    too_many = phrase("Only the first %(limit)s actions of a response are checked.", limit=MAX_ACTIONS)
    return [
        gate.check(entry) if n < MAX_ACTIONS else refusal(entry, too_many) for n, entry in enumerate(actions)
    ]


def locate_quote(call: Call, quote: str, *, near: bool = False) -> list[Span]:
    """Where a quote first stands in a call, one span for each turn it covers. `near` allows a near match."""
    script = Script(call)
    places = Quotes(script).find(quote) if len(quote) <= MAX_QUOTE_LENGTH else []
    return script.spans(places[0].start, places[0].end) if places and (near or places[0].exact) else []


def same_thing(title: str, other: str, call: Call | None = None) -> bool:
    """Whether two titles ask for the same thing. Given the call, its people's names are set aside."""
    script = Script((call or Call(turns=[])).model_copy(update={"turns": []}))
    return duplicate.same_thing(script.read(title), script.read(other))
