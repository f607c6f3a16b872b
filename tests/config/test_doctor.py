import socket
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from core.models import Heartbeat
from tests.processes import Installation
from tests.review.factories import call_json, process
from tests.stand_ins.model import KEY, Fail


def lines_of(output):
    """Each line's verdict and words, by its name."""
    return {line.split()[1]: (line.split()[0], line) for line in output.splitlines()}


def problems():
    said, failed = StringIO(), False
    try:
        call_command("doctor", stdout=said)
    except CommandError:
        failed = True
    found = {name: line for name, (verdict, line) in lines_of(said.getvalue()).items() if verdict != "ok"}
    assert failed == bool(found)
    return found


@pytest.fixture
def workers(db, settings):
    for queue in settings.JOB_THREADS:
        Heartbeat.objects.create(queue=queue, seen_at=timezone.now())


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


def test_a_new_installation_has_no_problem(db):
    assert problems() == {}


def test_a_queue_that_has_lost_its_worker_is_named(workers):
    assert problems() == {}
    Heartbeat.objects.filter(queue="delivery").delete()
    assert "for delivery. Start `countersign serve`" in problems()["Worker"]


def test_the_model_is_asked(workers, model):
    model.script({"ready": True})
    assert problems() == {}
    model.key = "another"
    line = problems()["Model"]
    assert ("key" in line, KEY in line) == (True, False)


@pytest.mark.parametrize(
    ("step", "way_out"), [(Fail(429, "insufficient_quota"), "presses Resume"), ("Not JSON.", "Dead letters")]
)
def test_held_and_failed_calls_come_with_their_way_out(workers, model, step, way_out):
    model.script(step, {"ready": True})
    process(call_json())
    assert way_out in problems()["Calls"]


def test_servers_that_are_down_each_get_a_line_without_their_password(tmp_path, closed_port):
    address = f"user:hunter2@127.0.0.1:{closed_port}"
    urls = {
        "DATABASE_URL": f"postgres://{address}/countersign",
        "REDIS_URL": f"redis://{address}",
        "EMAIL_URL": f"smtp://{address}",
    }
    result = Installation(tmp_path, **urls).run("doctor")
    lines = lines_of(result.stdout)
    for name, variable in zip(["Database", "Broker", "Mail"], urls, strict=True):
        assert (lines[name][0], variable in lines[name][1]) == ("PROBLEM", True)
    assert result.returncode == 1
    assert [words for words in ("hunter2", "Traceback") if words in result.stdout + result.stderr] == []
