"""What holds for every service."""

from datetime import timedelta

import pytest
from django.utils import timezone
from pydantic import ValidationError

from core.models import Job
from extraction.models import IntakeOptions, Recording, Source, Transcript
from extraction.sources import fetching, managing, polling
from extraction.sources.settings import SourceSettings
from review.calls import erasure
from tests.core.factories import UserFactory
from tests.extraction.sources.polls import TALK, connect, later, people, poll, problems
from tests.stand_ins.crm.loopback import Reply
from tests.stand_ins.gong import Gong

FETCHING = {"Zoom": "/file/", "Gong": "/transcript", "Fireflies": "transcript(id"}
LISTING = {"Zoom": "/accounts/", "Gong": "/v2/calls", "Fireflies": "transcripts("}


def ago(**span):
    return timezone.now() - timedelta(**span)


def titles():
    return sorted(Transcript.objects.values_list("title", flat=True))


def test_a_recording_becomes_a_call_with_its_host_and_sides_and_a_repeat_adds_nothing(service):
    service.record(TALK)
    poll()
    service.requests.clear()
    poll()

    call = Transcript.objects.get()
    assert (call.title, call.host, call.status) == ("Acme security review", "maya@vendor.example", "done")
    assert people(call) == {
        "Maya Chen": ("Maya Chen", "seller", "maya@vendor.example"),
        "Tom Ruiz": ("Tom Ruiz", "buyer", "tom@acme.example"),
    }
    assert [(turn.speaker, turn.text, turn.start) for turn in call.turns()] == [
        (who, text, n * 5) for n, (who, text) in enumerate(TALK)
    ]
    assert call.actions.filter(action_type="create_task", in_queue=True).count() == 1
    assert (call.backlog, len(service.requests), problems()) == (False, 1, "")


def test_a_first_poll_leaves_history_alone_and_it_comes_as_backlog_when_asked_for(service, admin):
    for title, start in [("Now", ago(hours=1)), ("Morning", ago(hours=5)), ("Old", ago(days=70))]:
        service.record(TALK, topic=title, start=start)
    service.record(TALK, topic="Too old", start=ago(days=100))
    poll()
    poll()
    assert titles() == ["Now"]

    managing.import_history(Source.objects.get(), 90, actor=admin)
    later()
    backlog = dict(Transcript.objects.values_list("title", "backlog"))
    assert backlog == {"Now": False, "Morning": True, "Old": True}


def test_a_long_outage_loses_nothing(service):
    poll()
    Source.objects.update(live_from=ago(days=80), cursor=ago(days=65))
    for days in (66, 40, 2):
        service.record(TALK, topic=f"{days:02} days ago", start=ago(days=days))
    service.fail_once(Reply(503), LISTING[type(service).__name__])
    poll()
    assert (titles(), "HTTP 503" in problems()) == ([], True)

    poll()
    backlog = dict(Transcript.objects.values_list("title", "backlog"))
    assert (backlog, problems()) == ({"66 days ago": True, "40 days ago": True, "02 days ago": False}, "")


def test_every_page_is_read(service):
    service.largest_page = 20
    for number in range(53):
        service.record(None, start=ago(minutes=number + 1))
    polling.ask_for_due()
    source = Source.objects.get()
    assert len({each.id for each in polling._listed(source, source.live_from, timezone.now())}) == 53


def test_a_transcript_that_comes_days_after_its_recording_is_still_fetched(service):
    meeting = service.record(None)
    poll()
    assert (Recording.objects.get().state, problems()) == ("awaited", "")

    Recording.objects.update(found_at=ago(days=5))
    meeting.transcribe(TALK)
    later()
    assert titles() == ["Acme security review"]


def test_a_recording_that_never_gets_a_transcript_is_given_up(service):
    service.record(None)
    poll()
    Recording.objects.update(found_at=timezone.now() - fetching.AWAITED_FOR)
    later()
    assert (Recording.objects.get().state, Job.objects.filter(kind=polling.FETCH).count()) == ("left", 0)


def test_a_failed_download_holds_up_no_other_and_is_not_lost(service):
    service.record(TALK, topic="One")
    service.record(TALK, topic="Two")
    service.fail_once(Reply(500), FETCHING[type(service).__name__])
    poll()
    assert len(titles()) == 1
    assert "1 could not be fetched" in problems()

    later()
    assert (titles(), problems()) == (["One", "Two"], "")


def test_a_download_that_keeps_failing_waits_for_an_admin(zoom, admin):
    zoom.record(TALK)
    for _ in range(2):
        zoom.fail_once(Reply(403), "/file/")
    poll()
    Job.objects.filter(kind=polling.FETCH).update(attempts=39)
    later()
    poll()
    assert (Recording.objects.get().state, "HTTP 403" in problems()) == ("failed", True)

    managing.retry_failed(Source.objects.get(), actor=admin)
    later()
    assert (titles(), problems()) == (["Acme security review"], "")


def test_wrong_credentials_are_named_and_never_shown(service, settings, caplog):
    name = next(name for name in reversed(service.options()) if not name.endswith("_url"))
    connect(settings, service, **{name: "wrong-secret-77"})
    poll()
    problem = problems()
    assert f"COUNTERSIGN_{name.upper()}" in problem
    assert "wrong-secret-77" not in problem + caplog.text + repr(settings.SOURCES)


def test_a_secret_that_an_error_repeats_is_left_out(gong):
    gong.fail_once(Reply(400, {"errors": [f"Key {gong.secret} is odd"]}))
    poll()
    assert "Gong refused: Key … is odd" in problems()


@pytest.mark.parametrize("body", [b"<html>Sign in to the Wi-Fi</html>", {"unexpected": True}])
def test_a_strange_answer_does_not_pass_for_an_empty_list(service, body):
    service.fail_once(Reply(200, body), LISTING[type(service).__name__])
    poll()
    assert (Source.objects.get().cursor, bool(problems())) == (None, True)


def test_a_long_rate_limit_stops_all_requests_and_uses_up_no_attempt(service):
    service.record(TALK)
    service.record(TALK)
    service.fail_once(Reply(429, {}, {"Retry-After": "7200"}), FETCHING[type(service).__name__])
    poll()
    service.requests.clear()
    later()
    waiting = Job.objects.filter(kind=polling.FETCH, run_at__gt=ago(hours=-1), attempts=0)
    assert (waiting.count(), len(service.requests)) == (2, 0)


def test_the_day_is_the_hosts(service):
    UserFactory(email="maya@vendor.example", time_zone="Asia/Shanghai")
    meeting = service.record(TALK)
    if hasattr(meeting, "timezone"):
        meeting.timezone = service.users[meeting.host_id]["timezone"] = ""
    poll()
    assert Transcript.objects.get().utc_offset == timedelta(hours=8)


def test_an_internal_meeting_is_skipped_unless_a_guest_listens_in_silence(service, model):
    talk = [("Maya Chen", "I'll send the forecast tomorrow."), ("Sam Okafor", "Thanks.")]
    sam = ("Sam Okafor", "sam.okafor@vendor.example")
    service.record(talk, topic="Forecast", guests=[sam])
    poll()
    assert (Transcript.objects.get().status, list(model.requests)) == ("skipped", [])

    model.script({"actions": []})
    service.record(talk, topic="Demo", guests=[sam, ("Tom Ruiz", "tom@acme.example")])
    poll()
    assert Transcript.objects.get(title="Demo").status != "skipped"


def test_other_departments_recordings_are_not_kept(zoom):
    IntakeOptions.objects.update(only_hosts=["maya@vendor.example"])
    zoom.record(TALK, topic="Sales")
    zoom.record(TALK, topic="Appraisal", host=("Hana Ito", "hana@vendor.example"))
    poll()
    assert (titles(), problems()) == (["Sales"], "")


def test_an_erased_call_does_not_come_back(zoom, admin):
    meeting = zoom.record(TALK)
    poll()
    erasure.erase(Transcript.objects.get(), actor=admin)
    meeting.transcribe([("Tom Ruiz", "One more thing.")])
    poll()
    call = Transcript.objects.get()
    assert (call.host, call.turns(), problems()) == ("", [], "")
    assert Recording.objects.get().remote_id == ""


def test_one_meeting_in_two_services_is_read_once(zoom, settings):
    with Gong() as gong:
        connect(settings, zoom, gong)
        zoom.record(TALK, start=ago(minutes=50))
        poll()
        gong.record([*TALK, ("Maya Chen", "Bye.")], start=ago(minutes=49))
        gong.record(TALK, topic="The next call", start=ago(minutes=20))
        poll()
    assert Transcript.objects.filter(status="done").count() == 2
    assert Transcript.objects.get(status="skipped").error["params"] == {"source": "Zoom"}


def test_a_source_is_polled_only_when_due_and_doctor_notices_when_polls_stop(zoom):
    assert "never polled" in problems()
    poll()
    polling.ask_for_due()
    assert not Job.objects.filter(kind=polling.POLL).exists()
    Source.objects.update(polled_at=ago(hours=1))
    assert "polls have stopped" in problems()
    polling.ask_for_due()
    assert Job.objects.filter(kind=polling.POLL).exists()


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"zoom_client_id": "abc"}, "COUNTERSIGN_ZOOM_ACCOUNT_ID and COUNTERSIGN_ZOOM_CLIENT_SECRET"),
        ({"fireflies_api_key": "two words"}, "copy it again"),
        ({"gong_url": "http://gong.example"}, "https://"),
    ],
)
def test_bad_settings_say_what_to_mend(options, said):
    with pytest.raises(ValidationError, match=said):
        SourceSettings(**options)
