"""The backup file: gzipped JSON Lines, the same from SQLite and from PostgreSQL.

The first line names the migrations that the rows belong to. Each further line holds some rows of one
table, and the last counts them. A restore builds that schema, fills it, and only then migrates it, so a
backup opens in every later release.
"""

import gzip
import json
import zlib
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, Literal

from django.apps.registry import Apps
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model
from django.utils import timezone
from pydantic import AwareDatetime, TypeAdapter, ValidationError

from core.errors import Conflict, Invalid
from core.values import Value, phrase

ROWS_PER_LINE = 200
LEFT_OUT = {"sessions.session"}


class Header(Value):
    format: Literal["countersign-backup-1"]
    made_at: AwareDatetime
    migrations: list[tuple[str, str]]


class Rows(Value):
    model: str
    columns: list[str]
    rows: list[list[Any]]


class Footer(Value):
    row_count: int


_LINE: TypeAdapter[Header | Rows | Footer] = TypeAdapter(Header | Rows | Footer)


def write(path: Path) -> int:
    """Save the database as it is at one moment, while it stays in use. Returns the number of rows."""
    count = 0
    with _snapshot(), gzip.open(path, "wt", encoding="utf-8", compresslevel=3) as file:
        executor = MigrationExecutor(connection)
        applied = sorted(executor.loader.applied_migrations.keys() & executor.loader.graph.nodes.keys())
        header = Header(format="countersign-backup-1", made_at=timezone.now(), migrations=applied)
        print(header.model_dump_json(), file=file)
        for model in _models_at(executor, header).get_models(include_auto_created=True):
            for some in _rows_of(model):
                print(json.dumps(dict(some), default=_as_text, ensure_ascii=False), file=file)
                count += len(some.rows)
        print(Footer(row_count=count).model_dump_json(), file=file)
    return count


def load(path: Path) -> Header:
    """Fill an empty database, and leave it at the backup's own migrations."""
    header = _verified(path)
    if connection.introspection.table_names():
        raise Conflict(
            phrase("A restore needs an empty database. Use a new DATABASE_URL or COUNTERSIGN_DATA_DIR.")
        )
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    if not graph.nodes.keys() >= set(header.migrations):
        raise Invalid(phrase("This backup comes from a newer Countersign. Upgrade, then restore it."))
    steps = dict.fromkeys(step for target in header.migrations for step in graph.forwards_plan(target))
    executor.migrate(header.migrations, plan=[(executor.loader.disk_migrations[key], False) for key in steps])

    apps = _models_at(executor, header)
    with transaction.atomic(), connection.cursor() as cursor:  # Foreign keys are checked at the commit.
        for line in _lines(path):
            if isinstance(line, Rows):
                cursor.executemany(*_insertion(apps.get_model(line.model), line))
        for statement in connection.ops.sequence_reset_sql(no_style(), list(apps.get_models(True))):
            cursor.execute(statement)
    return header


@contextmanager
def _snapshot() -> Iterator[None]:
    connection.ensure_connection()
    if connection.vendor == "sqlite":
        connection.transaction_mode = "DEFERRED"  # type: ignore[attr-defined]  # IMMEDIATE stops all writers.
    try:
        with transaction.atomic():
            if connection.vendor == "postgresql":
                connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
    finally:
        connection.close()


def _models_at(executor: MigrationExecutor, header: Header) -> Apps:
    return executor.loader.project_state(header.migrations).apps


def _rows_of(model: type[Model]) -> Iterator[Rows]:
    if model._meta.label_lower in LEFT_OUT:
        return
    columns = [field.attname for field in model._meta.concrete_fields]
    rows = model._base_manager.order_by("pk").values_list(*columns).iterator(ROWS_PER_LINE)
    while some := [list(row) for row in islice(rows, ROWS_PER_LINE)]:
        yield Rows(model=model._meta.label_lower, columns=columns, rows=some)


def _as_text(value: object) -> str:
    """In the form that the field's `to_python` reads."""
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _insertion(model: type[Model], line: Rows) -> tuple[str, list[list[Any]]]:
    """Plain SQL, because `bulk_create` would stamp `auto_now` fields afresh."""
    by_name = {field.attname: field for field in model._meta.concrete_fields}
    fields, quote = [by_name[name] for name in line.columns], connection.ops.quote_name
    names, marks = ", ".join(quote(str(field.column)) for field in fields), ", ".join(["%s"] * len(fields))
    rows = [
        [
            field.get_db_prep_save(field.to_python(value), connection)
            for field, value in zip(fields, row, strict=True)
        ]
        for row in line.rows
    ]
    return f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({marks})", rows


def _verified(path: Path) -> Header:
    """Reads the whole file, so that a damaged one is refused before the database is touched."""
    lines = _lines(path)
    header = last = next(lines, None)
    count = 0
    for last in lines:
        count += len(last.rows) if isinstance(last, Rows) else 0
    if not isinstance(header, Header) or last != Footer(row_count=count):
        raise _damaged(path)
    return header


def _lines(path: Path) -> Iterator[Header | Rows | Footer]:
    try:
        with gzip.open(path) as file:
            yield from map(_LINE.validate_json, file)
    except (gzip.BadGzipFile, zlib.error, EOFError, ValidationError):
        raise _damaged(path) from None


def _damaged(path: Path) -> Invalid:
    return Invalid(phrase("%(file)s is cut short, damaged, or not a Countersign backup.", file=path))
