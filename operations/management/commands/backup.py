from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.management import CommandError
from django.db import connection

from core import commands
from operations import archive


class Command(commands.Command):
    help = "Save everything in the database to one file. Countersign may keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="such as countersign.jsonl.gz")

    def handle(self, *, file: Path, **options: Any) -> None:
        if not connection.introspection.table_names():
            raise CommandError("This database is empty. Check DATABASE_URL or COUNTERSIGN_DATA_DIR.")
        try:
            with TemporaryDirectory(dir=file.parent) as folder:  # A failure must not spoil the last backup.
                draft = Path(folder) / file.name
                draft.touch(mode=0o600)
                count = archive.write(draft)
                draft.replace(file)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from error
        self.stdout.write(
            f"Saved {count:,} rows to {file}. It holds call text: keep it as safe as the database."
        )
