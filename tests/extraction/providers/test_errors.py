import logging
import time
import traceback
from email.utils import formatdate

import pytest

from extraction.providers import (
    Message,
    ModelError,
    ModelHalted,
    ModelRejected,
    ModelSettings,
    ModelUnavailable,
    Request,
    Tool,
    probe,
    provider_for,
)
from tests.stand_ins.model import KEY, Fail, Hang, ModelServer, Raw, Say

PRIVATE = "Acme will pay fifty thousand"
TOOL = Tool(
    name="ping",
    description="Ping.",
    parameters={"type": "object", "properties": {}, "required": [], "additionalProperties": False},
)
each_sdk = pytest.mark.parametrize("wire", ["chat", "anthropic"])
each_api = pytest.mark.parametrize("wire", ["chat", "responses", "anthropic"])


def error_of(server, wire, **settings):
    request = Request(messages=[Message(role="user", text=PRIVATE)], tools=[TOOL])
    with pytest.raises(ModelError) as raised:
        provider_for(server.settings(wire, **settings)).complete(request)
    return raised.value


@each_sdk
@pytest.mark.parametrize(
    ("step", "kind", "words"),
    [
        (Fail(429, "rate_limit_exceeded", "Add a payment method at /billing"), ModelUnavailable, "HTTP 429"),
        (Fail(408), ModelUnavailable, "HTTP 408"),
        (Fail(500), ModelUnavailable, "HTTP 500"),
        (Fail(529), ModelUnavailable, "HTTP 529"),
        (Raw("<html>Bad gateway</html>", 502), ModelUnavailable, "HTTP 502"),
        (Raw("<html>Sign in</html>", headers={"Content-Type": "text/html"}), ModelUnavailable, "base URL"),
        (Raw('{"choices": [{"mess'), ModelUnavailable, "not a model's answer"),
        (Raw({"choices": []}), ModelUnavailable, "not a model's answer"),
        (Hang(), ModelUnavailable, "could not be reached"),
        (Fail(400, "invalid_prompt"), ModelRejected, "invalid_prompt"),
        (Fail(400, "context_length_exceeded"), ModelRejected, "COUNTERSIGN_MODEL_CONTEXT"),
        (Fail(400, None, "prompt is too long: 210000 tokens > 200000 maximum"), ModelRejected, "too long"),
        (Fail(500, None, "the request exceeds the available context size"), ModelRejected, "too long"),
        (Fail(429, "rate_limit_exceeded", "Request too large for gpt-6-sol"), ModelRejected, "too long"),
        (Fail(403, None, "Your input was flagged for violence"), ModelRejected, "content filter"),
        (Fail(400, None, "smollm2 does not support tools"), ModelRejected, "cannot call tools"),
        (Fail(413), ModelRejected, "too long"),
        (Fail(401), ModelHalted, "API key"),
        (Fail(403), ModelHalted, "may not use"),
        (Fail(404, "model_not_found"), ModelHalted, "COUNTERSIGN_MODEL"),
        (Fail(400, None, "Model Not Exist"), ModelHalted, "does not know this model"),
        (Fail(402), ModelHalted, "no credit"),
        (Fail(429, "insufficient_quota"), ModelHalted, "insufficient_quota"),
        (Fail(429, "credit_balance_exhausted"), ModelHalted, "no credit"),
        (Fail(429, "billing_not_active"), ModelHalted, "no credit"),
        (Fail(429, "project_spend_limit_exceeded"), ModelHalted, "spending limit"),
        (Fail(429, "enforced_spend_limit_reached"), ModelHalted, "spending limit"),
        (Fail(400, None, "Your credit balance is too low to access the API."), ModelHalted, "no credit"),
        (Fail(400, None, "This response_format type is unavailable now"), ModelHalted, "OUTPUT_MODE"),
        (Fail(400, "unsupported_parameter", "'max_tokens' is not supported"), ModelHalted, "TOKEN_PARAMETER"),
        (Fail(400, "unsupported_value", "'temperature' must be 1"), ModelHalted, "EXTRA_BODY"),
    ],
)
def test_errors_are_sorted_and_never_retried_here(model_server, wire, step, kind, words):
    model_server.script(step)
    error = error_of(model_server, wire)
    assert type(error) is kind
    assert words in str(error.reason)
    assert len(model_server.requests) == 1


@pytest.mark.parametrize(
    ("step", "kind"),
    [
        (Raw({"error": {"type": "insufficient_quota", "code": None}}, 429), ModelHalted),
        (Raw({"error": "model 'qwen3:8b' not found"}, 404), ModelHalted),
        (Raw({"error": {"code": 400, "type": "exceed_context_size_error"}}, 400), ModelRejected),
        (Raw({"object": "error", "message": "maximum context length is 4096"}, 400), ModelRejected),
        (Raw({"detail": [{"msg": "Field required"}]}, 422), ModelRejected),
        (Raw({"error": {"code": 402, "message": "Out of credits"}}), ModelHalted),
        (Raw({"error": {"message": "Upstream failed"}}), ModelUnavailable),
        (Say("{", finish="insufficient_system_resource"), ModelUnavailable),
    ],
)
def test_the_error_shapes_of_compatible_servers(model_server, step, kind):
    model_server.script(step)
    assert type(error_of(model_server, "compatible")) is kind


@pytest.mark.parametrize(
    ("code", "kind"), [("server_error", ModelUnavailable), ("bio_policy", ModelRejected)]
)
def test_a_failed_response_is_an_error(model_server, code, kind):
    model_server.script(Raw({"status": "failed", "output": [], "error": {"code": code, "message": "No."}}))
    assert type(error_of(model_server, "responses")) is kind


@each_sdk
@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Retry-After": "600"}, 600),
        ({"Retry-After": "2", "retry-after-ms": "1500"}, 1.5),
        ({"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}, 0),
        ({"Retry-After": "Wed, 21 Oct 99999 07:28:00 GMT"}, None),
        ({"Retry-After": "1e30"}, 24 * 3600),
        ({"Retry-After": "nan"}, None),
        ({}, None),
    ],
)
def test_retry_after_is_passed_on(model_server, wire, headers, seconds):
    model_server.script(Fail(429, headers=headers))
    assert error_of(model_server, wire).retry_after == seconds


def test_retry_after_may_be_a_date(model_server):
    model_server.script(Fail(503, headers={"Retry-After": formatdate(time.time() + 900, usegmt=True)}))
    assert 600 < error_of(model_server, "chat").retry_after <= 900


@each_api
def test_a_silent_server_times_out(model_server, wire):
    model_server.script(Hang(30))
    error = error_of(model_server, wire, model_timeout=0.1)
    assert type(error) is ModelUnavailable
    assert "in time" in str(error)


@each_api
def test_a_server_that_has_stopped_is_unavailable(wire):
    with ModelServer() as server:
        pass
    assert type(error_of(server, wire)) is ModelUnavailable


@each_api
@pytest.mark.parametrize(
    "step",
    [
        Fail(400, PRIVATE, f"Invalid input: {PRIVATE}"),
        Fail(401, KEY, f"Incorrect API key provided: {KEY}"),
        Raw({"choices": PRIVATE, "content": PRIVATE, "output": PRIVATE}),
    ],
)
def test_neither_the_key_nor_the_call_reaches_a_traceback_or_a_log(model_server, caplog, wire, step):
    caplog.set_level(logging.DEBUG)
    model_server.script(step)
    written = "".join(traceback.format_exception(error_of(model_server, wire))) + caplog.text
    assert "extraction.providers.errors.Model" in written
    assert PRIVATE not in written
    assert KEY not in written


@pytest.mark.parametrize("wire", ["chat", "compatible", "anthropic"])
def test_the_probe_names_the_model_that_answered(model_server, wire):
    model_server.script({"ready": True})
    settings = model_server.settings(wire)
    assert probe(settings).startswith(f"{settings.model} answered")


def test_the_probe_finds_a_bad_key_and_a_wrong_output_mode(model_server):
    with pytest.raises(ModelHalted, match="API key"):
        probe(model_server.settings(OPENAI_API_KEY="sk-old"))
    model_server.output_modes = {"json_object"}
    with pytest.raises(ModelHalted, match="COUNTERSIGN_MODEL_OUTPUT_MODE"):
        probe(model_server.settings("compatible"))


def test_the_offline_extractor_passes_the_probe_and_holds_no_conversation():
    settings = ModelSettings(_env_file=None)
    assert "offline" in probe(settings)
    with pytest.raises(ModelRejected, match="COUNTERSIGN_MODEL"):
        provider_for(settings).complete(Request(messages=[Message(role="user", text="Hello")]))
