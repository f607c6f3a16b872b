"""Gong's calls. Their parties and their words come from two requests, which the reader joins."""

import json
from collections.abc import Iterator
from datetime import datetime
from typing import Any

import httpx2
from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

from crm_sync.errors import Missing, Refused, RemoteError
from crm_sync.http import error_body, retry_after, segment
from extraction.identity.hosts import where_hosted
from extraction.readers import read_transcript
from extraction.sources.base import Gone, Listed, Meeting, NotReady
from extraction.sources.remote import Service
from extraction.sources.settings import SourceSettings


class _Kept(BaseModel):
    """What is not named here is kept for the reader."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)


class _Summary(_Kept):
    id: str
    started: AwareDatetime | None = None
    host_id: str | None = Field(None, alias="primaryUserId")
    is_private: bool | None = Field(None, alias="isPrivate")


class _Records(BaseModel):
    cursor: str | None = None


class _Listing(BaseModel):
    records: _Records = _Records()
    calls: list[_Summary]


class _Party(_Kept):
    user_id: str | None = Field(None, alias="userId")
    email: str | None = Field(None, alias="emailAddress")


class _Detail(BaseModel):
    summary: _Summary = Field(alias="metaData")
    parties: list[_Party] | None = None


class _Details(BaseModel):
    calls: list[_Detail]


class _Transcripts(BaseModel):
    found: list[dict[str, Any]] = Field(alias="callTranscripts")


class _User(BaseModel):
    user: _Party


class _NoneFound(Missing):
    """Gong answers an empty result with a 404, as a wrong address does."""


class _Api(Service):
    def explain(self, response: httpx2.Response) -> RemoteError:
        if response.status_code == 429:
            return self.rate_limited(retry_after(response, 1))
        if response.status_code == 401:
            return self.signed_out()
        errors = error_body(response).get("errors")
        refusal: Refused = self.refusal(
            response, " ".join(map(str, errors)) if isinstance(errors, list) else ""
        )
        return _NoneFound(refusal.reason) if response.status_code == 404 and errors else refusal


class Gong:
    def __init__(self, settings: SourceSettings) -> None:
        self._api = _Api("gong", settings, settings.gong_url, auth=tuple(settings.credentials("gong")))

    def recordings(self, start: datetime, end: datetime) -> Iterator[Listed]:
        query = {
            "fromDateTime": start.isoformat(timespec="seconds"),
            "toDateTime": end.isoformat(timespec="seconds"),
        }
        while True:
            try:
                page = self._api.ask(_Listing, "GET", "/v2/calls", params=query)
            except _NoneFound:
                return
            yield from (Listed(call.id, call.started or start) for call in page.calls if not call.is_private)
            if not page.records.cursor:
                return
            query["cursor"] = page.records.cursor

    def fetch(self, id: str, version: str) -> Meeting:
        wanted = {"filter": {"callIds": [id]}}
        with_parties = wanted | {"contentSelector": {"exposedFields": {"parties": True}}}
        try:
            words = self._api.ask(_Transcripts, "POST", "/v2/calls/transcript", json=wanted).found
            if not any(each.get("transcript") for each in words):
                raise NotReady
            details = self._api.ask(_Details, "POST", "/v2/calls/extensive", json=with_parties).calls
        except _NoneFound:
            raise NotReady from None
        if not details or details[0].summary.is_private:
            raise Gone
        detail, host = details[0], self._host_of(details[0])
        document = {"callTranscripts": words, "calls": [detail.model_dump(mode="json", by_alias=True)]}
        call = read_transcript(json.dumps(document, ensure_ascii=False).encode())
        started_at = detail.summary.started and where_hosted(detail.summary.started, host)
        return Meeting([call.model_copy(update={"started_at": started_at})], host)

    def _host_of(self, detail: _Detail) -> str:
        host_id = detail.summary.host_id
        if not host_id:
            return ""
        if listed := next((each.email for each in detail.parties or [] if each.user_id == host_id), None):
            return listed
        try:
            return self._api.ask(_User, "GET", f"/v2/users/{segment(host_id)}").user.email or ""
        except _NoneFound:
            return ""
