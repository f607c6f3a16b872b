import re

import pytest
from playwright.sync_api import expect

from core import jobs
from crm_sync import directory
from crm_sync.models import CrmTask
from review.models import Decision
from tests.browser import assert_accessible
from tests.extraction.sources.polls import TALK, poll
from tests.review.factories import MAYA, PROMISE, TOM, call_json, follow_up, task
from tests.review.queue.calls import promises
from tests.review.sellers.calls import lis_actions

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


@pytest.fixture
def deal(db):
    return directory.adopt_deal(id="opp-7", name="Acme renewal", contacts=[(TOM, "tom@acme.example")])


def test_from_a_zoom_recording_to_a_task_in_the_crm(
    page_of, live_server, settings, model, zoom, smtp, deal, maya
):
    settings.BASE_URL = live_server.url
    maya.set_password("a long enough password")
    maya.save()
    model.script({"actions": [task()]})

    zoom.record(TALK)
    poll()

    [message] = smtp.messages
    assert smtp.recipients == [maya.email]
    page = page_of(None, **PHONE)
    page.goto(re.search(r"http\S+", message.get_content())[0])
    page.locator("[name=username]").fill("maya")
    page.locator("[name=password]").fill("a long enough password")
    page.get_by_role("button", name="Sign in").tap()
    expect(page.get_by_role("blockquote")).to_have_text(PROMISE)
    assert not Decision.objects.exists()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert_accessible(page)

    page.get_by_role("button", name="Approve").tap()
    expect(page.get_by_text("Nothing is left for you to check.")).to_be_visible()
    jobs.run_due()

    written = CrmTask.objects.get()
    assert (written.title, written.assignee.email, written.deal) == (
        "Send the SOC 2 report",
        maya.email,
        deal,
    )
    assert [decision.actor for decision in Decision.objects.all()] == [maya]
    expect(page.get_by_role("button", name="Undo")).to_be_hidden()


def test_a_seller_reaches_nothing_of_a_colleagues(page_of, propose, reviewer, maya, li):
    written, pending, change = lis_actions(propose, reviewer)
    propose(task())
    page, seen, unseen = page_of(maya), set(), {"/"}
    while unseen:
        seen.add(path := unseen.pop())
        assert page.goto(path).status == 200, path
        assert "zephyr" not in page.content().lower(), path
        links = page.eval_on_selector_all("a[href^='/']", "links => links.map(a => a.pathname + a.search)")
        unseen |= {link for link in links if not link.startswith("/api/")} - seen
    assert {"/calls/", "/tasks/", "/tasks/deal-changes/", "/settings/profile/"} < seen

    call = pending.transcript_id
    theirs = [
        f"/calls/{call}/",
        f"/calls/{call}/check/",
        f"/queue/{pending.pk}/",
        f"/queue/{pending.pk}/evidence/",
    ]
    theirs += [
        f"/actions/{each.pk}/{part}" for each in (written, change) for part in ("", "quote/", "check/")
    ]
    colleague = page_of(li).request
    for path in theirs:
        assert "Zephyr" in colleague.get(path).text(), path
        assert page.request.get(path).status == 404, path
    for path in (
        f"/crm/deals/{change.deal_id}/",
        "/support/",
        "/quality/",
        "/settings/audit/",
        "/tasks/export/",
    ):
        assert page.request.get(path).status == 403, path


def test_picking_the_deal_merging_and_drafting_keep_what_was_typed(page_of, propose, deal, maya):
    said = [PROMISE, "I'll send the contract tomorrow.", "I'll send the price list tomorrow."]
    people = [call_json()["participants"][0], {"name": TOM, "side": "buyer"}]
    actions = propose(
        *(task(words, f"Send {words[10:-10]}") for words in said),
        follow_up(),
        call=call_json(*((MAYA, words) for words in said), participants=people, opportunity=None),
    )
    page = page_of(maya, **PHONE)
    page.goto(f"/calls/{actions[0].transcript_id}/check/")
    page.get_by_label("Subject").fill("Our next steps")
    page.get_by_label("On approval").select_option("draft")
    expect(page.get_by_text("Maya Chen gets a CRM task")).to_be_visible()

    third = page.locator(f"#action-{actions[2].pk}")
    third.get_by_role("button", name="Reject").tap()
    third.get_by_role("button", name="Already done").tap()
    expect(page.get_by_text("3 actions to check.")).to_be_visible()
    page.get_by_role("radio", name="Acme renewal").check()
    page.get_by_role("button", name="Save the choice").tap()
    expect(page.get_by_text("Needs a deal")).to_be_hidden()
    page.keyboard.press("Shift+M")
    expect(page.get_by_text("2 actions to check.")).to_be_visible()
    expect(page.get_by_text("Maya Chen gets a CRM task")).to_be_visible()
    assert_accessible(page)

    page.get_by_role("button", name="Approve").first.tap()
    expect(page.get_by_text("1 action to check.")).to_be_visible()
    page.get_by_role("button", name="Approve").tap()
    expect(page.get_by_text("Nothing is left for you to check.")).to_be_visible()
    jobs.run_due()
    titles = {each.title for each in CrmTask.objects.filter(deal=deal)}
    assert titles == {"Next steps from Acme security review", "Send the follow-up: Our next steps"}


def test_one_key_merges_in_the_queue_and_one_undoes_it(page_of, propose, reviewer):
    promises(propose, "report", "contract", "price list")
    page = page_of(reviewer)
    page.goto("/queue/")
    rows = page.locator("#rows li")
    page.keyboard.press("Shift+M")
    expect(rows).to_have_text([re.compile("Next steps from")])
    page.keyboard.press("u")
    expect(rows).to_have_count(3)
    rows.nth(1).get_by_role("checkbox").check()
    rows.nth(2).get_by_role("checkbox").check()
    page.keyboard.press("Shift+M")
    expect(rows).to_have_text([re.compile("Send the report"), re.compile("Next steps from")])
    expect(page.locator("#selection")).to_be_hidden()
