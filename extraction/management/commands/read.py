from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from core import commands
from extraction.management import files


class Command(commands.Command):
    help = "Print a transcript file as a call, in JSON. A file with several calls gives a line for each."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        files.add_time_arguments(parser)

    def handle(self, *, file: Path, **options: Any) -> None:
        for call in files.calls_in(file, files.given_in(options)):
            self.stdout.write(call.model_dump_json())
