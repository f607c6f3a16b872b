"""What is particular to Salesforce, against its stand-in."""

from datetime import timedelta

from core.i18n import say
from crm_sync import connectors, health, sync
from crm_sync.connectors.salesforce_api import literal
from crm_sync.models import Deal
from tests.crm_sync.factories import approve, deliver, new_task, new_ticket, run_to_rest, update_of
from tests.stand_ins.crm.loopback import answer_with, drop_reply
from tests.stand_ins.crm.salesforce import rate_limit


def opportunity(salesforce):
    return salesforce.server.records["Opportunity"][salesforce.deal_id]


def test_text_stays_text_in_a_query():
    assert literal(["O'Neil\\", 'a"\n']) == r"""('O\'Neil\\', 'a\"\n')"""


def test_an_expired_token_is_renewed_in_the_middle_of_a_write(salesforce):
    def expire(request, forward):
        salesforce.server.tokens.clear()
        return forward(request)

    salesforce.proxy.once(expire)
    assert (deliver(new_task()).state, len(salesforce.tasks())) == ("done", 1)


def test_the_daily_limit_is_no_refusal(salesforce):
    salesforce.proxy.once(lambda request, forward: rate_limit())
    delivery = deliver(new_task())
    assert (delivery.state, "rate limit" in say(delivery.error)) == ("waiting", True)


def test_an_edit_that_slips_in_before_the_write_is_never_replaced(salesforce):
    def edit_first(request, forward):
        salesforce.server.behind = timedelta(seconds=30)
        salesforce.set_amount(salesforce.deal_id, "61000")
        return forward(request)

    salesforce.proxy.once(edit_first)
    assert (run_to_rest(approve(update_of(salesforce.row))).state, opportunity(salesforce)["Amount"]) == (
        "conflict",
        61000,
    )


def test_two_changes_in_one_second_are_told_apart(salesforce, monkeypatch):
    salesforce.server.behind = timedelta()
    salesforce.set_amount(salesforce.deal_id, "40000")
    changed_at = opportunity(salesforce)["LastModifiedDate"]

    class Clock:
        time = changed_at.timestamp

        def sleep(seconds):  # noqa: N805
            opportunity(salesforce)["Amount"] = 61000.0

    monkeypatch.setattr("crm_sync.connectors.salesforce.time", Clock)
    assert (run_to_rest(approve(update_of(salesforce.row))).state, opportunity(salesforce)["Amount"]) == (
        "conflict",
        61000,
    )


def test_an_amount_that_is_silently_ignored_fails(salesforce):
    opportunity(salesforce)["HasOpportunityLineItem"] = True
    delivery = deliver(update_of(salesforce.row))
    assert (delivery.state, "kept “40000”" in say(delivery.error)) == ("failed", True)


def test_a_revert_restores_what_followed_the_stage(salesforce):
    opportunity(salesforce).update(Probability=33.0, ForecastCategoryName="Commit")
    deliver(update_of(salesforce.row, "stage", "Negotiation"), action_id=1)
    assert opportunity(salesforce)["Probability"] == 90
    deliver(update_of(salesforce.row, "stage", "Qualification"), action_id=1)
    assert [opportunity(salesforce)[name] for name in ("Probability", "ForecastCategoryName")] == [
        33,
        "Commit",
    ]


def test_the_unique_field_refuses_a_second_copy(salesforce):
    def both(request, forward):
        forward(held[0])
        return forward(request)

    salesforce.server.add_key_field()
    held = []
    salesforce.proxy.once(lambda request, forward: held.append(request))
    salesforce.proxy.once(both)
    delivery = run_to_rest(approve(new_task()), step=2)
    assert (delivery.state, [task.id for task in salesforce.tasks()]) == ("done", [delivery.external_id])


def test_a_task_in_the_recycle_bin_is_not_made_again(salesforce):
    def delete_and_drop(request, forward):
        drop_reply(request, forward)
        salesforce.delete_task(salesforce.tasks()[0].id)

    salesforce.proxy.once(delete_and_drop)
    delivery = run_to_rest(approve(new_task()))
    assert (delivery.state, delivery.task.state, salesforce.tasks()) == ("done", "cancelled", [])


def test_a_case_has_its_own_number(salesforce):
    delivery = deliver(new_ticket())
    assert delivery.number == salesforce.server.records["Case"][delivery.external_id]["CaseNumber"]


def test_a_typed_id_may_be_short_or_wrong(salesforce):
    short = deliver(new_task()).external_id[:15]
    assert [task.id for task in connectors.connect().read_tasks([short, "it's wrong"])] == [short]


def test_a_hidden_field_is_named(salesforce):
    del salesforce.server.fields["Opportunity"]["NextStep"], salesforce.server.fields["Case"]["Priority"]
    first = health.checks()[0]
    assert (first.ok, say(first.detail).partition(": ")[2]) == (False, "Opportunity.NextStep, Case.Priority.")


def test_a_later_sync_asks_only_for_changes_and_sees_deletions(salesforce):
    salesforce.delete_deal(salesforce.deal_id)
    salesforce.proxy.once(answer_with(400), when=lambda request: request.target.endswith("FROM+Opportunity"))
    sync.run()
    assert (sync.state().error, Deal.objects.current().count()) == (None, 0)
