"""What each release stored still opens. Add a backup to `stored/` at a release, and never change one."""

import gzip
import json
import re
from pathlib import Path

import httpx2
import pytest

from tests.processes import Installation

PAGES = {
    "extraction.transcript": "/calls/{}/",
    "review.candidateaction": "/actions/{}/",
    "support.conversation": "/support/{}/",
    "evaluation.sample": "/quality/samples/{}/",
    "evaluation.trial": "/quality/evaluations/{}/",
    "evaluation.replay": "/quality/replays/{}/",
}
each_backup = pytest.mark.parametrize(
    "backup", sorted(Path(__file__).with_name("stored").iterdir()), ids=lambda path: path.name
)


def rows_in(backup):
    with gzip.open(backup) as file:
        tables = [line for line in map(json.loads, file) if "rows" in line]
    return {
        (table["model"], row[0]): dict(zip(table["columns"], row, strict=True))
        for table in tables
        for row in table["rows"]
    }


def assert_restored_whole(site, backup):
    assert site.run("restore", backup, "--moved").stderr == ""
    site.run("backup", "migrated.gz")
    now = rows_in(site.folder / "migrated.gz")
    assert [key for key, row in rows_in(backup).items() if not row.items() <= now.get(key, {}).items()] == []


@each_backup
def test_it_opens_whole_on_postgresql(tmp_path, backup, postgres):
    assert_restored_whole(Installation(tmp_path, DATABASE_URL=postgres.new_database()), backup)


@each_backup
def test_it_opens_whole_on_sqlite_and_its_pages_show(tmp_path, backup):
    site, then = Installation(tmp_path), rows_in(backup)
    assert_restored_whole(site, backup)
    password = re.search(r"Password: (\S+)", site.run("adduser", "ada", "--role", "admin").stdout)[1]
    with site.serving() as server, httpx2.Client(base_url=server.url, trust_env=False, timeout=30) as web:
        csrf = {"X-CSRFToken": web.get("/sign-in/").cookies["csrftoken"]}
        web.post("/sign-in/", data={"username": "ada", "password": password}, headers=csrf)
        pages = [PAGES[model].format(pk) for model, pk in then if model in PAGES]
        assert {model for model, _ in then} >= PAGES.keys()
        assert [page for page in pages if web.get(page).status_code != 200] == []
