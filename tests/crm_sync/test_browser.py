"""The CRM's pages and the admin's, in real Chromium."""

import pytest
from playwright.sync_api import expect

from core import jobs
from crm_sync import directory
from crm_sync.models import CrmTask, Deal
from tests.browser import assert_accessible
from tests.crm_sync.crms import furnish, stand_in
from tests.crm_sync.factories import a_deal, deliver, new_task, update_of

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_reviewer_edits_a_deal_and_adds_a_task(page_of, reviewer):
    deliver(new_task(deal_id=a_deal().external_id))
    page = page_of(reviewer)
    page.goto("/crm/")
    page.get_by_role("link", name="Acme renewal").click()
    expect(page.get_by_text("Pipeline offline-1")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="Edit").click()
    page.get_by_label("Stage").select_option(label="Proposal")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="Add a task").click()
    page.get_by_label("Title").fill("Call Tom")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("link", name="Call Tom")).to_be_visible()
    assert (Deal.objects.get().stage.name, CrmTask.objects.filter(deal__isnull=False).count()) == (
        "Proposal",
        2,
    )


def test_an_admin_tests_the_connection_syncs_and_settles_a_conflict(page_of, admin, settings):
    with stand_in("hubspot", settings) as hubspot:
        deliver(update_of(furnish(hubspot).row, expected="1"))
        directory.owner_for("Sam Okafor", "sam@old.example")
        page = page_of(admin)
        page.goto("/settings/crm/")
        page.get_by_role("button", name="Test the connection").click()
        expect(page.get_by_text("with every scope")).to_be_visible()
        page.get_by_role("button", name="Sync now").click()
        expect(page.get_by_role("button", name="Syncing")).to_be_visible()
        jobs.run_due()
        expect(page.get_by_role("button", name="Sync now")).to_be_visible()
        assert_accessible(page)
        page.get_by_role("link", name="Writes", exact=True).click()
        assert_accessible(page)
        page.get_by_role("button", name="Keep what the CRM has").click()
        expect(page.get_by_text("Nothing needs you")).to_be_visible()
