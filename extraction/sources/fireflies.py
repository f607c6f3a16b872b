"""Fireflies' meetings, through its GraphQL API."""

import json
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import count
from typing import Any, TypeVar

import httpx2
from pydantic import AliasPath, AwareDatetime, BaseModel, ConfigDict, Field

from crm_sync.errors import Missing, RemoteError
from crm_sync.http import LONGEST_RETRY_AFTER_SECONDS, error_body, retry_after
from extraction.call import Participant
from extraction.identity.hosts import where_hosted
from extraction.readers import read_transcript
from extraction.readers.limits import MAX_PARTICIPANTS
from extraction.sources.base import Listed, Meeting, NotReady
from extraction.sources.remote import Service
from extraction.sources.settings import SourceSettings

M = TypeVar("M", bound=BaseModel)

PAGE_SIZE = 50

_LIST = """query ($from: DateTime, $to: DateTime, $limit: Int, $skip: Int) {
  transcripts(fromDate: $from, toDate: $to, limit: $limit, skip: $skip) { id date }
}"""
_ONE = """query ($id: String!) {
  transcript(id: $id) {
    id title date organizer_email participants user { email }
    meeting_attendees { displayName name email }
    sentences { speaker_name text start_time }
  }
}"""


class _Summary(BaseModel):
    model_config = ConfigDict(extra="allow")

    id: str
    date: AwareDatetime | None = None


class _Listing(BaseModel):
    found: list[_Summary] = Field(validation_alias=AliasPath("data", "transcripts"))


class _Transcript(_Summary):
    organizer_email: str | None = None
    owner: str | None = Field(None, validation_alias=AliasPath("user", "email"))
    participants: list[str | None] | None = None
    sentences: list[Any] | None = None

    @property
    def host(self) -> str:
        """A customer may have sent the invitation. The owner of the recording is always one of us."""
        organizer, owner = (self.organizer_email or "").lower(), (self.owner or "").lower()
        return organizer if organizer.rpartition("@")[2] == owner.rpartition("@")[2] else owner

    @property
    def invited(self) -> list[str]:
        """An entry can hold several addresses, with commas between."""
        entries = filter(None, [self.organizer_email, *(self.participants or [])])
        addresses = (each.strip().lower() for entry in entries for each in entry.split(","))
        return [each for each in dict.fromkeys(addresses) if "@" in each]


class _One(BaseModel):
    found: _Transcript | None = Field(validation_alias=AliasPath("data", "transcript"))


class _Api(Service):
    def __init__(self, settings: SourceSettings) -> None:
        headers = {"Authorization": f"Bearer {settings.credentials('fireflies')[0]}"}
        hooks = {"response": [self._raise_errors]}
        super().__init__("fireflies", settings, settings.fireflies_url, headers=headers, event_hooks=hooks)

    def _raise_errors(self, response: httpx2.Response) -> None:
        """They are in the body, under any status, 200 and 500 among them."""
        response.read()
        errors = error_body(response).get("errors")
        if not (errors and isinstance(errors, list) and isinstance(errors[0], dict)):
            return
        extensions = errors[0].get("extensions") or {}
        code = errors[0].get("code") or extensions.get("code")
        if code == "too_many_requests":
            raise self.rate_limited(retry_after(response, _seconds_until(extensions.get("metadata"))))
        if code in ("auth_failed", "account_cancelled"):
            raise self.signed_out()
        refusal = self.refusal(response, errors[0].get("message"))
        raise Missing(refusal.reason) if code == "object_not_found" else refusal

    def explain(self, response: httpx2.Response) -> RemoteError:
        return self.signed_out() if response.status_code == 401 else super().explain(response)


class Fireflies:
    def __init__(self, settings: SourceSettings) -> None:
        self._api = _Api(settings)

    def recordings(self, start: datetime, end: datetime) -> Iterator[Listed]:
        period = {"from": _stamp(start), "to": _stamp(end), "limit": PAGE_SIZE}
        for skip in count(step=PAGE_SIZE):
            page = self._query(_Listing, _LIST, period | {"skip": skip}).found
            yield from (Listed(each.id, each.date or start) for each in page)
            if len(page) < PAGE_SIZE:
                return

    def fetch(self, id: str, version: str) -> Meeting:
        try:
            found = self._query(_One, _ONE, {"id": id}).found
        except Missing:
            raise NotReady from None
        if not (found and found.sentences):
            raise NotReady
        document = {"data": {"transcript": found.model_dump(mode="json")}}
        call = read_transcript(json.dumps(document, ensure_ascii=False).encode())
        listed = {(each.email or "").lower() for each in call.participants}
        others = [Participant(name=each, email=each) for each in found.invited if each not in listed]
        people = [each for each in [*call.participants, *others] if not _is_the_bot(each)]
        started_at = found.date and where_hosted(found.date, found.host)
        details = {"started_at": started_at, "participants": people[:MAX_PARTICIPANTS]}
        return Meeting([call.model_copy(update=details)], found.host)

    def _query(self, shape: type[M], query: str, variables: dict[str, Any]) -> M:
        return self._api.ask(shape, "POST", "/graphql", json={"query": query, "variables": variables})


def _is_the_bot(person: Participant) -> bool:
    return (person.email or "").lower() == "fred@fireflies.ai"


def _stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _seconds_until(metadata: object) -> float:
    """`retryAfter` is a moment, in milliseconds since 1970."""
    moment = metadata.get("retryAfter") if isinstance(metadata, dict) else None
    if not isinstance(moment, int | float):
        return 60
    return min(max(moment / 1000 - time.time(), 0.01), LONGEST_RETRY_AFTER_SECONDS)
