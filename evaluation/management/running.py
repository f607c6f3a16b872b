"""What `evaluate` and `replay` share. They work in their own process, and need no worker."""

from argparse import ArgumentParser
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from rich.console import Console
from rich.progress import track

from core.i18n import say
from evaluation import sets, trials
from evaluation.models import FrozenSet, Trial
from evaluation.samples import exchange
from evaluation.trials import Candidate
from extraction.models import ExtractionOptions

SET_HELP = "a frozen set's name or hash, such as starter, or a .jsonl file of samples"


def add_candidate_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--model", help="another model of the configured provider, or offline")
    parser.add_argument("--prompt", help="another of the shipped prompts")
    parser.add_argument("--guidance", type=Path, metavar="FILE", help="in place of the team's guidance")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def candidate_in(options: dict[str, Any]) -> Candidate:
    guidance = options["guidance"] and bytes_of(options["guidance"]).decode("utf-8-sig", "replace")
    return Candidate(options["model"], options["prompt"], guidance)


def set_named(name: str) -> FrozenSet:
    if not name.lower().endswith(".jsonl"):
        return sets.find(name)
    examples = exchange.read(bytes_of(Path(name)).splitlines(), ExtractionOptions.load().redactor())
    return sets.of_examples(Path(name).name[-100:], examples)


def bytes_of(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(exchange.LARGEST_FILE + 2**20)
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from error


def finish(trial: Trial, go_on: str = "The same command") -> None:
    console, to_do = Console(stderr=True), trials.to_do(trial)
    pool = ThreadPoolExecutor(settings.MODEL.model_concurrency)
    try:
        done = pool.map(_score, to_do)
        list(
            track(done, "Calls", len(to_do), console=console, transient=True, disable=not console.is_terminal)
        )
    except KeyboardInterrupt:
        raise CommandError(f"Stopped. {go_on} goes on from here.") from None
    finally:
        pool.shutdown(cancel_futures=True)
    trial.refresh_from_db()
    if trial.finished_at is None:
        reason = say(trial.stopped) or "A call of this set was erased."
        raise CommandError(f"{reason} {go_on} goes on from here.")


def _score(result_id: int) -> None:
    try:
        trials.score_call(result_id)
    finally:
        connection.close()
