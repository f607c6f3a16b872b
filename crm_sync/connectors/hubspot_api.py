"""HubSpot's ways of listing, searching and refusing. `hubspot` gives the records their meaning."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any

import httpx2

from core.values import phrase
from crm_sync.batches import batches
from crm_sync.errors import NotTaken, RemoteError, SignedOut
from crm_sync.http import DAILY_LIMIT_SECONDS, Api, error_body, retry_after, segment
from crm_sync.settings import CrmSettings

VERSION = "2026-09"
OBJECTS = f"/crm/objects/{VERSION}"
PAGE = 100
SEARCH_PAGE = 200
PRIMARY_COMPANY = {1, 5}
"""The association types from a contact, and from a deal."""

Record = dict[str, Any]


class HubSpotApi(Api):
    def __init__(self, options: CrmSettings, *, patient: bool) -> None:
        super().__init__(
            "HubSpot",
            patient=patient,
            base_url=str(options.crm_url or "https://api.hubapi.com"),
            headers=options.bearer(),
            timeout=options.crm_timeout_seconds,
        )

    def explain(self, response: httpx2.Response) -> RemoteError:
        body = error_body(response)
        match response.status_code:
            case 401:
                return SignedOut(phrase("%(system)s does not accept the credentials.", system=self.label))
            case 429:
                waits = {"DAILY": DAILY_LIMIT_SECONDS, "TEN_SECONDLY_ROLLING": 10}
                return self.rate_limited(retry_after(response, waits.get(body.get("policyName", ""), 1)))
            case 423 | 477:  # A locked record, or an account that is being moved.
                reason = phrase("%(system)s asked to try later.", system=self.label)
                return NotTaken(reason, retry_after(response, 2))
        message = str(body.get("message", ""))
        details = (str(each.get("message", "")) for each in body.get("errors") or [])
        return self.refusal(response, " ".join([message, *(each for each in details if each not in message)]))

    def pages(self, path: str, **query: Any) -> Iterator[Record]:
        while True:
            page = self("GET", path, params={"limit": PAGE, **query})
            yield from page["results"]
            if not (after := _next(page)):
                return
            query["after"] = after

    def read(self, kind: str, id: str, **query: str) -> Record:
        return dict(self("GET", f"{OBJECTS}/{kind}/{segment(id)}", params=query))

    def read_many(self, kind: str, ids: Iterable[str], properties: Sequence[str]) -> Iterator[Record]:
        """Those that exist."""
        for batch in batches(ids, PAGE):
            body = {"inputs": [{"id": id} for id in batch], "properties": list(properties)}
            answer = self("POST", f"{OBJECTS}/{kind}/batch/read", json=body)
            yield from self._whole(answer)

    def search(self, kind: str, stamp: str, since: datetime, properties: Sequence[str]) -> Iterator[Record]:
        """The records stamped since then. Pages follow the id, since a cursor stops at 10,000 results."""
        recent = {"propertyName": stamp, "operator": "GTE", "value": str(int(since.timestamp() * 1000))}
        last_id = "0"
        while True:
            further = {"propertyName": "hs_object_id", "operator": "GT", "value": last_id}
            body = {
                "filterGroups": [{"filters": [recent, further]}],
                "sorts": [{"propertyName": "hs_object_id", "direction": "ASCENDING"}],
                "properties": list(properties),
                "limit": SEARCH_PAGE,
            }
            page = self("POST", f"{OBJECTS}/{kind}/search", json=body)
            yield from page["results"]
            if not _next(page):
                return
            last_id = page["results"][-1]["id"]

    def linked(self, kind: str, id: str, other: str) -> list[str]:
        links = self.pages(f"{OBJECTS}/{kind}/{segment(id)}/associations/{other}", limit=500)
        return [str(link["toObjectId"]) for link in links]

    def linked_to_each(self, kind: str, ids: Sequence[str], other: str) -> dict[str, list[str]]:
        """For each id, the ids that it links to, a primary company first."""
        links: dict[str, list[Record]] = {id: [] for id in ids}
        inputs = [{"id": id} for id in ids]
        while inputs:
            path = f"/crm/associations/{VERSION}/{kind}/{other}/batch/read"
            results = self._whole(self("POST", path, json={"inputs": inputs}))
            for each in results:
                links[str(each["from"]["id"])] += each["to"]
            inputs = [
                {"id": each["from"]["id"], "after": after} for each in results if (after := _next(each))
            ]
        return {
            id: [str(link["toObjectId"]) for link in sorted(found, key=_is_primary, reverse=True)]
            for id, found in links.items()
        }

    def _whole(self, answer: Record) -> list[Record]:
        """A batch's results. A record that could not be read must not pass for one that is not there."""
        if not all(map(_is_absence, answer.get("errors", []))):
            raise NotTaken(phrase("%(system)s answered only in part.", system=self.label), 1)
        return list(answer["results"])


def _next(page: Record) -> str | None:
    return (page.get("paging") or {}).get("next", {}).get("after") or None


def _is_absence(error: Record) -> bool:
    no_links = error.get("subCategory") == "crm.associations.NO_ASSOCIATIONS_FOUND"
    return no_links or error.get("category") == "OBJECT_NOT_FOUND"


def _is_primary(link: Record) -> bool:
    types = link.get("associationTypes", [])
    return any(each["category"] == "HUBSPOT_DEFINED" and each["typeId"] in PRIMARY_COMPANY for each in types)
