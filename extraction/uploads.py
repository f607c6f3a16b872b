"""From a file or a request to a call, with whatever the person says about it."""

from datetime import datetime
from pathlib import PurePath
from typing import IO
from zoneinfo import ZoneInfo

from django.utils import timezone
from pydantic import ValidationError

from core.errors import Invalid
from core.values import Value, phrase
from extraction.call import Call, Opportunity
from extraction.readers import MAX_FILE_BYTES, read_transcript, read_transcripts
from extraction.speakers import everyone_on, with_sides


class Given(Value):
    """What a person says about a file. It overrides what the file says."""

    id: str | None = None
    title: str | None = None
    started_at: datetime | None = None
    time_zone: ZoneInfo | None = None
    deal: str | None = None
    sellers: list[str] = []
    """Names or addresses of the people on our side."""
    host: str = ""

    @property
    def zone(self) -> ZoneInfo:
        return self.time_zone or ZoneInfo(timezone.get_current_timezone_name())

    def applied_to(self, call: Call, name: str) -> Call:
        started_at = self.started_at or call.started_at
        if started_at and timezone.is_naive(started_at):
            started_at = started_at.replace(tzinfo=self.zone)
        return call.model_copy(
            update={
                "id": self.id or call.id,
                "title": self.title or call.title or PurePath(name).stem[:200] or None,
                "started_at": started_at,
                "opportunity": Opportunity(id=self.deal) if self.deal else call.opportunity,
                "participants": with_sides(everyone_on(call), self.sellers),
            }
        )


def read(file: IO[bytes], *, name: str, given: Given) -> Call:
    return given.applied_to(read_transcript(_bounded(file), name=name, time_zone=given.zone), name)


def read_all(file: IO[bytes], *, name: str, given: Given) -> list[Call]:
    """For a file that may hold several calls."""
    calls = read_transcripts(_bounded(file), name=name, time_zone=given.zone)
    return [given.applied_to(call, name) for call in calls]


def call_from_json(data: bytes) -> Call:
    try:
        return Call.model_validate_json(data)
    except ValidationError as error:
        raise explained(error) from None


def explained(error: ValidationError) -> Invalid:
    first = error.errors()[0]
    where = ".".join(map(str, first["loc"]))
    return Invalid(phrase("%(problem)s", problem=f"{where}: {first['msg']}" if where else first["msg"]))


def _bounded(file: IO[bytes]) -> bytes:
    """One byte past the limit is enough for the reader to refuse."""
    return file.read(MAX_FILE_BYTES + 1)
