import json
import re

import pytest
from django.core.management import get_commands

from tests.processes import Installation
from tests.review.factories import call_json, task


@pytest.fixture
def site(tmp_path):
    return Installation(tmp_path)


def test_the_usage_names_the_commands_of_the_product(site):
    packages = {"config", "core", "extraction", "crm_sync", "review", "support", "evaluation", "operations"}
    ours = {name for name, app in get_commands().items() if app in packages} - {"makemessages"}
    assert ours - set(re.findall(r"\w+", site.run().stdout)) == set()
    assert "createsuperuser" not in site.run("--help").stdout


def test_verify_answers_every_line_and_needs_no_data_folder(site):
    good = json.dumps({"id": "a", "call": call_json(), "response": {"actions": [task()]}})
    prose = json.dumps({"id": "b", "call": call_json(), "response": "Here you go"})
    result = site.run("verify", "-", stdin=f'\ufeff{good}\r\n\r\n{{"id": "x"}}\n{prose}')
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(line["id"], line["status"]) for line in lines] == [
        ("a", "ok"),
        ("x", "invalid_input"),
        ("b", "invalid_json"),
    ]
    assert (result.returncode, site.data_dir.exists()) == (1, False)


def test_read_and_extract_store_nothing_and_go_on_past_a_bad_file(site):
    (site.folder / "call.txt").write_text("Ana: I'll send the quote by Friday.\nBo: Thanks.")
    (site.folder / "empty.txt").touch()
    assert [turn["speaker"] for turn in json.loads(site.run("read", "call.txt").stdout)["turns"]] == [
        "Ana",
        "Bo",
    ]

    result = site.run("extract", "empty.txt", "call.txt", "--json", "--started-at", "2026-03-10T15:00-05:00")
    failed, extracted = map(json.loads, result.stdout.splitlines())
    assert "empty" in failed["error"]
    assert (extracted["actions"][0]["due_date"], len(extracted["call"]["turns"])) == ("2026-03-13", 2)
    assert "Ana" in site.run("extract", "call.txt").stdout
    assert not site.data_dir.exists()


def test_bad_settings_name_the_variable(tmp_path):
    (tmp_path / ".env").write_text("COUNTERSIGN_CRM=pipedrive")
    result = Installation(tmp_path).run("serve")
    assert result.returncode == 1
    assert "COUNTERSIGN_CRM" in result.stderr
    assert "Traceback" not in result.stderr


def test_adduser_refuses_a_name_that_is_taken_and_worker_says_what_it_needs(site):
    assert site.token("dana").startswith("cs_")
    assert "already exists" in site.run("adduser", "dana", "--role", "reviewer").stderr
    assert "REDIS_URL" in site.run("worker").stderr


def test_verify_names_what_is_wrong_with_a_line(site):
    (site.folder / "lines.jsonl").write_bytes(b'[1]\n{"id": \n' + '{"id": "报价"}'.encode("gbk"))
    errors = [json.loads(line)["error"] for line in site.run("verify", "lines.jsonl").stdout.splitlines()]
    assert errors == [
        "Line 1: This must be an object with “call” and “response”.",
        "Line 2: This is not JSON: Expecting value: line 1 column 8 (char 7)",
        "Line 3: This is not UTF-8 text. Save it as UTF-8.",
    ]
