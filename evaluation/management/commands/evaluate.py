import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from pydantic import TypeAdapter, ValidationError
from rich.table import Table

from core.commands import DatabaseCommand
from evaluation import trials
from evaluation.labels import MEASURE_LABELS
from evaluation.management import running
from evaluation.measures.report import Rate, Report, regressions
from evaluation.models import FrozenSet

_FIGURES = TypeAdapter(dict[str, float | None])


class Command(DatabaseCommand):
    help = "Score a pipeline version on a frozen set. Nothing is written outside."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("set", help=running.SET_HELP)
        running.add_candidate_arguments(parser)
        parser.add_argument(
            "--baseline",
            type=Path,
            metavar="FILE",
            help="earlier --json output; exit with 1 if this is worse",
        )
        parser.add_argument(
            "--tolerance", type=float, default=0, help="how far a rate may slip, such as 0.02"
        )

    def handle(self, *, baseline: Path | None, tolerance: float, **options: Any) -> None:
        frozen = running.set_named(options["set"])
        before = _figures_in(baseline, frozen) if baseline else {}
        trial = trials.begin(frozen, running.candidate_in(options).pipeline(), actor=None)
        running.finish(trial)
        report = trial.report()
        if options["json"]:
            about = {
                "set": frozen.name,
                "set_hash": frozen.digest,
                "pipeline_version": trial.pipeline_version,
            }
            self.stdout.write(json.dumps(about | report.as_json()))
        else:
            self.stdout.write(
                f"{frozen} ({frozen.short_digest}), {report.samples} calls\n{trial.pipeline_version}"
            )
            self._print_tables(report)
        now = report.headline()
        if worse := regressions(before, now, tolerance):
            slips = "; ".join(f"{name} {before[name]:g} → {now[name]:g}" for name in worse)
            raise CommandError(f"Worse than the baseline: {slips}.")

    def _print_tables(self, report: Report) -> None:
        console = self.console()
        overall = Table("Measure", "Result", "95% interval", "Count")
        for measure, rate in report.overall.items():
            interval = "{:.1%} to {:.1%}".format(*rate.interval) if rate.interval else ""
            overall.add_row(
                str(MEASURE_LABELS[measure]), _share(rate), interval, f"{rate.count} of {rate.of}"
            )
        console.print(overall)
        for heading, groups in {"Action type": report.by_action_type, "Tag": report.by_tag}.items():
            table = Table(heading, "Precision", "Recall", "Review load", "Wrong automatic")
            for name, rates in groups.items():
                shares = (rates["action_precision"], rates["action_recall"], rates["review_rate"])
                table.add_row(name, *map(_share, shares), str(rates["wrong_automatic_rate"].count))
            console.print(table)
        console.print(
            f"Latency: median {report.latency_p50_ms:,} ms, p95 {report.latency_p95_ms:,} ms. "
            f"Tokens: {report.input_tokens:,} in, {report.output_tokens:,} out. "
            f"Cost: {'no prices set' if report.cost is None else f'{report.cost:.4f}'}."
        )


def _share(rate: Rate) -> str:
    return "—" if rate.value is None else f"{rate.value:.1%}"


def _figures_in(path: Path, frozen: FrozenSet) -> dict[str, float | None]:
    try:
        saved = json.loads(running.bytes_of(path))
        figures = _FIGURES.validate_python(
            {name: saved.get(name) for name in [*MEASURE_LABELS, "wrong_automatic"]}
        )
    except (ValueError, AttributeError, ValidationError):
        figures = {}
    if all(figure is None for figure in figures.values()):
        raise CommandError(f"{path} is not the output of `evaluate --json`.")
    if saved.get("set_hash", frozen.digest) != frozen.digest:
        raise CommandError(f"{path} was measured on another set. Make a new baseline.")
    return figures
