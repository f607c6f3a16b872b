import pytest

from core import jobs
from core.errors import Conflict, Invalid
from crm_sync.connectors import notes
from crm_sync.models import CrmTask, Delivery
from evaluation.models import Sample
from review import decisions, policies
from review.calls import details, erasure
from review.models import CandidateAction
from review.sellers import merging
from tests.review.factories import MAYA, TOM, call_json, task
from tests.review.queue.calls import TUESDAY, now, price_change, promises, shown
from tests.review.sellers.calls import HX


def merge(*tasks, actor):
    return merging.merge(tasks[0].transcript, {each.pk: now(each).version for each in tasks}, actor=actor)


def waiting():
    return list(CandidateAction.objects.filter(in_queue=True).order_by("pk"))


def test_a_checklist_keeps_every_owner_date_quote_and_doubt(propose, admin, maya):
    said = ["I'll send the report by Friday.", "I'll send the seat count tomorrow.", "I'll schedule a demo."]
    turns = [(MAYA, said[0]), (TOM, said[1]), (MAYA, f"If the budget is approved, {said[2]}")]
    tasks = propose(
        task(said[0], "Send the report", due_phrase="by Friday"),
        task(said[1], "Send the seat count", TOM),
        task(said[2], "Schedule a demo", due_phrase=None),
        call=call_json(*turns, started_at=TUESDAY),
    )
    checklist = merge(*tasks, actor=maya)
    text = checklist.current.text
    assert text.quotes == said
    assert text.findings == [finding for each in tasks for finding in each.current.text.findings]
    assert "conditional" in checklist.finding_codes
    assert (waiting(), checklist.with_seller_until) == ([checklist], tasks[0].with_seller_until)

    decisions.approve(checklist, actor=maya, version=checklist.version)
    jobs.run_due()
    written = CrmTask.objects.get()
    assert (written.assignee.name, str(written.due_date), written.source["quotes"]) == (
        MAYA,
        "2026-03-11",
        said,
    )
    assert written.description.splitlines() == [
        "☐ Send the report (2026-03-13)",
        "☐ Send the seat count (Tom Ruiz, 2026-03-11)",
        "☐ Schedule a demo",
    ]
    assert written.description in notes.of_task(Delivery.objects.get().write, "key")
    erasure.erase(checklist.transcript, actor=admin)
    assert CrmTask.objects.get().description == ""


@pytest.mark.parametrize("approved", [False, True])
def test_reading_the_call_again_adds_only_what_is_new(propose, reviewer, approved):
    checklist = merge(*promises(propose, "report", "contract", id="again"), actor=reviewer)
    if approved:
        decisions.approve(checklist, actor=reviewer, version=checklist.version)
    *_, new = promises(propose, "price list", "contract", "report", id="again")
    assert new.summary == "Send the price list"
    assert waiting() == ([new] if approved else [checklist, new])
    assert CandidateAction.objects.count() == 4


def test_merged_tasks_are_not_errors_of_the_model(propose, reviewer):
    checklist = merge(*promises(propose, "report", "contract"), actor=reviewer)
    decisions.approve(checklist, actor=reviewer, version=checklist.version, edits={"title": "Paperwork"})
    assert list(Sample.objects.values_list("outcome", flat=True)) == ["moot", "moot"]
    decisions.undo(checklist, actor=reviewer, version=checklist.version)
    merging.split(now(checklist), actor=reviewer, version=checklist.version)
    assert not Sample.objects.exists()


def test_a_checklist_and_its_parts_follow_the_calls_deal_and_are_never_automatic(propose, admin):
    tasks = promises(propose, "report", "contract", "price list")
    policies.set_policy("create_task", actor=admin, mode="auto", spot_check=0)
    checklist = merge(merge(*tasks[:2], actor=admin), tasks[2], actor=admin)
    details.link(checklist.transcript, None, actor=admin)
    fields = now(checklist).current.text.fields
    assert (waiting(), fields["deal_id"], len(fields["checklist"].splitlines())) == ([checklist], None, 3)

    merging.split(now(checklist), actor=admin, version=now(checklist).version)
    assert waiting() == tasks
    assert [now(each).current.text.fields["deal_id"] for each in tasks] == [None] * 3


def test_what_cannot_be_merged_is_left_as_it_was(propose, reviewer):
    first, second = promises(propose, "report", "contract")
    [elsewhere], change = promises(propose, "deck"), price_change(propose)
    for tasks in ([first], [first, elsewhere], [change, first]):
        with pytest.raises(Invalid):
            merge(*tasks, actor=reviewer)
    decisions.reject(second, actor=reviewer, version=second.version, reason="other")
    with pytest.raises(Conflict, match="dana has already rejected"):
        merge(first, second, actor=reviewer)
    assert waiting() == [first, elsewhere, change]


def test_the_queue_merges_a_call_and_undoes_it(propose, client_of, reviewer):
    tasks, client = promises(propose, "report", "contract"), client_of(reviewer)
    checklist = shown(client.post(f"/queue/{tasks[0].pk}/merge/", headers=HX))
    stale = client.post(f"/queue/{tasks[1].pk}/approve/", {"version": tasks[1].version}, headers=HX)
    assert (stale.status_code, "merged into a checklist" in stale.text) == (409, True)
    undone = client.post("/queue/undo/", {"item": f"{checklist.pk}:{checklist.version}"}, headers=HX)
    assert (shown(undone), waiting()) == (tasks[0], tasks)


def test_the_api_merges_and_splits(propose, api_of, maya):
    (first, second), api = promises(propose, "report", "contract"), api_of(maya)
    body = {"version": first.version, "others": [{"id": second.pk, "version": second.version}]}
    merged = api.post(f"/api/v1/actions/{first.pk}/merge", body, content_type="application/json").json()
    assert api.get(f"/api/v1/actions/{second.pk}").json()["merged_into"] == merged["id"]
    parts = api.post(f"/api/v1/actions/{merged['id']}/split", merged, content_type="application/json").json()
    assert [each["state"] for each in parts["items"]] == ["pending", "pending"]
