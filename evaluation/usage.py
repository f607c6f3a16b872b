"""Daily totals of live use. Each row is counted once, as a cursor passes it, in the server's time zone."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import takewhile
from math import log2
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from core.models import AuditEvent
from evaluation.models import Tally, TallyCursor
from extraction.models import Run
from review.models import CandidateAction, Decision

BATCH = 2000
UNTALLIED_ROWS_ON_A_PAGE = 300
COMMIT_LAG = timedelta(seconds=30)
STEPS_PER_DOUBLING = 4

Row = dict[str, Any]
Amounts = Iterator[tuple[str, float]]
Totals = dict[date, dict[str, float]]


@dataclass(frozen=True)
class _Table:
    name: str
    rows: QuerySet[Any]
    columns: tuple[str, ...]
    amounts: Callable[[Row], Amounts]

    def after(self, last_id: int, most: int) -> list[Row]:
        return list(
            self.rows.filter(pk__gt=last_id).order_by("pk").values("pk", "created_at", *self.columns)[:most]
        )


def catch_up() -> bool:
    """Add a batch of each table's new rows to the tallies. Returns whether more may be waiting."""
    return max(_advance(table) for table in _TABLES) == BATCH


def totals(since: date) -> Totals:
    """The tallies, with the last moments' rows added, so that a page shows what was just done."""
    found: Totals = defaultdict(lambda: defaultdict(float))
    cursors = dict(TallyCursor.objects.values_list("table", "last_id"))
    for day, name, total in Tally.objects.filter(day__gte=since).values_list("day", "name", "total"):
        found[day][name] = total
    for table in _TABLES:
        _add(found, table, table.after(cursors.get(table.name, 0), UNTALLIED_ROWS_ON_A_PAGE))
    return {day: amounts for day, amounts in found.items() if day >= since}


def median_wait(amounts: dict[str, float]) -> float | None:
    """In seconds, to within a tenth."""
    steps = sorted((int(name[5:]), count) for name, count in amounts.items() if name.startswith("wait:"))
    left = sum(count for _, count in steps) / 2
    for step, count in steps:
        if count > 0 and (left := left - count) <= 0:
            return float(2 ** (step / STEPS_PER_DOUBLING))
    return None


@transaction.atomic
def _advance(table: _Table) -> int:
    cursor, _ = TallyCursor.objects.select_for_update().get_or_create(table=table.name)
    settled = timezone.now() - COMMIT_LAG  # Until then, a row with a lower id may yet be committed.
    rows = list(takewhile(lambda row: row["created_at"] <= settled, table.after(cursor.last_id, BATCH)))
    if not rows:
        return 0
    new: Totals = defaultdict(lambda: defaultdict(float))
    _add(new, table, rows)
    for tally in Tally.objects.filter(day__in=new):
        if tally.name in new[tally.day]:
            new[tally.day][tally.name] += tally.total
    Tally.objects.bulk_create(
        [Tally(day=day, name=name, total=total) for day in new for name, total in new[day].items()],
        update_conflicts=True,
        update_fields=["total"],
        unique_fields=["day", "name"],
    )
    cursor.last_id = rows[-1]["pk"]
    cursor.save()
    return len(rows)


def _add(found: Totals, table: _Table, rows: list[Row]) -> None:
    zone = timezone.get_default_timezone()
    for row in rows:
        for name, amount in table.amounts(row):
            moment: datetime = row.get("undoes__created_at") or row["created_at"]
            found[moment.astimezone(zone).date()][name] += amount


def _of_run(row: Row) -> Amounts:
    yield "runs", 1
    yield "invalid_json", row["status"] == "invalid_json"
    yield "cost", float(row["cost"] or 0)


def _of_action(row: Row) -> Amounts:
    yield "actions", 1
    yield from ((f"finding:{code}", 1) for code in row["finding_codes"].split())


_DECISION = ("kind", "actor", "reason", "created_at", "content__data__changes")


def _of_decision(row: Row) -> Amounts:
    """An undo takes back what the decision that it undoes had added."""
    sign, prefix = (-1, "undoes__") if row["kind"] == Decision.Kind.UNDO else (1, "")
    kind, actor, reason, decided_at, changes = (row[f"{prefix}{column}"] for column in _DECISION)
    if kind == Decision.Kind.CANCEL_TASK and reason == Decision.Reason.DUPLICATE:
        yield "cancelled_as_duplicate", 1
    if kind not in {Decision.Kind.APPROVE, Decision.Kind.REJECT}:
        return
    if actor is None:
        yield "automatic", sign
        return
    yield "rejected" if kind == Decision.Kind.REJECT else "edited" if changes else "approved", sign
    if reason:
        yield f"reason:{reason}", sign
    waited = max((decided_at - row["action__created_at"]).total_seconds(), 1)
    yield f"wait:{round(log2(waited) * STEPS_PER_DOUBLING)}", sign


_TABLES = [
    _Table("runs", Run.objects.all(), ("status", "cost"), _of_run),
    _Table("actions", CandidateAction.objects.all(), ("finding_codes",), _of_action),
    _Table(
        "decisions",
        Decision.objects.all(),
        (
            "action__created_at",
            "kind",
            "actor",
            "reason",
            "content__data__changes",
            *tuple(f"undoes__{column}" for column in _DECISION),
        ),
        _of_decision,
    ),
    _Table("twins", AuditEvent.objects.filter(kind="write.duplicate"), (), lambda row: iter([("twins", 1)])),
]
