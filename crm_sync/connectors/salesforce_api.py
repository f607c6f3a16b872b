"""Salesforce's ways of signing in, querying and refusing. `salesforce` gives the records their meaning."""

import threading
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any

import httpx2

from core.values import phrase
from crm_sync.errors import Denied, Missing, NotTaken, Refused, RemoteError, SignedOut
from crm_sync.http import DAILY_LIMIT_SECONDS, JUST_CHANGED, Api, error_body, preparing, retry_after
from crm_sync.settings import CrmSettings

DATA = "/services/data/v65.0"

Record = dict[str, Any]

_ESCAPES = str.maketrans(
    {"\\": r"\\", "'": r"\'", '"': r"\"", "\n": r"\n", "\r": r"\r", "\t": r"\t", "\b": r"\b", "\f": r"\f"}
)


def literal(value: str | datetime | Iterable[str]) -> str:
    """A value as SOQL spells it."""
    if isinstance(value, datetime):
        return f"{value.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
    if isinstance(value, str):
        return f"'{value.translate(_ESCAPES)}'"
    return f"({', '.join(map(literal, value))})"


class SalesforceApi(Api):
    def __init__(self, options: CrmSettings, *, patient: bool) -> None:
        super().__init__("Salesforce", patient=patient, timeout=options.crm_timeout_seconds)
        self._options = options
        self._site = str(options.crm_url).rstrip("/")
        self._session = (self._site, options.bearer()) if options.crm_token else None
        self._signing_in = threading.Lock()

    def __call__(self, method: str, path: str, **options: Any) -> Any:
        session = self._session or self._sign_in(None)
        try:
            return self._call_in(session, method, path, **options)
        except SignedOut:
            if self._options.crm_token:
                raise
        # A request that met an expired token had no effect, so even a write can be repeated.
        return self._call_in(self._sign_in(session), method, path, **options)

    def query(self, soql: str, *, with_deleted: bool = False) -> Iterator[Record]:
        page = self("GET", f"{DATA}/{'queryAll' if with_deleted else 'query'}", params={"q": soql})
        yield from page["records"]
        while not page["done"]:
            page = self("GET", page["nextRecordsUrl"])
            yield from page["records"]

    def explain(self, response: httpx2.Response) -> RemoteError:
        body, status = error_body(response), response.status_code
        code, message = body.get("errorCode"), str(body.get("message") or body.get("error_description") or "")
        if status == 401:
            return SignedOut(phrase("%(system)s does not accept the credentials.", system=self.label))
        if code == "REQUEST_LIMIT_EXCEEDED":
            is_daily = "TotalRequests" in message
            return self.rate_limited(retry_after(response, DAILY_LIMIT_SECONDS if is_daily else 10))
        if status == 412 or code == "UNABLE_TO_LOCK_ROW":
            return NotTaken(JUST_CHANGED)
        if code == "INVALID_TYPE":  # How a query says that its user cannot see this kind of record.
            return Denied(self.refusal(response, message).reason)
        return super().explain(response) if status == 429 else self.refusal(response, message)

    def _call_in(self, session: tuple[str, dict[str, str]], method: str, path: str, **options: Any) -> Any:
        instance, authorization = session
        headers = options.pop("headers", {}) | authorization
        return super().__call__(method, instance + path, headers=headers, **options)

    def _sign_in(self, expired: object) -> tuple[str, dict[str, str]]:
        """One thread asks for a token, and the others use it."""
        with self._signing_in:
            if self._session is None or self._session is expired:
                token = self._new_token()
                self._session = (token["instance_url"], {"Authorization": f"Bearer {token['access_token']}"})
            return self._session

    def _new_token(self) -> Record:
        secret = self._options.crm_client_secret
        credentials = (self._options.crm_client_id, secret and secret.get_secret_value())
        url, form = f"{self._site}/services/oauth2/token", {"grant_type": "client_credentials"}
        try:
            with preparing():
                return dict(super().__call__("POST", url, data=form, auth=credentials))
        except Missing:
            raise SignedOut(self.not_there()) from None
        except Refused as refusal:
            raise SignedOut(refusal.reason) from None
