import json
from argparse import ArgumentParser
from collections import Counter
from datetime import date
from typing import Any

from django.core.management import CommandError
from django.utils import timezone

from core import links
from core.commands import DatabaseCommand
from evaluation import past, replays
from evaluation.management import running
from evaluation.measures.readings import Proposed
from evaluation.models import Change, Replay
from evaluation.trials import Candidate


class Command(DatabaseCommand):
    help = (
        "Compare another model, prompt or guidance with the one in use. With none of those, put the stored "
        "responses through today's checks and policy, and ask no model."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        calls = parser.add_mutually_exclusive_group(required=True)
        calls.add_argument("set", nargs="?", help=running.SET_HELP)
        calls.add_argument(
            "--since", type=date.fromisoformat, metavar="DAY", help="past calls, from this day"
        )
        calls.add_argument("--resume", type=int, metavar="N", help="go on with a replay that stopped")
        parser.add_argument("--until", type=date.fromisoformat, metavar="DAY", help="today by default")
        running.add_candidate_arguments(parser)

    def handle(self, **options: Any) -> None:
        replay = _resumed(options["resume"]) if options["resume"] else _begun(options)
        for trial in (replay.before, replay.after):
            running.finish(trial, go_on=f"`countersign replay --resume {replay.pk}`")
        changes = list(
            replay.changes.select_related(
                "before__content", "after__content", "after__member__content"
            ).order_by("pk")
        )
        counts = dict.fromkeys(Change.Kind.values, 0) | Counter(change.kind for change in changes)
        totals = {"calls": replay.after.done, "failed": replay.after.results.filter(has_failed=True).count()}
        link = links.absolute(replay.get_absolute_url())
        if options["json"]:
            self.stdout.write(
                json.dumps({**totals, **counts, "link": link, "changes": [*map(_as_json, changes)]})
            )
        else:
            self.stdout.write(", ".join(f"{count} {name}" for name, count in (totals | counts).items()))
            self.stdout.write(f"Step through the changes at {link}")


def _begun(options: dict[str, Any]) -> Replay:
    candidate = running.candidate_in(options)
    candidate.pipeline()  # A wrong name is refused before any call is copied.
    if options["set"]:
        frozen = running.set_named(options["set"])
    else:
        frozen = past.freeze_range(options["since"], options["until"] or timezone.localdate())
    return replays.begin(frozen, None if candidate == Candidate() else candidate, actor=None)


def _resumed(number: int) -> Replay:
    replay = Replay.objects.filter(pk=number).first()
    if replay is None:
        raise CommandError(f"There is no replay {number}.")
    return replay


def _as_json(change: Change) -> dict[str, Any]:
    def shown(action: Proposed | None) -> dict[str, Any] | None:
        private = {"spans": True, "findings": {"__all__": {"phrase", "span"}}}
        return action.model_dump(mode="json", exclude=private) if action else None  # type: ignore[arg-type]

    example = change.after.member.example
    return {
        "call": example and example.id,
        "kind": change.kind,
        "before": shown(change.was),
        "after": shown(change.now),
    }
