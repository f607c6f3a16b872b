import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from rich.table import Table
from rich.text import Text

from core import commands
from core.values import Explained
from extraction.call import Call
from extraction.checks import check_actions
from extraction.management import files
from extraction.models import ExtractionOptions
from extraction.pipeline import Extraction
from extraction.providers import ModelHalted
from extraction.retrying import extract_with_retries
from extraction.verdicts import CheckedAction, Verification
from extraction.verifying import as_json

_COLOURS = {"clean": "green", "doubtful": "yellow", "refused": "red"}


class Command(commands.Command):
    help = "Read, redact, extract and check transcript files, and store nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--json", action="store_true", help="print one line of JSON for each call")
        files.add_time_arguments(parser)

    def handle(self, *, paths: list[Path], **options: Any) -> None:
        given, team, failures = files.given_in(options), _team_options(), 0
        pipeline, redactor = team.pipeline(), team.redactor()
        for path in paths:
            try:
                for call in map(redactor.call, files.calls_in(path, given)):
                    extraction = extract_with_retries(pipeline, call)
                    failures += extraction.status != "ok"
                    show = self._print_json if options["json"] else self._print_table
                    show(call.id or path.name, call, extraction, check_actions(call, extraction.actions))
            except ModelHalted:
                raise
            except Explained as error:
                failures += 1
                self.stderr.write(f"{path}: {error.reason}")
                if options["json"]:
                    line = {"id": path.name, "status": "failed", "error": str(error.reason), "actions": []}
                    self.stdout.write(json.dumps(line))
        if failures:
            raise CommandError(f"Calls that failed: {failures}.")

    def _print_json(
        self, name: str, call: Call, extraction: Extraction, checked: list[CheckedAction]
    ) -> None:
        line = as_json(name, Verification(status="ok", actions=checked))
        for action, entry in zip(line["actions"], extraction.actions, strict=True):
            action["proposal"] = json.loads(json.dumps(entry), parse_constant=str)
        line |= {"status": extraction.status, "error": extraction.error and str(extraction.error)}
        self.stdout.write(json.dumps(line | {"call": call.model_dump(mode="json")}))

    def _print_table(
        self, name: str, call: Call, extraction: Extraction, checked: list[CheckedAction]
    ) -> None:
        if extraction.error:
            self.stderr.write(f"{name}: {extraction.error}")
            return
        table = Table(
            "Verdict", "Action", "Who", "Due or value", "Words", title=_plain(name), title_justify="left"
        )
        for action, entry in zip(checked, extraction.actions, strict=True):
            said = entry if isinstance(entry, dict) else {}
            quotes = [f"“{call.turns[span.turn].text[span.start : span.end]}”" for span in action.evidence]
            table.add_row(
                Text(action.verdict, _COLOURS[action.verdict]),
                _plain(said.get("title") or said.get("subject") or action.field or action.action_type),
                _plain(action.owner or action.recipient),
                _plain(action.due_date or action.value),
                _plain("\n".join([*quotes, *(f"! {finding.message}" for finding in action.findings)])),
            )
        self.console().print(table)


def _plain(value: object) -> Text:
    """Never read as markup, nor as a terminal's control codes."""
    return Text(files.printable(str(value or "")))


def _team_options() -> ExtractionOptions:
    """The admin's guidance and terms to redact, if this machine has an installation. None is made for it."""
    exists = connection.vendor != "sqlite" or Path(settings.DATABASES["default"]["NAME"]).exists()
    is_set_up = exists and ExtractionOptions._meta.db_table in connection.introspection.table_names()
    return ExtractionOptions.load() if is_set_up else ExtractionOptions()
