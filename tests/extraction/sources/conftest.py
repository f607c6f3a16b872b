import pytest

from extraction.models import IntakeOptions
from tests.extraction.sources.polls import connect
from tests.stand_ins.fireflies import Fireflies
from tests.stand_ins.gong import Gong
from tests.stand_ins.zoom import Zoom


@pytest.fixture
def domains(db):
    return IntakeOptions.objects.create(pk=1, domains=["vendor.example"])


def _connected(kind):
    @pytest.fixture
    def service(settings, domains):
        with kind() as server:
            connect(settings, server)
            yield server

    return service


zoom, gong, fireflies = map(_connected, [Zoom, Gong, Fireflies])


@pytest.fixture(params=["zoom", "gong", "fireflies"])
def service(request):
    return request.getfixturevalue(request.param)
