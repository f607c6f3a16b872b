"""PostgreSQL, Redis, a web process and two workers, as a team runs them."""

import json
import secrets

import httpx2

from tests.processes import Installation, eventually
from tests.review.factories import MAYA, PROMISE, TOM, call_json, task
from tests.stand_ins.model import Fail

CALLS = 8


def test_two_workers_write_each_task_once_and_log_no_text_or_secret(tmp_path, postgres, redis, model_server):
    marker = f"marker{secrets.token_hex(8)}"
    site = Installation(
        tmp_path,
        **model_server.environment(),
        DATABASE_URL=postgres.new_database().replace("postgres@", f"postgres:{marker}@"),
        REDIS_URL=redis.url(),
        EMAIL_URL=f"smtp://mailer:{marker}@127.0.0.1:9",
        COUNTERSIGN_SECRET_KEY=marker * 3,
        COUNTERSIGN_CRM_TOKEN=marker,
        COUNTERSIGN_LOG_FORMAT="json",
        COUNTERSIGN_LOG_LEVEL="INFO",
        COUNTERSIGN_UNDO_SECONDS="0",
    )
    assert "countersign migrate" in site.run("worker").stderr
    site.run("migrate")
    token = site.token()
    model_server.script(Fail(500, message=marker), *[{"actions": [task(reason=marker)]}] * CALLS)
    log = tmp_path / "log"

    with (
        log.open("a") as site.log,
        site.working() as first,
        site.working(),
        site.serving("--no-worker") as web,
    ):
        api = web.api(token)
        for _ in range(CALLS):
            api.post("/calls", json=call_json((TOM, f"We are {marker}."), (MAYA, PROMISE), title=marker))
        api.post("/calls", json={"turns": marker})
        httpx2.post(f"{web.url}sign-in/", data={"username": marker, "password": marker}, trust_env=False)
        redis.flush()
        eventually(lambda: len(api.get("/actions").json()["items"]) == CALLS)
        for action in api.get("/actions").json()["items"]:
            api.post(f"/actions/{action['id']}/approve", json={"version": action["version"]})
        first.terminate()
        assert first.wait(60) == 0
        eventually(
            lambda: [each["delivery"] for each in api.get("/tasks").json()["items"]] == ["done"] * CALLS
        )
        metrics = api.get(f"{web.url}metrics").text

        postgres.stop()
        assert httpx2.get(f"{web.url}readyz", trust_env=False).status_code == 503
        postgres.start()
        eventually(lambda: httpx2.get(f"{web.url}readyz", trust_env=False).status_code == 200)

    assert len(model_server.requests) == CALLS + 1
    assert "countersign_jobs_waiting" in metrics
    assert not [
        text for text in (marker, token, model_server.key, "SOC 2") if text in log.read_text() + metrics
    ]
    lines = [json.loads(line) for line in log.read_text().splitlines()]
    story = sorted(
        (line for line in lines if line.get("scope") == "call:1"), key=lambda line: line["timestamp"]
    )
    assert [line["event"] for line in story] == ["call.added", "call.read", "action.approve", "write.done"]


def test_the_deployment_checklist_is_clean_behind_a_tls_proxy(tmp_path):
    site = Installation(tmp_path, COUNTERSIGN_BASE_URL="https://countersign.vendor.example")
    result = site.run("check", "--deploy", "--fail-level", "WARNING")
    assert (result.returncode, result.stderr) == (0, "")
