import pytest
from django.test import Client

from core import accounts, triggers
from tests.core.factories import UserFactory

pytest_plugins = ["tests.browser"]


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
