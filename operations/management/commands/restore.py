from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError, call_command

from core import commands
from operations import archive, recovery


class Command(commands.Command):
    help = "Fill an empty database, SQLite or PostgreSQL, from a backup."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--moved",
            action="store_true",
            help="the old install was stopped before the backup and has not run since, so writes may go on",
        )

    def handle(self, *, file: Path, moved: bool, **options: Any) -> None:
        try:
            header = archive.load(file)
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from error
        call_command("migrate", verbosity=0)
        self.stdout.write(f"Restored the backup of {header.made_at:%Y-%m-%d %H:%M %Z}.")
        if not moved:
            count = recovery.distrust_unfinished_writes()
            self.stdout.write(
                f"Outside writes are paused, and {count:,} unfinished ones count as unknown: each is "
                "looked up before anything is sent. An admin resumes writes on the Policy page."
            )
