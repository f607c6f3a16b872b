"""Fill an empty database, SQLite or PostgreSQL, with any number of pending actions.

The demo's calls, lengthened to about half an hour each, go through the real pipeline. The database then
copies the result. Each copy has its own deals, calls, runs, actions and assessments; the copies of a call
share one stored transcript, as a million actions would otherwise need some 10 GB.
"""

import json
from collections.abc import Iterator
from importlib.resources import files
from itertools import cycle, islice
from typing import Any

from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Field, Max, Model
from django.utils import timezone

from core import jobs
from core.models import Erasable, User
from crm_sync.models import Deal
from extraction import intake, offline
from extraction.call import Call, Turn
from extraction.models import Revision, Run, Transcript
from extraction.verdicts import Span
from review.calls import additions, proposing
from review.models import Assessment, CandidateAction, Proposal

TURNS_IN_A_CALL = 300
FOLLOW_UP_EVERY = 3
MARK = "copy-0-"
"""In every id that a copy must make its own."""

_COPIED: list[type[Model]] = [
    Deal,
    Erasable,
    Transcript,
    Revision,
    Run,
    CandidateAction,
    Proposal,
    Assessment,
]
_SHARED = {(Revision, "text"), (Revision, "original"), (Run, "content")}


def fill(actions: int, *, reviewer: User) -> None:
    if Transcript.objects.exists() or Deal.objects.exists():
        raise ValueError("The database must be empty.")
    _add_originals(reviewer)
    originals = CandidateAction.objects.count()
    with transaction.atomic(), connection.cursor() as cursor:
        for surplus in CandidateAction.objects.order_by("pk")[actions:]:
            proposing.supersede(surplus)
        strides = {model: model._default_manager.aggregate(last=Max("pk"))["last"] for model in _COPIED}
        copies = (actions - 1) // originals
        last_wanted = (copies + 1) * strides[CandidateAction] - (-actions % originals)
        for model in _COPIED if copies else []:
            cursor.execute(_copying(model, strides, copies, last_wanted))
        for statement in connection.ops.sequence_reset_sql(no_style(), _COPIED):
            cursor.execute(statement)
    if connection.vendor == "postgresql":  # As its autovacuum soon would. Nothing analyses a SQLite file.
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")


def _add_originals(reviewer: User) -> None:
    for number, call in enumerate(_long_calls()):
        transcript = intake.submit(call, actor=None).transcript
        jobs.run_due()
        has_work = transcript.actions.exclude(action_type="no_action").exists()
        if has_work and number % FOLLOW_UP_EVERY == 0:  # The offline extractor proposes none.
            turns = transcript.turns()
            closing = Span(turn=len(turns) - 1, start=0, end=len(turns[-1].text))
            additions.add_action(transcript, "send_follow_up", [closing], actor=reviewer)


def _long_calls() -> Iterator[Call]:
    samples = sorted(files("config.demo").joinpath("calls").iterdir(), key=lambda file: file.name)
    for sample in samples:
        call = Call.model_validate_json(sample.read_bytes())
        earlier = islice(cycle(_idle_talk(call)), TURNS_IN_A_CALL - len(call.turns))
        turns = [each.model_copy(update={"start": 6.0 * n}) for n, each in enumerate([*earlier, *call.turns])]
        deal = call.opportunity and call.opportunity.model_copy(update={"id": f"{MARK}{call.opportunity.id}"})
        changes = {
            "id": f"{MARK}{call.id}",
            "started_at": timezone.now(),
            "opportunity": deal,
            "turns": turns,
        }
        yield call.model_copy(update=changes)


def _idle_talk(call: Call) -> list[Turn]:
    quotes = [
        quote for action in json.loads(offline.propose(call))["actions"] for quote in action["evidence"]
    ]
    return [turn for turn in call.turns if not any(quote in turn.text for quote in quotes)]


def _copying(model: type[Model], strides: dict[type[Model], int], copies: int, last_action: int) -> str:
    """Copy number `n` of a row has its id, and those that it refers to, moved on by `n` strides."""
    fields, quote = model._meta.concrete_fields, connection.ops.quote_name
    wanted = f"old.id <= {strides[model]}"
    if model is Erasable:
        owners = (f"SELECT content_id FROM {each._meta.db_table}" for each in (Proposal, Assessment))
        wanted += f" AND old.id IN ({' UNION '.join(owners)})"
    elif model in {CandidateAction, Proposal, Assessment}:
        column = "id" if model is CandidateAction else "action_id"
        wanted += f" AND old.{column} + n * {strides[CandidateAction]} <= {last_action}"
    return f"""
        INSERT INTO {model._meta.db_table} ({", ".join(quote(str(field.column)) for field in fields)})
        WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < {copies})
        SELECT {", ".join(_copied(model, field, strides) for field in fields)}
        FROM copies CROSS JOIN {model._meta.db_table} old WHERE {wanted} ORDER BY n, old.id
    """


def _copied(model: type[Model], field: Field[Any, Any], strides: dict[type[Model], int]) -> str:
    old, on_postgres = (
        f"old.{connection.ops.quote_name(str(field.column))}",
        connection.vendor == "postgresql",
    )
    renamed = f"replace(CAST({old} AS text), '{MARK}', 'copy-' || n || '-')"
    refers_to = model if field.primary_key else field.related_model
    if isinstance(refers_to, type) and refers_to in strides and (model, field.name) not in _SHARED:
        return f"{old} + n * {strides[refers_to]}"
    if field.get_internal_type() == "UUIDField":
        return "gen_random_uuid()" if on_postgres else "lower(hex(randomblob(16)))"
    if field.name == "scope":
        return f"'call:' || (CAST(substr({old}, 6) AS integer) + n * {strides[Transcript]})"
    if field.name == "data":
        return f"CAST({renamed} AS jsonb)" if on_postgres else renamed
    return renamed if field.name in {"key", "external_id"} else old
