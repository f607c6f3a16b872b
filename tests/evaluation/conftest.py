import pytest

from review import decisions, policies
from tests.review.factories import call_json, task


@pytest.fixture
def decide(reviewer):
    """`decide(action)` approves, with any edits; `decide(action, reason)` rejects."""

    def as_reviewer(action, reason=None, **edits):
        action.refresh_from_db()
        if reason:
            return decisions.reject(action, actor=reviewer, version=action.version, reason=reason)
        return decisions.approve(action, actor=reviewer, version=action.version, edits=edits)

    return as_reviewer


@pytest.fixture
def one_task(propose):
    """A proposed task on a deal of its own, so that no other is its repeat."""

    def run(**changes):
        call = call_json()
        call["opportunity"]["id"] = f"deal-of-{call['id']}"
        return propose(task(**changes), call=call)[0]

    return run


@pytest.fixture
def automate(admin, model):
    return lambda **changes: policies.set_policy("create_task", actor=admin, mode="auto", **changes)
