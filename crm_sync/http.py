"""Requests to another system, with every failure sorted by what is known of its effect."""

import ssl
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any
from urllib.parse import quote

import httpx2
import tenacity

from core.text import storable
from core.values import Phrase, phrase
from crm_sync.errors import Denied, Missing, NotTaken, Refused, RemoteError, Throttled, Unanswered

LONGEST_PATIENCE_SECONDS = 30
LONGEST_RETRY_AFTER_SECONDS = 24 * 3600
LONGEST_QUOTE = 1000
DAILY_LIMIT_SECONDS = 3600
"""How often to ask again once a day's allowance is spent."""

JUST_CHANGED = phrase("The record changed while it was being written.")

_NEVER_SENT = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.PoolTimeout, httpx2.ProxyError)


class Api:
    """One system's JSON API. A patient one waits out rate limits and passing failures: it is for reading."""

    def __init__(self, label: str, *, patient: bool = False, **client_options: Any) -> None:
        self.label = label
        self._patient = patient
        self._client = httpx2.Client(verify=trusted_roots(), **client_options)
        self._quiet_until = 0.0

    def __call__(self, method: str, path: str, **options: Any) -> Any:
        """The answer's JSON, or None where it has no body."""
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(_soon_passes),
            wait=_wait,
            stop=tenacity.stop_after_attempt(6 if self._patient else 1),
            reraise=True,
        )
        return retrying(self._request, method, path, **options)

    def expect_json(self, path: str) -> None:
        """Raises unless this system's API answers there. A missing right is for the caller to name."""
        try:
            self("GET", path)
        except Denied:
            return
        except Refused:
            raise Refused(self.not_there()) from None

    def not_there(self) -> Phrase:
        return phrase("The API of %(system)s is not at COUNTERSIGN_CRM_URL.", system=self.label)

    def explain(self, response: httpx2.Response) -> RemoteError:
        """The error for an answer that is neither a success nor a 5xx."""
        if response.status_code == 429:
            return self.rate_limited(retry_after(response, 1))
        return self.refusal(response, error_body(response).get("message"))

    def rate_limited(self, seconds: float) -> NotTaken:
        """The error for a rate limit. Until it ends, no thread makes another request."""
        self._quiet_until = time.monotonic() + seconds
        return NotTaken(self._limit_reached(), seconds)

    def refusal(self, response: httpx2.Response, words: object) -> Refused:
        kind = {403: Denied, 404: Missing}.get(response.status_code, Refused)
        reason = (storable(str(words or "")).strip() or f"HTTP {response.status_code}")[:LONGEST_QUOTE]
        return kind(phrase("%(system)s refused: %(reason)s", system=self.label, reason=reason))

    def _request(self, method: str, path: str, **options: Any) -> Any:
        if (left := self._quiet_until - time.monotonic()) > 0:
            raise Throttled(self._limit_reached(), left)
        response = answer_to(self.label, self._client, method, path, **options)
        if not response.is_success:
            raise self.explain(response)
        try:
            return storable(response.json()) if response.content else None
        except ValueError:
            reason = phrase("%(system)s answered with something other than JSON.", system=self.label)
            raise Unanswered(reason) from None

    def _limit_reached(self) -> Phrase:
        return phrase("The rate limit of %(system)s has been reached.", system=self.label)


def answer_to(system: str, client: httpx2.Client, method: str, url: str, **options: Any) -> httpx2.Response:
    """Raises unless the system gave an answer that says what became of the request."""
    try:
        response = client.request(method, url, **options)
    except _NEVER_SENT:
        raise NotTaken(phrase("%(system)s cannot be reached.", system=system)) from None
    except httpx2.RequestError:
        raise Unanswered(phrase("%(system)s did not answer.", system=system)) from None
    if response.is_server_error or response.status_code == 408:
        status = response.status_code
        raise Unanswered(phrase("%(system)s failed with HTTP %(status)s.", system=system, status=status))
    return response


@cache
def trusted_roots() -> ssl.SSLContext:
    """Loading the certificates takes longer than most requests."""
    return httpx2.create_ssl_context()


@contextmanager
def preparing() -> Iterator[None]:
    """The write has not been sent yet, so no error from here may pass for one that leaves it in doubt."""
    try:
        yield
    except Unanswered as error:
        raise NotTaken(error.reason) from None


@contextmanager
def reading_back() -> Iterator[None]:
    """The write was accepted, so no error from here on may pass for a write that was not."""
    try:
        yield
    except RemoteError:
        raise Unanswered(phrase("The CRM accepted the write, but it could not be read back.")) from None


def segment(id: str) -> str:
    """An id as one part of a path, whatever it holds."""
    return quote(id, safe="").replace(".", "%2E")


def error_body(response: httpx2.Response) -> dict[str, Any]:
    """An error's JSON object, or the first of a list of them. A gateway's error has none."""
    try:
        body = response.json()
    except ValueError:
        return {}
    body = body[0] if body and isinstance(body, list) else body
    return body if isinstance(body, dict) else {}


def retry_after(response: httpx2.Response, default: float) -> float:
    header = response.headers.get("Retry-After", "")
    return min(float(header), LONGEST_RETRY_AFTER_SECONDS) if header.isdecimal() else default


def _soon_passes(error: BaseException) -> bool:
    if isinstance(error, NotTaken):
        return error.after is not None and error.after <= LONGEST_PATIENCE_SECONDS
    return isinstance(error, Unanswered)


def _wait(state: tenacity.RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    if isinstance(error, NotTaken):
        return error.after or 0
    return tenacity.wait_random_exponential(multiplier=0.25)(state)
