"""Zoom's cloud recordings, of the whole account."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Literal, TypeVar

from pydantic import AwareDatetime, BaseModel

from crm_sync.errors import Missing
from crm_sync.http import segment
from extraction.call import Call, Participant, Turn
from extraction.identity.hosts import where_hosted
from extraction.readers import Unreadable, read_transcript
from extraction.readers.limits import MAX_NAME
from extraction.sources.base import Listed, Meeting, NotReady, with_people
from extraction.sources.settings import SourceSettings
from extraction.sources.zoom_api import ZoomApi

PAGE_SIZE = 300

_NOTE_TAKER = re.compile(r"note ?taker|otterpilot|read\.ai meeting notes", re.IGNORECASE)


class _File(BaseModel):
    id: str | None = None
    file_type: str | None = None
    status: str | None = None
    download_url: str | None = None
    recording_start: AwareDatetime | Literal[""] | None = None


class _Recorded(BaseModel):
    uuid: str
    start_time: AwareDatetime
    topic: str | None = None
    timezone: str | None = None
    host_id: str = ""
    host_email: str | None = None
    recording_files: list[_File] | None = None

    @property
    def transcripts(self) -> list[_File]:
        """One for each time that the recording was started."""
        files = [file for file in self.recording_files or [] if file.file_type == "TRANSCRIPT"]
        return sorted(
            (file for file in files if file.download_url and file.status != "processing"), key=self.offset
        )

    def offset(self, file: _File) -> float:
        start = file.recording_start
        return max((start - self.start_time).total_seconds(), 0) if isinstance(start, datetime) else 0


class _User(BaseModel):
    email: str | None = None
    display_name: str | None = None
    first_name: str | None = None
    last_name: str | None = None
    timezone: str | None = None

    @property
    def name(self) -> str:
        return self.display_name or " ".join(filter(None, [self.first_name, self.last_name]))


class _Attendee(BaseModel):
    name: str | None = None
    user_email: str | None = None
    status: str | None = None
    internal_user: bool | None = None


class _Page(BaseModel):
    next_page_token: str | None = None


class _Meetings(_Page):
    meetings: list[_Recorded]


class _Attendees(_Page):
    participants: list[_Attendee] = []


P = TypeVar("P", bound=_Page)


class Zoom:
    def __init__(self, settings: SourceSettings) -> None:
        self._api = ZoomApi(settings)

    def recordings(self, start: datetime, end: datetime) -> Iterator[Listed]:
        days = {"from": f"{start.astimezone(UTC):%Y-%m-%d}", "to": f"{end.astimezone(UTC):%Y-%m-%d}"}
        for page in self._pages(_Meetings, "/v2/accounts/me/recordings", days):
            for each in page.meetings:
                yield Listed(each.uuid, each.start_time, " ".join(file.id or "" for file in each.transcripts))

    def fetch(self, id: str, version: str) -> Meeting:
        try:
            recorded = self._api.ask(_Recorded, "GET", f"/v2/meetings/{_in_path(id)}/recordings")
        except Missing:  # Zoom says the same of one that it is still processing.
            raise NotReady from None
        if not recorded.transcripts:
            raise NotReady
        host = self._host_of(recorded)
        address, zones = host.email or "", [recorded.timezone or "", host.timezone or ""]
        people = self._attendees(id)
        if address and host.name and all((each.email or "").lower() != address.lower() for each in people):
            people.append(Participant(name=host.name[:MAX_NAME], email=address))
        turns = self._turns(recorded)
        call = Call(
            id="zoom-" + id.translate(str.maketrans("+/", "-_", "=")),
            title=(recorded.topic or "")[:MAX_NAME] or None,
            started_at=where_hosted(recorded.start_time, address, zones),
            participants=[Participant(name=name) for name in dict.fromkeys(t.speaker for t in turns) if name],
            turns=turns,
        )
        return Meeting([with_people(call, people)], address)

    def _turns(self, recorded: _Recorded) -> list[Turn]:
        """Each part counts its seconds from its own start. One in which nobody spoke spoils no other."""
        turns, unreadable = [], None
        for file in recorded.transcripts:
            data = self._api.download(file.download_url or "")
            try:
                part = read_transcript(data)
            except Unreadable as error:
                if b"-->" in data:
                    raise
                unreadable = error
                continue
            offset = recorded.offset(file)
            turns += [turn.model_copy(update={"start": (turn.start or 0) + offset}) for turn in part.turns]
        if unreadable and not turns:
            raise unreadable
        return turns

    def _host_of(self, recorded: _Recorded) -> _User:
        with suppress(Missing):  # They have left the company.
            if recorded.host_id:
                return self._api.ask(_User, "GET", f"/v2/users/{segment(recorded.host_id)}")
        return _User(email=recorded.host_email)

    def _attendees(self, id: str) -> list[Participant]:
        """Zoom withholds the address of most guests, and lists nobody where one person was alone."""
        try:
            pages = list(self._pages(_Attendees, f"/v2/past_meetings/{_in_path(id)}/participants", {}))
        except Missing:
            return []
        return [
            Participant(
                name=name[:MAX_NAME], email=each.user_email, side="seller" if each.internal_user else None
            )
            for page in pages
            for each in page.participants
            if (name := " ".join((each.name or each.user_email or "").split()))
            and each.status != "in_waiting_room"
            and not _NOTE_TAKER.search(name)
        ]

    def _pages(self, shape: type[P], path: str, query: dict[str, str]) -> Iterator[P]:
        query = query | {"page_size": str(PAGE_SIZE)}
        while True:
            yield (page := self._api.ask(shape, "GET", path, params=query))
            if not page.next_page_token:
                return
            query["next_page_token"] = page.next_page_token


def _in_path(uuid: str) -> str:
    """Zoom wants it encoded twice where it begins with a slash or holds two together."""
    return segment(segment(uuid)) if uuid.startswith("/") or "//" in uuid else segment(uuid)
