import httpx2
import pytest
from django.contrib.auth import get_user

from config.single_sign_on import SingleSignOnSettings
from core.models import User
from tests.core.factories import UserFactory
from tests.stand_ins.identity_provider import CLIENT_ID, CLIENT_SECRET, IdentityProvider


@pytest.fixture
def provider(db, settings, monkeypatch):
    with IdentityProvider() as provider:
        monkeypatch.setenv("COUNTERSIGN_OIDC_URL", provider.url)
        monkeypatch.setenv("COUNTERSIGN_OIDC_CLIENT_ID", CLIENT_ID)
        monkeypatch.setenv("COUNTERSIGN_OIDC_CLIENT_SECRET", CLIENT_SECRET)
        settings.SOCIALACCOUNT_PROVIDERS, settings.SINGLE_SIGN_ON = SingleSignOnSettings().providers(), "Okta"
        provider.person = {"sub": "u-1", "email": "Dana@Vendor.example", "email_verified": True}
        yield provider
        provider.shutdown()


@pytest.fixture
def dana(db):
    return UserFactory(username="dana", email="dana@vendor.example")


def sign_on(client):
    at_provider = client.get("/sign-in/sso/?next=/calls/")["Location"]
    return client.get(httpx2.get(at_provider, trust_env=False).headers["Location"])


def test_a_verified_address_finds_its_user_and_then_the_providers_id_does(client, provider, dana):
    assert "Sign in with Okta" in client.get("/sign-in/").text
    assert sign_on(client)["Location"] == "/calls/"
    assert get_user(client) == dana

    client.logout()
    provider.person["email"] = "d.new@vendor.example"
    sign_on(client)
    assert get_user(client) == dana


@pytest.mark.parametrize(
    ("claims", "reason"),
    [
        ({"email": "stranger@vendor.example"}, "Nobody here has your e-mail address"),
        ({"email_verified": False}, "did not confirm your e-mail address"),
    ],
)
def test_nobody_signs_up(client, provider, dana, claims, reason):
    provider.person |= claims
    response = sign_on(client)
    assert (response.status_code, reason in response.text) == (403, True)
    assert (get_user(client).is_authenticated, User.objects.count()) == (False, 1)


def test_an_admin_may_trust_a_provider_that_sends_no_email_verified(
    client, provider, dana, settings, monkeypatch
):
    del provider.person["email_verified"]
    monkeypatch.setenv("COUNTERSIGN_OIDC_TRUST_EMAIL", "true")
    settings.SOCIALACCOUNT_PROVIDERS = SingleSignOnSettings().providers()
    sign_on(client)
    assert get_user(client) == dana


def test_a_deactivated_user_stays_out(client, provider, dana):
    sign_on(client)
    client.logout()
    User.objects.update(is_active=False)
    assert "deactivated" in sign_on(client).text


def test_a_token_for_another_application_is_refused(client, provider, dana):
    provider.audience = "payroll"
    assert sign_on(client).status_code == 403
    assert not get_user(client).is_authenticated


def test_a_provider_that_is_down_gets_a_message(client, provider):
    provider.shutdown()
    provider.server_close()
    response = client.get("/sign-in/sso/")
    assert (response.status_code, "did not finish" in response.text) == (403, True)


def test_without_settings_there_is_no_single_sign_on(client, db):
    assert client.get("/sign-in/sso/").status_code == 404
    assert "Sign in with" not in client.get("/sign-in/").text
