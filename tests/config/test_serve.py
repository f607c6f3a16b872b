import re
import stat

import httpx2

from tests.processes import Installation, eventually
from tests.review.factories import call_json, task
from tests.stand_ins.model import Hang


def test_killing_serve_loses_nothing(tmp_path, model_server):
    site = Installation(tmp_path, COUNTERSIGN_LEASE_SECONDS="2", **model_server.environment())
    model_server.script(Hang(60), {"actions": [task()]})
    with site.serving() as server:
        token = site.token()
        assert server.api(token).post("/calls", json=call_json()).status_code == 202
        eventually(lambda: model_server.requests)

    with site.serving() as server:
        assert server.password is None
        [action] = eventually(lambda: server.api(token).get("/actions").json()["items"])
        server.api(token).post(f"/actions/{action['id']}/approve", json={"version": action["version"]})

    with site.serving() as server:
        api = server.api(token)
        eventually(lambda: [each["delivery"] for each in api.get("/tasks").json()["items"]] == ["done"])
        server.process.terminate()
        assert server.process.wait(60) == 0
    assert len(model_server.requests) == 2


def test_the_demo_signs_in_and_fills_the_queue_and_never_uses_the_teams_crm(tmp_path):
    team = {
        "COUNTERSIGN_CRM": "hubspot",
        "COUNTERSIGN_CRM_URL": "http://127.0.0.1:9",
        "COUNTERSIGN_CRM_TOKEN": "x",
    }
    site = Installation(tmp_path, **team)
    with site.serving("--demo") as server, httpx2.Client(base_url=server.url, trust_env=False) as web:
        csrf = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', web.get("/sign-in/").text)[1]
        form = {"username": "admin", "password": server.password, "csrfmiddlewaretoken": csrf}
        assert web.post("/sign-in/", data=form).status_code == 302
        assert web.get("/static/css/tokens.css").status_code == 200

        api = server.api(site.token())
        eventually(lambda: len({each["call_id"] for each in api.get("/actions").json()["items"]}) >= 13)
        actions = api.get("/actions").json()["items"]
        assert {"create_task", "update_opportunity", "no_action"} <= {each["action_type"] for each in actions}
        assert all(each["fields"]["deal_id"] for each in actions if each["action_type"] == "create_task")
    assert stat.S_IMODE((site.data_dir / "secret-key").stat().st_mode) == 0o600
