"""Signing in to Zoom as a server-to-server app, and downloading from it."""

import threading
import time
from typing import Any

import httpx2
from pydantic import BaseModel, Field, ValidationError

from core.values import phrase
from crm_sync.errors import Missing, NotTaken, Refused, RemoteError, SignedOut, Unanswered
from crm_sync.http import DAILY_LIMIT_SECONDS, error_body, retry_after
from extraction.readers import MAX_FILE_BYTES
from extraction.sources.remote import Service
from extraction.sources.settings import SourceSettings

MOST_REDIRECTS = 5
_LACKS_SCOPE = (4700, 4711)
_NO_SUCH = (1001, 3001, 3301)  # User, meeting, recording.


class _Token(BaseModel):
    access_token: str = Field(pattern=r"^[!-~]+$")
    expires_in: float = 3600


class ZoomApi(Service):
    def __init__(self, settings: SourceSettings) -> None:
        super().__init__("zoom", settings, settings.zoom_url, auth=self._sign)
        self._homes = [httpx2.URL(str(url)) for url in (settings.zoom_url, settings.zoom_oauth_url)]
        self._token, self._expiry = "", 0.0
        self._signing_in = threading.Lock()

    def __call__(self, method: str, path: str, **options: Any) -> Any:
        had_token = time.monotonic() < self._expiry
        try:
            return super().__call__(method, path, **options)
        except SignedOut:
            if not had_token:
                raise
            return super().__call__(method, path, **options)  # It was revoked early; a new one may do.

    def explain(self, response: httpx2.Response) -> RemoteError:
        body = error_body(response)
        if response.status_code == 429:
            is_daily = "daily" in response.headers.get("X-RateLimit-Type", "").lower()
            return self.rate_limited(retry_after(response, DAILY_LIMIT_SECONDS if is_daily else 1))
        refusal = self.refusal(response, self.without_secrets(str(body.get("message", "")), [self._token]))
        if body.get("code") in _LACKS_SCOPE:
            self._expiry = 0  # A token keeps the scopes that it was issued with.
            return SignedOut(refusal.reason)
        if response.status_code == 401:
            self._expiry = 0
            return self.signed_out()
        return Missing(refusal.reason) if body.get("code") in _NO_SUCH else refusal

    def download(self, address: str) -> bytes:
        """Redirects are followed here, so that each hop gets the token only if it is Zoom's own."""
        try:
            url = httpx2.URL(address)
            for _ in range(MOST_REDIRECTS + 1):
                if url.scheme != self._homes[0].scheme:
                    raise Refused(phrase("Zoom offered the transcript at an address that is not encrypted."))
                with self._client.stream("GET", url) as response:
                    if not response.has_redirect_location:
                        return self._file_in(response)
                    url = url.join(response.headers["Location"])
        except (httpx2.RequestError, httpx2.InvalidURL):
            raise Unanswered(phrase("The transcript could not be downloaded from Zoom.")) from None
        raise Refused(phrase("Zoom redirected the download too many times."))

    def _file_in(self, response: httpx2.Response) -> bytes:
        if response.status_code == 429:
            raise self.rate_limited(retry_after(response, 1))
        if response.status_code != 200:
            raise Refused(phrase("The download failed with HTTP %(status)s.", status=response.status_code))
        data = bytearray()
        for chunk in response.iter_bytes():
            data += chunk
            if len(data) > MAX_FILE_BYTES:  # Enough for the reader to refuse it.
                break
        if b"WEBVTT" not in data[:20]:
            raise Refused(
                phrase(
                    "Zoom sent a page and not the transcript. Let the app's owner view recordings' content."
                )
            )
        return bytes(data)

    def _is_own(self, url: httpx2.URL) -> bool:
        """Files lie on hosts such as us06web.zoom.us and ssrweb.zoom.us."""
        return any(
            (url.scheme, url.port) == (home.scheme, home.port) and f".{url.host}".endswith(f".{home.host}")
            for home in self._homes
        )

    def _sign(self, request: httpx2.Request) -> httpx2.Request:
        if self._is_own(request.url):
            request.headers["Authorization"] = f"Bearer {self._current_token()}"
        return request

    def _current_token(self) -> str:
        with self._signing_in:
            if time.monotonic() >= self._expiry:
                token = self._new_token()
                self._token, self._expiry = token.access_token, time.monotonic() + token.expires_in - 60
            return self._token

    def _new_token(self) -> _Token:
        account, client, secret = self._secrets
        form = {"grant_type": "account_credentials", "account_id": account}
        response = self._client.post(self._homes[1].join("/oauth/token"), data=form, auth=(client, secret))
        if response.status_code in (400, 401):
            raise self.signed_out()
        try:
            return _Token.model_validate_json(response.content)
        except ValidationError:
            reason = phrase("Zoom gave no token, with HTTP %(status)s.", status=response.status_code)
            raise NotTaken(reason) from None
