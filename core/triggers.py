"""Database triggers that keep history append-only, whatever code or console asks otherwise.

SQLite drops a table's triggers when a migration rebuilds it, so they are installed after every migration.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from django.apps import apps
from django.db import connections

from core.models import AppendOnly, Erasable

_POSTGRES_FUNCTION = """
CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN RAISE integrity_constraint_violation USING MESSAGE = TG_TABLE_NAME || ' is append-only'; END $$
"""
_CREATE = {
    "sqlite": """CREATE TRIGGER IF NOT EXISTS {table}_no_{event} BEFORE {event} ON {table} WHEN {when}
        BEGIN SELECT RAISE(ABORT, '{table} is append-only'); END""",
    "postgresql": """CREATE OR REPLACE TRIGGER {table}_no_{event} BEFORE {event} ON {table}
        FOR EACH ROW WHEN ({when}) EXECUTE FUNCTION refuse_change()""",
}
_DROP = {
    "sqlite": "DROP TRIGGER IF EXISTS {table}_no_{event}",
    "postgresql": "DROP TRIGGER IF EXISTS {table}_no_{event} ON {table}",
}


def install(using: str = "default") -> None:
    if connections[using].vendor == "postgresql":
        with connections[using].cursor() as cursor:
            cursor.execute(_POSTGRES_FUNCTION)
    _for_each_guard(_CREATE, using)


def remove(using: str = "default") -> None:
    _for_each_guard(_DROP, using)


def before_migrating(using: str, plan: Sequence[object], **kwargs: Any) -> None:
    if plan:
        remove(using)


def after_migrating(using: str, **kwargs: Any) -> None:
    install(using)


def _for_each_guard(statements: dict[str, str], using: str) -> None:
    connection = connections[using]
    tables = set(connection.introspection.table_names())
    with connection.cursor() as cursor:
        for table, event, when in _guards():
            if table in tables:
                cursor.execute(statements[connection.vendor].format(table=table, event=event, when=when))


def _guards() -> Iterator[tuple[str, str, str]]:
    for model in apps.get_models():
        if issubclass(model, AppendOnly):
            yield model._meta.db_table, "update", "true"
            yield model._meta.db_table, "delete", "true"
    yield Erasable._meta.db_table, "update", "NEW.data IS NOT NULL OR NEW.scope <> OLD.scope"
