from playwright.sync_api import expect

from core import jobs
from crm_sync.models import Ticket
from tests.browser import assert_accessible


def test_a_chat_of_several_turns_with_a_confirmation_and_a_take_over(page_of, knowledge, reviewer, set_mode):
    set_mode("create_ticket", "customer")
    page = page_of(reviewer)
    page.goto("/support/chat/")
    page.get_by_label("The customer's message").fill("How do I export jobs?")
    page.get_by_role("button", name="Send").click()
    thread, box = page.get_by_role("log"), page.get_by_role("textbox", name="Message")
    expect(thread).to_contain_text("working on it")
    box.fill("Open a ticket")
    jobs.run_due()
    expect(thread.get_by_role("link", name="Export jobs")).to_be_visible()

    box.press("Enter")
    expect(box).to_have_value("")
    jobs.run_due()
    confirm = page.get_by_role("button", name="File this ticket")
    expect(confirm).to_be_visible()
    assert_accessible(page)
    confirm.click()
    expect(confirm).to_be_hidden()
    jobs.run_due()
    expect(thread).to_contain_text(f"Your ticket is {Ticket.objects.get().number}.")

    page.get_by_role("button", name="Take over").click()
    box.fill("Dana here.")
    page.get_by_role("button", name="Reply as staff").click()
    expect(thread.locator(".staff")).to_contain_text("Dana here.")
