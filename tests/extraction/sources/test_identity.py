"""Sides, the host, remembered speakers and skipping, for a call that comes in by any way."""

from io import StringIO

import pytest
from django.core.management import call_command

from core import jobs
from crm_sync.models import Company, Contact, Deal, Owner
from extraction import batching, intake, intake_options
from extraction.call import Call
from extraction.models import BatchedCall, IntakeOptions, KnownSpeaker, Transcript
from extraction.speakers import Speaker
from review.calls import details, erasure
from tests.extraction.sources.polls import people
from tests.review.factories import call_json, task

pytestmark = pytest.mark.usefixtures("domains")

MAYA = ("Maya Chen", "seller", "maya@vendor.example")
WANG = ("王建国", "buyer", "wang@huaxin.example")


def call_of(*labels, listed=(), **changes):
    turns = [(label, "I'll send the SOC 2 report tomorrow.") for label in labels]
    participants = [{"name": name, "email": address} for name, address in listed]
    return Call.model_validate(
        call_json(*turns, **{"participants": participants, "opportunity": None} | changes)
    )


def arrive(*labels, host=MAYA[2], **changes):
    return intake.submit(call_of(*labels, **changes), actor=None, host=host).transcript


def identify(call, label, person, actor):
    said = Speaker(label=label, name=person[0], side=person[1], email=person[2])
    speakers = [said if each.label == label else each for each in call.speakers]
    details.describe(call, actor=actor, started_at=call.local_start, speakers=speakers)
    call.refresh_from_db()


def link(call, deal, actor):
    details.link(call, deal, actor=actor)
    call.refresh_from_db()
    return call


def deal_at(company):
    return Deal.objects.create(name="Renewal", company=Company.objects.get_or_create(name=company)[0])


@pytest.mark.parametrize(
    ("address", "side"),
    [
        ("Sam@VENDOR.example", "seller"),
        ("sam@cn.vendor.example", "seller"),
        ("sam@notvendor.example", "buyer"),
        ("sam@vendor.example.org", "buyer"),
        (None, None),
    ],
)
def test_the_domain_decides_the_side(address, side):
    assert people(arrive("Sam", "Tom", listed=[("Sam", address)]))["Sam"][1] == side


@pytest.mark.parametrize("label", ["me", "Me", "我", "maya chen"])
def test_the_host_is_found_under_their_name_or_me(label):
    Owner.objects.create(name="Maya Chen", email=MAYA[2])
    call = arrive("Sam", label, "Tom", listed=[("Sam", "sam@vendor.example")], host=" Maya@Vendor.example")
    assert (people(call)[label], call.seller.label, len(call.speakers)) == (MAYA, label, 3)


def test_an_invited_address_joins_a_speaker_only_where_one_fits():
    Contact.objects.create(name="王建国", email=WANG[2])
    invited = [(each, each) for each in ("tom@acme.example", "alee@acme.example", WANG[2])]
    found = people(arrive("Tom Ruiz", "Tom Berg", "Ann Lee", "王建国", listed=invited))
    addresses = [found[name][2] for name in ("Tom Ruiz", "Tom Berg", "Ann Lee", "王建国")]
    assert addresses == [None, None, "alee@acme.example", WANG[2]]


def test_a_device_is_remembered_for_its_host(reviewer):
    identify(arrive("Maya's iPhone", "Tom"), "Maya's iPhone", MAYA, reviewer)
    again = arrive("maya’s iphone", "Ann")
    assert (people(again)["maya’s iphone"], again.seller.name) == (MAYA, "Maya Chen")
    assert people(arrive("Maya's iPhone", host="sam@vendor.example"))["Maya's iPhone"][2] is None


def test_a_renamed_device_is_the_listed_host_and_owns_its_promise(reviewer, model):
    model.script({"actions": [task(owner="Maya's iPhone")]})
    call = intake.submit(
        call_of("Maya's iPhone", listed=[("Maya Chen", MAYA[2]), ("Tom Ruiz", None)]),
        actor=None,
        host=MAYA[2],
    ).transcript
    jobs.run_due()
    identify(call, "Maya's iPhone", ("Maya Chen", None, None), reviewer)
    assessment = call.actions.get().current
    assert (assessment.verdict, assessment.text.fields["owner"]) == ("clean", "Maya Chen")


@pytest.mark.parametrize("linked_first", [True, False])
def test_an_honorific_is_remembered_for_its_customer(reviewer, linked_first):
    first = arrive("王总", "我")
    if linked_first:
        link(first, deal_at("华信"), reviewer)
    identify(first, "王总", WANG, reviewer)
    link(first, deal_at("华信"), reviewer)

    second = arrive("王總", "我", host="sam@vendor.example")
    assert people(second)["王總"][2] is None
    assert people(link(second, deal_at("华信"), reviewer))["王總"] == WANG
    assert people(link(second, deal_at("远景"), reviewer))["王總"] == ("王總", None, None)
    assert people(arrive("王总", opportunity={"id": deal_at("华信").external_id}))["王总"] == WANG


def test_a_remembered_address_does_not_settle_the_deal(reviewer):
    tom = ("Tom Ruiz", "buyer", "tom@acme.example")
    deal_at("Acme").contacts.add(Contact.objects.create(name=tom[0], email=tom[2]))
    identify(arrive("Tom's iPad", "Me"), "Tom's iPad", tom, reviewer)
    again = arrive("Tom's iPad", "Me")
    assert (people(again)["Tom's iPad"], again.linked) == (tom, False)
    elsewhere = arrive("Tom's iPad", opportunity={"id": deal_at("Globex").external_id})
    assert people(elsewhere)["Tom's iPad"][2] is None


@pytest.mark.parametrize("label", ["Speaker 1", "说话人 2", "Customer", "Them", "iPhone", "Sam"])
def test_a_label_that_is_someone_else_next_time_is_not_recalled(label, reviewer):
    identify(arrive(label, "Tom"), label, ("Sam Okafor", "seller", "sam@vendor.example"), reviewer)
    assert people(arrive(label, "Ann"))[label] == (label, None, None)


def test_a_correction_replaces_the_memory_and_erasure_ends_it(reviewer, admin):
    sam = ("Sam Okafor", "seller", "sam@vendor.example")
    identify(arrive("Pixel 9", "Tom"), "Pixel 9", MAYA, reviewer)
    identify(second := arrive("Pixel 9", "Ann"), "Pixel 9", sam, reviewer)
    assert people(arrive("Pixel 9", "Bo"))["Pixel 9"] == sam
    erasure.erase(second, actor=admin)
    assert not KnownSpeaker.objects.exists()


def test_an_internal_meeting_reaches_the_model_only_when_a_person_asks(model, reviewer, client_of):
    call = arrive("Me", "Sam", listed=[("Sam", "sam@vendor.example")])
    jobs.run_due()
    assert (call.status, list(model.requests)) == ("skipped", [])

    browser = client_of(reviewer)
    listed = browser.get("/calls/?show=skipped").text
    assert "Everyone on it is on our side." in listed
    assert f'action="/calls/{call.pk}/read-again/"' in listed
    model.script({"actions": [task()]})
    browser.post(f"/calls/{call.pk}/read-again/")
    jobs.run_due()
    assert (Transcript.objects.get().status, len(model.requests)) == ("done", 1)


@pytest.mark.parametrize("labels", [["Me"], ["Me", "Sam", "Speaker 3"], ["Me", "Sam", None]])
def test_a_call_that_is_not_known_to_be_an_internal_meeting_is_read(labels):
    listed = [("Sam", "sam@vendor.example")] if "Sam" in labels else []
    assert arrive(*labels, listed=listed).status == "queued"


@pytest.mark.parametrize(
    ("title", "status"),
    [
        ("Maya / Sam 1:1", "skipped"),
        ("ＨＲ_sync", "skipped"),
        ("销售岗面試二面", "skipped"),
        ("all-hands", "skipped"),
        ("Chrome rollout at 11:15", "queued"),
    ],
)
def test_a_title_excludes(title, status):
    IntakeOptions.objects.update(excluded_titles=["1:1", "HR", "面试", "All hands"])
    assert arrive("Me", "Tom", title=title).status == status


def test_excluding_a_host_stops_their_waiting_calls_and_their_batches(admin):
    arrive("Me", "Tom")
    batching.submit(call_of("Me", "Ann"), actor=None, host=MAYA[2])
    other = arrive("Me", "Bo", host="sam@vendor.example")
    assert intake_options.change(actor=admin, excluded_hosts=[MAYA[2]]) == 2
    batching.submit(call_of("Me", "Cy"), actor=None, host=MAYA[2])
    assert (list(Transcript.objects.exclude(status="skipped")), BatchedCall.objects.count()) == ([other], 0)


def test_import_calls_takes_a_host_and_says_what_it_skipped(tmp_path):
    IntakeOptions.objects.update(excluded_titles=["interview"])
    (tmp_path / "Interview.txt").write_text("Me: Tell me about yourself.\nThem: Gladly.\n")
    call_command("import_calls", tmp_path, "--host", MAYA[2], stdout=(said := StringIO()))
    assert (Transcript.objects.get().seller.label, "excluded: 1" in said.getvalue()) == ("Me", True)
