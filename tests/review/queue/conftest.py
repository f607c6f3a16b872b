import pytest


@pytest.fixture
def dana(client_of, reviewer):
    return client_of(reviewer)


@pytest.fixture
def morgan(client_of, manager):
    return client_of(manager)
