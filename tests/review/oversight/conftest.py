import pytest

from core import jobs
from crm_sync.models import Owner, Task
from review import decisions
from tests.review.factories import MAYA, TOM, call_json, deal_update, task

PRICE = "The contract amount is 55,000 dollars."


@pytest.fixture
def approved(propose, reviewer):
    """`approved(proposal, call=...)` is an action that Dana approved, once its write has been made."""

    def run(proposal, call=None, **edits):
        [action] = propose(proposal, call=call)
        decisions.approve(action, actor=reviewer, version=action.version, edits=edits)
        jobs.run_due()
        return action

    return run


@pytest.fixture
def sellers(db):
    people = {MAYA: "maya@vendor.example", "Sam Okafor": "sam@vendor.example"}
    return [Owner.objects.create(name=name, email=email) for name, email in people.items()]


@pytest.fixture
def a_task(approved, sellers):
    """`a_task(**edits)` is a task of Maya's that is in the CRM."""
    return lambda **edits: Task.objects.get(action_id=approved(task(), **edits).pk)


@pytest.fixture
def a_deal_change(approved):
    """Takes the amount from 40,000 to 55,000."""
    turns = [(TOM, "So where do we land?"), (MAYA, PRICE), (TOM, "Agreed.")]
    return lambda: approved(deal_update(PRICE, "amount", "55,000 dollars"), call_json(*turns))
