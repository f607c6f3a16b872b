"""A seller's folder, for the tools that have no API here: Tencent Meeting, Feishu and the rest."""

import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote_from_bytes, unquote, unquote_to_bytes
from zoneinfo import ZoneInfo

from django.conf import settings

from core.values import phrase
from crm_sync.errors import NotTaken, Refused
from extraction import uploads
from extraction.call import Participant
from extraction.management import folders
from extraction.models import Source
from extraction.sources.base import Gone, Listed, Meeting, NotReady, with_people


def watched_directory() -> Path:
    """Every folder is in here, so that no page can have the server read its other files."""
    return Path(settings.SOURCES.watch_dir or settings.DATA_DIR / "inbox").expanduser().resolve()


class Folder:
    def __init__(self, source: Source) -> None:
        self._source = source
        self.path = watched_directory() / source.folder

    def recordings(self, start: datetime, end: datetime) -> Iterator[Listed]:
        """Every file, whatever its date: one that is copied in may keep an old one."""
        try:
            next(self.path.iterdir(), None)  # The walk below passes over a folder that it cannot open.
            paths = folders.listing([self.path])[0]
        except OSError as error:
            raise NotTaken(
                phrase("The folder cannot be opened: %(reason)s.", reason=error.strerror)
            ) from None
        for path in paths:
            with suppress(OSError):  # Moved away since it was listed.
                if self._holds(path) and (status := path.stat()).st_size:
                    id = quote_from_bytes(os.fsencode(path.relative_to(self.path)))
                    yield Listed(id, datetime.fromtimestamp(status.st_mtime, UTC), _version(status))

    def fetch(self, id: str, version: str) -> Meeting:
        path = self.path / os.fsdecode(unquote_to_bytes(id))
        given = uploads.Given(time_zone=ZoneInfo(self._source.time_zone))
        try:
            if not self._holds(path):
                raise Gone
            if _version(path.stat()) != version:  # Still being written.
                raise NotReady
            with path.open("rb") as file:
                calls = uploads.read_all(file, name=unquote(id).rpartition("/")[2], given=given)
        except FileNotFoundError:
            raise Gone from None
        except OSError as error:
            raise Refused(phrase("The file cannot be opened: %(reason)s.", reason=error.strerror)) from None
        host, name = self._source.host, self._source.host_name
        people = [Participant(name=name, email=host)] if name else []
        return Meeting([with_people(call, people) for call in calls], host)

    def _holds(self, path: Path) -> bool:
        """A link could lead to a colleague's calls, or to the server's own files."""
        return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(self.path))


def _version(status: os.stat_result) -> str:
    return f"{status.st_size}:{status.st_mtime_ns}"
