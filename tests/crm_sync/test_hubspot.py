"""What is particular to HubSpot, against its stand-in."""

from datetime import date

import pytest

from core.i18n import say
from crm_sync import connectors, directory, health, sync
from crm_sync.errors import Throttled
from crm_sync.models import Contact, Deal, Owner, Task
from tests.crm_sync.factories import approve, deliver, edit_of, new_task, new_ticket, run_to_rest, update_of
from tests.stand_ins.crm.hubspot import rate_limit
from tests.stand_ins.crm.loopback import answer_with, drop_reply, drop_request

FRIDAY = date(2027, 3, 12)


def stored(hubspot, delivery):
    return hubspot.server.records["tasks"][delivery.external_id]["values"]


def just_before(happen):
    def fault(request, forward):
        happen()
        return forward(request)

    return fault


def test_a_task_links_to_the_company_too(hubspot):
    deliver(new_task(deal_id=hubspot.deal_id, contact_id=hubspot.contact, company_id=hubspot.company))
    assert hubspot.tasks()[0].links == {hubspot.deal_id, hubspot.contact, hubspot.company}


def test_the_reminder_counts_business_days(hubspot, admin):
    assert directory.reminder_date(FRIDAY) == date(2027, 3, 17)
    directory.set_reminder_days(1, actor=admin)
    assert directory.reminder_date(FRIDAY) == date(2027, 3, 15)


def test_the_label_follows_the_date(hubspot):
    task, labelled = deliver(new_task()).task, []
    for day in (FRIDAY, None):
        deliver(edit_of(task, due_date=day))
        labelled.append(hubspot.tasks()[0].notes.count("No date agreed"))
    assert labelled == [0, 1]


def test_a_due_day_is_the_owners_and_survives_a_handover(hubspot, admin):
    for id, zone in [(hubspot.maya, "America/Los_Angeles"), (hubspot.li, "Asia/Shanghai")]:
        directory.set_time_zone(Owner.objects.get(external_id=id), zone, actor=admin)
    created = deliver(new_task(assignee_id=hubspot.maya, due_date=FRIDAY))
    assert stored(hubspot, created)["hs_timestamp"] == "2027-03-13T01:00:00.000Z"
    assert deliver(edit_of(created.task, assignee_id=hubspot.li)).state == "done"
    assert stored(hubspot, created)["hs_timestamp"] == "2027-03-12T09:00:00.000Z"
    assert Task.objects.get().due_date == FRIDAY


def test_edits_that_slip_in_before_the_write_are_put_back(hubspot):
    created = deliver(new_task())
    hubspot.proxy.once(just_before(lambda: hubspot.set_amount(hubspot.deal_id, "61000")))
    assert (deliver(update_of(hubspot.row)).state, hubspot.deal(hubspot.deal_id)["amount"]) == (
        "conflict",
        "61000",
    )
    hubspot.proxy.once(just_before(lambda: hubspot.rename_task(created.external_id, "Theirs")))
    assert (deliver(edit_of(created.task, title="Ours")).state, hubspot.tasks()[0].title) == (
        "conflict",
        "Theirs",
    )


def test_a_lagging_search_is_waited_for_and_never_trusted(hubspot):
    hubspot.server.search_lag = 1000
    hubspot.proxy.once(drop_reply)
    slow = deliver(new_ticket())
    hubspot.proxy.once(drop_request)
    lost = deliver(new_ticket())
    assert (slow.state, slow.needs_person) == ("unknown", False)
    hubspot.server.search_lag = 0
    assert [run_to_rest(each).state for each in (slow, lost)] == ["done", "unknown"]
    assert len(hubspot.tickets()) == 1


def test_the_unique_property_settles_a_lost_request_with_no_wait(hubspot):
    hubspot.server.add_key_field()
    held = []
    hubspot.proxy.once(lambda request, forward: held.append(request))
    delivery = deliver(new_ticket())
    hubspot.proxy.once(just_before(lambda: hubspot.proxy.forward(held[0])))
    delivery = run_to_rest(delivery, step=2)
    assert (delivery.state, [each.id for each in hubspot.tickets()]) == ("done", [delivery.external_id])


def test_a_failed_read_before_the_write_leaves_no_doubt(hubspot):
    hubspot.proxy.once(answer_with(503), when=lambda request: "pipelines" in request.path)
    delivery = run_to_rest(approve(new_ticket()))
    assert (delivery.state, delivery.doubts) == ("done", 0)


def test_a_required_field_is_named(hubspot):
    hubspot.server.required_at_stage = {"902": ["hs_next_step"]}
    delivery = deliver(update_of(hubspot.row, "stage", "Proposal"))
    assert (delivery.state, "hs_next_step" in say(delivery.error)) == ("failed", True)


@pytest.mark.parametrize(("policy", "seconds"), [("TEN_SECONDLY_ROLLING", 10), ("DAILY", 3600)])
def test_one_rate_limit_quiets_every_write(hubspot, policy, seconds):
    hubspot.proxy.once(lambda request, forward: rate_limit(policy))
    first = deliver(new_task())
    asked = len(hubspot.proxy.requests)
    assert ({first.state, deliver(new_task()).state}, len(hubspot.proxy.requests)) == ({"waiting"}, asked)
    with pytest.raises(Throttled) as throttled:
        connectors.connect().read_deal(hubspot.deal_id)
    assert seconds / 2 < throttled.value.after <= seconds


def test_missing_scopes_are_named(hubspot):
    hubspot.server.missing_scopes = {"crm.objects.deals.write", "tickets"}
    first = health.checks()[0]
    assert (first.ok, say(first.detail).partition(": ")[2]) == (False, "crm.objects.deals.write, tickets.")


def test_a_later_sync_searches_and_takes_no_stale_value(hubspot):
    hubspot.server.page = 2
    people = [hubspot.add_contact(f"P {n}", f"p{n}@acme.example", hubspot.company) for n in range(5)]
    crowded = hubspot.add_deal("Crowded", contacts=people)
    hubspot.set_amount(hubspot.deal_id, "1" + "0" * 30)
    hubspot.server.records["deals"][hubspot.deal_id]["copies"].pop()  # The index has not seen the change.
    hubspot.proxy.requests.clear()
    sync.run()
    assert [
        each.path for each in hubspot.proxy.requests if each.method == "GET" and "objects" in each.path
    ] == []
    assert (Contact.objects.count(), Deal.objects.get(external_id=crowded).contacts.count()) == (6, 5)
    assert Deal.objects.get(pk=hubspot.row.pk).amount is None


def test_a_batch_that_failed_in_part_deletes_no_task(hubspot):
    deliver(new_task())
    partial = answer_with(207, {"results": [], "errors": [{"category": "INTERNAL_ERROR"}]})
    hubspot.proxy.once(partial, when=lambda request: request.path.endswith("tasks/batch/read"))
    sync.run()
    assert (Task.objects.get().state, "in part" in say(sync.state().error)) == ("open", True)
