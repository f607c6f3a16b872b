"""Correcting tasks and deal changes through the API."""

import pytest

from core import jobs
from crm_sync.models import CrmTask, Deal


@pytest.fixture
def api(api_of, manager):
    return api_of(manager)


def post(api, path, version, reason="wrong_details", **body):
    body = {"version": version, "reason": reason, **body}
    return api.post(f"/api/v1{path}", body, content_type="application/json")


def test_a_task_is_edited_and_then_cancelled(api, a_task, sellers):
    a_task()
    [task] = api.get("/api/v1/tasks", {"q": "soc", "state": "open"}).json()["items"]
    path, fields = f"/tasks/{task['id']}", {"assignee_id": sellers[1].external_id, "due_date": None}
    edited = post(api, f"{path}/edit", task["version"], fields=fields).json()
    assert (edited["title"], edited["assignee"], edited["due_date"]) == (task["title"], "Sam Okafor", None)
    assert post(api, f"{path}/cancel", task["version"]).status_code == 409
    assert post(api, f"{path}/cancel", edited["version"], "plans_changed").json()["delivery"] == "waiting"
    jobs.run_due()
    assert CrmTask.objects.values_list("assignee", "state").get() == (sellers[1].pk, "cancelled")


@pytest.mark.parametrize(
    "body",
    [
        {"fields": {}},
        {"fields": {"title": " "}},
        {"fields": {"assignee_id": "nobody"}},
        {"fields": {"deal_id": "opp-7"}},
        {"fields": {"title": "New"}, "reason": "just because"},
    ],
)
def test_a_bad_edit_changes_nothing(api, a_task, body):
    path = f"/tasks/{a_task().pk}"
    before = api.get(f"/api/v1{path}").json()
    assert post(api, f"{path}/edit", before["version"], **body).status_code == 422
    assert api.get(f"/api/v1{path}").json() == before


def test_a_deal_change_is_reverted_once_and_by_a_manager(api, api_of, reviewer, a_deal_change):
    action = a_deal_change()
    path = f"/actions/{action.pk}/revert"
    assert post(api_of(reviewer), path, action.version).status_code == 403
    reverted = post(api, path, action.version).json()
    jobs.run_due()
    assert Deal.objects.get().amount == 40000
    assert post(api, path, reverted["version"]).status_code == 409
