"""The connector suite, against a real BottleCRM."""

import pytest

from tests.crm_sync.crms import connected, furnish
from tests.crm_sync.test_connectors import *  # noqa: F403
from tests.live import local_crm
from tests.stand_ins.crm.desks import BottleDesk
from tests.stand_ins.smtp import smtp  # noqa: F401

pytestmark = pytest.mark.live


@pytest.fixture(scope="module")
def server():
    if not local_crm.install():
        pytest.skip("BottleCRM needs Python 3.12 or newer, or micromamba to install it")
    with local_crm.serving() as address_and_token:
        yield address_and_token


@pytest.fixture
def crm(db, settings, server):
    with connected(BottleDesk(*server), settings) as desk:
        desk.empty()
        yield furnish(desk)


@pytest.fixture
def outside(crm):
    return crm
