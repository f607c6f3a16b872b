from pydantic_settings import BaseSettings, SettingsConfigDict


class Environment(BaseSettings):
    """Typed settings from `COUNTERSIGN_*` variables or a `.env` file. Each package declares its own."""

    model_config = SettingsConfigDict(
        env_prefix="COUNTERSIGN_",
        env_file=".env",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        hide_input_in_errors=True,
        validate_by_name=False,
    )
