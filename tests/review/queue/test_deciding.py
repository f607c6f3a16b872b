import json

import pytest
from django.utils import timezone

from core import jobs
from crm_sync import directory
from crm_sync.connectors.builtin import Builtin
from crm_sync.models import Deal, Delivery, Task
from review import rule
from review.calls import erasure
from review.models import CandidateAction, Decision, Policy
from tests.review.factories import PROMISE, TOM, follow_up, task
from tests.review.queue.calls import conditional, decide, now, price_change, promises, shown

HTMX = {"HX-Request": "true"}


def selection(*actions):
    return [f"{action.pk}:{action.version}" for action in actions]


def test_of_two_tasks_only_the_approved_one_is_written(propose, dana):
    first, second = promises(propose, "deck", "quote")
    assert shown(decide(dana, first, "reject", reason="already_done", note="Sent on Monday")) == second
    assert shown(decide(dana, second)) is None
    jobs.run_due()
    assert [each.title for each in Task.objects.all()] == ["Send the quote"]
    assert "Sent on Monday" in dana.get(f"/queue/{first.pk}/").text


def test_approving_from_an_old_tab_names_who_was_first(propose, dana, morgan, manager):
    [action] = promises(propose, "deck")
    decide(morgan, action, "reject", reason="too_old")
    news = dana.get("/queue/rows/", {"open": action.pk, "version": action.version})
    answer = decide(dana, action, title="Send two decks")
    assert answer.status_code == 409
    assert all(f"{manager} has already rejected this action." in each.text for each in (news, answer))
    assert not Delivery.objects.exists()


def test_an_untouched_form_is_no_edit(propose, dana):
    [action] = propose(follow_up(body=f"Hi Tom,\n\n{PROMISE}"))
    page = dana.get("/queue/").text
    assert "Tom Ruiz &lt;tom@acme.example&gt;" in page
    assert "maya@vendor.example" in page
    decide(dana, action, address="tom@acme.example", subject="SOC 2 report", body=f"Hi Tom,\r\n\r\n{PROMISE}")
    assert Decision.objects.get().text.changes == {}


@pytest.mark.parametrize(
    ("sent", "message"),
    [
        ({"title": " "}, "This field is required."),
        ({"title": "x" * 201}, "at most 200 characters"),
        ({"due_date": "2027-02-30"}, "Enter a valid date."),
        ({"assignee_id": "nobody"}, "The CRM has no owner nobody."),
        ({"deal_id": "gone"}, "The CRM has no deal gone."),
    ],
)
def test_a_bad_edit_is_explained_and_loses_nothing(propose, dana, sent, message):
    [action] = promises(propose, "deck")
    answer = decide(dana, action, **{"owner": TOM} | sent)
    assert (answer.status_code, now(action).state) == (422, "pending")
    assert message in answer.text
    assert f'<option value="{TOM}" selected>' in answer.text


def test_only_a_manager_may_edit_a_proposal_into_closing_the_deal(propose, dana, morgan):
    action = price_change(propose)
    assert "Closed Won" not in decide(dana, action, "preview", field="stage").text
    assert "Closed Won" in decide(morgan, action, "preview", field="stage").text
    assert decide(dana, action, field="stage", value="Closed Won").status_code == 403
    assert decide(morgan, action, field="stage", value="Won-ish").status_code == 422
    assert not Delivery.objects.exists()
    assert decide(morgan, action, field="stage", value="Closed Won").status_code == 200


def test_a_deal_change_replaces_only_the_value_that_was_shown(propose, dana):
    action = price_change(propose)
    Deal.objects.update(amount=47000, changes={"amount": timezone.now().isoformat()})
    page = dana.get("/queue/")
    assert "47,000" in page.text
    assert "changed in the CRM after the call" in page.text
    assert decide(dana, action).status_code == 409
    assert decide(dana, now(action), field="stage", value="Proposal", expected="Other").status_code == 422

    decide(dana, now(action), value="56,000.50", expected="47000")
    jobs.run_due()
    assert Deal.objects.get().value_of("amount") == "56000.5"


def test_what_the_crm_or_the_policy_rules_out_is_not_offered(propose, dana, monkeypatch):
    action = price_change(propose)
    monkeypatch.setattr(Builtin, "deal_fields", ("stage", "close_date"))
    Policy.objects.create(action_type="update_opportunity", fields=["stage", "amount"])
    Policy.objects.create(action_type="send_follow_up", mode="off")
    page = dana.get("/queue/")
    assert [kind.name for kind in page.context["addable"]] == ["create_task", "update_opportunity"]
    assert "This CRM cannot change a deal" in page.text
    assert '<option value="stage">' in page.text
    assert '<option value="close_date">' not in page.text
    assert 'data-key="a"' not in page.text

    spans = json.dumps([{"turn": 1, "start": 0, "end": 3}])
    sent = {"type": "update_opportunity", "spans": spans, "revision": action.current.revision_id}
    added = shown(decide(dana, action, "add", **sent))
    assert (added.state, added.current.text.fields["field"]) == ("pending", "stage")


def test_the_reminder_that_a_crm_demands_is_shown_and_then_sent(propose, dana, monkeypatch):
    action = conditional(propose)
    assert "gets a reminder" not in dana.get("/queue/").text
    monkeypatch.setattr(Builtin, "demands_due_date", True)
    day = directory.reminder_date(timezone.localdate())
    assert f"gets a reminder on {day:%a} {day.day} {day:%b %Y}" in dana.get("/queue/").text
    decide(dana, now(action))
    assert Delivery.objects.get().write.reminder_date == day


def test_a_spot_check_looks_like_any_other_clean_action(propose, dana):
    version = propose(task())[0].current.proposal.run.pipeline_version
    Policy.objects.create(action_type="create_task", mode="auto", spot_check=1, pipeline_version=version)
    [spot], [unsure] = propose(task(confidence=0.97)), propose(task(confidence=0.41))
    assert [each.current.text.reasons[0].code for each in (spot, unsure)] == ["spot_check", "threshold"]
    for action in (spot, unsure):
        page = dana.get(f"/queue/{action.pk}/").text
        assert str(rule.UNMARKED.phrase) in page
        assert "spot" not in page.lower()
        assert "confidence" not in page


def test_undo_works_until_the_write_is_attempted(propose, dana):
    [action] = promises(propose, "deck")
    decide(dana, action)
    assert selection(now(action))[0] in dana.get("/queue/").text
    assert shown(dana.post("/queue/undo/", {"item": selection(now(action))}, headers=HTMX)).state == "pending"

    decide(dana, now(action))
    jobs.run_due()
    late = dana.post("/queue/undo/", {"item": selection(now(action))}, headers=HTMX)
    assert (late.status_code, now(action).state) == (409, "approved")
    assert "already been written" in late.text


def test_each_item_of_a_selection_has_its_own_result(propose, dana, morgan, manager):
    actions = _fine, decided, held, drafted = promises(propose, "deck", "quote", "contract", "invoice")
    decide(morgan, decided, "reject", reason="duplicate")
    assert now(held).claimed_by == manager
    answer = dana.post("/queue/approve/", {"item": selection(*actions), "drafted": drafted.pk}, headers=HTMX)
    assert [str(each.problem or "") for each in answer.context["results"]] == [
        "",
        f"{manager} has already rejected this action.",
        f"{manager} has this one open.",
        "You have edited this one. Open it to approve it with your edits.",
    ]
    assert [now(each).state for each in actions] == ["approved", "rejected", "pending", "pending"]


@pytest.mark.parametrize(
    ("step", "sent"),
    [
        ("approve/", {}),
        ("approve/", {"item": "1:x"}),
        ("approve/", {"item": [f"{n}:1" for n in range(201)]}),
        ("{pk}/approve/", {}),
        ("{pk}/reject/", {"version": 1}),
        ("{pk}/reject/", {"version": 1, "reason": "other", "note": "x" * 2001}),
        ("{pk}/add/", {"type": "create_task", "spans": "[{"}),
        ("{pk}/add/", {"type": "create_task", "spans": '[{"turn": 9, "start": 0, "end": 3}]'}),
        ("{pk}/add/", {"type": "other", "spans": '[{"turn": 0, "start": 0, "end": 3}]'}),
    ],
)
def test_an_incomplete_request_changes_nothing(propose, dana, step, sent):
    [action] = promises(propose, "deck")
    sent = sent | {"revision": action.current.revision_id}
    assert dana.post(f"/queue/{step.format(pk=action.pk)}", sent, headers=HTMX).status_code == 422
    assert [each.state for each in CandidateAction.objects.all()] == ["pending"]


def test_a_plain_form_post_leads_to_the_next_item(propose, dana):
    first, second = promises(propose, "deck", "quote")
    assert dana.post(f"/queue/{first.pk}/approve/", {"version": first.version}).url == f"/queue/{second.pk}/"


def test_the_link_to_an_erased_calls_item_says_so(propose, dana, admin):
    action = price_change(propose)
    erasure.erase(action.transcript, actor=admin)
    page = dana.get(f"/queue/{action.pk}/").text
    assert "These words have been erased." in page
    assert "fifty-five" not in page
