"""The manager's day and the admin's, in Chromium."""

import re
from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from core import jobs
from crm_sync.models import CrmTask, Deal, Owner
from review.models import Decision, Policy
from tests.browser import assert_accessible
from tests.core.factories import UserFactory
from tests.review.factories import MAYA, PROMISE, TOM, call_json, task
from tests.review.oversight.pages import MARKUP


def button(place, name):
    return place.get_by_role("button", name=name, exact=True)


def test_the_managers_day(page_of, manager, a_task, a_deal_change):
    a_task(title="Chase the order form", due_date=str(timezone.localdate() - timedelta(days=2)))
    for title in ["发送报价单", "Book the demo"]:
        a_task(title=title)
    a_deal_change()
    page = page_of(manager)
    rows, dialog = page.locator("tbody tr"), page.get_by_role("dialog")
    page.goto("/tasks/")
    assert_accessible(page)

    page.get_by_label("Overdue").check()
    expect(rows).to_have_count(1)
    expect(page).to_have_url(re.compile(r"/tasks/\?overdue=on$"))
    with page.expect_download() as download:
        page.get_by_role("link", name="Export CSV").click()
    assert len(download.value.path().read_text("utf-8-sig").splitlines()) == 2
    button(rows, "Quote").click()
    expect(dialog.locator("mark.quote")).to_have_text(PROMISE)
    page.keyboard.press("Escape")
    button(rows, "Cancel").click()
    dialog.get_by_label("Not agreed on the call").check()
    assert_accessible(page)
    button(dialog, "Cancel in the CRM").click()
    expect(page.get_by_text("Nothing matches")).to_be_visible()
    expect(page.locator("#overdue-count")).to_be_empty()

    page.get_by_role("link", name="Clear the filters").click()
    page.get_by_label("Select every open task").check()
    jobs.run_due()
    expect(rows.last).to_contain_text("Written")  # The list has been drawn again, and keeps the selection.
    button(page, "Reassign").click()
    dialog.get_by_label("Assign to").select_option(label="Sam Okafor")
    dialog.get_by_label("Plans changed").check()
    button(dialog, "Reassign").click()
    expect(dialog).to_contain_text("Changed 2 of 2")
    button(dialog, "Done").click()
    expect(rows.first).to_contain_text("Sam Okafor")
    expect(page.locator("#selection")).to_be_hidden()

    button(rows.first, "Edit").click()
    dialog.get_by_label("Title").fill("Book two demos")
    dialog.get_by_label("Wrong details").check()
    button(dialog, "Save").click()
    expect(page.locator("#toasts")).to_contain_text("Saved")
    page.get_by_role("link", name="Book two demos").click()
    expect(page.locator("ins").last).to_have_text("Book two demos")
    assert_accessible(page)

    page.goto("/tasks/deal-changes/")
    button(rows, "Revert").click()
    dialog.get_by_label("Wrong details").check()
    button(dialog, "Revert").click()
    expect(rows).to_contain_text("Revert: Waiting")
    jobs.run_due()
    expect(rows).to_contain_text("Reverted")
    assert_accessible(page)

    assert Deal.objects.get().amount == 40000
    assert list(CrmTask.objects.order_by("pk").values_list("title", "assignee__name", "state")) == [
        ("Chase the order form", MAYA, "cancelled"),
        ("发送报价单", "Sam Okafor", "open"),
        ("Book two demos", "Sam Okafor", "open"),
    ]
    reasons = Decision.objects.filter(actor=manager).order_by("pk").values_list("reason", flat=True)
    assert list(reasons) == ["not_agreed", "plans_changed", "plans_changed", "wrong_details", "wrong_details"]


def test_a_manager_looks_beyond_their_own_team(page_of, a_task, a_deal_change):
    a_task()
    a_deal_change()
    page = page_of(UserFactory(role="manager", team="West"))
    rows = page.locator("tbody tr")

    page.goto("/tasks/")
    expect(page.get_by_text("Nothing from your team's calls yet")).to_be_visible()
    page.get_by_label("Team").select_option(label="All teams")
    expect(rows).to_have_count(1)
    expect(page).to_have_url(re.compile(r"/tasks/\?team=$"))
    with page.expect_download() as download:
        page.get_by_role("link", name="Export CSV").click()
    assert len(download.value.path().read_text("utf-8-sig").splitlines()) == 2

    page.goto("/tasks/deal-changes/")
    page.get_by_role("link", name="All teams").click()
    expect(rows).to_have_count(1)


def test_namesakes_can_be_told_apart_in_each_picker(page_of, manager, a_task, propose):
    a_task()
    [waiting] = propose(task())
    Owner.objects.create(name=MAYA, email="m.chen@vendor.example")
    offered = [f"{MAYA} (m.chen@vendor.example)", f"{MAYA} (maya@vendor.example)", "Sam Okafor"]
    page = page_of(manager)

    page.goto(f"/queue/{waiting.pk}/")
    expect(page.locator("[name=assignee_id] option")).to_contain_text(offered)
    page.goto("/tasks/")
    expect(page.locator("[name=seller] option")).to_contain_text(offered)
    button(page, "Edit").click()
    expect(page.locator("[name=assignee_id] option")).to_contain_text(offered)


def test_the_admins_day(page_of, admin, propose):
    page = page_of(admin, color_scheme="dark")
    page.goto("/policy/")
    tasks, mail, header = (
        page.locator("#create_task"),
        page.locator("#send_follow_up"),
        page.locator("header"),
    )
    tasks.get_by_role("radio", name="Automatic").check()
    tasks.get_by_label("Threshold").fill("0.85")
    tasks.get_by_label("Spot checks").fill("0")
    button(tasks, "Save").click()
    expect(tasks).to_contain_text("Confirmed pipeline version")

    expect(mail.get_by_text("nobody has read")).to_be_hidden()
    mail.get_by_role("radio", name="Automatic").check()
    button(mail, "Save").click()
    expect(mail).to_contain_text("Accept the warning")
    assert Policy.of("send_follow_up").mode == "review"
    assert_accessible(page)
    mail.get_by_label("I understand").check()
    button(mail, "Save").click()
    expect(mail).to_contain_text("Version 1")

    page.get_by_role("switch", name="Outside writes").click()
    expect(header).to_contain_text("writes off")
    [automatic] = propose(task())
    assert (automatic.state, CrmTask.objects.count()) == ("approved", 0)
    page.get_by_role("switch", name="Automatic approval").click()
    expect(header).to_contain_text("Automatic approval is off")
    [waiting] = propose(task(), call=call_json(opportunity=None))
    assert "paused" in [reason.code for reason in waiting.current.text.reasons]

    page.goto(automatic.get_absolute_url())
    expect(header).to_contain_text("Automatic approval is off")
    button(header, "Resume").click()
    expect(header).to_contain_text("writes on")
    jobs.run_due()
    expect(page.locator(".attempts")).to_contain_text("Written")
    page.get_by_role("link", name="create_task v1").last.click()
    expect(page.locator("tbody tr").first).to_contain_text(re.compile(r"ada.*Automatic\s*0.85", re.S))
    assert_accessible(page)

    page.goto("/settings/users/")
    page.get_by_role("link", name="Add a user").click()
    page.get_by_label("User name").fill("kim")
    page.get_by_label("First name").fill(MARKUP)
    page.get_by_label("Last name").fill(MARKUP)
    assert_accessible(page)
    button(page, "Add the user").click()
    expect(page.locator("#secret")).not_to_be_empty()
    page.get_by_role("link", name="Done").click()
    page.get_by_role("link", name=MARKUP).click()
    button(page, "Reset password").click()
    expect(page.locator("#secret")).not_to_be_empty()
    button(page, "Deactivate").click()
    expect(page.locator("#toasts")).to_contain_text(MARKUP)
    assert_accessible(page)

    page.get_by_role("link", name="Audit log").click()
    page.get_by_label("What").select_option(label="Users")
    expect(page.locator("tbody tr")).to_have_count(3)
    assert_accessible(page)


def test_markup_in_every_text_field_stays_text(page_of, manager, approved):
    said = f"I'll send {MARKUP} tomorrow."
    call = call_json((MAYA, said), (TOM, MARKUP), (MARKUP, "Bye."), title=MARKUP)
    call["opportunity"]["name"] = MARKUP
    action = approved(task(said, title=MARKUP, reason=MARKUP), call)
    Owner.objects.update(name=MARKUP)
    manager.first_name = MARKUP
    manager.save()
    page = page_of(manager, viewport={"width": 390, "height": 800})
    dialog = page.get_by_role("dialog")

    def assert_only_text():
        expect(page.locator("main img, main script, #toasts img")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") == 390

    page.goto("/tasks/")
    page.get_by_label("Search").fill(MARKUP)
    expect(page).to_have_url(re.compile("q="))
    page.reload()
    expect(page.get_by_label("Search")).to_have_value(MARKUP)
    button(page, "Quote").click()
    expect(dialog.locator("mark.quote").first).to_contain_text(MARKUP)
    assert_only_text()
    button(dialog, "Close").click()
    button(page, "Edit").click()
    dialog.get_by_label("Title").fill(f"{MARKUP} again")
    dialog.get_by_label("Note").fill(f"</textarea>{MARKUP}")
    dialog.get_by_label("Plans changed").check()
    assert_only_text()
    button(dialog, "Save").click()
    page.get_by_role("link", name=f"{MARKUP} again").click()
    expect(page.locator(".note")).to_have_text(f"</textarea>{MARKUP}")
    assert_only_text()
    for url in ["/tasks/deal-changes/", "/settings/audit/", f"/settings/audit/?about={MARKUP}", "/policy/"]:
        page.goto(url)
        assert_only_text()
    assert action.decisions.count() == 2


def test_the_api_reference_works_within_the_content_security_policy(page_of, live_server, api_of, admin):
    page, asked = page_of(admin), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto("/api/v1/docs")
    button(page, "Authorize").click()
    page.locator(".modal-ux input").fill(api_of(admin).defaults["HTTP_AUTHORIZATION"].split()[1])
    page.locator(".modal-ux .authorize").click()
    page.locator(".modal-ux .btn-done").click()
    page.get_by_text("List Tasks").click()
    button(page, "Try it out").click()
    button(page, "Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"items": []')
    page.get_by_text("Edit Task", exact=True).click()
    page.get_by_role("tab", name="Schema").last.click()
    assert [url for url in asked if not url.startswith(live_server.url)] == []
