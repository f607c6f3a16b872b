import os
import time
from datetime import timedelta

import pytest
from django.utils import timezone

from core import jobs
from core.errors import Conflict, Invalid
from extraction.models import Recording, Source, Transcript
from extraction.sources import managing
from tests.extraction.sources.polls import connect, later, people, poll, problems

CALL = "Me: I'll send the quote tomorrow, with the volume pricing.\nThem: Thanks, that works for us.\n"


def watch(admin, name="maya"):
    seller = {"host": "Maya@vendor.example", "host_name": "陈美雅", "time_zone": "Asia/Shanghai"}
    return managing.add_folder(folder=name, actor=admin, **seller)


@pytest.fixture
def inbox(settings, tmp_path, domains):
    connect(settings, watch_dir=tmp_path / "inbox")
    return tmp_path / "inbox"


@pytest.fixture
def folder(inbox, admin):
    watch(admin)
    jobs.run_due()
    return inbox / "maya"


def test_a_folder_supplies_the_host_and_the_time_zone(folder):
    day = timezone.now().date()
    (folder / "客户").mkdir()
    (folder / "客户" / f"华信科技 {day} 09-30.txt").write_text(CALL, encoding="utf-16")
    (folder / "video.mp4").write_bytes(b"\0\1")
    poll()
    call = Transcript.objects.get()
    assert (call.host, call.local_start.date(), call.utc_offset) == (
        "maya@vendor.example",
        day,
        timedelta(hours=8),
    )
    assert people(call) == {
        "Me": ("陈美雅", "seller", "maya@vendor.example"),
        "Them": ("Them", "buyer", None),
    }
    assert (call.actions.get().current.text.fields["owner"], call.backlog) == ("陈美雅", False)
    assert (Recording.objects.get().remote_id, problems()) == ("", "")


def test_the_host_is_known_by_the_name_that_the_folder_gives(folder):
    (folder / "a.txt").write_text("王总：报价什么时候给？\n陈美雅：我明天把报价发给您。\n")
    poll()
    assert Transcript.objects.get().seller.label == "陈美雅"


def test_files_that_were_there_before_and_old_calls_are_backlog(inbox, admin):
    (folder := inbox / "maya").mkdir(parents=True)

    def save(name):
        (folder / f"{name}.txt").write_text(f"{CALL}Me: About {name}.\n")
        os.utime(folder / f"{name}.txt", (time.time() - 86_400,) * 2)

    save("before")
    watch(admin)
    jobs.run_due()
    save("copied in")
    save("2021-03-04 10-00")
    poll()
    backlog = dict(Transcript.objects.values_list("title", "backlog"))
    assert backlog == {"before": True, "copied in": False, "2021-03-04 10-00": True}


def test_a_file_is_not_read_while_it_is_being_written(folder, settings):
    settings.SOURCES = settings.SOURCES.model_copy(update={"watch_settle_seconds": 60})
    (folder / "a.txt").write_text(CALL)
    poll()
    (folder / "a.txt").write_text(f"{CALL}Me: Goodbye.\n")
    later()
    assert not Transcript.objects.exists()
    poll()
    later()
    assert len(Transcript.objects.get().turns()) == 3


def test_a_renamed_file_adds_nothing_an_edit_revises_and_a_new_call_under_the_old_name_is_new(folder):
    (folder / "a.txt").write_text(CALL)
    poll()
    file = (folder / "a.txt").rename(folder / "b.txt")
    poll()
    file.write_text(CALL.replace("quote", "quota") + "Me: Goodbye.\n")
    poll()
    assert Transcript.objects.get().revision.number == 2
    file.write_text("Me: Good morning, is your architect joining?\nThem: She is on leave until May.\n")
    poll()
    assert Transcript.objects.count() == 2


def test_an_unreadable_file_is_reported_and_read_once_it_is_mended(folder):
    (folder / "a.txt").write_text("shopping list")
    (folder / "b.txt").write_text(CALL)
    poll()
    assert (Transcript.objects.count(), "No transcript was found" in problems()) == (1, True)
    (folder / "a.txt").write_text(f"{CALL}Me: Goodbye.\n")
    poll()
    assert (Transcript.objects.count(), problems()) == (2, "")


def test_a_share_that_goes_away_is_reported_and_loses_nothing(folder, settings):
    settings.SOURCES = settings.SOURCES.model_copy(update={"watch_settle_seconds": 60})
    (folder / "a.txt").write_text(CALL)
    poll()
    away = folder.rename(folder.with_name("away"))
    later()
    poll()
    assert "cannot be opened" in problems()
    away.rename(folder)
    poll()
    later()
    assert (Transcript.objects.count(), problems()) == (1, "")


def test_a_link_out_of_the_folder_is_not_followed(folder, tmp_path):
    (tmp_path / "colleague.txt").write_text(CALL)
    (folder / "link.txt").symlink_to(tmp_path / "colleague.txt")
    poll()
    assert not Recording.objects.exists()


def test_a_name_that_is_not_utf_8(folder):
    (folder / os.fsdecode("会议.txt".encode("gbk"))).write_text(CALL)
    poll()
    assert Transcript.objects.get().status == "done"


@pytest.mark.parametrize("name", ["../other", "/srv/calls", "a/b", "..", ".hidden", ""])
def test_a_folder_is_a_plain_name(inbox, admin, name):
    with pytest.raises(Invalid):
        watch(admin, name)
    assert (Source.objects.count(), inbox.exists()) == (0, False)


def test_a_folder_has_one_seller_and_its_calls_outlast_it(folder, admin):
    with pytest.raises(Conflict):
        watch(admin, "Maya")
    (folder / "a.txt").write_text(CALL)
    poll()
    managing.remove_folder(Source.objects.get(), actor=admin)
    assert (Transcript.objects.count(), (folder / "a.txt").exists()) == (1, True)
