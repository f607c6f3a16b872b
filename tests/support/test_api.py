from dataclasses import replace
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from core import accounts, jobs
from core.models import AuditEvent, Erasable
from crm_sync.models import Ticket
from review.models import CandidateAction
from support import conversations, erasure
from support.agent.workflow import WORKFLOWS
from support.models import Conversation, SupportOptions
from tests.core.factories import UserFactory
from tests.support.talk import notify, search, sent_mail, ticket, use, with_the_number

URL = "/api/v1/conversations"


def post(client, url, **body):
    response = client.post(url, body, content_type="application/json")
    jobs.run_due()
    return response


@pytest.fixture
def site_of(knowledge, teams):
    def client(user):
        return Client(
            headers={"Authorization": f"Bearer {accounts.issue_token(user, 'site', 'submit', actor=None)}"}
        )

    return client


@pytest.fixture
def site(site_of):
    return site_of(UserFactory())


def test_a_site_holds_a_conversation_and_staff_approve_its_ticket(model, site, api_of, reviewer):
    model.script(use(search(), ticket()), with_the_number("Ticket {}. [kb:outage]"), "You are welcome.")
    started = post(
        site, URL, message="It is down!", customer={"id": 7, "phone": "+1 (415) 555-0123", "name": None}
    )
    url, staff = f"{URL}/{started.json()['id']}", api_of(reviewer)

    waiting = site.get(url).json()
    [action] = waiting["actions"]
    assert (started.status_code, waiting["status"], waiting["customer"]["phone"]) == (
        202,
        "waiting",
        "+14155550123",
    )
    assert (action["state"], action["awaits"], action["fields"]) == ("pending", "staff", {})
    assert staff.get(url).json()["actions"][0]["fields"]["customer_id"] == "7"
    assert post(site, f"{url}/actions/{action['id']}/confirm").status_code == 409
    assert post(site, f"/api/v1/actions/{action['id']}/approve", version=action["version"]).status_code == 403

    assert (
        post(staff, f"/api/v1/actions/{action['id']}/approve", version=action["version"]).status_code == 200
    )
    answered, number = site.get(url).json(), Ticket.objects.get().number
    assert (answered["status"], answered["reply"]) == (
        "answered",
        f"Ticket {number}. [The service is unreachable]",
    )
    assert answered["actions"][0]["ticket_number"] == number
    [cited] = answered["messages"][-1]["articles"]
    assert site.get(f"/api/v1/articles/{cited['id']}").json()["category"] == "troubleshooting"

    assert post(site, f"{url}/messages", message="Thanks").status_code == 202
    authors = [each["author"] for each in site.get(url).json()["messages"]]
    assert authors == ["customer", "system", "agent", "customer", "agent"]


def test_a_site_shows_the_ticket_and_passes_on_the_confirmation(model, site, set_mode):
    set_mode("create_ticket", "customer")
    model.script(use(ticket()), "Filed.")
    url = f"{URL}/{post(site, URL, message='It is down!').json()['id']}"
    [action] = site.get(url).json()["actions"]
    assert action["awaits"] == "customer"

    assert post(site, f"{url}/actions/{action['id']}/confirm").json()["status"] == "running"

    assert Ticket.objects.get().title == action["fields"]["title"]


def test_a_narrow_token_reaches_only_its_users_conversations(site, site_of, admin, api_of, monkeypatch):
    monkeypatch.setitem(WORKFLOWS, "inner", replace(WORKFLOWS["support"], name="inner", for_customers=False))
    url, other = f"{URL}/{post(site, URL, message='Hello').json()['id']}", site_of(admin)

    hidden = [
        other.get(url),
        post(other, f"{url}/messages", message="Hi"),
        post(other, f"{url}/actions/1/confirm"),
    ]
    assert [each.status_code for each in hidden] == [404] * 3
    for_staff = [
        site.get(URL),
        site.delete(url),
        post(site, f"{url}/take-over"),
        post(site, f"{url}/replies", message="x"),
    ]
    assert [each.status_code for each in for_staff] == [403] * 4
    assert post(site, URL, message="Hi", workflow="inner").status_code == 422
    assert post(api_of(admin), f"{url}/messages", message="Hi").status_code == 403
    assert Client().get(url).status_code == 401


def test_staff_list_take_over_and_reply(site, api_of, reviewer):
    url, staff = f"{URL}/{post(site, URL, message='Hello').json()['id']}", api_of(reviewer)

    assert post(staff, f"{url}/take-over").json()["status"] == "handed_off"
    post(staff, f"{url}/replies", message="Dana here.")

    assert site.get(url).json()["reply"] == "Dana here."
    assert [each["subject"] for each in staff.get(f"{URL}?status=handed_off").json()["items"]] == ["Hello"]


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"message": " \n"},
        {"message": "x" * 4001},
        {"message": ["x"]},
        {"message": "x", "customer": "C-7"},
        {"message": "x", "customer": {"email": "a@b.example\nBcc: c@d.example"}},
        {"message": "x", "customer": {"phone": "555"}},
        {"message": "x", "customer": {"mail": "a@b.example"}},
    ],
    ids=lambda body: str(body)[:50],
)
def test_bad_input_is_refused_and_stores_nothing(site, body):
    assert (post(site, URL, **body).status_code, Conversation.objects.count()) == (422, 0)


def test_text_that_a_database_would_refuse_is_kept(site):
    started = post(site, URL, message="a\0b \ud800 😀", customer={"id": "x\0"})

    assert site.get(f"{URL}/{started.json()['id']}").json()["messages"][0]["text"] == "a�b � 😀"


@pytest.mark.parametrize(
    ("limit", "path", "status"),
    [
        ("STARTS_A_MINUTE_FOR_A_USER", "", 429),
        ("STARTS_AN_HOUR_FOR_A_CUSTOMER", "", 429),
        ("MESSAGES_A_MINUTE", "/{}/messages", 429),
        ("MOST_MESSAGES", "/{}/messages", 422),
    ],
)
def test_limits_of_rate_and_length(site, monkeypatch, limit, path, status):
    monkeypatch.setattr(conversations, limit, 2)
    body = {"message": "Hello", "customer": {"id": "C-7"}}
    url = URL + path.format(post(site, URL, **body).json()["id"])

    assert [post(site, url, **body).status_code for _ in range(2)] == [202, status]


def test_erasing_leaves_no_word_and_calls_off_what_waits(model, talk, api_of, admin, reviewer):
    model.script(use(search("zebra"), ticket(title="Zebra down"), notify(message="Zebra!")))
    chat = talk("My zebra is down")
    chat.approve(0)
    url = f"{URL}/{chat.id}"
    assert api_of(reviewer).delete(url).status_code == 403

    assert api_of(admin).delete(url).status_code == 204
    jobs.run_due()

    tables = (Erasable, Conversation, CandidateAction, Ticket, AuditEvent)
    stored = str([list(table.objects.values()) for table in tables]).lower()
    assert not any(words in stored for words in ("zebra", "tom ruiz", "buyer.example", "c-7"))
    assert ([each.state for each in chat.actions], sent_mail()) == (["approved", "superseded"], [])
    assert api_of(admin).get(url).json()["messages"] == []
    assert post(api_of(reviewer), f"{url}/messages", message="Hi").status_code == 409


def test_retention_erases_only_quiet_conversations(talk):
    old, new = talk("Hello"), talk("Hello")
    Conversation.objects.filter(pk=old.id).update(updated_at=timezone.now() - timedelta(days=31))
    SupportOptions.objects.update(retention_days=30)

    erasure.erase_expired()

    assert (old.conversation.subject, new.conversation.subject) == ("", "Hello")
