"""The reviewer's day in Chromium, by keyboard."""

import pytest
from playwright.sync_api import expect

from core import jobs
from crm_sync import directory
from crm_sync.models import Deal, Task
from review.models import CandidateAction, Decision
from tests.browser import assert_accessible
from tests.review.factories import MAYA, PROMISE, TOM, call_json, follow_up, no_action, task
from tests.review.queue.calls import ambiguous, conditional, now, price_change, promises

MARKUP = '<img src=x onerror="alert(1)"></textarea>'


@pytest.fixture
def open_queue(page_of, reviewer):
    def run(user=reviewer):
        page = page_of(user)
        page.goto("/")
        expect(page.locator("#card")).to_be_focused()
        return page

    return run


def press(page, *keys):
    """As a person does, who lets each answer arrive before the next key."""
    for key in keys:
        page.keyboard.press(key)
        expect(page.locator(".htmx-request")).to_have_count(0)


def expect_open(page, action):
    expect(page.locator("#card")).to_have_attribute("data-id", str(action.pk))
    expect(page.locator("#card")).to_be_focused()


def refresh_list(page):
    with page.expect_response("**/queue/rows/**"):
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def test_a_day_by_keyboard(propose, open_queue):
    demo, redlines, price = conditional(propose), ambiguous(propose), price_change(propose)
    [letter], [nothing] = propose(follow_up()), propose(no_action())
    page = open_queue()
    expect(page.locator("mark.quote")).to_have_text("I'll schedule a demo")
    expect(page.locator("mark.doubt").first).to_contain_text("If")
    press(page, "r")
    assert_accessible(page)
    press(page, "n")
    page.keyboard.type("a 1 maybe")
    press(page, "Enter", "5")
    expect_open(page, redlines)
    assert (Decision.objects.get().reason, Decision.objects.get().text.note) == ("too_old", "a 1 maybe")
    press(page, "u")
    expect_open(page, demo)
    expect(page.locator("#rows li")).to_have_count(5)

    press(page, "j", "2", "e")
    page.keyboard.type(" again")
    press(page, "Control+Enter")
    expect_open(page, price)
    expect(page.locator(".change")).to_contain_text("40,000")
    page.get_by_label("Field").select_option("stage")
    page.locator("select[name=value]").select_option("Proposal")
    expect(page.locator(".change p")).to_have_text("Discovery")
    press(page, "Escape", "a")
    expect_open(page, letter)
    assert_accessible(page)
    press(page, "a")
    expect_open(page, nothing)
    press(page, "a", "?")
    expect(page.get_by_role("dialog", name="Keys")).to_be_visible()
    press(page, "Escape")
    expect_open(page, demo)
    expect(page.locator("#queue-count")).to_have_text("1")

    jobs.run_due()
    written = Task.objects.get()
    assert (written.title, str(written.due_date)) == ("Send the redlines again", "2026-03-20")
    assert Deal.objects.get().value_of("stage") == "Proposal"
    assert [now(each).state for each in (letter, nothing)] == ["approved", "recorded"]


def test_a_draft_survives_and_typing_never_approves(propose, open_queue, settings):
    settings.UNDO_SECONDS = 600
    first, second = promises(propose, "deck", "quote")
    page = open_queue()
    title = page.get_by_label("Title", exact=True)
    press(page, "e")
    page.keyboard.type(" a ")
    input_method = page.context.new_cdp_session(page)
    input_method.send("Input.imeSetComposition", {"text": "baojia", "selectionStart": 6, "selectionEnd": 6})
    input_method.send(
        "Input.dispatchKeyEvent", {"type": "keyDown", "key": "Enter", "windowsVirtualKeyCode": 229}
    )
    input_method.send("Input.insertText", {"text": "报价"})

    promises(propose, "contract")
    refresh_list(page)
    expect(page.locator("#rows li")).to_have_count(3)
    expect(title).to_be_focused()
    page.get_by_label("Promised by").select_option(TOM)
    expect(page.get_by_text("Tom Ruiz is the customer")).to_be_visible()
    page.get_by_label("Due date").press("Enter")
    press(page, "s")
    expect_open(page, second)
    press(page, "k")
    page.reload()
    expect(page.get_by_text("Tom Ruiz is the customer")).to_be_visible()
    expect(title).to_have_value("Send the deck a 报价")
    assert not Decision.objects.exists()

    press(page, "a", "u")
    expect_open(page, first)
    expect(title).to_have_value("Send the deck a 报价")
    page.get_by_role("button", name="Discard them").click()
    expect(title).to_have_value("Send the deck")


def test_keys_pressed_before_the_next_item_arrives_do_not_decide_it(propose, open_queue):
    first, second = promises(propose, "deck", "quote")
    page, held = open_queue(), []
    page.route("**/approve/", lambda route: held.append(route))
    with page.expect_request("**/approve/"):
        page.keyboard.press("a")
    page.keyboard.type("aej")
    held[0].continue_()
    expect(page.locator(f"#action-{second.pk}-title")).to_be_focused()
    assert (len(held), now(first).state, now(second).state) == (1, "approved", "pending")


def test_two_reviewers_race(propose, open_queue, reviewer, manager):
    first, second = promises(propose, "deck", "quote")
    dana, morgan = open_queue(), open_queue(manager)
    expect_open(morgan, second)
    press(morgan, "k")
    expect_open(morgan, first)
    expect(morgan.locator("#card")).to_contain_text(f"{reviewer} has this one open.")
    press(morgan, "r", "1")
    refresh_list(dana)
    expect(dana.locator(".card-news")).to_contain_text(f"{manager} has already rejected")
    press(dana, "a")
    expect(dana.get_by_role("alert")).to_have_text(f"{manager} has already rejected this action.")
    press(dana, "s")
    expect(dana.get_by_text("Your colleagues have the rest open")).to_be_visible()
    assert not Task.objects.exists()


def test_words_rescue_a_refused_action_and_overturn_nothing_to_do(propose, open_queue):
    call = call_json((TOM, "Hello."), (MAYA, f"Nice 🎉🎉. {PROMISE} Bye."))
    [refused] = propose(task("I will mail the audit"), call=call)
    [nothing] = propose(
        no_action("Hello."), call=call_json((TOM, "Hello."), (MAYA, "🎉 I'll book the room."))
    )
    page = open_queue()
    expect(page.locator("#card")).to_contain_text("I will mail the audit")
    press(page, "m", "j", "j", "Enter")
    expect(page.locator("mark.quote")).to_have_text(PROMISE)
    press(page, "a")
    expect_open(page, nothing)

    line = page.locator("#turn-1 .turn-text").bounding_box()
    page.mouse.click(line["x"] + 40, line["y"] + 8, click_count=3)
    page.locator("#words").get_by_role("button", name="Create task").click()
    expect(page.locator("mark.quote")).to_have_text("🎉 I'll book the room.")
    expect(page.locator("#rows li")).to_have_count(1)
    expect(page.locator("#rows li")).to_contain_text("Create task")
    assert (now(refused).state, Decision.objects.get(action=nothing).reason) == ("approved", "missed_action")


def test_a_call_gets_its_deal_once_and_is_decided_as_a_selection(propose, open_queue):
    strangers = [{"name": MAYA, "side": "seller"}, {"name": TOM, "side": "buyer"}]
    actions = promises(propose, "deck", "quote", opportunity=None, participants=strangers)
    other = conditional(propose)
    globex = directory.adopt_deal(id="opp-9", name="Globex pilot")
    page = open_queue()
    press(page, "d")
    page.keyboard.type("globex")
    page.keyboard.press("Enter")
    expect(page.get_by_role("radio", name="Globex pilot")).to_be_checked()
    press(page, "Enter")
    expect(page.locator("#rows li", has_text="Globex pilot")).to_have_count(2)

    with page.expect_navigation():
        page.keyboard.press("c")
    press(page, "Shift+X", "Shift+A")
    expect(page.locator(".results .badge")).to_have_text(["Approved", "Approved"])
    press(page, "Enter")
    expect(page.get_by_text("Nothing from this call is waiting")).to_be_visible()
    assert [each.deal for each in Task.objects.all()] == [globex, globex]
    press(page, "u", "Enter")
    expect(page.locator("#rows li")).to_have_count(2)
    press(page, "Shift+X", "Shift+R", "3", "Enter")
    assert [now(each).state for each in actions] == ["rejected", "rejected"]

    with page.expect_navigation():
        page.keyboard.press("g")
    expect_open(page, other)
    press(page, "d")
    page.get_by_role("searchbox", name="Search deals").fill("globex")
    page.get_by_role("radio", name="Globex pilot").check()
    page.get_by_role("button", name="Only for this action").click()
    expect(page.locator(".property-button")).to_contain_text("Globex pilot")
    press(page, "a")
    assert Task.objects.get(action_id=other.pk).deal == globex != now(other).transcript.deal


def test_markup_stays_text_through_search_and_filters(propose, open_queue):
    said = f"I'll send {MARKUP} tomorrow."
    call = call_json(
        (MARKUP, said),
        title=MARKUP,
        participants=[{"name": MARKUP, "side": "seller", "email": "m@vendor.example"}],
        opportunity={"id": MARKUP, "name": MARKUP},
    )
    propose(task(said, MARKUP, MARKUP, reason=MARKUP), follow_up(said, MARKUP, MARKUP, MARKUP), call=call)
    conditional(propose)
    page = open_queue()
    press(page, "/")
    page.keyboard.insert_text(MARKUP)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.locator("#rows li")).to_have_count(2)
    press(page, "f")
    assert_accessible(page)
    page.get_by_label("Seller").select_option(MARKUP)
    with page.expect_navigation():
        page.get_by_label("Seller").press("Enter")
    expect(page.locator(".queue-chips .badge")).to_have_text([f"“{MARKUP}”", MARKUP])
    expect(page.get_by_label("Title", exact=True)).to_have_value(MARKUP)
    press(page, "r", "n")
    page.keyboard.insert_text(MARKUP)
    press(page, "Enter", "7")
    expect(page.get_by_label("Message")).to_have_value(MARKUP)
    expect(page.locator(".receipt")).to_contain_text(MARKUP)
    expect(page.locator("main img")).to_have_count(0)
    page.goto(f"/queue/{CandidateAction.objects.get(state='rejected').pk}/")
    expect(page.locator("#card dd").last).to_have_text(MARKUP)
    expect(page.locator("main img")).to_have_count(0)


def test_a_doubt_far_from_its_quote_can_be_reached(propose, open_queue):
    talk = [((MAYA, TOM)[n % 2], f"The depot has {n} doors.") for n in range(120)]
    promise, undoing = "I'll send the audit report tomorrow.", "I can't send the audit report after all."
    call = call_json(*talk[:20], (MAYA, promise), (TOM, "Great."), *talk, (MAYA, undoing), *talk[:20])
    propose(task(promise, "Send the audit report"), call=call)
    page = open_queue()
    quote, doubt = page.locator("mark.quote"), page.locator("mark.doubt").last
    page.set_viewport_size({"width": 1440, "height": 900})
    page.reload()
    expect(quote).to_be_in_viewport()
    expect(doubt).to_be_in_viewport()

    press(page, "w")
    expect(doubt).not_to_be_in_viewport()
    page.get_by_role("button", name="Show", exact=True).first.click()
    expect(doubt).to_be_in_viewport()
    press(page, "v")
    expect(quote).to_be_in_viewport()
    assert_accessible(page)
