import pytest

from benchmarks.servers import Postgres, Redis
from tests.programs import need


@pytest.fixture(scope="module")
def postgres():
    need("postgres")
    with Postgres(durable=False) as server:
        yield server


@pytest.fixture
def redis():
    need("redis-server")
    with Redis() as server:
        yield server
