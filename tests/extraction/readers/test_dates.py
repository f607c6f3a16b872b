import json
from io import StringIO
from zoneinfo import ZoneInfo

import pytest
from django.core.management import call_command

from extraction.readers import read_transcript
from tests.extraction.readers.layouts import LAYOUTS

NEW_YORK = ZoneInfo("America/New_York")
TALK = "Ana: Hello.\nTom: Hi."


def started(content, name=""):
    moment = read_transcript(content.encode(), name=name, time_zone=NEW_YORK).started_at
    return moment and moment.isoformat(timespec="minutes")


@pytest.mark.parametrize(
    ("layout", "expected"),
    [
        ("teams.txt", "2026-03-04T15:00-05:00"),
        ("meet.txt", "2026-03-04T15:00-05:00"),
        ("meet.md", "2026-03-04T00:00-05:00"),
        ("otter.txt", "2026-03-04T15:00-05:00"),
        ("gong.txt", "2026-03-04T00:00-05:00"),
        ("feishu.txt", "2026-03-04T14:24-05:00"),
        ("feishu-api.txt", "2026-03-04T14:24+08:00"),
        ("tingwu.txt", "2026-03-04T17:24-05:00"),
        ("chinese.txt", "2026-03-04T00:00-05:00"),
        ("fireflies-api.json", "2026-03-04T10:00-05:00"),
        ("fathom.txt", None),
        ("zoom.vtt", None),
    ],
)
def test_the_date_comes_from_the_file(layout, expected):
    assert started(LAYOUTS[layout][0]) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("GMT20241101-013700_Recording.transcript.vtt", "2024-10-31T21:37-04:00"),
        ("20260304150000-客户会议.txt", "2026-03-04T15:00-05:00"),
        ("Acme 2026-03-04.txt", "2026-03-04T00:00-05:00"),
        ("Acme 03-04-2026.txt", None),
        ("Acme 2026-02-30.txt", None),
    ],
)
def test_or_else_from_its_name(name, expected):
    assert started(TALK, name) == expected


def test_the_content_outranks_the_name():
    assert started(f"Date: 25/03/2026\n\n{TALK}", "2026-04-01.txt") == "2026-03-25T00:00-04:00"


def test_the_day_of_the_export_is_not_the_calls():
    assert started("# Exported: 2026-04-01\nspeaker,text\nAna,Hello.") is None


def test_a_date_that_is_only_spoken_is_not_the_calls():
    assert started("Ana: We sign on 2026-06-30.\nTom: Yes.") is None


def test_the_read_command_prints_the_call_with_the_time_that_it_is_given(tmp_path):
    path, out = tmp_path / "2026-01-01 Acme.txt", StringIO()
    path.write_text(TALK)
    call_command("read", path, started_at="2026-03-10T15:00", time_zone="Asia/Shanghai", stdout=out)
    call = json.loads(out.getvalue())
    assert call["started_at"] == "2026-03-10T15:00:00+08:00"
    assert call["turns"][1] == {"speaker": "Tom", "text": "Hi.", "start": None}
