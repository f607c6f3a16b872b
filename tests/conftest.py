import pytest
from django.db import connection
from django.test import Client
from django.utils import translation

from core import accounts, triggers
from tests.core.factories import UserFactory

pytest_plugins = ["tests.browser", "tests.stand_ins.model"]


def pytest_collection_modifyitems(items):
    """The run on PostgreSQL leaves out the slow browser tests, and those that touch no database."""
    if connection.vendor == "postgresql":
        fixtures = {"db", "transactional_db", "live_server"}
        items[:] = [
            item
            for item in items
            if (item.get_closest_marker("django_db") or fixtures & set(item.fixturenames))
            and "browser" not in item.fixturenames
        ]


@pytest.fixture(autouse=True)
def _let_committed_rows_be_flushed(request):
    """A test that really commits is cleaned up by deleting rows, which the triggers would refuse."""
    marker = request.node.get_closest_marker("django_db")
    commits = {"transactional_db", "live_server"} & set(request.fixturenames)
    if not commits and not (marker and marker.kwargs.get("transaction")):
        yield
        return
    request.getfixturevalue("transactional_db")
    yield
    triggers.remove()


@pytest.fixture(autouse=True)
def _forget_the_language():
    """A request from the test client leaves its language active in the test's own thread."""
    yield
    translation.deactivate()


@pytest.fixture
def reviewer(db):
    return UserFactory(username="dana", role="reviewer")


@pytest.fixture
def manager(db):
    return UserFactory(username="morgan", role="manager")


@pytest.fixture
def admin(db):
    return UserFactory(username="ada", role="admin")


@pytest.fixture
def client_of():
    """`client_of(user)` is a test client that is signed in."""

    def sign_in(user):
        client = Client()
        client.force_login(user)
        return client

    return sign_in


@pytest.fixture
def api_of():
    """`api_of(user)` is a test client that sends the user's token."""
    return lambda user: Client(
        headers={"Authorization": f"Bearer {accounts.issue_token(user, 'tests', actor=None)}"}
    )


@pytest.fixture
def model(db, settings, model_server):
    """The configured model: a scripted server, reached through the real SDK."""
    settings.MODEL = model_server.settings()
    return model_server


@pytest.fixture
def propose(model):
    """`propose(*actions, call=...)` has the model say that of a call, and returns the stored actions."""
    from tests.review.factories import call_json, process

    def run(*actions, call=None):
        model.script({"actions": list(actions)})
        return list(process(call or call_json()).actions.order_by("pk"))

    return run
