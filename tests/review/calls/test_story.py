"""A call's page, and what can be done from it."""

import re

import pytest
from django.urls import reverse

from core import jobs
from core.models import AuditEvent
from extraction import intake, options
from extraction.call import Call
from extraction.models import Transcript
from review.models import CandidateAction
from tests.crm_sync.factories import a_deal
from tests.review.factories import MAYA, PROMISE, call_json, process, task


def details(call, **changes):
    """What the date and speakers form sends if nothing is touched."""
    start, rows = call.local_start, len(call.speakers)
    data = {"people-INITIAL_FORMS": rows, "people-TOTAL_FORMS": rows + 1, "time_zone": "UTC"}
    if start:
        data |= {"date": start.date(), "time": f"{start:%H:%M}", "time_zone": "recorded"}
    for row, speaker in enumerate(call.speakers):
        said = {"position": row, "name": speaker.name, "side": speaker.side, "email": speaker.email}
        data |= {f"people-{row}-{key}": "" if value is None else value for key, value in said.items()}
    return data | changes


def test_the_page_tells_the_whole_story(propose, client_of, reviewer):
    [action] = propose(task())
    page = client_of(reviewer).get(action.transcript.get_absolute_url()).text
    for part in ["Send the SOC 2 report", "Acme renewal", "openai:gpt-5.4-mini", "Added the call", "Tokens"]:
        assert part in page
    assert re.search("<mark[^>]*>[^<]*send the SOC 2 report tomorrow", page)
    assert "Open the original" not in page


def test_the_page_costs_the_same_however_many_actions(
    propose, client_of, admin, django_assert_max_num_queries
):
    turns = [(MAYA, f"I'll send report number {number} tomorrow.") for number in range(12)]
    actions = propose(*(task(text, title=text) for _, text in turns), call=call_json(*turns))
    client = client_of(admin)
    with django_assert_max_num_queries(22):
        client.get(actions[0].transcript.get_absolute_url())


def test_a_waiting_call_is_sent_again_only_when_it_has_moved(client_of, reviewer):
    call = intake.submit(Call.model_validate(call_json()), actor=None).transcript
    client, url = client_of(reviewer), call.get_absolute_url()
    seen = {"seen": client.get(url).context["stage"]}
    assert client.get(url, seen).status_code == 204
    jobs.run_due()
    assert client.get(url, seen).context["waiting"] == 1


def test_naming_speakers_and_the_date_checks_again_without_the_model(propose, model, client_of, reviewer):
    bare = call_json(("Speaker 1", PROMISE), ("Speaker 2", "Thanks."), participants=[], started_at=None)
    [action] = propose(task(owner="Speaker 1"), call=bare)
    call = action.transcript
    said = {"people-0-name": MAYA, "people-0-side": "seller", "people-2-name": "Quiet Quinn"}
    data = details(call, date="2026-03-10", time_zone="Asia/Shanghai", **said)
    client_of(reviewer).post(reverse("describe-call", args=[call.pk]), data)

    fields = CandidateAction.objects.get().current.text.fields
    assert (fields["owner"], fields["due_date"], len(model.requests)) == (MAYA, "2026-03-11", 1)
    assert [each.name for each in Transcript.objects.get().speakers] == [MAYA, "Speaker 2", "Quiet Quinn"]


def test_saving_untouched_details_changes_nothing(client_of, reviewer):
    call = process(call_json(started_at="2026-03-10T23:30:45-05:00"))
    assert (
        client_of(reviewer).post(reverse("describe-call", args=[call.pk]), details(call)).status_code == 302
    )
    after = Transcript.objects.get()
    assert (after.local_start.isoformat(), after.speakers) == ("2026-03-10T23:30:45-05:00", call.speakers)


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"people-0-email": "maya"}, "Enter a valid email"),
        ({"people-0-name": ""}, "required"),
        ({"people-2-name": MAYA}, "listed twice"),
        ({"date": "tomorrow"}, "Enter a valid date"),
    ],
)
def test_wrong_details_are_explained(client_of, reviewer, changes, said):
    call = process(call_json())
    page = client_of(reviewer).post(reverse("describe-call", args=[call.pk]), details(call, **changes))
    assert (page.status_code, said in page.text) == (422, True)
    assert Transcript.objects.get().speakers == call.speakers


@pytest.mark.parametrize("kind", ["deal", "contact"])
def test_a_record_is_found_and_picked_for_the_whole_call(client_of, reviewer, kind):
    a_deal(name="Globex pilot", contacts=[("Hank Globex", "hank@globex.example")])
    call, client = process(call_json(opportunity=None)), client_of(reviewer)
    found = client.get(reverse("find-records"), {"name": "record", "kinds": kind, "find": "globex"})
    [value] = re.findall('value="(.+?)"', found.text)
    client.post(reverse("link-call", args=[call.pk]), {"record": value})
    call.refresh_from_db()
    assert (call.linked, "Globex" in getattr(call, kind).name) == (True, True)


def test_nothing_is_a_choice_and_no_choice_is_not(client_of, reviewer):
    call, client = process(call_json(opportunity=None)), client_of(reviewer)
    url = reverse("link-call", args=[call.pk])
    assert client.post(url).status_code == 422
    assert not Transcript.objects.get().linked
    client.post(url, {"record": ""})
    assert Transcript.objects.get().linked


def test_new_guidance_offers_to_read_the_call_again(propose, model, client_of, admin):
    [action] = propose(task())
    client, call = client_of(admin), action.transcript
    assert "Read again" not in client.get(call.get_absolute_url()).text
    options.change(actor=admin, guidance="We sell forklifts.")
    assert "Read again" in client.get(call.get_absolute_url()).text

    model.script({"actions": [task()]})
    client.post(reverse("read-call-again", args=[call.pk]))
    jobs.run_due()
    assert "We sell forklifts." in model.requests[1].text
    assert list(CandidateAction.objects.all()) == [action]


def test_only_the_audited_original_shows_what_was_redacted(client_of, admin):
    call, client = process(call_json((MAYA, "The card is 4111 1111 1111 1111."))), client_of(admin)
    url = reverse("call-original", args=[call.pk, 1])
    assert "4111 1111" not in client.get(call.get_absolute_url()).text
    assert client.get(url).status_code == 405
    original = client.post(url)
    assert "4111 1111" in original.text
    assert "no-store" in original["Cache-Control"]
    assert AuditEvent.objects.get(kind="call.original_opened").actor == admin


def test_erasing_asks_first_and_leaves_a_page_with_no_words(client_of, admin):
    call, client = process(call_json()), client_of(admin)
    url = reverse("erase-call", args=[call.pk])
    assert "1 action leaves the queue" in client.get(url).text
    assert Transcript.objects.get().erased_at is None

    page = client.post(url, follow=True).text + client.get(reverse("calls")).text
    assert [words for words in ("SOC 2", "Tom Ruiz", "security review") if words in page] == []
    assert "Erased the call" in page
    assert client.post(reverse("call-original", args=[call.pk, 1])).status_code == 409
    assert (
        "may be imported again" in client.post(reverse("allow-call-back", args=[call.pk]), follow=True).text
    )


@pytest.mark.parametrize(
    "name",
    [
        "call-original",
        "erase-call",
        "allow-call-back",
        "replay-job",
        "model-settings",
        "probe-model",
        "privacy-settings",
    ],
)
def test_what_is_for_admins_is_refused_to_a_manager(client_of, manager, name):
    pk = process(call_json()).pk
    arguments = {"call-original": [pk, 1], "erase-call": [pk], "allow-call-back": [pk], "replay-job": [1]}
    assert client_of(manager).post(reverse(name, args=arguments.get(name))).status_code == 403
