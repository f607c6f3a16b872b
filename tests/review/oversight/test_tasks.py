"""The manager's lists, exports and corrections."""

import re
from datetime import date, timedelta
from html import unescape

import pytest
from django.utils import timezone

from core import jobs, paging
from crm_sync.models import CrmTask, Deal, Task
from review.models import Decision
from review.views.oversight import tasks as task_views
from tests.review.oversight.pages import item, queries_of, sheet

WHY = {"reason": "plans_changed"}


@pytest.fixture
def client(client_of, manager):
    return client_of(manager)


def titles(client, **filters):
    return [row.task.title for row in client.get("/tasks/", filters).context["rows"]]


@pytest.mark.parametrize("order", ["", "due"])
def test_a_search_says_where_it_stopped_and_goes_on(client, a_task, monkeypatch, order):
    monkeypatch.setattr(paging, "SEARCHED_AT_ONCE", 2)
    _wanted, edge, _newest = (a_task(title=title) for title in ("Wanted", "Edge", "Newest"))
    first = client.get("/tasks/", {"q": "wanted", "order": order})
    assert not first.context["rows"]
    assert "looks through 2 at a time" in first.text
    assert f"before={edge.pk}" in first.text
    assert titles(client, q="wanted", order=order, before=edge.pk) == ["Wanted"]


def test_each_filter_finds_its_tasks(client, a_task, sellers):
    today = timezone.localdate()
    late, sams, done = a_task(title="Late"), a_task(title="发送报价单"), a_task(title="Done")
    Task.objects.filter(pk__in=[late.pk, done.pk]).update(due_date=today - timedelta(days=1))
    Task.objects.filter(pk=sams.pk).update(assignee=sellers[1], automatic=True, deal=None, due_date=today)
    Task.objects.filter(pk=done.pk).update(state="completed", delivery="conflict", assignee=None)

    assert titles(client) == ["Done", "发送报价单", "Late"]
    assert titles(client, overdue="on") == ["Late"]
    assert titles(client, q="acme LATE") == ["Late"]
    assert (
        titles(client, deal="opp-7") == titles(client, due_to=today - timedelta(days=1)) == ["Done", "Late"]
    )
    for wanted in [{"state": "completed"}, {"stuck": "on"}, {"seller": "-"}]:
        assert titles(client, **wanted) == ["Done"]
    for wanted in [
        {"q": "报价"},
        {"automatic": "on"},
        {"seller": sellers[1].external_id},
        {"due_from": today},
    ]:
        assert titles(client, **wanted) == ["发送报价单"]


@pytest.mark.parametrize("query", ["due_from=31/31/26", "state=lost", "q=%00", "due_to=9999-12-31"])
def test_a_bad_filter_is_named_and_exports_nothing(client, query):
    assert 'role="alert"' in client.get(f"/tasks/?{query}").text
    assert client.get(f"/tasks/export/?{query}").status_code == 422


def test_paging_by_due_date_shows_each_task_once(client, a_task, monkeypatch):
    monkeypatch.setattr(task_views, "PAGE_SIZE", 1)
    for title, day in zip("daebc", [None, 1, None, 2, 2], strict=True):
        Task.objects.filter(pk=a_task(title=title).pk).update(due_date=day and date(2030, 1, day))
    seen, query = [], "?order=due&after=nonsense"
    while query:
        response = client.get(f"/tasks/{query}")
        seen += [row.task.title for row in response.context["rows"]]
        later = re.search(r'href="([^"]+)">Later', response.text)
        query = later and unescape(later[1])
    assert seen == [row["Task"] for row in sheet(client.get("/tasks/export/?order=due"))] == list("abcde")


def test_the_export_keeps_chinese_and_runs_no_formula(client, a_task):
    for title in ['=HYPERLINK("x")', "发送报价单, 含税", "a;@SUM(1)"]:
        a_task(title=title)
    rows = sheet(client.get("/tasks/export/"))
    assert [row["Task"] for row in rows] == ["a;'@SUM(1)", "发送报价单, 含税", '\'=HYPERLINK("x")']
    assert (rows[0]["Assigned to"], rows[0]["Overdue"], rows[0]["Write"]) == ("Maya Chen", "No", "Written")
    assert len(sheet(client.get("/tasks/export/", {"q": "报价"}))) == 1


def edit(client, task, **typed):
    shown = task.fields().model_dump(mode="json")
    sent = shown | {f"initial-{name}": value for name, value in shown.items()}
    return client.post("/tasks/edit/", sent | {"item": item(task), **WHY} | typed)


def test_an_edit_keeps_what_changed_in_the_crm_meanwhile(client, a_task, sellers):
    task = a_task()
    Task.objects.update(assignee=sellers[1])
    assert edit(client, task, title="Send both reports").status_code == 200
    assert Decision.objects.last().text.changes == {"title": ("Send the SOC 2 report", "Send both reports")}


def test_an_edit_never_replaces_a_value_that_was_not_shown(client, a_task):
    task = a_task()
    Task.objects.update(title="Changed in the CRM")
    response = edit(client, task, title="Mine")
    assert response.status_code == 422
    assert "has changed since you opened it" in response.text
    assert 'value="Mine"' in response.text


@pytest.mark.parametrize("reason", ["", "other"])
def test_a_correction_must_say_whether_the_model_was_wrong(client, a_task, reason):
    assert client.post("/tasks/cancel/", {"item": item(a_task()), "reason": reason}).status_code == 422
    assert Task.objects.get().state == "open"


def test_each_of_a_selection_has_its_own_result(client, a_task):
    items = [item(a_task(title=title)) for title in "ab"]
    client.post("/tasks/cancel/", {"item": items[0], **WHY})
    response = client.post("/tasks/reschedule/", {"item": items, "due_date": "2031-02-03", **WHY})
    assert "Changed 1 of 2" in response.text
    assert "morgan has changed this action" in response.text
    jobs.run_due()
    assert list(CrmTask.objects.filter(due_date="2031-02-03").values_list("title", flat=True)) == ["b"]


@pytest.mark.parametrize("items", [[], ["x"], ["999:1"], [f"{n}:1" for n in range(101)]])
def test_a_selection_of_nothing_or_of_too_much_is_refused(client, items):
    assert client.post("/tasks/cancel/", {"item": items, **WHY}).status_code == 422


def test_a_reviewer_reads_and_changes_nothing(client_of, reviewer, a_task):
    client, task = client_of(reviewer), a_task()
    assert "/tasks/cancel/" not in client.get("/tasks/").text
    for path in ["edit", "cancel", "reassign", "reschedule", "export", "deal-changes/revert"]:
        assert client.post(f"/tasks/{path}/", {"item": item(task), **WHY}).status_code == 403


def test_a_revert_stops_at_a_value_that_a_person_has_set_since(client, a_deal_change):
    action = a_deal_change()
    Deal.objects.update(amount=60000)
    client.post("/tasks/deal-changes/revert/", {"item": item(action), **WHY})
    jobs.run_due()
    assert Deal.objects.get().amount == 60000
    assert "Revert: Conflict" in client.get("/tasks/deal-changes/?stuck=on").text
    [row] = sheet(client.get("/tasks/deal-changes/export/"))
    assert (row["Value before"], row["New value"], row["Revert"]) == ("40000", "55000", "Conflict")
    assert client.get("/tasks/deal-changes/?automatic=on").context["rows"] == []


def test_a_list_is_sent_again_only_when_it_has_changed(client, a_task):
    task = a_task()
    seen = {"Seen": client.get("/tasks/").context["mark"]}
    assert client.get("/tasks/", headers=seen).status_code == 204
    client.post("/tasks/cancel/", {"item": item(task), **WHY})
    assert client.get("/tasks/", headers=seen).status_code == 200


def test_query_counts(client, a_task, a_deal_change):
    for _ in range(3):
        a_task()
        Deal.objects.update(amount=40000)
        action = a_deal_change()
    urls = ["/tasks/", "/tasks/deal-changes/", f"/actions/{action.pk}/", "/settings/audit/", "/policy/"]
    assert [queries_of(client, url) for url in urls] == [14, 13, 14, 10, 19]
