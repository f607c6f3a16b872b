"""Calls that put known things in the queue."""

from review.models import CandidateAction
from tests.review.factories import MAYA, TOM, call_json, deal_update, task

PRICE = "We've agreed the total is fifty-five thousand dollars."
DEMO = "If the budget is approved, I'll schedule a demo."
REDLINES = "I'll send the redlines next Friday."
TUESDAY = "2026-03-10T15:00:00-05:00"


def promises(propose, *things, **changes):
    """One call in which Maya promises to send each thing."""
    said = {thing: f"I'll send the {thing} tomorrow." for thing in things}
    call = call_json(*[(MAYA, words) for words in said.values()], (TOM, "Great, thanks."), **changes)
    return propose(*[task(words, f"Send the {thing}") for thing, words in said.items()], call=call)


def price_change(propose):
    call = call_json((MAYA, PRICE), (TOM, "Yes, agreed."))
    return propose(deal_update(PRICE, "amount", "fifty-five thousand dollars"), call=call)[0]


def conditional(propose):
    call = call_json((TOM, "Would a demo help?"), (MAYA, DEMO))
    return propose(task("I'll schedule a demo", "Schedule a demo", due_phrase=None), call=call)[0]


def ambiguous(propose):
    call = call_json((MAYA, REDLINES), (TOM, "Thanks."), started_at=TUESDAY)
    return propose(task(REDLINES, "Send the redlines", due_phrase="next Friday"), call=call)[0]


def now(action):
    return CandidateAction.objects.get(pk=action.pk)


def decide(client, action, step="approve", query="", **sent):
    data = {"version": action.version, **sent}
    return client.post(f"/queue/{action.pk}/{step}/{query}", data, headers={"HX-Request": "true"})


def shown(response):
    card = response.context["card"]
    return card and card.action


def listed(response):
    return response.context["window"].rows
