import codecs
import json
from argparse import ArgumentParser, FileType
from contextlib import suppress
from typing import IO, Any

from django.core.management import CommandError

from core import commands
from core.errors import Invalid
from extraction.verifying import verify_line


class Command(commands.Command):
    help = (
        'Run the checks alone, on JSON Lines of {"id", "call", "response"}. Needs no database and no model.'
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=FileType("rb"), help="a path, or - for standard input")

    def handle(self, *, file: IO[bytes], **options: Any) -> None:
        unreadable = 0
        for number, line in enumerate(file, start=1):
            if not line.removeprefix(codecs.BOM_UTF8).strip():
                continue
            try:
                result = verify_line(line)
            except Invalid as error:
                unreadable += 1
                reason = f"Line {number}: {error.reason}"
                result = {"id": _id_in(line), "status": "invalid_input", "error": reason, "actions": []}
                self.stderr.write(reason)
            self.stdout.write(json.dumps(result))
            self.stdout.flush()  # A caller may be waiting for this line before it sends the next.
        if unreadable:
            raise CommandError(f"Lines that could not be read: {unreadable}.")


def _id_in(line: bytes) -> object:
    with suppress(ValueError, RecursionError, AttributeError):
        return json.loads(line).get("id")
    return None
