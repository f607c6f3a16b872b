"""The real server and its Celery worker, killed while an approval is awaited."""

from tests.processes import Installation, eventually
from tests.support.talk import notify, ticket, use, with_the_number


def test_one_approval_before_a_restart_and_one_after_give_one_of_each(tmp_path, model_server):
    model_server.script(use(ticket(), notify()), with_the_number("Your ticket is {}."))
    installation = Installation(
        tmp_path, **model_server.environment(), COUNTERSIGN_UNDO_SECONDS="0", COUNTERSIGN_LEASE_SECONDS="5"
    )
    token = installation.token()

    def once(api, holds):
        return eventually(lambda: holds(seen := api.get("/conversations/1").json()) and seen)

    def approve(api, action):
        api.post(f"/actions/{action['id']}/approve", json={"version": action["version"]}).raise_for_status()

    with installation.serving() as server, server.api(token) as api:
        api.post("/conversations", json={"message": "My service is suddenly unreachable, urgent!"})
        first, second = once(api, lambda seen: seen["status"] == "waiting")["actions"]
        approve(api, first)
        once(api, lambda seen: "T-1" in seen["reply"])
    with installation.serving() as server, server.api(token) as api:
        approve(api, second)
        answered = once(api, lambda seen: seen["status"] == "answered")

    assert answered["reply"] == "Your ticket is T-1."
    assert [each["delivery"] for each in answered["actions"]] == ["done", "done"]
    assert (len(list(installation.data_dir.glob("mail/*.eml"))), len(model_server.requests)) == (1, 2)
