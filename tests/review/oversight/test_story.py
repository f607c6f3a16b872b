"""An action's page and the audit log."""

from datetime import UTC, datetime

import pytest
from django.utils.html import escape

from core import jobs
from core.models import AuditEvent
from core.values import phrase
from crm_sync import outbox
from crm_sync.models import CrmTask, Deal, Delivery
from review import decisions, policies
from review.calls import erasure
from tests.review.factories import PROMISE, follow_up, no_action, task
from tests.review.oversight.pages import sheet


@pytest.fixture
def client(client_of, admin):
    return client_of(admin)


def test_the_story_has_every_step(client, a_task):
    page = client.get(f"/actions/{a_task(title='Send both reports').action_id}/").text
    steps = ["It was said.", "whole response", "Clean", "create_task v0", "dana"]
    steps += [">Send the SOC 2 report</del>", ">Send both reports</ins>", "Sending", "Written"]
    story = page[page.index("What happened") :]
    assert sorted(steps, key=story.index) == steps
    assert f">{escape(PROMISE)}</mark>" in page


@pytest.mark.parametrize(
    "proposal", [follow_up(), no_action(), task("Never said."), {"action_type": "\ud800"}, "not an object"]
)
def test_every_kind_of_proposal_has_a_page(client, propose, proposal):
    [action] = propose(proposal)
    assert "What happened" in client.get(f"/actions/{action.pk}/").text
    assert "The whole story" in client.get(f"/actions/{action.pk}/quote/").text


def test_a_spot_check_is_unmarked_until_it_is_decided(client, admin, model, propose):
    policies.set_policy("create_task", actor=admin, mode="auto", spot_check=1)
    [action] = propose(task())
    assert "spot check" not in client.get(f"/actions/{action.pk}/").text
    decisions.approve(action, actor=admin, version=action.version)
    assert "spot check" in client.get(f"/actions/{action.pk}/").text


def test_nothing_of_an_erased_call_is_shown(client, admin, approved, a_deal_change):
    actions = [approved(task(), title="SOC 2 and more"), a_deal_change()]
    for action in actions:
        erasure.erase(action.transcript, actor=admin)
    pages = [f"/actions/{action.pk}/{part}" for action in actions for part in ("", "quote/")]
    for url in [*pages, "/tasks/", "/tasks/deal-changes/"]:
        page = client.get(url).text
        assert "erased" in page.lower()
        assert "SOC 2" not in page
        assert "55,000" not in page


def test_a_conflict_is_explained_and_tried_again(client, client_of, manager, admin, a_deal_change):
    outbox.set_writes(False, actor=admin)
    action = a_deal_change()
    Deal.objects.update(amount=1)
    outbox.set_writes(True, actor=admin)
    jobs.run_due()
    url = f"/actions/{action.pk}/writes/{Delivery.objects.get().pk}/"
    assert "stopped at a conflict" in client.get(f"/actions/{action.pk}/").text
    assert client_of(manager).post(url, {"way": "retry"}).status_code == 403
    Deal.objects.update(amount=40000)
    client.post(url, {"way": "retry"})
    jobs.run_due()
    assert Deal.objects.get().amount == 55000
    assert client.post(url, {"way": "dismiss"}).status_code == 409


def test_an_admin_says_that_an_unknown_write_arrived(client, a_task):
    action_id = a_task().action_id
    Delivery.objects.update(state="unknown", external_id="")
    assert "It did arrive" in client.get(f"/actions/{action_id}/").text
    arrived = {"way": "confirm", "external_id": CrmTask.objects.get().pk}
    client.post(f"/actions/{action_id}/writes/{Delivery.objects.get().pk}/", arrived)
    assert Delivery.objects.values_list("state", "external_id").get() == ("done", str(arrived["external_id"]))


def test_a_rejected_action_is_returned_to_the_queue(client, propose, reviewer):
    [action] = propose(task())
    decisions.reject(action, actor=reviewer, version=action.version, reason="too_old")
    assert client.post(f"/actions/{action.pk}/reopen/", {"version": "x"}).status_code == 409
    assert (
        client.post(f"/actions/{action.pk}/reopen/", {"version": action.version}).url
        == f"/queue/{action.pk}/"
    )


def kinds(client, **filters):
    return [row["Kind"] for row in sheet(client.get("/settings/audit/export/", filters))]


def test_the_audit_log_is_filtered_and_exported(client, client_of, reviewer, approved):
    action = approved(task())
    approved(task())
    assert kinds(client, actor=reviewer.pk, about=action.scope) == ["action.approve"]
    assert kinds(client, actor="system", area="write") == ["write.done"] * 2
    assert kinds(client, area="other") == []
    assert f'href="/actions/{action.pk}/"' in client.get("/settings/audit/?area=write").text
    assert client_of(reviewer).get("/settings/audit/").status_code == 403


def test_the_audit_logs_days_are_the_readers(client, admin):
    admin.time_zone = "Asia/Shanghai"
    admin.save()
    at = datetime(2026, 3, 10, 20, tzinfo=UTC)
    AuditEvent.objects.create(kind="call.added", summary=phrase("Added").model_dump(), created_at=at)
    [row] = sheet(client.get("/settings/audit/export/?since=2026-03-11&until=2026-03-11"))
    assert row["When"] == "2026-03-11 04:00:00"
    assert kinds(client, until="2026-03-10") == []
