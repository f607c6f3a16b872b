"""Adding calls on the page."""

import json
from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from core import jobs
from extraction.models import Transcript
from review.calls import erasure
from review.models import CandidateAction
from tests.crm_sync.factories import a_deal
from tests.review.factories import call_json

TALK = "Maya Chen: I'll send the SOC 2 report by Friday.\nTom Ruiz: Great, thanks."


def file(name, text=TALK):
    return SimpleUploadedFile(name, text if isinstance(text, bytes) else text.encode())


@pytest.fixture
def add(client_of, reviewer):
    client = client_of(reviewer)
    return lambda **data: client.post(reverse("add-call"), {"time_zone": "UTC"} | data, follow=True)


def test_a_pasted_call_takes_its_date_deal_and_sides_from_the_form(add):
    deal = a_deal()
    page = add(
        text=TALK,
        date="2026-03-10",
        time="23:30",
        time_zone="America/Los_Angeles",
        sellers="maya",
        deal=f"deal:{deal.pk}",
    )
    jobs.run_due()
    call = Transcript.objects.get()
    assert page.redirect_chain == [(call.get_absolute_url(), 302)]
    assert (call.deal, call.local_start.date()) == (deal, date(2026, 3, 10))
    assert [speaker.side for speaker in call.speakers] == ["seller", "buyer"]
    assert CandidateAction.objects.get().current.text.fields["due_date"] == "2026-03-13"


def test_a_call_with_no_date_does_not_get_todays(add):
    assert "Needs a date" in add(files=[file("call.txt")]).text
    assert Transcript.objects.get().started_at is None


def test_a_bad_file_is_named_and_the_rest_go_on(add):
    files = [file("empty.txt", ""), file("a.txt"), file("photo.png", b"\x89PNG\r\n\x1a\n\0\0"), file("b.txt")]
    page = add(files=[*files, file("other.txt", "Ana: Hello there.\nBo: Hello to you.")])
    outcomes = {result.name: result.outcome for result, _ in page.context["results"]}
    assert outcomes == {
        "empty.txt": "refused",
        "photo.png": "refused",
        "a.txt": "new",
        "b.txt": "known",
        "other.txt": "new",
    }
    assert "is empty" in page.text
    assert Transcript.objects.count() == 2


@pytest.mark.parametrize(
    ("data", "said"),
    [
        ({}, "Choose a file, or paste"),
        ({"text": "just some words"}, "No transcript was found"),
        ({"text": TALK, "date": "2999-01-01"}, "No call took place"),
        ({"text": TALK, "time": "10:00"}, "Give the date as well"),
        ({"text": TALK, "time_zone": "Mars/Olympus"}, "Select a valid choice"),
        ({"text": TALK, "deal": "deal:999"}, "no longer has that record"),
    ],
)
def test_a_mistake_is_explained_and_the_text_is_kept(add, data, said):
    page = add(**data)
    assert (page.status_code, said in page.text) == (422, True)
    assert page.context["form"]["text"].value() == data.get("text")
    assert not Transcript.objects.exists()


def test_the_same_id_with_other_words_is_a_revision_that_keeps_the_first(add):
    first = call_json(("Ana", "The first words."), id="c-1")
    add(files=[file("c.json", json.dumps(first))])
    page = add(files=[file("c.json", json.dumps(call_json(("Ana", "The second words."), id="c-1")))])
    assert "Added a new revision" in page.text
    assert "The second words." in page.text
    earlier = page.client.get(page.request["PATH_INFO"], {"revision": 1}).text
    assert "The first words." in earlier
    assert "earlier revision" in earlier


def test_an_erased_call_is_refused(add, admin):
    add(text=TALK)
    erasure.erase(Transcript.objects.get(), actor=admin)
    assert "This call was erased" in add(files=[file("again.txt")]).text


def test_progress_is_asked_for_until_every_call_is_read(add):
    page = add(files=[file("a.txt"), file("b.txt", "Ana: Hello there.\nBo: Hello to you.")])
    ids = {"ids": ",".join(map(str, page.context["waiting"]))}
    assert "hx-get" in page.client.get(reverse("call-progress"), ids).text
    jobs.run_due()
    news = page.client.get(reverse("call-progress"), ids).text
    assert "hx-get" not in news
    assert "1 to review" in news
