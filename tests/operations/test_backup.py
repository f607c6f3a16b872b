import gzip
import json

from core import jobs
from crm_sync.delivery.switch import set_writes
from crm_sync.models import CrmTask, Delivery
from operations import recovery
from review import decisions
from tests.processes import Installation, eventually
from tests.review.factories import MAYA, call_json, task


def rows_in(backup):
    """Every row, but for those that a migration adds to any database."""
    with gzip.open(backup) as file:
        tables = [line for line in map(json.loads, file) if "rows" in line]
    return sorted((each["model"], json.dumps(row, sort_keys=True)) for each in tables for row in each["rows"])


def test_a_team_moves_everything_from_sqlite_to_postgresql(tmp_path, postgres):
    old = Installation(tmp_path, COUNTERSIGN_UNDO_SECONDS="0")
    token = old.token()
    with old.serving() as server:
        api = server.api(token)
        for words in ["I'll send the quote tomorrow.", "我明天把报价发给您。👍"]:
            api.post("/calls", json=call_json((MAYA, words)))
        eventually(lambda: len(api.get("/actions").json()["items"]) == 2)
        written, waiting = api.get("/actions").json()["items"]
        api.post(f"/actions/{written['id']}/approve", json={"version": written["version"]})
        eventually(lambda: api.get("/tasks").json()["items"][0]["delivery"] == "done")
    assert "Saved" in old.run("backup", "old.gz").stdout

    new = Installation(tmp_path, DATABASE_URL=postgres.new_database(), COUNTERSIGN_UNDO_SECONDS="0")
    (tmp_path / "cut.gz").write_bytes((tmp_path / "old.gz").read_bytes()[:-200])
    assert "cut short" in new.run("restore", "cut.gz").stderr
    assert "Restored" in new.run("restore", "old.gz", "--moved").stdout
    assert "needs an empty database" in new.run("restore", "old.gz").stderr
    new.run("backup", "new.gz")
    assert rows_in(tmp_path / "new.gz") == rows_in(tmp_path / "old.gz")

    with new.serving() as server:
        api = server.api(token)
        assert api.post(f"/actions/{waiting['id']}/approve", json={"version": waiting["version"]}).is_success
        eventually(lambda: [each["delivery"] for each in api.get("/tasks").json()["items"]] == ["done"] * 2)


def test_a_restore_pauses_writes_and_looks_up_the_unfinished_ones(propose, reviewer, admin, settings):
    settings.CRM = settings.CRM.model_copy(update={"crm_settle_seconds": 0})
    [action] = propose(task())
    decisions.approve(action, actor=reviewer, version=action.version)

    assert recovery.distrust_unfinished_writes() == 1
    jobs.run_due()
    assert (Delivery.objects.get().state, CrmTask.objects.count()) == ("unknown", 0)

    set_writes(True, actor=admin)
    jobs.run_due()
    assert (Delivery.objects.get().state, CrmTask.objects.count()) == ("done", 1)


def test_an_action_older_than_a_restore_is_looked_up_before_it_is_written(propose, reviewer):
    [older] = propose(task())
    recovery.distrust_unfinished_writes()
    [newer] = propose(task())
    for action in (older, newer):
        decisions.approve(action, actor=reviewer, version=action.version)
    assert [each.doubted_at is not None for each in Delivery.objects.order_by("pk")] == [True, False]
