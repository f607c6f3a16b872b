"""What every CRM must do. `crm` is each of the four; `outside` is each that is reached over HTTP."""

import re
from datetime import UTC, date, datetime

import pytest

from core import jobs
from core.errors import Invalid
from core.i18n import say
from core.models import AuditEvent
from crm_sync import connectors, directory, health, outbox, sync
from crm_sync.models import Deal, Task
from crm_sync.settings import CrmSettings
from crm_sync.writes import Source
from tests.crm_sync.factories import (
    SOURCE,
    an_email,
    approve,
    cancel_of,
    deliver,
    edit_of,
    new_task,
    new_ticket,
    run,
    run_to_rest,
    update_of,
    wait,
)
from tests.stand_ins.crm.loopback import answer_with, drop_reply, drop_request, fail_after_commit

FRIDAY, MONDAY = date(2027, 3, 12), date(2027, 3, 15)
SETTLING = 120


def task_on(crm, **values):
    links = {"deal_id": crm.deal_id, "contact_id": crm.contact, "company_id": crm.company}
    return new_task(**{"assignee_id": crm.maya, "due_date": FRIDAY, **links, **values})


def writes_seen(crm):
    return sum(request.writes for request in crm.proxy.requests)


def test_the_connection_passes_its_checks(crm):
    assert [say(check.detail) for check in health.checks() if not check.ok] == []


def test_the_directory_holds_the_deal_with_its_links(crm):
    deal = crm.row
    assert (deal.name, deal.company.name, deal.is_closed) == ("Acme renewal", "Acme", False)
    assert list(deal.values().values()) == ["Qualification", "40000", "2027-06-30", None]
    [contact] = deal.contacts.all()
    assert (contact.name, contact.email, contact.company) == ("Tom Ruiz", "tom@acme.example", deal.company)
    stages = {stage.name: stage.closes for stage in deal.stages()}
    assert [name for name in stages if name[0] in "QN"] == ["Qualification", "Negotiation"]
    assert (stages["Proposal"], stages["Closed Won"]) == (False, True)
    assert directory.owner_for("M. Chen", "Maya@Vendor.example").external_id == crm.maya


def test_a_task_carries_its_source_as_text(crm):
    title, quote = '发报价 <b>O\'Neil</b> & 100% \\ "now"', "<img src=x> 我周五把报价发给您 👍"
    source = SOURCE.model_copy(update={"quotes": [quote]})
    delivery = deliver(task_on(crm, title=title, source=source, owner="Tom Ruiz", waiting_on_owner=True))
    [task] = crm.tasks()
    assert (delivery.state, delivery.error, delivery.external_id) == ("done", None, task.id)
    assert (task.title, task.owner, task.due) == (title, crm.maya, "2027-03-12")
    assert {crm.deal_id, crm.contact} <= task.links
    assert all(part in task.notes for part in (quote, "call-123", "offline-1", SOURCE.link, "Tom Ruiz"))


def test_a_task_without_a_deal_links_to_the_contact_and_company(crm):
    deliver(task_on(crm, deal_id=None))
    assert [task.links for task in crm.tasks()] == [{crm.contact, crm.company}]


def test_no_date_is_made_up(crm):
    deliver(task_on(crm, due_date=None))
    sync.run()
    [task], reminder = crm.tasks(), directory.reminder_date(datetime.now(UTC).date())
    assert (task.due, "No date agreed" in task.notes) == (reminder and str(reminder), bool(reminder))
    assert Task.objects.get().due_date is None


def test_two_like_tasks_stay_two(crm):
    ids = {deliver(task_on(crm)).external_id for _ in range(2)}
    assert len(ids) == 2
    assert ids == {task.id for task in crm.tasks()}


def test_a_task_is_edited_and_cancelled_in_order(crm):
    task = approve(task_on(crm)).task
    approve(edit_of(task, title="First", due_date=MONDAY))
    assert deliver(edit_of(task, title="Second", assignee_id=crm.li)).state == "done"
    assert [(each.title, each.owner, each.due) for each in crm.tasks()] == [("Second", crm.li, "2027-03-15")]
    assert deliver(edit_of(task, due_date=None)).state == "done"
    assert (Task.objects.get().due_date, crm.tasks()[0].due == "2027-03-15") == (None, False)
    assert (deliver(cancel_of(task)).state, crm.tasks()) == ("done", [])


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("stage", "Proposal"),
        ("amount", "55000.5"),
        ("close_date", "2027-09-30"),
        ("next_step", "法务 review"),
    ],
)
def test_a_deal_is_updated_and_reverted(crm, field, value):
    before, update = crm.deal(crm.deal_id), update_of(crm.row, field, value)
    if field not in before:
        assert not directory.supports("deal_update", field)
        with pytest.raises(Invalid):
            approve(update)
        return
    assert (deliver(update).state, crm.deal(crm.deal_id)) == ("done", before | {field: value})
    assert Deal.objects.get(pk=crm.row.pk).value_of(field) == value
    assert (deliver(update_of(crm.row, field, update.expected)).state, crm.deal(crm.deal_id)) == (
        "done",
        before,
    )


def test_a_persons_amount_is_kept_and_both_are_shown(crm):
    delivery = approve(update_of(crm.row))
    crm.set_amount(crm.deal_id, "61000")
    assert (run(delivery).state, crm.deal(crm.deal_id)["amount"]) == ("conflict", "61000")
    assert all(amount in say(run(delivery).error) for amount in ("40000", "55000", "61000"))


def test_an_older_call_does_not_overwrite_a_newer(crm):
    deliver(update_of(crm.row, said_at=datetime(2027, 3, 9, tzinfo=UTC)))
    older = deliver(update_of(crm.row, value="45000", said_at=datetime(2027, 3, 2, tzinfo=UTC)))
    assert (older.state, crm.deal(crm.deal_id)["amount"]) == ("conflict", "55000")


def test_nothing_is_written_to_a_deal_that_was_closed_meanwhile(crm):
    deliveries = [approve(task_on(crm)), approve(update_of(crm.row))]
    crm.win(crm.deal_id)
    assert [run(each).state for each in deliveries] == ["conflict", "conflict"]
    assert (crm.tasks(), crm.deal(crm.deal_id)["amount"]) == ([], "40000")


def test_a_deleted_deal_fails_the_write(crm):
    delivery = approve(task_on(crm))
    crm.delete_deal(crm.deal_id)
    assert (run(delivery).state, crm.tasks(), Deal.objects.current().count()) == ("failed", [], 0)


@pytest.mark.parametrize("act", ["rename", "complete", "delete"])
def test_a_task_that_a_person_has_touched_is_left_alone(crm, act):
    created = deliver(task_on(crm))
    changes = [edit_of(created.task, title="Ours"), cancel_of(created.task)]
    getattr(crm, f"{act}_task")(created.external_id, *["Theirs"] * (act == "rename"))
    before = crm.tasks()
    assert [deliver(change).state for change in changes] == ["conflict", "conflict"]
    assert crm.tasks() == before


def test_the_sync_brings_tasks_back(crm):
    ids = [deliver(task_on(crm, title=title)).external_id for title in "ABC"]
    crm.rename_task(ids[0], "Renamed")
    crm.complete_task(ids[1])
    crm.delete_task(ids[2])
    sync.run()
    expected = [("Renamed", "open"), ("B", "completed"), ("C", "cancelled")]
    assert list(Task.objects.order_by("pk").values_list("title", "state")) == expected


def test_like_tickets_each_get_a_number(crm):
    title = "Service unreachable " + "again " * 15 + "today"
    numbers = {deliver(new_ticket(title=title, source=Source())).number for _ in range(2)}
    assert len(numbers - {""}) == 2
    assert [
        (each.title, "Since 9:00." in each.notes, "technical" in each.notes) for each in crm.tickets()
    ] == [(title, True, True)] * 2


def test_a_refusal_gives_the_crms_reason_and_an_edit_sends_it_again(crm):
    refused = deliver(task_on(crm, title="x" * 70_000))
    assert refused.state == "failed"
    assert any(word in say(refused.error).lower() for word in ("title", "subject"))
    assert deliver(edit_of(refused.task, title="Shorter"), action_id=refused.action_id).state == "done"
    assert [(task.title, crm.deal_id in task.links) for task in crm.tasks()] == [("Shorter", True)]


def test_sent_mail_is_logged_on_the_contact_once(crm, smtp):
    delivery = deliver(an_email(to="Tom@acme.example"))
    jobs.enqueue("log-mail", delivery.pk)
    deliver(an_email(to="stranger@acme.example"))
    assert (crm.mail(crm.contact), len(smtp.messages)) == (["SOC 2 report"], 2)


def test_a_lost_reply_does_not_log_mail_twice(outside, smtp):
    outside.proxy.once(drop_reply)
    delivery = deliver(an_email())
    wait(SETTLING)
    assert (run(delivery).error, outside.mail(outside.contact), len(smtp.messages)) == (
        None,
        ["SOC 2 report"],
        1,
    )


@pytest.mark.parametrize("fault", [drop_reply, fail_after_commit])
def test_a_write_that_landed_unanswered_is_adopted_at_once(outside, fault):
    def through_fault(write):
        outside.proxy.once(fault)
        return deliver(write)

    created = through_fault(task_on(outside))
    assert [task.id for task in outside.tasks()] == [created.external_id]
    others = [
        through_fault(edit_of(created.task, title="New")),
        through_fault(cancel_of(created.task)),
        through_fault(update_of(outside.row)),
        through_fault(new_ticket()),
        through_fault(new_task(title="Linked to nothing")),
    ]
    assert ({each.state for each in [created, *others]}, writes_seen(outside)) == ({"done"}, 6)
    assert (len(outside.tasks()), len(outside.tickets())) == (1, 1)


def test_a_task_that_was_renamed_at_once_is_still_found(outside):
    def rename_and_drop(request, forward):
        forward(request)
        outside.rename_task(outside.tasks()[0].id, "Theirs")

    outside.proxy.once(rename_and_drop)
    assert (deliver(task_on(outside)).state, [task.title for task in outside.tasks()]) == ("done", ["Theirs"])


def test_a_lost_request_is_sent_again_only_after_the_settling_period(outside):
    outside.proxy.once(drop_request)
    delivery = deliver(task_on(outside))
    wait(SETTLING - 30)
    assert (run(delivery).state, writes_seen(outside)) == ("unknown", 1)
    wait(30)
    assert (run(delivery).state, len(outside.tasks())) == ("done", 1)


def test_a_request_that_lands_while_settling_is_adopted(outside):
    held = []
    outside.proxy.once(lambda request, forward: held.append(request))
    delivery = deliver(task_on(outside))
    outside.proxy.forward(held[0])
    assert (run_to_rest(delivery).state, len(outside.tasks()), writes_seen(outside)) == ("done", 1, 1)


def test_a_copy_that_lands_even_later_is_removed(outside):
    held = []
    outside.proxy.once(lambda request, forward: held.append(request))
    delivery = run_to_rest(approve(task_on(outside)))
    outside.proxy.forward(held[0])
    assert len(outside.tasks()) == 2
    wait(5 * SETTLING)
    assert [run(delivery).external_id] == [task.id for task in outside.tasks()]
    assert AuditEvent.objects.filter(kind="write.duplicate").count() == 1


def test_a_retry_keeps_an_edit_made_after_the_lost_reply(outside):
    def edit_and_drop(request, forward):
        forward(request)
        outside.set_amount(outside.deal_id, "61000")

    outside.proxy.once(edit_and_drop)
    delivery = run_to_rest(approve(update_of(outside.row)))
    assert (delivery.state, outside.deal(outside.deal_id)["amount"]) == ("conflict", "61000")


def test_a_worker_that_dies_after_the_crm_accepted_leaves_one_record(outside, monkeypatch):
    connector = connectors.configured()
    create = connector.create_task

    def create_and_die(*arguments):
        create(*arguments)
        raise SystemExit

    delivery = approve(task_on(outside))
    with monkeypatch.context() as patch, pytest.raises(SystemExit):  # noqa: PT012
        patch.setattr(connector, "create_task", create_and_die)
        jobs.run_due()
    assert (run_to_rest(delivery).state, len(outside.tasks()), writes_seen(outside)) == ("done", 1, 1)


def test_a_rate_limit_is_waited_out(outside):
    outside.proxy.once(answer_with(429, Retry_After="0"))
    delivery = deliver(task_on(outside))
    assert (delivery.state, "rate limit" in say(delivery.error)) == ("waiting", True)
    assert (run_to_rest(delivery).doubts, len(outside.tasks())) == (0, 1)


def test_a_write_that_is_never_answered_or_found_is_left_for_a_person(outside, admin):
    for _ in range(5):
        outside.proxy.once(drop_request)
    delivery = run_to_rest(approve(task_on(outside)))
    assert (delivery.state, delivery.needs_person, outside.tasks()) == ("unknown", True, [])
    outbox.resend(delivery, actor=admin)
    assert (run(delivery).state, len(outside.tasks())) == ("done", 1)


def test_wrong_credentials_hold_the_writes_until_a_sync_succeeds(outside, settings):
    good, secret = settings.CRM, next(name for name in outside.options if name.endswith(("token", "secret")))
    settings.CRM = CrmSettings(**outside.options | {secret: "bcrm_pat_wrong"}, crm_url=good.crm_url)
    delivery = deliver(task_on(outside))
    assert (delivery.state, jobs.is_held("crm-credentials")) == ("waiting", True)
    assert "credentials" in say(health.checks()[0].detail)
    settings.CRM = good
    sync.run()
    assert (run_to_rest(delivery).state, len(outside.tasks())) == ("done", 1)


def test_a_wrong_address_is_named(outside, settings):
    settings.CRM = CrmSettings(**outside.options, crm_url=f"{outside.proxy.url}/elsewhere")
    for _ in range(2):
        outside.proxy.once(answer_with(404, b"<h1>Not found</h1>"), when=lambda request: True)
    first = health.checks()[0]
    assert (first.ok, "COUNTERSIGN_CRM_URL" in say(first.detail)) == (False, True)


def test_a_sync_pages_follows_changes_and_notices_deletions(outside, admin, monkeypatch):
    monkeypatch.setattr("crm_sync.connectors.bottlecrm.PAGE", 3)
    monkeypatch.setattr("crm_sync.connectors.bottlecrm.OVERLAP", 1)
    if server := getattr(outside, "server", None):
        server.page = 2
    ids = [outside.add_deal(f"Deal {number}") for number in range(6)]
    outside.set_amount(outside.deal_id, "61000")
    outside.proxy.once(answer_with(503), when=lambda request: True)
    sync.run()
    assert (Deal.objects.current().count(), Deal.objects.get(pk=outside.row.pk).amount) == (7, 61000)
    outside.delete_deal(ids[0])
    sync.request(actor=admin)
    sync.run()
    assert set(Deal.objects.current().values_list("external_id", flat=True)) == {outside.deal_id, *ids[1:]}


def test_a_failed_sync_says_why_and_deletes_nothing(outside, admin):
    sync.request(actor=admin)
    listing = re.compile(r"deals\?|FROM\+Opportunity$|opportunities/\?")
    refusal = answer_with(400, {"message": "No", "detail": "No"})
    outside.proxy.once(refusal, when=lambda request: listing.search(request.target))
    sync.run()
    assert (say(sync.state().error).endswith("refused: No"), Deal.objects.current().count()) == (True, 1)
