import subprocess
import sys

import pytest
from pydantic import ValidationError

from extraction.providers import ModelSettings

LOCAL = {"COUNTERSIGN_MODEL": "openai:qwen3:8b", "OPENAI_BASE_URL": "http://127.0.0.1:11434/v1"}
HOSTED = {"COUNTERSIGN_MODEL": "openai:gpt-5.4-mini", "OPENAI_API_KEY": "sk-secret"}
CLAUDE = {"COUNTERSIGN_MODEL": "anthropic:claude-sonnet-5-6", "ANTHROPIC_API_KEY": "sk-secret"}


@pytest.fixture
def read(monkeypatch):
    def read(variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return ModelSettings(_env_file=None)

    return read


def test_a_key_alone_sends_nothing_anywhere(read):
    assert read({"OPENAI_API_KEY": "sk-secret", "OPENAI_BASE_URL": "for another tool"}).is_offline


def test_the_sdks_variables_are_read_from_a_dotenv_file(tmp_path):
    file = tmp_path / ".env"
    file.write_text(
        "COUNTERSIGN_MODEL=OpenAI: qwen3:8b\nOPENAI_API_KEY=sk-secret\nOPENAI_BASE_URL=http://127.0.0.1:1/v1\n"
        'COUNTERSIGN_MODEL_EXTRA_BODY={"enable_thinking": false}\n'
    )
    settings = ModelSettings(_env_file=file)
    assert (settings.provider, settings.model_name, settings.api_key) == ("openai", "qwen3:8b", "sk-secret")
    assert settings.base_url == "http://127.0.0.1:1/v1"
    assert settings.model_extra_body == {"enable_thinking": False}
    assert "sk-secret" not in repr(settings)


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        (LOCAL, (8192, 2048, "max_tokens", "chat")),
        (LOCAL | {"COUNTERSIGN_MODEL": "openai:gpt-oss:20b"}, (8192, 2048, "max_tokens", "chat")),
        (LOCAL | {"COUNTERSIGN_MODEL_CONTEXT": "131072"}, (131_072, 8192, "max_tokens", "chat")),
        (LOCAL | {"COUNTERSIGN_MODEL": "openai:gpt-5.5"}, (128_000, 16_384, "max_completion_tokens", "chat")),
        (
            LOCAL | {"COUNTERSIGN_MODEL": "openai:gpt-6-sol"},
            (128_000, 16_384, "max_completion_tokens", "responses"),
        ),
        (HOSTED, (128_000, 16_384, "max_completion_tokens", "responses")),
        (
            HOSTED | {"COUNTERSIGN_MODEL": "openai:new", "OPENAI_BASE_URL": "https://eu.api.openai.com/v1"},
            (128_000, 16_384, "max_completion_tokens", "responses"),
        ),
    ],
)
def test_defaults_suit_the_server(read, variables, expected):
    settings = read(variables)
    chosen = (settings.context_tokens, settings.output_tokens, settings.token_parameter, settings.tools_api)
    assert chosen == expected


@pytest.mark.parametrize(
    ("variables", "advice"),
    [
        ({"COUNTERSIGN_MODEL": "gpt-6-sol"}, "openai:NAME"),
        ({"COUNTERSIGN_MODEL": "ollama:qwen3"}, "set OPENAI_BASE_URL"),
        ({"COUNTERSIGN_MODEL": "openai:"}, "openai:NAME"),
        ({"COUNTERSIGN_MODEL": "openai:gpt-6-sol"}, "Set OPENAI_API_KEY"),
        (HOSTED | {"COUNTERSIGN_MODEL": "anthropic:claude-sonnet-5-6"}, "Set ANTHROPIC_API_KEY"),
        (HOSTED | {"OPENAI_API_KEY": "“sk-secret”"}, "Copy it again"),
        (HOSTED | {"OPENAI_BASE_URL": "localhost:11434"}, "starts with http"),
        (HOSTED | {"OPENAI_BASE_URL": "http://localhost:port/v1"}, "starts with http"),
        (CLAUDE | {"ANTHROPIC_BASE_URL": "http://127.0.0.1:1/v1/"}, "Remove /v1"),
        (HOSTED | {"COUNTERSIGN_MODEL_INPUT_PRICE": "2"}, "Set both"),
        (HOSTED | {"COUNTERSIGN_MODEL_EXTRA_BODY": '{"stream": true}'}, "Remove stream"),
        (HOSTED | {"COUNTERSIGN_MODEL_EXTRA_BODY": "temperature=0"}, "a JSON object"),
        (HOSTED | {"COUNTERSIGN_MODEL_OUTPUT_MODE": "json"}, "json_object"),
        (HOSTED | {"COUNTERSIGN_MODEL_CONCURRENCY": "0"}, "greater than or equal to 1"),
        (LOCAL | {"COUNTERSIGN_MODEL_MAX_OUTPUT": "8000"}, "half of COUNTERSIGN_MODEL_CONTEXT"),
    ],
)
def test_a_bad_setting_says_what_to_do_and_shows_no_key(read, variables, advice):
    with pytest.raises(ValidationError, match=advice) as raised:
        read(variables)
    assert "sk-secret" not in str(raised.value)


def test_no_sdk_is_loaded_until_a_model_is_asked():
    code = "import sys, extraction.pipeline; print({'openai', 'anthropic', 'django'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
