import gc
from typing import Any, TextIO, cast

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection
from filelock import FileLock
from rich.console import Console

from core.schema import is_migrated
from core.values import Explained


def settle_in() -> None:
    """For a process that will run for long. A full collection would otherwise pause it for 0.1 s at times."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(10_000)


class Command(BaseCommand):
    """Reports an explained error as a message, not a traceback."""

    requires_system_checks = []

    def console(self, *, stderr: bool = False) -> Console:
        """For tables and progress bars. It reads no text as markup."""
        stream = self.stderr if stderr else self.stdout
        return Console(file=cast(TextIO, stream._out), markup=False, soft_wrap=stderr)

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except Explained as error:
            raise CommandError(str(error.reason)) from error


class DatabaseCommand(Command):
    """Migrates the default SQLite file by itself. A team's server is migrated on purpose."""

    def execute(self, *args: Any, **options: Any) -> str | None:
        ensure_migrated()
        return super().execute(*args, **options)


def ensure_migrated() -> None:
    with FileLock(settings.DATA_DIR / "migrate.lock"):
        if not is_migrated():
            if connection.vendor != "sqlite":
                raise CommandError("The database is not up to date. Run `countersign migrate`.")
            call_command("migrate", verbosity=0)
