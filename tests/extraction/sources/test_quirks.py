"""What is particular to one service."""

import time
from datetime import timedelta

import pytest
from django.utils import timezone

from core.models import Job
from extraction.models import Recording, Source, Transcript
from extraction.sources import polling
from tests.extraction.sources.polls import TALK, later, people, poll, problems
from tests.stand_ins.crm.loopback import Reply
from tests.stand_ins.fireflies import error
from tests.stand_ins.zoom import SCOPES, Zoom


@pytest.mark.parametrize("uuid", ["/ajXp112QmuoKj4854875==", "aj//p112+muoKj4854875=="])
def test_zoom_uuids_with_slashes(zoom, uuid, reviewer, api_of):
    zoom.record(TALK, uuid=uuid)
    poll()
    assert api_of(reviewer).get(f"/api/v1/calls/{Transcript.objects.get().key}").json()["status"] == "done"


@pytest.mark.parametrize(("said", "hours"), [("Asia/Tokyo", 9), ("", 8), ("UTC", 8), ("../nowhere", 8)])
def test_zoom_gives_the_meetings_zone_or_else_its_hosts(zoom, said, hours):
    meeting = zoom.record(TALK, timezone=said)
    zoom.users[meeting.host_id]["timezone"] = "Asia/Shanghai"
    poll()
    assert Transcript.objects.get().utc_offset == timedelta(hours=hours)


def test_zoom_transcript_is_fetched_by_the_poll_that_sees_it(zoom):
    meeting = zoom.record(None)
    poll()
    meeting.transcribe(TALK)
    poll()
    assert Transcript.objects.get().status == "done"


def test_zoom_recording_that_was_stopped_and_started_is_one_call(zoom):
    meeting = zoom.record(TALK)
    poll()
    meeting.transcribe([], after=timedelta(minutes=5))
    meeting.transcribe([("Maya Chen", "We are back.")], after=timedelta(minutes=10))
    poll()
    call = Transcript.objects.get()
    assert (call.revision.number, [turn.start for turn in call.turns()]) == (2, [0, 5, 10, 600])


def test_zoom_guests_without_addresses_rejoins_bots_and_the_waiting_room(zoom):
    zoom.largest_page = 2
    guests = [("Tom Ruiz", ""), ("Tom Ruiz", ""), ("Maya's Notetaker", ""), ("Ann", ""), ("Late", "")]
    zoom.record(TALK, guests=guests).participants[-1]["status"] = "in_waiting_room"
    poll()
    call = Transcript.objects.get()
    assert (call.status, list(people(call))) == ("done", ["Tom Ruiz", "Maya Chen", "Ann"])
    assert people(call)["Tom Ruiz"] == ("Tom Ruiz", None, None)


def test_zoom_guest_with_a_colleagues_name_is_not_taken_for_the_colleague(zoom):
    talk = [("Maya Chen", "I'll send the deck tomorrow."), ("王伟", "好的。")]
    zoom.record(talk, guests=[("王伟", "wei@vendor.example"), ("王伟", "wang@acme.example")])
    poll()
    assert people(Transcript.objects.get(status="done"))["王伟"] == ("王伟", None, None)


def test_zoom_token_is_shared_and_renewed_when_revoked(zoom):
    zoom.record(TALK)
    poll()
    assert len(zoom.tokens) == 1
    zoom.tokens.clear()
    zoom.record(TALK)
    poll()
    assert (Transcript.objects.count(), problems()) == (2, "")


def test_zoom_missing_scope_is_named_and_the_call_waits_for_it(zoom):
    zoom.scopes.remove("meeting:read:list_past_participants:admin")
    zoom.record(TALK)
    poll()
    assert "meeting:read:list_past_participants:admin" in problems()
    assert (Transcript.objects.count(), Job.objects.get(kind=polling.FETCH).attempts) == (0, 0)
    zoom.scopes = set(SCOPES)
    later()
    assert Transcript.objects.count() == 1


def test_zoom_token_stays_away_from_another_host(zoom):
    with Zoom() as storage:
        storage.meetings, zoom.files_at = zoom.meetings, storage.url
        zoom.record(TALK)
        poll()
    assert Transcript.objects.count() == 1
    assert [request.headers.get("Authorization") for request in storage.requests] == [None]


def test_zoom_sign_in_page_is_not_read_as_a_transcript(zoom):
    zoom.record(TALK)
    zoom.fail_once(Reply(200, b"<html>Passcode: required\nSign in: now</html>"), "/file/")
    poll()
    assert (Transcript.objects.count(), "sent a page" in problems()) == (0, True)


def test_zoom_endless_redirect_ends(zoom):
    zoom.record(TALK)
    for _ in range(6):
        zoom.fail_once(Reply(302, headers={"Location": "/file/again"}), "/file/")
    poll()
    assert "too many times" in problems()


def test_gong_wrong_address_is_not_an_empty_list(gong):
    poll()
    assert problems() == ""
    gong.fail_once(Reply(404, b"<h1>Not found</h1>"))
    poll()
    assert "HTTP 404" in problems()


def test_gong_private_calls_are_never_fetched(gong):
    gong.record(TALK).summary["isPrivate"] = True
    poll()
    assert (Source.objects.get().error, Recording.objects.count()) == (None, 0)


def test_gong_host_who_is_not_among_the_parties(gong):
    del gong.record([("Tom Ruiz", "I'll send the questionnaire tomorrow.")]).parties[0]
    poll()
    assert Transcript.objects.get().seller.email == "maya@vendor.example"


def test_fireflies_meeting_that_the_customer_organised(fireflies):
    fireflies.record(TALK)["organizer_email"] = "tom@acme.example"
    poll()
    call = Transcript.objects.get()
    assert (call.host, call.seller.name) == ("maya@vendor.example", "Maya Chen")


def test_fireflies_short_rate_limit_is_waited_out(fireflies):
    fireflies.record(TALK)
    fireflies.fail_once(error("too_many_requests", retryAfter=time.time() * 1000 + 50))
    poll()
    assert Transcript.objects.count() == 1


def test_fireflies_daily_limit_names_a_moment(fireflies):
    fireflies.record(TALK)
    fireflies.fail_once(error("too_many_requests", retryAfter=(time.time() + 7200) * 1000), "transcript(id")
    poll()
    wait = Job.objects.get(kind=polling.FETCH).run_at - timezone.now()
    assert timedelta(minutes=110) < wait <= timedelta(minutes=120)
