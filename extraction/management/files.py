"""What the commands that take transcript files share."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from core.errors import Invalid
from core.values import phrase
from extraction import uploads
from extraction.call import Call


def add_time_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--started-at", metavar="TIME", help="such as 2026-03-10T15:00-05:00, or 2026-03-10")
    parser.add_argument("--time-zone", metavar="ZONE", help="for times that name none, such as Asia/Shanghai")


def given_in(options: dict[str, Any]) -> uploads.Given:
    try:
        return uploads.Given.model_validate(
            {name: options.get(name) for name in ("started_at", "time_zone", "deal")}
        )
    except ValidationError as error:
        raise uploads.explained(error) from None


def calls_in(path: Path, given: uploads.Given) -> list[Call]:
    try:
        with path.open("rb") as file:
            return uploads.read_all(file, name=path.name, given=given)
    except OSError as error:
        raise Invalid(phrase("The file cannot be opened: %(reason)s.", reason=error.strerror)) from error
