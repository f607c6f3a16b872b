"""Which model answers, and how to speak to it."""

import json
import re
from decimal import Decimal
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, SecretStr, field_validator, model_validator
from pydantic_settings import NoDecode

from core.environment import Environment

OPENAI_URL = "https://api.openai.com/v1"
ANTHROPIC_URL = "https://api.anthropic.com"

_MODEL = re.compile(r"offline|(openai|anthropic):\S+")
_OPENAI_NAME = re.compile(r"(ft:)?(gpt-(?P<major>\d+)(\.(?P<minor>\d+))?|o\d)")
_OWN_PARAMETERS = {"model", "messages", "input", "system", "instructions", "tools", "stream"}


class ModelSettings(Environment):
    model: str = "offline"
    model_output_mode: Literal["json_schema", "json_object", "prompt"] = "json_schema"
    model_token_parameter: Literal["max_completion_tokens", "max_tokens"] | None = None
    model_tools_api: Literal["responses", "chat"] | None = None
    model_context: int | None = Field(default=None, ge=4096)
    model_max_output: int | None = Field(default=None, ge=256)
    model_extra_body: Annotated[dict[str, Any], NoDecode] = {}
    model_timeout: float = Field(default=300, gt=0, le=3600)
    model_concurrency: int = Field(default=4, ge=1, le=64)
    model_input_price: Decimal | None = Field(default=None, ge=0, description="For a million tokens")
    model_output_price: Decimal | None = Field(default=None, ge=0, description="For a million tokens")

    openai_api_key: SecretStr | None = Field(default=None, validation_alias="OPENAI_API_KEY")
    openai_base_url: str = Field(default=OPENAI_URL, validation_alias="OPENAI_BASE_URL", repr=False)
    anthropic_api_key: SecretStr | None = Field(default=None, validation_alias="ANTHROPIC_API_KEY")
    anthropic_base_url: str = Field(default=ANTHROPIC_URL, validation_alias="ANTHROPIC_BASE_URL", repr=False)

    @property
    def provider(self) -> str:
        return self.model.partition(":")[0]

    @property
    def model_name(self) -> str:
        return self.model.partition(":")[2]

    @property
    def is_offline(self) -> bool:
        return self.provider == "offline"

    @property
    def base_url(self) -> str:
        return self.anthropic_base_url if self.provider == "anthropic" else self.openai_base_url

    @property
    def api_key(self) -> str:
        key = self.anthropic_api_key if self.provider == "anthropic" else self.openai_api_key
        return key.get_secret_value().strip() if key else ""

    @property
    def is_hosted(self) -> bool:
        """Whether requests go to OpenAI or Anthropic themselves, at any of their regional addresses."""
        host = urlsplit(self.base_url).hostname or ""
        return f".{host}".endswith((".api.openai.com", ".api.anthropic.com"))

    @property
    def is_compatible(self) -> bool:
        """Whether another maker's model answers in OpenAI's format. A GPT behind a gateway is still a GPT."""
        return self.provider == "openai" and not self.is_hosted and not _OPENAI_NAME.match(self.model_name)

    @property
    def context_tokens(self) -> int:
        return self.model_context or (8192 if self.is_compatible else 128_000)

    @property
    def output_tokens(self) -> int:
        return self.model_max_output or min(self.context_tokens // 4, 8192 if self.is_compatible else 16_384)

    @property
    def token_parameter(self) -> str:
        # Reasoning models refuse the old name, and Ollama reads no other.
        return self.model_token_parameter or ("max_tokens" if self.is_compatible else "max_completion_tokens")

    @property
    def tools_api(self) -> str:
        # From GPT-5.6 on, chat completions refuse tools together with reasoning.
        name = _OPENAI_NAME.match(self.model_name)
        is_recent = name is not None and (int(name["major"] or 0), int(name["minor"] or 0)) >= (5, 6)
        return self.model_tools_api or ("responses" if self.is_hosted or is_recent else "chat")

    @field_validator("model")
    @classmethod
    def _names_a_provider(cls, model: str) -> str:
        provider, colon, name = model.partition(":")
        model = provider.strip().lower() + colon + name.strip()
        if not _MODEL.fullmatch(model):
            raise ValueError(
                "Set COUNTERSIGN_MODEL to offline, openai:NAME or anthropic:NAME. "
                "For Ollama or another compatible server, use openai:NAME and set OPENAI_BASE_URL."
            )
        return model

    @field_validator("model_extra_body", mode="before")
    @classmethod
    def _is_json(cls, body: object) -> object:
        try:
            return json.loads(body) if isinstance(body, str) else body
        except ValueError:
            raise ValueError(
                'Set COUNTERSIGN_MODEL_EXTRA_BODY to a JSON object, as in {"top_k": 1}.'
            ) from None

    @field_validator("model_extra_body")
    @classmethod
    def _leaves_the_request_alone(cls, body: dict[str, Any]) -> dict[str, Any]:
        if taken := sorted(_OWN_PARAMETERS & body.keys()):
            raise ValueError(f"Remove {', '.join(taken)} from COUNTERSIGN_MODEL_EXTRA_BODY.")
        return body

    @model_validator(mode="after")
    def _can_connect(self) -> Self:
        if self.is_offline:
            return self
        prefix = self.provider.upper()
        if not _is_web_address(self.base_url):
            raise ValueError(f"Set {prefix}_BASE_URL to an address that starts with http:// or https://.")
        if self.provider == "anthropic" and self.base_url.rstrip("/").endswith("/v1"):
            raise ValueError("Remove /v1 from the end of ANTHROPIC_BASE_URL.")
        if self.is_hosted and not self.api_key:
            raise ValueError(f"Set {prefix}_API_KEY, or {prefix}_BASE_URL for a server that needs no key.")
        if not re.fullmatch(r"[!-~]*", self.api_key):
            raise ValueError(f"{prefix}_API_KEY holds a space or a character that no key has. Copy it again.")
        return self

    @model_validator(mode="after")
    def _adds_up(self) -> Self:
        if self.output_tokens > self.context_tokens // 2:
            raise ValueError(
                "COUNTERSIGN_MODEL_MAX_OUTPUT may be half of COUNTERSIGN_MODEL_CONTEXT "
                f"({self.context_tokens}) at most. Lower the one or raise the other."
            )
        if (self.model_input_price is None) != (self.model_output_price is None):
            raise ValueError("Set both COUNTERSIGN_MODEL_INPUT_PRICE and COUNTERSIGN_MODEL_OUTPUT_PRICE.")
        return self


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in {"http", "https"} and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
