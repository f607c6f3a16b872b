"""Sorts a server's refusals into retry, fail for good, and stop everything.

A server's own message can repeat the key or the prompt, so it is read here and never passed on.
"""

import math
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from core.values import Explained, Phrase, phrase


class ModelError(Explained):
    def __str__(self) -> str:
        return str(self.reason)


class ModelUnavailable(ModelError):
    """No answer arrived. Try again, no sooner than `retry_after` seconds where the server said so."""

    def __init__(self, reason: Phrase, retry_after: float | None = None) -> None:
        super().__init__(reason)
        self.retry_after = retry_after


class ModelRejected(ModelError):
    """This request will never be answered. Others may be."""


class ModelHalted(ModelError):
    """No request will be answered until an admin acts."""


_LONGEST_WAIT = 24 * 3600
_CODE = re.compile(r"[a-z][a-z_.]{2,59}|[A-Z][A-Za-z]{2,40}Error")
_NO_CREDIT_CODE = re.compile(
    r"insufficient_quota|credit_balance_exhausted|billing|spend_limit|organization_on_hold|arrearage", re.I
)
_NO_CREDIT = re.compile(r"(your )?credit balance is too low|you have reached your specified .*usage limits")
_TOO_LONG = re.compile(r"context[_ ](length|size|window)|prompt is too long|maximum model length")
_FLAGGED = re.compile(r"content_(filter|policy)|data_inspection_failed|was flagged")
_NO_TOOLS = re.compile(r"does not support tools|enable-auto-tool-choice")
_UNKNOWN_MODEL = re.compile(r"model_not_found|model not exist|invalid model")
_OUTPUT_MODE = re.compile(r"response_format|json_schema|output_config")
_TOKEN_LIMIT = re.compile(r"max_(completion_|output_)?tokens")
_PARAMETER = re.compile(
    r"(unsupported|unknown)_(parameter|value)|unrecognized request argument|extra inputs are not permitted"
)


def unreachable(*, timed_out: bool) -> ModelUnavailable:
    if timed_out:
        return ModelUnavailable(phrase("The model did not answer in time (COUNTERSIGN_MODEL_TIMEOUT)."))
    return ModelUnavailable(phrase("The model's server could not be reached."))


def unreadable() -> ModelUnavailable:
    return ModelUnavailable(
        phrase("The server's reply is not a model's answer. If this goes on, check the base URL.")
    )


def refusal(status: int, body: object, headers: Mapping[str, str] | None = None) -> ModelError:
    """The error for an HTTP status and its body, in OpenAI's shape, Anthropic's or none."""
    codes, message = _read(body)
    detail = ", ".join([f"HTTP {status}", *filter(_CODE.fullmatch, codes[:1])])
    said = " ".join([*codes, message]).lower()

    if status == 402 or _NO_CREDIT_CODE.search(" ".join(codes)) or _NO_CREDIT.match(message):
        return ModelHalted(
            phrase(
                "The model's account has no credit left, or has reached its spending limit (%(detail)s).",
                detail=detail,
            )
        )
    if status == 429 and message.startswith("request too large"):
        # Larger than the account's whole allowance for a minute: waiting does not help.
        return _too_long(detail)
    # llama.cpp sometimes reports an oversized prompt as a 500.
    if status == 413 or (status in {400, 422, 500} and _TOO_LONG.search(said)):
        return _too_long(detail)
    if status in {408, 409, 425, 429, 499} or status >= 500:
        reason = phrase("The model's server is busy or failing (%(detail)s).", detail=detail)
        return ModelUnavailable(reason, _retry_after(headers or {}))
    # Some gateways answer 403 to one flagged text, which must not hold every other call.
    if _FLAGGED.search(said):
        return ModelRejected(
            phrase("The provider's content filter refused the text (%(detail)s).", detail=detail)
        )
    if _NO_TOOLS.search(said):
        return ModelRejected(
            phrase("This model or its server cannot call tools (%(detail)s).", detail=detail)
        )
    if advice := _wrong_setting(status, said, detail):
        return ModelHalted(advice)
    return ModelRejected(phrase("The model's server refused the request (%(detail)s).", detail=detail))


def _too_long(detail: str) -> ModelRejected:
    return ModelRejected(
        phrase(
            "The text is too long for the model (%(detail)s). "
            "Lower COUNTERSIGN_MODEL_CONTEXT, so that it goes in smaller parts.",
            detail=detail,
        )
    )


def _wrong_setting(status: int, said: str, detail: str) -> Phrase | None:
    if status == 401:
        return phrase("The model's server refused the API key (%(detail)s).", detail=detail)
    if status == 403:
        return phrase("The API key may not use this model, or not from here (%(detail)s).", detail=detail)
    if status in {404, 405} or _UNKNOWN_MODEL.search(said):
        return phrase(
            "The server does not know this model (%(detail)s). Check COUNTERSIGN_MODEL and the base URL.",
            detail=detail,
        )
    if _OUTPUT_MODE.search(said):
        return phrase(
            "The model cannot give this kind of structured output (%(detail)s). "
            "Set COUNTERSIGN_MODEL_OUTPUT_MODE to json_object or prompt.",
            detail=detail,
        )
    if _TOKEN_LIMIT.search(said):
        return phrase(
            "The model refused the limit on its answer's length (%(detail)s). "
            "Check COUNTERSIGN_MODEL_TOKEN_PARAMETER and COUNTERSIGN_MODEL_MAX_OUTPUT.",
            detail=detail,
        )
    if _PARAMETER.search(said):
        return phrase(
            "The model refused a parameter (%(detail)s). Check COUNTERSIGN_MODEL_EXTRA_BODY.", detail=detail
        )
    return None


def _read(body: object) -> tuple[list[str], str]:
    """An error's codes, the most specific first, and the opening of its message."""
    error = body.get("error", body) if isinstance(body, dict) else body
    if not isinstance(error, dict):
        error = {"message": error}
    details = error.get("details")
    cause = details.get("error_code") if isinstance(details, dict) else None
    codes = [cause, error.get("code"), error.get("type"), error.get("param")]
    # The cause comes first. Further on, a message may quote a call that speaks of "context size".
    opening = str(error.get("message") or "")[:160].lower()
    return [code for code in codes if isinstance(code, str) and code], opening


def _retry_after(headers: Mapping[str, str]) -> float | None:
    seconds = _number(headers.get("retry-after-ms", ""))
    seconds = _number(headers.get("retry-after", "")) if seconds is None else seconds / 1000
    if seconds is None:
        with suppress(ValueError, OverflowError):
            seconds = parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time()
    return None if seconds is None else min(max(seconds, 0), _LONGEST_WAIT)


def _number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) else None
