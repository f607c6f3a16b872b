"""The policy page and its switches."""

import pytest

from review.kinds.base import ACTION_KINDS
from review.models import Policy, ReviewOptions
from tests.review.factories import task


@pytest.fixture
def client(client_of, admin):
    return client_of(admin)


def shown(client, action_type):
    cards = client.get("/policy/").context["cards"]
    [form] = [card.form for card in cards if card.form.kind.name == action_type]
    return {field.name: field.value() for field in form if field.value() is not None}


def save(client, action_type, values=None, **typed):
    values = (values or shown(client, action_type)) | typed
    sent = {f"{action_type}-{name}": value for name, value in values.items()}
    return client.post(f"/policy/types/{action_type}/", sent)


def test_every_kind_is_offered_its_own_modes_and_saving_no_change_makes_no_version(client):
    page = client.get("/policy/").text
    for kind in ACTION_KINDS.values():
        assert page.count(f'name="{kind.name}-mode"') == len(kind.modes)
        if kind.modes:
            assert save(client, kind.name).status_code == 302
    assert not Policy.objects.exists()


def test_shares_are_typed_in_per_cent(client):
    save(client, "create_task", mode="auto", spot_check="100", target_error="0.7")
    policy = Policy.of("create_task")
    assert (policy.spot_check, policy.target_error, policy.version) == (1, 0.007, 1)
    assert 'value="100"' in client.get("/policy/").text
    save(client, "create_task")
    assert Policy.of("create_task").version == 1


@pytest.mark.parametrize(
    "typed",
    [{"threshold": "80"}, {"threshold": "nan"}, {"spot_check": "-1"}, {"target_error": "0"}, {"mode": "x"}],
)
def test_a_bad_value_is_refused(client, typed):
    response = save(client, "create_task", **typed)
    assert (response.status_code, "errorlist" in response.text) == (422, True)
    assert not Policy.objects.exists()


def test_a_deal_policy_limits_fields_and_amount(client):
    save(client, "update_opportunity", deal_fields=["stage", "amount"], largest_change="")
    policy = Policy.of("update_opportunity")
    assert (policy.fields, policy.largest_change) == (["stage", "amount"], None)
    save(client, "update_opportunity", deal_fields=[])
    assert Policy.of("update_opportunity").fields == []


def test_one_admin_does_not_replace_anothers_version(client):
    old_tab = shown(client, "create_task")
    save(client, "create_task", mode="off")
    assert "changed since you opened it" in save(client, "create_task", old_tab, mode="auto").text
    assert Policy.of("create_task").mode == "off"


def test_a_new_pipeline_waits_for_an_admin_to_confirm_it(client, model, propose):
    save(client, "create_task", mode="auto", spot_check="0")
    Policy.objects.update(pipeline_version="earlier")
    assert "Save and confirm this pipeline" in client.get("/policy/").text
    save(client, "create_task")
    [action] = propose(task())
    assert action.decisions.get().policy == "create_task v2"


def test_the_age_limit_is_saved(client):
    assert client.post("/policy/options/", {"stale_days": "-1"}).status_code == 422
    client.post("/policy/options/", {"stale_days": "7"})
    assert ReviewOptions.load().stale_days == 7


def test_only_an_admin_changes_policy(client_of, manager):
    client = client_of(manager)
    assert save(client, "create_task", mode="auto").status_code == 403
    assert client.post("/policy/switches/writes/", {"to": "off"}).status_code == 403
    assert client.post("/policy/options/", {"stale_days": "7"}).status_code == 403
