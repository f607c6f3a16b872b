"""The admin's pages for the CRM, writes and webhooks."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from pydantic import ValidationError

from core import jobs
from crm_sync import directory
from crm_sync.models import CrmOptions, CrmTask, Deal, Delivery, Endpoint, Owner, Task
from crm_sync.settings import CrmSettings
from review import decisions
from tests.crm_sync.factories import (
    a_deal,
    approve,
    deliver,
    edit_of,
    new_task,
    new_ticket,
    run,
    run_to_rest,
    update_of,
)
from tests.review import factories as calls
from tests.stand_ins.crm.loopback import Receiver, Reply, drop_reply

pytestmark = pytest.mark.django_db

TOO_LONG = "x" * 256


@pytest.fixture
def client(client_of, admin):
    return client_of(admin)


def take(client, delivery, way, **values):
    return client.post(reverse("settle-write", args=[delivery.pk]), {"way": way, **values}, follow=True)


def listed(client, state=""):
    return client.get(reverse("writes"), {"state": state}).context["page"].items


def test_only_an_admin_gets_in(client_of, manager):
    client = client_of(manager)
    names = ["crm-settings", "test-crm", "sync-crm", "match-seller", "set-owner-zone", "set-reminder"]
    urls = [reverse(name) for name in [*names, "writes", "switch-writes", "retry-failed-writes", "webhooks"]]
    urls += [reverse(name, args=[1]) for name in ("settle-write", "webhook")]
    assert {client.post(url).status_code for url in urls} == {403}


def test_a_pasted_token_is_trimmed_and_a_broken_one_is_named():
    assert CrmSettings(crm_token=" abc\n").bearer() == {"Authorization": "Bearer abc"}
    with pytest.raises(ValidationError, match="copy it again"):
        CrmSettings(crm_token="“abc”")


def test_the_connection_test_names_a_missing_scope(client, hubspot):
    hubspot.server.missing_scopes = {"tickets"}
    assert "service key: tickets" in client.post(reverse("test-crm")).text


def test_sync_now_shows_its_progress(client, hubspot):
    hubspot.add_deal("Another")
    assert "Syncing" in client.post(reverse("sync-crm")).text
    jobs.run_due()
    assert ("Sync now" in client.get(reverse("sync-crm")).text, Deal.objects.count()) == (True, 2)


def test_an_unknown_seller_is_listed_and_matched(client, hubspot):
    assert directory.owner_for("M. C.", "MC@old.example") is None
    assert "Not matched" in client.get(reverse("crm-settings")).text
    maya = Owner.objects.get(external_id=hubspot.maya)
    page = client.post(reverse("match-seller"), {"seller": "mc@old.example", "owner": maya.pk}, follow=True)
    assert ("Not matched" in page.text, directory.owner_for("M. C.", "MC@old.example")) == (False, maya)


def test_the_reminder_and_a_time_zone_are_set_or_refused(client, hubspot):
    owner = Owner.objects.first()
    for days, zone, status in [(5, "Asia/Shanghai", 302), (-1, "Mars/Base", 422)]:
        assert client.post(reverse("set-reminder"), {"days": days}).status_code == status
        values = {"zone-owner": owner.pk, "zone-time_zone": zone}
        assert client.post(reverse("set-owner-zone"), values).status_code == status
    assert (CrmOptions.load().reminder_days, Owner.objects.first().time_zone) == (5, "Asia/Shanghai")


def test_each_write_is_under_its_tab_with_its_reason(client):
    done, failed = deliver(new_task()), deliver(new_ticket(title="<b>" + TOO_LONG))
    conflict = deliver(update_of(a_deal(), expected="1"))
    waiting = approve(new_task())
    tabs = {
        "": [conflict, failed],
        "failed": [failed],
        "conflict": [conflict],
        "waiting": [waiting],
        "done": [done],
    }
    assert {state: listed(client, state) for state in tabs} == tabs
    page = client.get(reverse("writes")).text
    assert all(part in page for part in ("at most 255", "now has “40000”", "Amount: 1 → 55000", "&lt;b&gt;x"))


def test_a_waiting_write_is_paused_and_called_off(client):
    client.post(reverse("switch-writes"))
    kept, dropped = deliver(new_task()), deliver(new_task())
    take(client, dropped, "dismiss")
    client.post(reverse("switch-writes"), {"resume": ""})
    assert [run(each).state for each in (kept, dropped)] == ["done", "cancelled"]
    assert "moved on" in take(client, kept, "dismiss").text


def test_failed_writes_are_all_tried_again_once_the_cause_is_mended(client, hubspot):
    hubspot.server.missing_scopes = {"tickets"}
    failed = [deliver(new_ticket()) for _ in range(2)]
    hubspot.server.missing_scopes = set()
    assert "2 writes will" in client.post(reverse("retry-failed-writes"), follow=True).text
    assert [run(each).state for each in failed] == ["done", "done"]


def test_an_unknown_task_is_confirmed_only_with_an_id_that_exists(client, hubspot):
    hubspot.server.search_lag = 1000
    hubspot.proxy.once(drop_reply)
    delivery = run_to_rest(approve(new_task()))
    assert f"[countersign:{delivery.key}]" in client.get(reverse("writes"), {"state": "unknown"}).text
    assert "has no record" in take(client, delivery, "confirm", external_id="../7").text
    take(client, delivery, "confirm", external_id=f" {hubspot.tasks()[0].id} ")
    assert Task.objects.values_list("delivery", "external_id").get() == ("done", hubspot.tasks()[0].id)


def test_a_refused_write_is_edited_in_the_queue_and_sent_again(client, admin, propose):
    [action] = propose(calls.task())
    decisions.approve(action, actor=admin, version=action.version)
    Owner.objects.update(archived=True)
    refused = run(Delivery.objects.get())
    assert refused.state == "failed"
    response = client.post(reverse("settle-write", args=[refused.pk]), {"way": "edit"})
    assert response.url == reverse("queue-item", args=[action.pk])

    action.refresh_from_db()
    colleague = Owner.objects.create(name="Na Li")
    decisions.approve(
        action, actor=admin, version=action.version, edits={"assignee_id": colleague.external_id}
    )
    jobs.run_due()
    assert (CrmTask.objects.get().assignee, listed(client)) == (colleague, [])


def test_the_list_asks_no_more_as_it_fills(client):
    def queries():
        task = deliver(new_task(deal_id=a_deal().external_id)).task
        deliver(edit_of(task, title=TOO_LONG))
        deliver(update_of(a_deal(), expected="1"))
        directory.owner_for(f"Seller {task.pk}", None)
        with CaptureQueriesContext(connection) as captured:
            assert {client.get(reverse(name)).status_code for name in ("writes", "crm-settings")} == {200}
        return len(captured)

    assert queries() == queries()


def test_an_endpoint_is_added_tested_and_removed(client):
    with Receiver(Reply(204)) as server:
        statuses = [
            client.post(reverse("webhooks"), {"url": url}).status_code
            for url in (server.url, server.url, "ftp://a.example", "")
        ]
        assert statuses == [302, 422, 422, 422]
        act, server.replies = reverse("webhook", args=[Endpoint.objects.get().pk]), [Reply(410), Reply(500)]
        deliver(new_task())
        page = client.post(act, {"way": "test"}, follow=True).text
        assert all(
            part in page for part in ("1 failed", "HTTP 410", "HTTP 500", Endpoint.objects.get().secret)
        )
        assert "took the test" in client.post(act, {"way": "test"}, follow=True).text
        assert "No endpoints yet" in client.post(act, {"way": "remove"}, follow=True).text
