import pytest
from playwright.sync_api import expect

from crm_sync import directory
from crm_sync.models import Company, Contact, Deal, Owner
from extraction import suggestions
from extraction.models import Transcript
from review import policies
from tests.browser import assert_accessible
from tests.review.factories import MAYA, PROMISE, call_json, process, task


@pytest.fixture
def deals(domains):
    maya = Owner.objects.create(name=MAYA, email="maya@vendor.example")
    stages = directory.pipeline_of(["Proposal", "Closed Won"]).stages
    for name, company, owner, contact, stage in [
        ("Platform renewal", "Acme Inc", maya, ("Tom Ruiz", "tom@acme.example"), "Proposal"),
        ("Platform pilot", "Globex", maya, ("Ann Lee", "ann@gmail.com"), "Proposal"),
        ("Platform upsell", "Initech", None, ("Bo Park", "bo@initech.example"), "Proposal"),
        ("Acme Japan", "Acme Inc", None, ("Kei Sato", "kei@acme.example.jp"), "Proposal"),
        ("Acme 2024", "Acme Inc", maya, ("Tom Ruiz", "old@acme.example"), "Closed Won"),
        ("平台采购", "深圳华信科技有限公司", maya, ("王建国", "wang@huaxin.example"), "Proposal"),
        ("平台续约", "北京远景科技有限公司", maya, ("李娜", "li@yuanjing.example"), "Proposal"),
    ]:
        company = Company.objects.get_or_create(name=company)[0]
        deal = Deal.objects.create(name=name, company=company, owner=owner, stage=stages.get(name=stage))
        deal.contacts.add(Contact.objects.create(name=contact[0], email=contact[1]))


def unlinked(title, guest="Guest", address=None, says="Hello.", **options):
    listed = [{"name": MAYA}, {"name": guest, "email": address}]
    call = call_json((guest, says), (MAYA, PROMISE), title=title, participants=listed, opportunity=None)
    return process(call, host="maya@vendor.example", **options)


@pytest.mark.parametrize(
    ("clues", "name", "reason"),
    [
        ({"title": "Acme <> Vendor"}, "Platform renewal", "Named in the title"),
        ({"title": "Acme Japan kickoff"}, "Acme Japan", "Named in the title"),
        ({"title": "Initech's platform demo"}, "Platform upsell", "Named in the title"),
        ({"title": "华信科技平台沟通会"}, "平台采购", "Named in the title"),
        ({"title": "周会", "guest": "王总"}, "平台采购", "A speaker has a contact's name"),
        ({"title": "Sync", "guest": "Bo Park"}, "Platform upsell", "A speaker has a contact's name"),
        ({"title": "Sync", "address": "new@initech.example"}, "Platform upsell", "Same mail domain"),
        ({"title": "Sync", "says": "At Globex we need it."}, "Platform pilot", "Named in the call"),
    ],
)
def test_the_likeliest_open_deal_is_first(deals, clues, name, reason):
    call = unlinked(**clues)
    favourite = suggestions.clear_favourite(call)
    assert (favourite.deal.name, str(favourite.reason), call.linked) == (name, reason, False)
    assert "Acme 2024" not in [each.deal.name for each in suggestions.for_call(call)]


def test_without_a_clue_the_hosts_deals_are_listed_and_none_is_pushed(deals, django_assert_num_queries):
    call = unlinked("Maya's Personal Meeting Room", address="someone@gmail.com")
    with django_assert_num_queries(10):
        found = suggestions.for_call(call)
    assert ([each.deal.owner.name for each in found], suggestions.clear_favourite(call)) == ([MAYA] * 4, None)


def test_a_suggestion_makes_nothing_automatic_and_one_key_takes_it(deals, model, admin, page_of):
    policies.set_policy("create_task", mode="auto", threshold=0.5, actor=admin)
    model.script({"actions": [task()]})
    action = unlinked("Globex security review").actions.get()
    assert (action.state, action.deal) == ("pending", None)

    page = page_of(admin)
    page.goto("/queue/")
    expect(page.get_by_role("button", name="Link to Platform pilot")).to_be_visible()
    assert_accessible(page)
    page.keyboard.press("d")
    expect(page.locator("#sheet .picker label").first).to_contain_text(
        "Globex · Proposal · Named in the title"
    )
    page.keyboard.press("Escape")
    page.keyboard.press("l")
    expect(page.locator(".likely-deal")).to_have_count(0)
    assert Transcript.objects.get().deal.name == "Platform pilot"


def test_a_backlog_is_out_of_the_queue_until_asked_for(deals, reviewer, client_of):
    call = unlinked("Globex", backlog=True)
    browser, item = client_of(reviewer), f'data-id="{call.actions.get().pk}"'
    live = browser.get("/queue/").text
    assert (item in live, "Review the backlog" in live) == (False, True)
    assert item in browser.get("/queue/?backlog=on").text
    assert item in browser.get(f"/queue/?call={call.pk}").text
