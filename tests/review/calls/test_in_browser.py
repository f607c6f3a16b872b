"""The call pages in real Chromium."""

import json

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from core import jobs
from crm_sync.models import CrmTask
from extraction import options
from extraction.models import Transcript
from tests.browser import assert_accessible
from tests.crm_sync.factories import a_deal
from tests.review.factories import call_json, process, task

VTT = """WEBVTT

1
00:00:01.000 --> 00:00:04.000
Tom Ruiz: Our auditors asked about your controls.

2
00:00:04.500 --> 00:00:06.000
Maya Chen: I'll send the SOC 2

3
00:00:06.000 --> 00:00:08.000
Maya Chen: report by Friday.
"""

MARKUP = """"'></textarea></title><img src=x id=injected>{{7*7}}&amp;"""


def upload(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def test_from_an_upload_to_the_task_in_the_crm(page_of, reviewer):
    a_deal()
    page = page_of(reviewer)
    page.goto(reverse("calls"))
    page.get_by_role("link", name="Add your first call").click()
    page.set_input_files("#files", upload("Security review.vtt", VTT))
    page.get_by_label("Date", exact=True).fill("2026-03-10")
    page.get_by_label("Who is on our team").fill("Maya Chen")
    page.get_by_label("Acme renewal").check()
    assert_accessible(page)
    page.get_by_role("button", name="Add", exact=True).click()

    expect(page.get_by_role("heading", level=1)).to_have_text("Security review Waiting")
    jobs.run_due()
    expect(page.locator("mark.quote")).to_contain_text("I'll send the SOC 2 report by Friday")
    assert_accessible(page)
    page.get_by_role("link", name="Review 1 action").click()
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.get_by_role("button", name="Approve", exact=True).click()
    jobs.run_due()

    page.get_by_role("link", name="CRM", exact=True).click()
    page.get_by_role("link", name="Acme renewal").click()
    row = page.get_by_role("row", name="Send the SOC 2 report")
    call = Transcript.objects.get()
    for fact in ["Maya Chen", "13 Mar 2026", call.key, call.revision.runs.get().pipeline_version]:
        expect(row).to_contain_text(fact)
    assert CrmTask.objects.count() == 1


def test_dropped_files_are_followed_and_a_mistake_loses_neither_them_nor_pasted_text(page_of, reviewer):
    page = page_of(reviewer)
    page.goto(reverse("add-call"))
    page.get_by_label("Or paste a transcript").fill("Ana: Nice weather.\nBo: It is.")
    page.reload()
    dropped = page.evaluate_handle(
        """(files) => {
            const transfer = new DataTransfer();
            for (const [name, text] of files) transfer.items.add(new File([text], name));
            return transfer;
        }""",
        [["a.vtt", VTT], ["empty.txt", ""]],
    )
    page.dispatch_event("h1", "drop", {"dataTransfer": dropped})
    page.get_by_label("Time", exact=True).fill("10:00")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_text("Give the date as well as the time.")).to_be_visible()
    page.get_by_label("Date", exact=True).fill("2026-03-10")
    page.get_by_role("button", name="Add", exact=True).click()

    expect(page.get_by_role("heading", name="2 calls taken")).to_be_visible()
    expect(page.locator(".entries li").first).to_contain_text("empty.txt")
    jobs.run_due()
    expect(page.get_by_text("1 to review")).to_have_count(2)
    page.reload()
    expect(page.get_by_label("Or paste a transcript")).to_be_empty()


def test_what_is_being_typed_outlives_the_calls_finishing(page_of, reviewer):
    a_deal(name="Globex pilot")
    page = page_of(reviewer)
    page.goto(reverse("add-call"))
    page.get_by_label("Or paste a transcript").fill("Speaker 1: I'll send the quote.\nSpeaker 2: Thanks.")
    page.get_by_role("button", name="Add", exact=True).click()
    page.locator("[name=people-0-name]").fill("Maya Chen")
    jobs.run_due()
    expect(page.get_by_role("link", name="Review 1 action")).to_be_visible()
    page.get_by_role("button", name="Save date and speakers").click()
    expect(page.locator(".turn-head").first).to_have_text("Maya Chen")

    with page.expect_response("**/calls/records/**"):
        page.get_by_role("searchbox").fill("globex")
    page.get_by_label("Globex pilot").check()
    page.get_by_role("button", name="Save the choice").click()
    expect(page.get_by_role("link", name="Globex pilot")).to_be_visible()


@pytest.fixture
def calls_full_of_markup(model, admin):
    options.change(actor=admin, guidance=MARKUP, redact_terms=f"term {MARKUP}")
    words = f"I'll send the report {MARKUP}"
    model.script({"actions": [task(words, MARKUP, MARKUP, MARKUP, reason=MARKUP)]}, MARKUP)
    said = {
        "title": MARKUP,
        "participants": [{"name": MARKUP, "side": "seller", "email": MARKUP}],
        "opportunity": {"id": MARKUP, "name": MARKUP, "stage": MARKUP, "stages": [MARKUP]},
    }
    return [process(call_json((MARKUP, words), id=f"{MARKUP}{number}", **said)) for number in range(2)]


def test_markup_in_every_field_stays_text(page_of, admin, calls_full_of_markup):
    page, (done, failed) = page_of(admin, viewport={"width": 375, "height": 800}), calls_full_of_markup

    def assert_it_is_text():
        values = page.locator("input, textarea").evaluate_all("all => all.map(each => each.value)")
        assert MARKUP in "".join([page.locator("main").text_content(), *values]), page.url
        assert page.locator("#injected").count() == 0, page.url
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url

    for url in [
        *map(reverse, ["failed-calls", "model-settings", "privacy-settings"]),
        f"{reverse('calls')}?deal={done.deal_id}",
        reverse("erase-call", args=[done.pk]),
        failed.get_absolute_url(),
        done.get_absolute_url(),
    ]:
        page.goto(url)
        assert_it_is_text()
    page.get_by_role("button", name="Open the original").click()
    expect(page.get_by_text("as it arrived")).to_be_visible()
    assert_it_is_text()

    page.goto(reverse("add-call"))
    page.set_input_files(
        "#files", [upload(MARKUP, ""), upload("b.json", json.dumps(call_json(title=MARKUP)))]
    )
    for label in ["Or paste a transcript", "Who is on our team"]:
        page.get_by_label(label).fill(MARKUP)
    with page.expect_response("**/calls/records/**"):
        page.get_by_role("searchbox").fill(MARKUP)
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_text("1 could not be read")).to_be_visible()
    assert_it_is_text()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_other_pages_are_accessible(page_of, admin, model, scheme):
    model.script("Not JSON.")
    call, page = process(call_json(opportunity=None, started_at=None)), page_of(admin, color_scheme=scheme)
    names = ["calls", "failed-calls", "model-settings", "privacy-settings"] if scheme == "light" else []
    for url in [*map(reverse, names), call.get_absolute_url()]:
        page.goto(url)
        assert_accessible(page)
