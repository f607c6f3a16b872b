"""A call of Li's. Every part of it says Zephyr, so that a leak to another seller shows."""

from core import jobs
from crm_sync.models import Company, Deal, Owner
from review import decisions
from tests.review.factories import STAGES, call_json, deal_update, task
from tests.review.queue.calls import now

LI, PIA = "Li Wei", "Pia Zephyr"
PLAN, DECK = "I'll send the Zephyr plan tomorrow.", "I'll send the Zephyr deck tomorrow."
PRICE = "We've agreed the total is ninety thousand dollars."
HX = {"HX-Request": "true"}


def lis_call(**changes):
    details = {
        "id": "zephyr-1",
        "title": "Zephyr kickoff",
        "participants": [
            {"name": LI, "side": "seller", "email": "Li@Vendor.example"},
            {"name": PIA, "side": "buyer", "email": "pia@zephyr.example"},
        ],
        "opportunity": {"id": "opp-9", "name": "Zephyr rollout", "amount": "70000", "stages": STAGES},
    }
    return call_json((LI, PLAN), (LI, DECK), (LI, PRICE), (PIA, "Yes, agreed."), **details | changes)


def lis_actions(propose, reviewer):
    """A written task, a pending task and a written deal change."""
    actions = propose(
        task(PLAN, "Send the Zephyr plan", LI),
        task(DECK, "Send the Zephyr deck", LI),
        deal_update(PRICE, "amount", "ninety thousand dollars"),
        call=lis_call(),
    )
    owner, company = Owner.objects.get(name=LI), Company.objects.create(name="Zephyr Ltd")
    Deal.objects.filter(external_id="opp-9").update(owner=owner, company=company)
    for action in actions[::2]:
        decisions.approve(action, actor=reviewer, version=action.version)
    jobs.run_due()
    return [now(action) for action in actions]


def press(client, action, step="approve", **sent):
    return client.post(f"/actions/{action.pk}/check/{step}/", {"version": action.version, **sent}, headers=HX)
