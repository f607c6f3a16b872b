import re

import pytest
from django.contrib.auth import get_user

from core import accounts, jobs
from core.models import ApiToken, Role
from tests.review.factories import call_json


@pytest.fixture
def password(db):
    return accounts.add_user("dana", role=Role.REVIEWER, email="dana@vendor.example", actor=None)[1]


def sign_in(client, password, address="10.0.0.1"):
    return client.post("/sign-in/", {"username": "dana", "password": password}, REMOTE_ADDR=address)


def test_ten_wrong_passwords_lock_that_name_at_that_address(client, password):
    assert [sign_in(client, "guess").status_code for _ in range(10)] == [200] * 9 + [429]
    assert "Try again in 15 minutes" in sign_in(client, password).text
    assert sign_in(client, password, address="10.0.0.2").status_code == 302


def test_a_link_replaces_a_forgotten_password_once(client, password, mailoutbox):
    for address in ["DANA@vendor.example", "dana@vendor.example", "nobody@vendor.example"]:
        assert "a link is on its way" in client.post("/sign-in/forgot/", {"email": address}, follow=True).text
        jobs.run_due()
    [message] = mailoutbox
    link = re.search(r"/sign-in/new-password/\S+", message.body)[0]

    form = client.get(link)["Location"]
    assert "too common" in client.post(form, {"new_password1": "password", "new_password2": "password"}).text
    client.post(form, dict.fromkeys(["new_password1", "new_password2"], "a long new phrase"))
    assert "already used" in client.get(link).text
    assert sign_in(client, password).status_code == 200
    sign_in(client, "a long new phrase")
    assert get_user(client).username == "dana"


def test_without_a_mail_server_the_page_says_whom_to_ask(client, db, settings):
    settings.EMAIL_BACKEND = "core.mail.EmlFileBackend"
    assert "Ask an admin" in client.get("/sign-in/forgot/").text


def test_a_narrow_token_only_submits_and_a_revoked_one_does_nothing(client, client_of, admin):
    page = client_of(admin).post(
        "/settings/tokens/", {"name": "recorder", "user": admin.pk, "kind": "submit"}
    )
    secret = re.search(r"cs_[\w-]+", page.text)[0]
    headers = {"Authorization": f"Bearer {secret}"}
    assert secret not in str(ApiToken.objects.values().get())

    assert client.post("/api/v1/calls", call_json(), "application/json", headers=headers).status_code == 202
    assert client.get("/api/v1/actions", headers=headers).status_code == 403
    assert client.get("/metrics", headers=headers).status_code == 403

    client_of(admin).post(f"/settings/tokens/{ApiToken.objects.get().pk}/revoke/")
    assert client.post("/api/v1/calls", call_json(), "application/json", headers=headers).status_code == 401
