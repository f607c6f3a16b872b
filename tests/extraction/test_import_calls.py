import json
import os
import subprocess
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from core import jobs
from core.models import Heartbeat, Job
from core.values import phrase
from extraction.intake import PROCESS_CALL
from extraction.management.folders import Watcher
from extraction.models import Transcript
from tests.crm_sync.factories import a_deal
from tests.processes import COMMAND, Installation
from tests.review.factories import call_json


def talk(subject):
    return f"Maya Chen: I'll send the {subject} by Friday.\nTom Ruiz: Great, thanks."


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


@pytest.fixture
def run(db):
    """`run(*arguments)` is all that the command said, its last error included."""

    def import_calls(*arguments):
        said = StringIO()
        try:
            call_command("import_calls", *map(str, arguments), stdout=said, stderr=said)
        except CommandError as error:
            said.write(f"FAILED {error}")
        return said.getvalue()

    return import_calls


def test_a_bad_file_is_named_and_the_rest_go_on(run, tmp_path):
    write(
        tmp_path,
        {"a.txt": "", "b.vtt": b"\0\1\2\xff" * 50, "c.TXT": talk("quote"), "2026/d.md": talk("deck")},
    )
    said = run(tmp_path, tmp_path / "absent.txt")
    assert [name for name in ("a.txt: ", "b.vtt: ", "absent.txt: ") if name not in said] == []
    assert "Calls: 2 added, 3 refused." in said
    assert "FAILED" in said


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"started_at": "0001-01-01T00:00+08:00"}, "in the year 1"),
        ({"started_at": "9999-12-31T23:00-08:00"}, "in the year 9999"),
        ({"opportunity": {"id": "opp-1", "amount": "1e400"}}, "amount is too large"),
    ],
)
def test_a_value_that_cannot_be_stored_stops_its_own_file_only(run, tmp_path, changes, cause):
    write(tmp_path, {"a.json": json.dumps(call_json(**changes)), "b.txt": talk("quote")})
    said = run(tmp_path)
    assert (cause in said, "1 added, 1 refused" in said) == (True, True)


def test_what_lies_beside_transcripts_is_passed_over_unless_it_is_named(run, tmp_path):
    litter = {".DS_Store": b"\0", "~$call.docx": b"\0", "__MACOSX/call.txt": b"\0", "video.mp4": b"\0"}
    write(tmp_path, litter | {"call.txt": talk("quote"), "export": talk("deck")})
    said = run(tmp_path)
    assert "transcript: export, video.mp4." in said
    assert "FAILED" not in said
    assert "Calls: 1 added, 1 already here." in run(tmp_path / "export", tmp_path, tmp_path / "call.txt")


def test_a_files_name_cannot_drive_the_terminal(run, tmp_path):
    write(tmp_path, {"\x1b[2J[bold].txt": "", os.fsdecode(b"\xb1\xa8\xbc\xdb.txt"): talk("quote")})
    said = run(tmp_path)
    assert "/[2J[bold].txt: " in said
    assert "1 added" in said


@pytest.mark.parametrize("named", ["opp-7", "acme RENEWAL"])
def test_the_date_zone_deal_and_sellers_are_taken(run, tmp_path, named):
    deal = a_deal()
    write(tmp_path, {"call.txt": talk("quote")})
    when = ["--started-at", "2026-03-10T23:00", "--time-zone", "Asia/Shanghai"]
    run(tmp_path, *when, "--deal", named, "--seller", "Maya", "--backlog")
    call = Transcript.objects.get()
    assert (call.local_start.isoformat(), call.deal) == ("2026-03-10T23:00:00+08:00", deal)
    assert (call.seller.name, Job.objects.get().priority) == ("Maya Chen", Job.Priority.BACKLOG)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--deal", "Globex"], "no deal with the id or name"),
        (["--deal", "Twin"], "Several deals"),
        (["--started-at", "Tuesday"], "--started-at"),
        (["--started-at", "3/10/2026"], "--started-at"),
        (["--time-zone", "Mars/Olympus"], "--time-zone"),
        (["--batch"], "Batches need an OpenAI model"),
        (["--watch", "--started-at", "2026-03-10"], "Leave out --started-at"),
    ],
)
def test_a_wrong_option_imports_nothing(run, tmp_path, options, cause):
    a_deal("opp-1", name="Twin"), a_deal("opp-2", name="Twin")
    write(tmp_path, {"call.txt": talk("quote")})
    assert cause in run(tmp_path, *options).partition("FAILED")[2]
    assert not Transcript.objects.exists()


def test_it_says_why_calls_will_wait(run, tmp_path):
    write(tmp_path, {"a.txt": talk("quote"), "b.txt": talk("deck")})
    assert "No worker is running" in run(tmp_path / "a.txt")
    Heartbeat.objects.create(queue="extraction", seen_at=Transcript.objects.get().created_at)
    jobs.hold(PROCESS_CALL, phrase("The key is wrong."), actor=None)
    said = run(tmp_path / "b.txt")
    assert ("No worker" in said, "The key is wrong." in said) == (False, True)


def test_a_watched_file_is_given_once_it_has_stopped_growing(tmp_path):
    watcher, path = Watcher([tmp_path]), tmp_path / "call.txt"
    looks = []
    for content in ["Maya", talk("quote"), None, None, talk("other quote"), None]:
        if content:
            path.write_text(content)
        looks.append(bool(watcher.settled()))
    assert looks == [False, False, True, False, False, True]


def test_watching_takes_new_files_until_it_is_stopped(tmp_path):
    site, inbox = Installation(tmp_path), tmp_path / "inbox"
    inbox.mkdir()
    options = {
        "env": site.environment,
        "cwd": tmp_path,
        "stdout": subprocess.PIPE,
        "stderr": subprocess.STDOUT,
    }
    with subprocess.Popen([*COMMAND, "import_calls", "inbox", "--watch"], text=True, **options) as process:
        try:
            assert "No worker" in process.stdout.readline()
            assert "Watching" in process.stdout.readline()
            write(inbox, {"a.txt": "", "b.txt": talk("quote")})
            assert "empty" in process.stdout.readline()
            assert process.stdout.readline() == "inbox/b.txt: added\n"
        finally:
            process.terminate()
    assert process.returncode == 0
