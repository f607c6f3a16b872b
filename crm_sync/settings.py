from typing import Literal, Self

from pydantic import AnyHttpUrl, Field, SecretStr, model_validator

from core.environment import Environment


class CrmSettings(Environment):
    crm: Literal["builtin", "hubspot", "salesforce", "bottlecrm"] = "builtin"
    crm_url: AnyHttpUrl | None = None
    crm_token: SecretStr | None = None
    crm_client_id: str | None = None
    crm_client_secret: SecretStr | None = None
    crm_timeout_seconds: float = Field(default=20, gt=0)
    crm_settle_seconds: float = Field(default=120, ge=0)
    crm_sync_minutes: float = Field(default=5, ge=1)

    twilio_account_sid: str | None = Field(default=None, pattern=r"^AC\w+$")
    twilio_auth_token: SecretStr | None = None
    twilio_from: str | None = None
    twilio_url: AnyHttpUrl = AnyHttpUrl("https://api.twilio.com")

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.crm in ("salesforce", "bottlecrm"):
            self._need(self.crm, "crm_url")
        if self.crm == "salesforce" and not self.crm_token:
            self._need(self.crm, "crm_client_id", "crm_client_secret")
        elif self.crm != "builtin":
            self._need(self.crm, "crm_token")
        if self.twilio_account_sid or self.twilio_auth_token or self.twilio_from:
            self._need("SMS", "twilio_account_sid", "twilio_auth_token", "twilio_from")
        return self

    def _need(self, user: str, *names: str) -> None:
        if missing := [f"COUNTERSIGN_{name.upper()}" for name in names if not getattr(self, name)]:
            raise ValueError(f"{user} needs {' and '.join(missing)}")
