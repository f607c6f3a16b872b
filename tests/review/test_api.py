import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from core import jobs
from extraction.models import Transcript
from tests.review.factories import MAYA, call_json, task

JSON = "application/json"


@pytest.fixture
def api(api_of, reviewer):
    return api_of(reviewer)


def test_from_a_call_to_a_task(api, model):
    model.script({"actions": [task()]})
    call = call_json(id="zoom/ab+c==")
    first, again = (api.post("/api/v1/calls", call, JSON) for _ in range(2))
    assert (first.status_code, again.status_code, again.json()["id"]) == (202, 200, call["id"])
    assert api.get(f"/api/v1/calls/{call['id']}").json()["status"] == "queued"
    jobs.run_due()
    assert api.get(f"/api/v1/calls/{call['id']}").json()["status"] == "done"

    [action] = api.get("/api/v1/actions?state=pending").json()["items"]
    assert (action["action_type"], action["verdict"]) == ("create_task", "clean")
    approval = {"version": action["version"], "fields": {"due_date": "2031-01-02"}}
    first, again = (api.post(f"/api/v1/actions/{action['id']}/approve", approval, JSON) for _ in range(2))
    assert (first.status_code, first.json()["fields"]["due_date"], again.status_code) == (
        200,
        "2031-01-02",
        409,
    )

    assert api.get("/api/v1/tasks").json()["items"][0]["delivery"] == "waiting"
    jobs.run_due()
    [written] = api.get("/api/v1/tasks").json()["items"]
    wanted = {"owner": MAYA, "due_date": "2031-01-02", "call_id": call["id"], "delivery": "done"}
    assert wanted.items() <= written.items()


def test_reject_and_undo(api, propose):
    [action] = propose(task())
    url = f"/api/v1/actions/{action.pk}"
    rejected = api.post(f"{url}/reject", {"version": action.version, "reason": "already done"}, JSON).json()
    assert rejected["state"] == "rejected"
    assert api.post(f"{url}/undo", {"version": rejected["version"]}, JSON).json()["state"] == "pending"


def test_a_file_takes_the_date_and_zone_given_with_it(api):
    file = SimpleUploadedFile("call.txt", "Ana: 你好\nBo: Hello".encode("utf-16"))
    given = {"file": file, "started_at": "2026-03-10T23:30", "time_zone": "America/Chicago"}
    assert api.post("/api/v1/calls", given).status_code == 202
    assert Transcript.objects.get().local_start.isoformat() == "2026-03-10T23:30:00-05:00"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"{", "JSON"),
        (b"[" * 100_000, "JSON"),
        ({"turns": [{"speaker": "Ana"}]}, "turns.0.text"),
        ({"turns": [{"text": "Hi"}], "started_at": "Tuesday"}, "started_at"),
    ],
)
def test_a_bad_call_is_told_why(api, body, cause):
    response = api.post("/api/v1/calls", body, JSON)
    assert (response.status_code, Transcript.objects.count()) == (422, 0)
    assert cause in response.json()["detail"]


@pytest.mark.parametrize(
    ("method", "route", "body", "status", "cause"),
    [
        ("GET", "actions?state=waiting", "", 422, "state: Input should be 'pending'"),
        ("POST", "actions/1/approve", '{"fields": {}}', 422, "version: Field required"),
        ("POST", "actions/1/approve", "", 422, "body: Field required"),
        ("GET", "actions/first", "", 422, "action_id: "),
        ("POST", "action/1/approve", "{}", 404, "No such route"),
        ("GET", "calls", "", 405, "This route takes POST."),
    ],
)
def test_an_error_is_text_that_names_its_cause(api, method, route, body, status, cause):
    response = api.generic(method, f"/api/v1/{route}", body, JSON)
    assert response.status_code == status
    assert response.json()["detail"].startswith(cause)


@pytest.mark.parametrize("day", ["0026-12-31", "2926-12-31"])
def test_a_mistyped_year_is_not_written(api_of, manager, propose, day):
    api, [action] = api_of(manager), propose(task())
    approve, mistyped = f"/api/v1/actions/{action.pk}/approve", {"fields": {"due_date": day}}
    refusals = [api.post(approve, {"version": action.version, **mistyped}, JSON)]
    api.post(approve, {"version": action.version}, JSON)
    jobs.run_due()
    [written] = api.get("/api/v1/tasks").json()["items"]
    edit = {"version": written["version"], "reason": "plans_changed", **mistyped}
    refusals.append(api.post(f"/api/v1/tasks/{written['id']}/edit", edit, JSON))
    assert [(each.status_code, "year" in each.json()["detail"]) for each in refusals] == [(422, True)] * 2


def test_an_oversized_call_is_refused(api, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 100
    assert api.post("/api/v1/calls", call_json(), JSON).status_code == 413


def test_lists_are_paged(api, propose):
    ids = [propose(task())[0].pk for _ in range(3)]
    first = api.get("/api/v1/actions?limit=2").json()
    rest = api.get(f"/api/v1/actions?limit=2&before={first['next']}").json()
    assert ([item["id"] for item in first["items"] + rest["items"]], rest["next"]) == (ids[::-1], None)


def test_only_an_admin_sets_policy(api, api_of, admin):
    url, body = "/api/v1/policy/create_task", {"mode": "auto", "threshold": 0.9}
    assert api.put(url, body, JSON).status_code == 403
    as_admin = api_of(admin)
    assert as_admin.put(url, body, JSON).json()["version"] == 1
    assert as_admin.put(url, {"mode": "review"}, JSON).json()["threshold"] == 0.9
    assert as_admin.put(url, {"mode": "always"}, JSON).status_code == 422
    assert as_admin.put(url, {"mode": "auto", "threshold": 80}, JSON).status_code == 422
    assert as_admin.put("/api/v1/policy/delete_deal", body, JSON).status_code == 404


def test_verify_stores_nothing(api):
    line = {"id": "c1", "call": call_json(), "response": {"actions": [task()]}}
    result = api.post("/api/v1/verify", line, JSON).json()
    assert (result["id"], result["actions"][0]["verdict"], Transcript.objects.count()) == ("c1", "clean", 0)


def test_a_token_is_needed_and_stops_with_its_user(api, client, reviewer):
    assert client.get("/api/v1/tasks").status_code == 401
    assert client.get("/healthz").status_code == 200
    reviewer.is_active = False
    reviewer.save()
    assert api.get("/api/v1/tasks").status_code == 401
