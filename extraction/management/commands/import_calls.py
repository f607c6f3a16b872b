import re
import signal
import time
from argparse import ArgumentParser, ArgumentTypeError
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db import close_old_connections
from rich.progress import MofNCompleteColumn, Progress

from core import commands
from core.models import Heartbeat
from core.values import Explained
from extraction import batching, health, importing, linking
from extraction.importing import Result
from extraction.management import files, folders
from extraction.models import Transcript

LOOK_EVERY_SECONDS = 3
NAMED_AT_MOST = 5

_OUTCOMES = {"new": "added", "revised": "revised", "known": "already here", "refused": "refused"}


class Command(commands.DatabaseCommand):
    help = "Add transcript files, or folders of them, and queue them for the model."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        files.add_time_arguments(parser)
        parser.add_argument("--deal", help="the id or exact name of the deal that the calls belong to")
        parser.add_argument(
            "--seller",
            dest="sellers",
            action="append",
            default=[],
            metavar="NAME",
            help="a speaker on our side, by name or address; may be repeated",
        )
        parser.add_argument(
            "--host", type=_address, default="", metavar="ADDRESS", help="the seller whose calls these are"
        )
        parser.add_argument(
            "--backlog",
            action="store_true",
            help="old calls: kept out of the live queue, and none is automatic",
        )
        parser.add_argument("--batch", action="store_true", help="a backlog through OpenAI's Batch API")
        parser.add_argument("--watch", action="store_true", help="go on importing new files, until Ctrl-C")

    def handle(self, *, paths: list[Path], deal: str | None, watch: bool, **options: Any) -> None:
        self.batch, self.backlog = options["batch"], options["backlog"]
        self.given = files.given_in(options | {"deal": deal and linking.deal_called(deal).external_id})
        if self.batch:
            batching.client()  # Refuses a model that has no batches, before any call waits for one.
        if watch:
            self._watch(paths)
        else:
            self._import_once(paths)

    def _import_once(self, paths: list[Path]) -> None:
        wanted, others = folders.listing(paths)
        if not wanted:
            raise CommandError(
                f"No transcript is there. A folder is searched for {' '.join(folders.SUFFIXES)}."
            )
        counts: Counter[str] = Counter()
        undated = skipped = 0
        try:
            for result in self._with_progress(wanted):
                counts[result.outcome] += 1
                undated += bool(result.transcript and not result.transcript.started_at)
                skipped += bool(result.transcript and result.transcript.status == Transcript.Status.SKIPPED)
        except KeyboardInterrupt:
            raise CommandError("Stopped. The same command goes on from here.", returncode=130) from None
        if self.batch:
            batching.pack_now()

        said = [f"{counts[outcome]} {words}" for outcome, words in _OUTCOMES.items() if counts[outcome]]
        self.stdout.write(f"Calls: {', '.join(said)}.")
        if others:
            names = [files.printable(each.name) for each in others[:NAMED_AT_MOST]]
            more = f" and {len(others) - len(names)} more" if len(others) > len(names) else ""
            self.stdout.write(f"Passed over, as not named like a transcript: {', '.join(names)}{more}.")
        if skipped:
            self.stdout.write(f"Skipped, as internal or excluded: {skipped}. Run any of them under Calls.")
        if undated:
            self.stdout.write(
                f"Without a date: {undated}. Set it on a call's page, so that deadlines resolve."
            )
        if counts["new"] or counts["revised"]:
            self._say_why_calls_wait()
        if counts["refused"]:
            raise CommandError("What is named above was not imported.")

    def _with_progress(self, paths: list[Path]) -> Iterator[Result]:
        console = self.console(stderr=True)
        columns = [*Progress.get_default_columns(), MofNCompleteColumn()]
        with Progress(*columns, console=console, disable=not console.is_terminal) as progress:
            for path in progress.track(paths, description="Importing"):
                for result in self._import(path):
                    if result.refusal:
                        console.out(_line(path, result), highlight=False)
                    yield result

    def _watch(self, paths: list[Path]) -> None:
        if self.given.started_at:
            raise CommandError("With --watch, each call's date comes from its file. Leave out --started-at.")
        if other := next((path for path in paths if not path.is_dir()), None):
            raise CommandError(f"--watch takes folders, and {other} is not one.")
        watcher = folders.Watcher(paths)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            self._say_why_calls_wait()
            self.stdout.write("Watching for transcripts. Ctrl-C stops it.")
            while True:
                for path in watcher.settled():
                    for result in self._import(path):
                        if result.outcome != "known":
                            (self.stderr if result.refusal else self.stdout).write(_line(path, result))
                self.stdout.flush()
                time.sleep(LOOK_EVERY_SECONDS)
                close_old_connections()

    def _import(self, path: Path) -> list[Result]:
        try:
            with files.opened(path) as file:
                return importing.import_file(
                    file, name=path.name, given=self.given, actor=None, backlog=self.backlog, batch=self.batch
                )
        except Explained as error:
            return [Result(path.name, refusal=error.reason)]

    def _say_why_calls_wait(self) -> None:
        if not Heartbeat.is_alive("extraction"):
            self.stdout.write("No worker is running. The calls are read once `countersign serve` starts.")
        for reason in health.holds():
            self.stdout.write(str(reason))


def _address(text: str) -> str:
    if text and not re.fullmatch(r"[^@\s]+@[^@\s]+", text):
        raise ArgumentTypeError("give an e-mail address")
    return text


def _line(path: Path, result: Result) -> str:
    return files.printable(f"{path}: {result.refusal or _OUTCOMES[result.outcome]}")
