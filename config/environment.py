"""The settings of an installation as a whole, and the reading of every package's settings."""

import secrets
from pathlib import Path
from typing import Annotated, Literal, TypeVar
from zoneinfo import ZoneInfo

import platformdirs
import tzlocal
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock
from pydantic import AnyHttpUrl, AnyUrl, Field, SecretStr, UrlConstraints, ValidationError

from core.environment import Environment

E = TypeVar("E", bound=Environment)


def _url(*schemes: str) -> UrlConstraints:
    return UrlConstraints(allowed_schemes=list(schemes))


class SiteSettings(Environment):
    data_dir: Path | None = None
    demo: bool = False
    debug: bool = False
    secret_key: SecretStr | None = None
    base_url: AnyHttpUrl | None = None
    time_zone: ZoneInfo = Field(default_factory=lambda: ZoneInfo(tzlocal.get_localzone_name() or "UTC"))
    email_from: str = "Countersign <countersign@localhost>"
    undo_seconds: float = Field(default=5, ge=0, le=3600)
    log_format: Literal["text", "json"] = "text"
    log_level: Literal["INFO", "WARNING", "ERROR"] = "WARNING"
    trusted_proxy: str | None = None
    lease_seconds: float = Field(default=20, gt=0)
    database_url: Annotated[AnyUrl, _url("postgres", "postgresql")] | None = Field(None, alias="DATABASE_URL")
    redis_url: Annotated[AnyUrl, _url("redis", "rediss")] | None = Field(None, alias="REDIS_URL")
    email_url: Annotated[AnyUrl, _url("smtp", "submission")] | None = Field(None, alias="EMAIL_URL")

    @property
    def folder(self) -> Path:
        default = platformdirs.user_data_path("countersign-demo" if self.demo else "countersign")
        return (self.data_dir or default).expanduser().resolve()

    def stored_secret_key(self) -> str:
        """The key that this installation made for itself the first time that it needed one."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        path = self.folder / "secret-key"
        with FileLock(self.folder / "secret-key.lock"):
            if not path.exists() or not path.stat().st_size:
                path.touch(mode=0o600)
                path.write_text(secrets.token_urlsafe(50))
            return path.read_text()


def read(kind: type[E]) -> E:
    """Settings from the environment, or an error that names each variable to mend."""
    try:
        return kind()
    except ValidationError as error:
        problems = "".join(f"\n  {_variable(kind, each['loc'])}{each['msg']}" for each in error.errors())
        raise ImproperlyConfigured(f"Mend these settings, in the environment or .env:{problems}") from None


def _variable(kind: type[Environment], location: tuple[int | str, ...]) -> str:
    if not location:
        return ""
    name = str(location[0])
    return f"COUNTERSIGN_{name.upper()}: " if name in kind.model_fields else f"{name}: "
