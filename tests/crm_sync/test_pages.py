"""The CRM's pages."""

from datetime import date

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from core.models import AuditEvent
from crm_sync.models import Company, Contact, CrmTask, Deal, Owner, Stage, Task, Ticket
from crm_sync.settings import CrmSettings
from crm_sync.views.sections import SECTIONS
from tests.crm_sync.factories import SOURCE, a_deal, cancel_of, deliver, new_task, new_ticket, update_of

pytestmark = pytest.mark.django_db


@pytest.fixture
def client(client_of, reviewer):
    return client_of(reviewer)


def as_shown(client, url):
    """What a browser would send back from the form as it is now."""
    form = client.get(url).context["form"]
    values = {field.name: "" if field.value() is None else field.value() for field in form}
    return values | {f"initial-{name}": value for name, value in values.items()}


def submit(client, url, **changes):
    return client.post(url, as_shown(client, url) | changes)


def test_a_first_deal_is_added_with_the_stock_stages(client):
    assert "Nothing here yet" in client.get("/crm/").text
    url = reverse("crm-add-deal")
    client.get(url)
    stage = Stage.objects.get(name="Proposal")
    response = submit(
        client, url, name="Acme", company="Acme Inc", stage=stage.pk, amount="1250.5", currency="usd"
    )
    deal = Deal.objects.get()
    assert response.url == reverse("crm-deal", args=[deal.pk])
    assert (deal.company.name, deal.stage, deal.currency) == ("Acme Inc", stage, "USD")
    assert "1,250.50" in client.get(response.url).text
    assert AuditEvent.objects.get(kind="crm.added").actor.username == "dana"


@pytest.mark.parametrize(
    ("name", "values", "model"),
    [
        ("contact", {"name": "王磊", "email": "Wang@lanchuan.example", "company": "蓝川"}, Contact),
        ("company", {"name": "王磊 Ltd"}, Company),
        ("owner", {"name": "王磊"}, Owner),
        ("task", {"title": "Call 王磊", "due_date": "2027-01-08"}, CrmTask),
        ("ticket", {"title": "王磊 cannot sign in"}, Ticket),
    ],
)
def test_each_kind_is_added_found_and_edited(client, name, values, model):
    listing = submit(client, reverse(f"crm-add-{name}"), **values).url
    record, field = model.objects.get(), next(iter(values))
    assert client.get(listing, {"q": "王磊"}).context["page"].items == [record]
    assert "Nothing matches" in client.get(listing, {"q": "王磊 nobody\0"}).text
    submit(client, reverse(f"crm-{name}", args=[record.pk]), **{field: "<b>Renamed</b>"})
    assert "&lt;b&gt;Renamed" in client.get(listing).text


def test_a_stage_is_added_once(client):
    a_deal()
    values = {"name": "Legal", "pipeline": Stage.objects.first().pipeline_id, "position": 3}
    assert [submit(client, reverse("crm-add-stage"), **values).status_code for _ in range(2)] == [302, 422]
    assert "Legal" in [stage.name for stage in Deal.objects.get().stages()]


def test_a_form_left_open_keeps_what_was_written_meanwhile(client):
    deal = a_deal(next_step="Two\nlines")
    url = reverse("crm-edit-deal", args=[deal.pk])
    stale = as_shown(client, url) | {"next_step": "Two\r\nlines"}
    deliver(update_of(deal))
    client.post(url, stale | {"close_date": "2027-03-31"})
    deal.refresh_from_db()
    assert (deal.amount, deal.close_date) == (55000, date(2027, 3, 31))
    assert set(deal.changes) == {"amount", "close_date"}


@pytest.mark.parametrize(
    "bad", [{"amount": "1e40"}, {"amount": "NaN"}, {"name": "a\0"}, {"stage": "9" * 30}, {"currency": "$"}]
)
def test_bad_input_is_refused_in_the_form(client, bad):
    response = submit(client, reverse("crm-edit-deal", args=[a_deal().pk]), **bad)
    assert (response.status_code, list(response.context["form"].errors)) == (422, list(bad))


def test_a_contact_joins_and_leaves_a_deal(client):
    deal, known = a_deal(), Contact.objects.create(name="Tom Ruiz", email="tom@acme.example")
    client.post(reverse("crm-deal", args=[deal.pk]), {"email": "Tom@acme.example"})
    assert list(deal.contacts.all()) == [known]
    client.post(reverse("crm-unlink", args=[deal.pk, known.pk]))
    assert not deal.contacts.exists()


def test_a_generated_task_shows_its_source(client):
    deal = a_deal()
    deliver(new_task(deal_id=deal.external_id))
    for url in ("/crm/tasks/", f"/crm/deals/{deal.pk}/", f"/crm/tasks/{CrmTask.objects.get().pk}/"):
        page = client.get(url).text
        assert all(
            part in page for part in ("SOC 2 report by Friday", "call-123", "offline-1", '"/actions/1/"')
        )


def test_a_deal_shows_the_source_of_each_change(client):
    deal = a_deal()
    action_id = deliver(update_of(deal, source=SOURCE)).action_id
    page = client.get(f"/crm/deals/{deal.pk}/").text
    assert all(part in page for part in ("40000 → 55000", "call-123", "offline-1", f"/actions/{action_id}/"))


def test_a_reviewer_completes_a_generated_task_and_only_a_manager_edits_it(client, client_of, manager):
    task = deliver(new_task()).task
    url = reverse("crm-task", args=[CrmTask.objects.get().pk])
    for change in ({"title": "Mine"}, {"state": "cancelled"}):
        assert "Only a manager" in submit(client, url, **change).text
    submit(client_of(manager), url, title="Send it")
    submit(client, url, state="completed")
    assert Task.objects.values_list("title", "state").get() == ("Send it", "completed")
    assert deliver(cancel_of(task)).state == "conflict"


def test_an_outside_crm_is_read_only(client, settings):
    settings.CRM = CrmSettings(crm="hubspot", crm_url="http://127.0.0.1:9", crm_token="token")
    deal = Deal.objects.create(name="Synced deal")
    page = client.get("/crm/").text
    assert ("Synced deal" in page, "Add a deal" in page, "read-only copy of HubSpot" in page) == (
        True,
        False,
        True,
    )
    client.post(reverse("crm-edit-deal", args=[deal.pk]), {"name": "Changed"})
    assert client.post(reverse("crm-deal", args=[deal.pk]), {"name": "Tom"}).status_code == 422
    assert (Deal.objects.get().name, client.get("/crm/tasks/").status_code) == ("Synced deal", 404)


def test_every_page_needs_a_sign_in(client):
    client.logout()
    routes = [route for section in SECTIONS for route in (section.list_route, section.add_route)]
    assert {client.get(reverse(route)).url.partition("?")[0] for route in routes} == {"/sign-in/"}


def test_no_page_asks_more_as_it_fills(client):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            for url in [*(reverse(section.list_route) for section in SECTIONS), f"/crm/deals/{first.pk}/"]:
                assert client.get(url).status_code == 200
        return len(captured)

    def fill(id):
        deal = a_deal(id, contacts=[("Tom", f"tom@{id}.example")])
        owner = Owner.objects.create(name=id)
        Deal.objects.filter(pk=deal.pk).update(owner=owner, company=Company.objects.create(name=id))
        deliver(new_task(deal_id="first", assignee_id=owner.external_id))
        deliver(new_ticket())
        deliver(update_of(a_deal("first"), value=str(deal.pk)))
        return deal

    first = fill("first")
    few = queries()
    fill("second")
    assert queries() == few
