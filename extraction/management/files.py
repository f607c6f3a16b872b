"""What the commands that take transcript files share."""

from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO, Any
from zoneinfo import ZoneInfo, available_timezones

from core.errors import Invalid
from core.values import phrase
from extraction import uploads
from extraction.call import Call


def add_time_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--started-at", metavar="TIME", help="such as 2026-03-10T15:00-05:00, or 2026-03-10")
    parser.add_argument("--time-zone", metavar="ZONE", help="for times that name none, such as Asia/Shanghai")


def given_in(options: dict[str, Any]) -> uploads.Given:
    said = {name: options[name] for name in ("deal", "sellers", "host") if name in options}
    return uploads.Given(
        started_at=_moment(options["started_at"]), time_zone=_zone(options["time_zone"]), **said
    )


def _moment(text: str | None) -> datetime | None:
    try:
        return None if text is None else datetime.fromisoformat(text)
    except ValueError:
        raise Invalid(phrase("Write --started-at like 2026-03-10T15:00-05:00, or 2026-03-10.")) from None


def _zone(name: str | None) -> ZoneInfo | None:
    if name is not None and name not in available_timezones():
        raise Invalid(phrase("Write --time-zone like Asia/Shanghai or America/New_York."))
    return ZoneInfo(name) if name else None


def calls_in(path: Path, given: uploads.Given) -> list[Call]:
    with opened(path) as file:
        return uploads.read_all(file, name=path.name, given=given)


def printable(text: str) -> str:
    """Without the control codes that a terminal would obey."""
    return "".join(char for char in text if char.isprintable() or char == "\n")


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise Invalid(phrase("The file cannot be opened: %(reason)s.", reason=error.strerror)) from error
