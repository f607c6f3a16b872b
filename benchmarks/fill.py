"""Fill an empty database, SQLite or PostgreSQL, with any number of actions.

The demo's calls, lengthened to about half an hour each, go through the real pipeline. The database then
copies the result. Each copy has its own deals, calls, runs, actions and assessments; the copies of a call
share one stored transcript, as a million actions would otherwise need some 10 GB. They also share the
stored text of their decisions, samples and writes.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from importlib.resources import files
from itertools import cycle, islice
from typing import Any
from unittest.mock import patch

from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Field, Max, Model
from django.test import override_settings
from django.utils import timezone

from core import jobs
from core.errors import Invalid
from core.models import AuditEvent, Erasable, User
from crm_sync.models import CrmTask, Deal, Delivery, DeliveryAttempt, Task
from evaluation import usage
from evaluation.models import Sample
from extraction import intake, offline
from extraction.call import Call, Turn
from extraction.models import CallSeller, Revision, Run, Transcript
from extraction.verdicts import Span
from review import decisions
from review.calls import additions, proposing
from review.models import Assessment, CandidateAction, Decision, Proposal

TURNS_IN_A_CALL = 300
FOLLOW_UP_EVERY = 3
REJECTED_EVERY, WAITING_EVERY = 7, 10
TEAMS = 100
"""Each has the demo's few sellers, under addresses of its own."""
YEAR_SECONDS = 365 * 24 * 3600
MARK = "copy-0-"
"""In every id that a copy must make its own."""

_COPIED: list[type[Model]] = [
    Deal,
    Erasable,
    Transcript,
    CallSeller,
    Revision,
    Run,
    CandidateAction,
    Proposal,
    Assessment,
]
_HISTORY: list[type[Model]] = [Decision, Sample, Task, CrmTask, Delivery, DeliveryAttempt, AuditEvent]
_PLAIN_REFERENCES: dict[str, type[Model]] = {"action_id": CandidateAction, "decision_id": Decision}

Strides = dict[type[Model], int]


def fill(actions: int, *, reviewer: User) -> None:
    """Exactly this many, all pending, on today's calls."""
    originals = _add_originals(reviewer)
    with transaction.atomic():
        for surplus in CandidateAction.objects.order_by("pk")[actions:]:
            proposing.supersede(surplus)
    _copy(_COPIED, (actions - 1) // originals, left_out=-actions % originals)
    _analyse()


def fill_a_year(actions: int, *, reviewer: User) -> None:
    """At least this many, spread over the last year. Nine in ten are decided and, if approved, written."""
    originals = _add_originals(reviewer)
    with override_settings(UNDO_SECONDS=0):
        for pk in CandidateAction.objects.filter(in_queue=True).order_by("pk").values_list("pk", flat=True):
            if pk % WAITING_EVERY:
                _decide(CandidateAction.objects.get(pk=pk), reviewer)
                jobs.run_due()
    _copy(_COPIED + _HISTORY, (actions - 1) // originals, seconds=YEAR_SECONDS)
    _analyse()
    with patch.object(usage, "COMMIT_LAG", timedelta()):
        while usage.catch_up():
            pass


def long_calls() -> Iterator[Call]:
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


def _add_originals(reviewer: User) -> int:
    if Transcript.objects.exists() or Deal.objects.exists():
        raise ValueError("The database must be empty.")
    for number, call in enumerate(long_calls()):
        transcript = intake.submit(call, actor=None).transcript
        jobs.run_due()
        has_work = transcript.actions.exclude(action_type="no_action").exists()
        if has_work and number % FOLLOW_UP_EVERY == 0:  # The offline extractor proposes none.
            turns = transcript.turns()
            closing = Span(turn=len(turns) - 1, start=0, end=len(turns[-1].text))
            additions.add_action(transcript, "send_follow_up", [closing], actor=reviewer)
    return CandidateAction.objects.count()


def _decide(action: CandidateAction, reviewer: User) -> None:
    if action.pk % REJECTED_EVERY and action.state == action.State.PENDING:
        with suppress(Invalid):
            decisions.approve(action, actor=reviewer, version=action.version)
            return
    decisions.reject(action, actor=reviewer, version=action.version, reason="not_agreed")


def _copy(models: list[type[Model]], copies: int, *, left_out: int = 0, seconds: int = 0) -> None:
    """The last copy lacks `left_out` actions, and the first is `seconds` older than the last."""
    if not copies:
        return
    strides = {model: model._base_manager.aggregate(last=Max("pk"))["last"] or 0 for model in models}
    last_action = (copies + 1) * strides[CandidateAction] - left_out
    age = f"({copies} - n) * {seconds // copies}"
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":  # Checking each foreign key would take most of the time.
            cursor.execute("SET LOCAL session_replication_role = replica")
            _hide_the_sharing(models)
        for model in models:
            fields, quote = model._meta.concrete_fields, connection.ops.quote_name
            cursor.execute(f"""
                INSERT INTO {model._meta.db_table} ({", ".join(quote(str(each.column)) for each in fields)})
                WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < {copies})
                SELECT {", ".join(_copied(field, strides, age) for field in fields)}
                FROM copies CROSS JOIN {model._meta.db_table} old
                WHERE {_wanted(model, strides, last_action)} ORDER BY n, old.id
            """)
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _hide_the_sharing(models: list[type[Model]]) -> None:
    """Seeing only low ids in a shared column, the planner would look for a new row's text from the start."""
    with connection.cursor() as cursor:
        for model in models:
            for field in filter(_is_shared, model._meta.concrete_fields):
                cursor.execute(f"ALTER TABLE {model._meta.db_table} ALTER {field.column} SET STATISTICS 0")


def _is_shared(field: Field[Any, Any]) -> bool:
    return field.related_model is Erasable and field.model not in {Proposal, Assessment}


def _analyse() -> None:
    if connection.vendor == "postgresql":  # As its autovacuum soon would. Nothing analyses a SQLite file.
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")


def _wanted(model: type[Model], strides: Strides, last_action: int) -> str:
    wanted = f"old.id <= {strides[model]}"
    if model is Erasable:
        owners = (f"SELECT content_id FROM {each._meta.db_table}" for each in (Proposal, Assessment))
        return f"{wanted} AND old.id IN ({' UNION '.join(owners)})"
    if model is AuditEvent:
        return f"{wanted} AND substr(old.scope, 1, 5) = 'call:'"
    if model in {CandidateAction, Proposal, Assessment}:
        column = "id" if model is CandidateAction else "action_id"
        return f"{wanted} AND old.{column} + n * {strides[CandidateAction]} <= {last_action}"
    return wanted


def _copied(field: Field[Any, Any], strides: Strides, age: str) -> str:
    """Copy number `n` of a row has its id, and those that it refers to, moved on by `n` strides."""
    model, kind, on_postgres = field.model, field.get_internal_type(), connection.vendor == "postgresql"
    old = f"old.{connection.ops.quote_name(str(field.column))}"
    renamed = f"replace(CAST({old} AS text), '{MARK}', 'copy-' || n || '-')"

    def moved(prefix: str, named: type[Model]) -> str:
        return f"'{prefix}' || (CAST(substr({old}, {len(prefix) + 1}) AS integer) + n * {strides[named]})"

    refers_to = model if field.primary_key else field.related_model or _PLAIN_REFERENCES.get(field.name)
    if isinstance(refers_to, type) and refers_to in strides and not _is_shared(field):
        return f"{old} + n * {strides[refers_to]}"
    if kind == "UUIDField":
        return "gen_random_uuid()" if on_postgres else "lower(hex(randomblob(16)))"
    if kind == "DateTimeField" or field.name == "due_date":
        shift = "datetime" if kind == "DateTimeField" else "date"
        return f"{old} - {age} * interval '1 s'" if on_postgres else f"{shift}({old}, (-{age}) || ' seconds')"
    if model is CallSeller and field.name == "address":
        return f"CASE n % {TEAMS} WHEN 0 THEN {old} ELSE (n % {TEAMS}) || '.' || {old} END"
    if field.name == "scope":
        return moved("call:", Transcript)
    if field.name == "subject":
        prefixes = {f"{each._meta.model_name}:": each for each in (Transcript, CandidateAction, Delivery)}
        cases = (
            f"WHEN substr({old}, 1, {len(prefix)}) = '{prefix}' THEN {moved(prefix, named)}"
            for prefix, named in prefixes.items()
        )
        return f"CASE {' '.join(cases)} ELSE {old} END"
    if field.name == "data":
        return f"CAST({renamed} AS jsonb)" if on_postgres else renamed
    if model in _HISTORY and field.name in {"key", "external_id"}:
        return f"{old} || '-' || n"
    return renamed if field.name in {"key", "external_id", "call_id"} else old
