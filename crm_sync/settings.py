import re
from typing import Literal, Self

from pydantic import AnyHttpUrl, Field, SecretStr, field_validator, model_validator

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

    @field_validator("crm_token", "crm_client_secret", "twilio_auth_token")
    @classmethod
    def _fits_a_header(cls, secret: SecretStr | None) -> SecretStr | None:
        """A pasted secret often ends in a space or a line break."""
        text = secret.get_secret_value().strip() if secret else ""
        if not re.fullmatch(r"[!-~]*", text):
            raise ValueError("it holds a space or a character that no token has; copy it again")
        return SecretStr(text) if text else None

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

    def bearer(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.crm_token.get_secret_value()}"} if self.crm_token else {}

    def _need(self, user: str, *names: str) -> None:
        if missing := [f"COUNTERSIGN_{name.upper()}" for name in names if not getattr(self, name)]:
            raise ValueError(f"{user} needs {' and '.join(missing)}")
