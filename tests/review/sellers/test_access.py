from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from core import accounts
from core.errors import Forbidden, Invalid
from core.models import User
from crm_sync.models import Company, Contact, Deal, Task
from extraction.models import KnownSpeaker, Transcript
from extraction.speakers import Speaker
from extraction.verdicts import Span
from review import access, decisions, policies
from review.calls import additions, details
from review.sellers import merging
from tests.core.factories import UserFactory
from tests.review.factories import MAYA, PROMISE, TOM, call_json, follow_up, process, task
from tests.review.queue.calls import now, price_change
from tests.review.sellers.calls import HX, LI, PLAN, lis_actions, lis_call, press


@pytest.fixture
def lis(propose, reviewer, li):
    return lis_actions(propose, reviewer)


def post(api, path, body):
    return api.post(f"/api/v1{path}", body, content_type="application/json")


def test_a_seller_needs_an_address_that_nobody_else_has(admin, maya, li):
    call_command(
        "adduser", "sam", "--role=seller", "--email=sam@vendor.example", "--team= west", stdout=StringIO()
    )
    assert User.objects.get(username="sam").team == "West"
    with pytest.raises(CommandError, match="needs an e-mail address"):
        call_command("adduser", "kim", "--role=seller")
    for role, address in [("seller", "MAYA@vendor.example"), ("seller", admin.email), ("manager", li.email)]:
        with pytest.raises(Invalid, match="already has this address"):
            accounts.add_user("kim", role=role, email=address, actor=admin)
    with pytest.raises(Invalid, match="maya already has this address"):
        accounts.change_user(li, email=maya.email, actor=admin)


def test_a_seller_cannot_change_their_own_address(client_of, maya):
    client_of(maya).post("/settings/profile/", {"language": "en", "email": "li@vendor.example"})
    maya.refresh_from_db()
    assert (maya.language, maya.email) == ("en", "maya@vendor.example")


def test_a_call_is_its_hosts_and_our_participants_but_not_a_guests(db, maya, li):
    people = call_json()["participants"]
    hosted = process(call_json(), host="LI@vendor.example")
    process(call_json(participants=[people[0], people[1] | {"email": li.email}]))
    assert list(access.calls_for(li)) == [hosted]
    assert access.calls_for(maya).count() == 2


def test_no_list_search_or_picker_shows_a_colleagues_records(client_of, api_of, propose, maya, li, lis):
    [own] = propose(task())
    deal, call = Deal.objects.get(external_id="opp-9"), lis[0].transcript_id
    records = [f"deal:{deal.pk}", f"contact:{deal.contacts.get().pk}", f"company:{deal.company_id}"]
    pages = [
        *("/queue/", "/queue/?q=plan", "/queue/?waits_for=seller", f"/queue/?call={call}", "/queue/rows/"),
        *(f"/queue/?deal={records[0]}", f"/queue/filters/?deal={records[0]}", f"/queue/{own.pk}/link/"),
        *("/calls/", "/calls/?q=kickoff", "/calls/?team=East", f"/calls/?deal={deal.pk}"),
        *(f"/calls/progress/?ids={call}", f"/calls/add/?deal={records[0]}", "/calls/records/"),
        "/calls/records/?kinds=deal,contact,company&find=phyr",
        *(f"/calls/records/?name=record&record={record}" for record in records),
        *("/tasks/", "/tasks/?deal=opp-9", "/tasks/?order=due", "/tasks/deal-changes/?deal=opp-9"),
    ]
    routes = ["/api/v1/actions", "/api/v1/actions?call_id=zephyr-1", "/api/v1/tasks"]

    def showing(user, paths, sign_in):
        client = sign_in(user)
        return [path for path in paths if "zephyr" in client.get(path).text.lower()]

    assert showing(maya, pages, client_of) + showing(maya, routes, api_of) == []
    assert showing(li, routes, api_of) == routes
    assert len(showing(li, pages, client_of)) >= 18


def test_state_changes_refuse_a_colleague(maya, lis):
    written, pending, _ = lis
    call, words = pending.transcript, [Span(turn=0, start=0, end=10)]
    for change in [
        lambda: decisions.approve(pending, actor=maya, version=pending.version),
        lambda: decisions.reject(pending, actor=maya, version=pending.version, reason="other"),
        lambda: decisions.undo(written, actor=maya, version=written.version),
        lambda: details.link(call, None, actor=maya),
        lambda: details.describe(call, actor=maya, started_at=None, speakers=[]),
        lambda: additions.add_action(call, "create_task", words, actor=maya),
        lambda: additions.rescue(pending, words, actor=maya, version=pending.version),
        lambda: merging.merge(call, merging.mergeable(call), actor=maya),
    ]:
        with pytest.raises(Forbidden, match="not one of yours"):
            change()


def test_a_selection_leaves_out_a_colleagues_items(client_of, maya, lis):
    item = {"item": f"{lis[1].pk}:{lis[1].version}", "reason": "other"}
    answers = [
        client_of(maya).post(f"/queue/{step}/", item, headers=HX) for step in ("approve", "reject", "merge")
    ]
    assert [answer.status_code for answer in answers] == [422, 422, 404]
    assert now(lis[1]).state == "pending"


def test_policy_says_which_types_a_seller_decides(client_of, api_of, propose, admin, maya):
    change, api = price_change(propose), api_of(maya)
    assert post(api, f"/actions/{change.pk}/approve", {"version": change.version}).status_code == 403
    assert press(client_of(maya), change).status_code == 403
    assert "With the reviewers" in client_of(maya).get(f"/calls/{change.transcript_id}/check/").text

    body = {"mode": "review", "sellers_decide": True}
    saved = api_of(admin).put("/api/v1/policy/update_opportunity", body, content_type="application/json")
    assert saved.json()["sellers_decide"] is True
    assert post(api, f"/actions/{change.pk}/approve", {"version": change.version}).status_code == 200
    with pytest.raises(Invalid, match="no seller can decide it"):
        policies.set_policy("create_ticket", actor=admin, sellers_decide=True)


def test_an_edit_cannot_reach_a_colleagues_deal_or_contact(client_of, propose, maya, lis):
    own, letter = propose(task(), follow_up())
    with pytest.raises(Invalid, match="has no deal"):
        decisions.approve(own, actor=maya, version=own.version, edits={"deal_id": "opp-9"})
    with pytest.raises(Invalid, match="Choose a recipient"):
        decisions.approve(letter, actor=maya, version=letter.version, edits={"address": "pia@zephyr.example"})
    assert "Zephyr" not in client_of(maya).post(f"/queue/{own.pk}/preview/", {"deal_id": "opp-9"}).text
    for record in (
        Deal.objects.get(external_id="opp-9"),
        Contact.objects.get(name="Pia Zephyr"),
        Company.objects.get(),
    ):
        with pytest.raises(Forbidden, match="another seller's customer"):
            details.link(own.transcript, record, actor=maya)


def test_a_repeat_on_a_shared_deal_does_not_quote_the_colleagues_task(propose, lis):
    call = call_json((MAYA, PLAN), (TOM, "Great."), opportunity={"id": "opp-9"})
    [action] = propose(task(PLAN, "Send the Zephyr plan"), call=call)
    [repeat] = [
        each for each in action.kind.cautions(action, action.current.text.fields) if each.code == "repeat"
    ]
    assert str(repeat.phrase) == "The deal has an open task like it, from another seller's call."


def test_a_seller_cannot_revise_or_find_a_colleagues_call(api_of, maya, lis):
    api = api_of(maya)
    for body in (call_json(id="zephyr-1"), lis_call(), lis_call(id=None)):
        answer = post(api, "/calls", body)
        assert answer.status_code == 409
        assert "zephyr" not in answer.text.lower()
    assert Transcript.objects.get().revisions.count() == 1


def test_a_sellers_upload_is_theirs_and_stays_off_a_colleagues_deal(api_of, maya, lis):
    api = api_of(maya)
    assert (
        post(api, "/calls", call_json(id="mine", participants=[], opportunity={"id": "opp-9"})).status_code
        == 202
    )
    assert api.get("/api/v1/calls/mine").status_code == 200
    assert Transcript.objects.get(key="mine").deal is None


@pytest.mark.parametrize("host", ["", "li@vendor.example"])
def test_taking_an_id_first_does_not_win_the_call(api_of, maya, li, host):
    post(api_of(maya), "/calls", call_json(id="zephyr-1"))
    call = process(lis_call(), host=host)
    assert list(access.calls_for(li)) == [call]
    assert not access.calls_for(maya).exists()


def test_naming_speakers_gives_a_seller_nobody_elses_calls(db, maya, li):
    people = [*call_json()["participants"], {"name": "Li's iPhone"}]
    talk = [(MAYA, PROMISE), ("Li's iPhone", "Good.")]

    def claim_the_phone(call):
        me = {"name": MAYA, "side": "seller", "email": maya.email}
        speakers = [each.model_copy(update=me) if "iPhone" in each.label else each for each in call.speakers]
        details.describe(call, actor=maya, started_at=call.local_start, speakers=speakers)

    claim_the_phone(process(call_json(*talk, participants=people), host="sam@vendor.example"))
    assert not KnownSpeaker.objects.exists()
    claim_the_phone(process(call_json(*talk, participants=people), host=maya.email))
    assert KnownSpeaker.objects.get().host == maya.email

    shared = process(call_json(participants=[*people, {"name": LI, "side": "seller", "email": li.email}]))
    alone = [Speaker(label=MAYA, name=MAYA, side="seller", email=maya.email)]
    with pytest.raises(Forbidden, match="take a seller off"):
        details.describe(shared, actor=maya, started_at=None, speakers=alone)


@pytest.mark.parametrize("path", ["/calls/", "/tasks/", "/tasks/export/", "/tasks/deal-changes/"])
def test_a_managers_pages_open_on_their_own_team(client_of, maya, lis, path):
    def rows_of_li(team, query=""):
        page = client_of(UserFactory(role="manager", team=team)).get(path + query).getvalue().decode()
        return "Zephyr" in page.partition("<tbody>")[2] if "<html" in page else "Zephyr" in page

    process(call_json())
    assert Task.objects.exists()
    assert [rows_of_li("East"), rows_of_li(""), rows_of_li("West", "?team=")] == [True] * 3
    assert [rows_of_li("West"), rows_of_li("North"), rows_of_li("East", "?team=West")] == [False] * 3
