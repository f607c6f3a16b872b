import re
from pathlib import Path
from typing import Self

from pydantic import AnyHttpUrl, Field, SecretStr, field_validator, model_validator

from core.environment import Environment

CREDENTIALS = {
    "zoom": ("zoom_account_id", "zoom_client_id", "zoom_client_secret"),
    "gong": ("gong_access_key", "gong_access_key_secret"),
    "fireflies": ("fireflies_api_key",),
}


def variables_of(service: str) -> list[str]:
    return [f"COUNTERSIGN_{name.upper()}" for name in CREDENTIALS[service]]


class SourceSettings(Environment):
    source_poll_seconds: float = Field(default=300, ge=1, le=86_400)
    source_timeout_seconds: float = Field(default=30, gt=0)
    watch_dir: Path | None = None
    watch_settle_seconds: float = Field(default=10, ge=0)

    zoom_account_id: SecretStr | None = None
    zoom_client_id: SecretStr | None = None
    zoom_client_secret: SecretStr | None = None
    zoom_url: AnyHttpUrl = AnyHttpUrl("https://api.zoom.us")
    zoom_oauth_url: AnyHttpUrl = AnyHttpUrl("https://zoom.us")

    gong_access_key: SecretStr | None = None
    gong_access_key_secret: SecretStr | None = None
    gong_url: AnyHttpUrl = AnyHttpUrl("https://api.gong.io")

    fireflies_api_key: SecretStr | None = None
    fireflies_url: AnyHttpUrl = AnyHttpUrl("https://api.fireflies.ai")

    @field_validator(*(name for names in CREDENTIALS.values() for name in names))
    @classmethod
    def _is_one_word(cls, secret: SecretStr | None) -> SecretStr | None:
        pasted = secret.get_secret_value().strip() if secret else ""
        if re.search(r"[^!-~]", pasted):
            raise ValueError("it holds a space or a character that no key has; copy it again")
        return SecretStr(pasted) if pasted else None

    @field_validator("zoom_url", "zoom_oauth_url", "gong_url", "fireflies_url")
    @classmethod
    def _is_encrypted(cls, url: AnyHttpUrl) -> AnyHttpUrl:
        if url.scheme != "https" and url.host not in ("127.0.0.1", "localhost", "[::1]"):
            raise ValueError("it must begin with https://, since the credentials are sent there")
        return url

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        for service, names in CREDENTIALS.items():
            missing = [f"COUNTERSIGN_{name.upper()}" for name in names if not getattr(self, name)]
            if 0 < len(missing) < len(names):
                raise ValueError(f"{service.title()} also needs {' and '.join(missing)}")
        return self

    @property
    def services(self) -> list[str]:
        return [service for service, names in CREDENTIALS.items() if getattr(self, names[0])]

    def credentials(self, service: str) -> list[str]:
        return [getattr(self, name).get_secret_value() for name in CREDENTIALS[service]]
