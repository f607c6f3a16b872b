import pytest

from tests.core.factories import UserFactory
from tests.extraction.sources.conftest import domains, zoom  # noqa: F401
from tests.stand_ins.smtp import smtp  # noqa: F401


@pytest.fixture
def maya(db):
    return UserFactory(username="maya", role="seller", first_name="Maya", last_name="Chen", team="West")


@pytest.fixture
def li(db):
    return UserFactory(username="li", role="seller", first_name="Li", last_name="Wei", team="East")
