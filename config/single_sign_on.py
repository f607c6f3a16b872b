from typing import Any, Self

from pydantic import AnyHttpUrl, SecretStr, model_validator

from core.environment import Environment


class SingleSignOnSettings(Environment):
    oidc_url: AnyHttpUrl | None = None
    oidc_client_id: str | None = None
    oidc_client_secret: SecretStr | None = None
    oidc_name: str = "SSO"
    oidc_trust_email: bool = False
    """For a provider that vouches for its addresses but sends no `email_verified`."""

    @model_validator(mode="after")
    def _all_or_none(self) -> Self:
        needed = (self.oidc_url, self.oidc_client_id, self.oidc_client_secret)
        if any(needed) and not all(needed):
            raise ValueError(
                "Set COUNTERSIGN_OIDC_URL, COUNTERSIGN_OIDC_CLIENT_ID and COUNTERSIGN_OIDC_CLIENT_SECRET."
            )
        return self

    def providers(self) -> dict[str, Any]:
        """As django-allauth takes them."""
        if self.oidc_client_secret is None:
            return {}
        app = {
            "provider_id": "sso",
            "name": self.oidc_name,
            "client_id": self.oidc_client_id,
            "secret": self.oidc_client_secret.get_secret_value(),
            "settings": {
                "server_url": str(self.oidc_url).rstrip("/"),
                "oauth_pkce_enabled": True,
                "verified_email": self.oidc_trust_email,
            },
        }
        return {"openid_connect": {"APPS": [app]}}
