"""The pages of users and of one's own profile."""

import pytest

from core.models import AuditEvent, User


@pytest.fixture
def client(client_of, admin):
    return client_of(admin)


def edit(client, person, **typed):
    shown = {name: getattr(person, name) for name in ("first_name", "last_name", "email", "role")}
    sent = shown | {f"initial-{name}": value for name, value in shown.items()} | typed
    return client.post(f"/settings/users/{person.pk}/", sent, follow=True)


def test_a_new_user_gets_a_password_that_is_shown_once(client):
    response = client.post("/settings/users/add/", {"name": "王芳", "role": "manager"})
    assert User.objects.get(username="王芳", role="manager").check_password(response.context["password"])
    assert "no-store" in response["Cache-Control"]


@pytest.mark.parametrize("typed", [{"name": "ada"}, {"name": "two words"}, {"email": "x"}, {"role": "boss"}])
def test_a_bad_user_is_refused_and_the_form_keeps_its_values(client, typed):
    response = client.post(
        "/settings/users/add/", {"name": "kim", "role": "admin", "last_name": "Lee"} | typed
    )
    assert (response.status_code, User.objects.count()) == (422, 1)
    assert 'value="Lee"' in response.text


def test_saving_an_old_tab_keeps_another_admins_change(client, reviewer):
    User.objects.filter(pk=reviewer.pk).update(role="manager")
    edit(client, reviewer, first_name="Dana")
    assert User.objects.values_list("first_name", "role").get(pk=reviewer.pk) == ("Dana", "manager")


def test_the_last_admin_stays(client, admin, manager):
    assert "the only admin" in edit(client, admin, role="manager").text
    assert client.post(f"/settings/users/{admin.pk}/active/", {"active": "no"}).status_code == 409
    edit(client, manager, role="admin")
    assert edit(client, admin, role="reviewer").request["PATH_INFO"] == "/settings/profile/"
    assert AuditEvent.objects.filter(kind="user.role_changed", actor=admin).count() == 2


def test_deactivating_ends_sessions_and_tokens(client, client_of, api_of, reviewer):
    theirs, api = client_of(reviewer), api_of(reviewer)
    client.post(f"/settings/users/{reviewer.pk}/active/", {"active": "no"})
    assert theirs.get("/tasks/").status_code == 302
    client.post(f"/settings/users/{reviewer.pk}/active/", {"active": "yes"})
    assert client_of(reviewer).get("/tasks/").status_code == 200
    assert api.get("/api/v1/tasks").status_code == 401


def test_a_reset_signs_out_every_browser_but_the_one_that_asked(client, client_of, admin):
    elsewhere = client_of(admin)
    password = client.post(f"/settings/users/{admin.pk}/password/").context["secret"]
    assert User.objects.get().check_password(password)
    assert [each.get("/settings/users/").status_code for each in (client, elsewhere)] == [200, 302]


def test_only_an_admin_manages_users(client_of, manager):
    for path in ["", "add/", *(f"{manager.pk}/{part}" for part in ("", "active/", "password/"))]:
        assert client_of(manager).post(f"/settings/users/{path}").status_code == 403


def test_preferences_apply_at_once(client):
    assert client.post("/settings/profile/", {"time_zone": "Mars/Base"}).status_code == 422
    chosen = {"language": "zh-hans", "time_zone": "Asia/Shanghai"}
    assert '<html lang="zh-hans">' in client.post("/settings/profile/", chosen, follow=True).text
    assert User.objects.get().time_zone == "Asia/Shanghai"


def test_the_daily_mail_needs_an_address(client):
    User.objects.update(email="")
    assert "no e-mail address" in client.post("/settings/profile/", {"wants_digest": "on"}).text


def test_changing_a_password_needs_the_old_one(client_of, reviewer):
    reviewer.set_password("the old one")
    reviewer.save()
    client, url = client_of(reviewer), "/settings/profile/password/"
    new = {"new_password1": "plum harbour 42", "new_password2": "plum harbour 42"}
    assert client.post(url, new | {"old_password": "wrong"}).status_code == 422
    assert client.post(url, new | {"old_password": "the old one"}, follow=True).status_code == 200
    assert User.objects.get().check_password("plum harbour 42")
