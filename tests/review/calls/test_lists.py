"""The list of calls, and the dead letters."""

import re

import pytest
from django.urls import reverse

from core import jobs
from core.models import Job
from core.values import phrase
from extraction.batching import PACK
from extraction.models import Transcript
from review.views.calls import failures, listing
from tests.review.factories import MAYA, call_json, process, task


def titles(client, **filters):
    return [row.call.title for row in client.get(reverse("calls"), filters).context["rows"]]


@pytest.fixture
def client(client_of, reviewer):
    return client_of(reviewer)


def test_empty_pages_say_what_to_do_next(client):
    page = client.get(reverse("calls")).text
    assert "Add your first call" in page
    assert "offline extractor is in use" in page
    assert "Nothing has failed" in client.get(reverse("failed-calls")).text


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({}, ["澜川报价", "Late call"]),
        ({"q": "LATE maya"}, ["Late call"]),
        ({"q": "renewal"}, ["Late call"]),
        ({"q": "报价"}, ["澜川报价"]),
        ({"q": "zh-1"}, ["澜川报价"]),
        ({"q": "%"}, []),
        ({"show": "unlinked"}, ["澜川报价"]),
        ({"show": "undated"}, ["澜川报价"]),
        ({"since": "2026-03-10", "until": "2026-03-10"}, ["Late call"]),
        ({"since": "2026-03-11"}, []),
        ({"since": "0001-01-01", "until": "9999-12-31"}, ["Late call"]),
        ({"since": "soon", "before": "x", "deal": "9" * 30, "q": "\0"}, ["澜川报价", "Late call"]),
    ],
)
def test_filters(client, filters, expected):
    process(call_json(title="Late call", started_at="2026-03-10T23:30-05:00"))
    bare = {"started_at": None, "opportunity": None, "participants": []}
    process(call_json(("李娜", "你好。"), id="zh-1", title="澜川报价", **bare))
    assert titles(client, **filters) == expected


def test_a_search_goes_on_from_where_it_stopped(client, monkeypatch):
    monkeypatch.setattr(listing, "SEARCHED_AT_ONCE", 2)
    for title in ["Needle", "Hay", "Hay"]:
        process(call_json(title=title))
    first = client.get(reverse("calls"), {"q": "needle"}).context["page"]
    assert (first.items, titles(client, q="needle", before=first.before)) == ([], ["Needle"])


def test_the_list_costs_the_same_however_many_calls(client, django_assert_max_num_queries):
    for _ in range(8):
        process(call_json())
    with django_assert_max_num_queries(11):
        assert len(titles(client)) == 8


def test_a_dead_letter_shows_the_reason_and_the_response_and_is_replayed(client, model):
    model.script("Sure! Here are the actions.", {"actions": [task()]})
    call = process(call_json())
    page = client.get(reverse("failed-calls")).text
    assert "Sure! Here are the actions." in page
    assert "JSON" in page

    client.post(reverse("replay-call", args=[call.pk]))
    jobs.run_due()
    assert Transcript.objects.get().status == "done"


def test_replaying_all_goes_on_in_shares(client, model, monkeypatch, django_assert_max_num_queries):
    monkeypatch.setattr(failures, "REPLAYED_AT_ONCE", 4)
    model.default = "No JSON."
    for number in range(6):
        process(call_json((MAYA, f"Call {number}.")))
    with django_assert_max_num_queries(10):
        client.get(reverse("failed-calls"))

    url, htmx = reverse("replay-calls"), {"HX-Request": "true"}
    rest = dict(re.findall(r'name="(\w+)" value="(\d+)"', client.post(url, headers=htmx).text))
    assert rest["replayed"] == "4"
    client.post(url, rest, headers=htmx)
    assert "6 calls will be read again" in client.get(reverse("failed-calls")).text
    assert Transcript.objects.filter(status="queued").count() == 6


def test_an_admin_replays_other_work(client, client_of, admin):
    jobs.enqueue(PACK)
    Job.objects.update(dead=True, error=phrase("The server is down.").model_dump())
    assert "The server is down." not in client.get(reverse("failed-calls")).text
    assert "The server is down." in client_of(admin).get(reverse("failed-calls")).text
    client_of(admin).post(reverse("replay-job", args=[Job.objects.get().pk]))
    assert not Job.objects.get().dead
