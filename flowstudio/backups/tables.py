"""The rows of the database as lines of JSON, whichever database it is."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.apps.registry import Apps
from django.db import connection
from django.db.models import AutoField, Field, JSONField, Model, TextField
from django.db.models.functions import Cast

from flowstudio.backups.layout import BackedUpTable
from flowstudio.framework.tables import execute, fetch, slots
from flowstudio.projects.models import in_chunks

LEFT_OUT = {"django_session", "jobs_runner"}
"""They tell who is signed in and what is running, and neither holds for a restored home."""


def models_of(apps: Apps) -> dict[str, type[Model]]:
    """By table."""
    found = apps.get_models(include_auto_created=True)
    return {e._meta.db_table: e for e in found if e._meta.managed and not e._meta.proxy}


@contextmanager
def one_moment() -> Iterator[None]:
    """All queries of the block see the same rows, and no writer waits. `atomic` does neither."""
    postgres = connection.vendor == "postgresql"
    execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" if postgres else "BEGIN DEFERRED")
    try:
        yield
    finally:
        execute("ROLLBACK")


def describe(model: type[Model]) -> BackedUpTable:
    return BackedUpTable(
        name=model._meta.db_table,
        columns=[str(each.column) for each in model._meta.concrete_fields],
        rows=model._base_manager.count(),
        last_id=_last_id(model),
    )


def lines_of(model: type[Model]) -> Iterator[bytes]:
    """JSON fields stay the text that they are, so that no number is spelled anew."""
    fields = [
        Cast(each.attname, TextField()) if isinstance(each, JSONField) else each.attname
        for each in model._meta.concrete_fields
    ]
    for row in model._base_manager.order_by("pk").values_list(*fields).iterator(100):
        yield json.dumps(row, default=str, separators=(",", ":")).encode() + b"\n"


def insert(model: type[Model], table: BackedUpTable, lines: Iterable[bytes]) -> None:
    """Not through the ORM, which would set each `created_at` to now."""
    by_column = {each.column: each for each in model._meta.concrete_fields}
    fields = [by_column[name] for name in table.columns]
    quoted = connection.ops.quote_name
    names = ", ".join(map(quoted, table.columns))
    sql = f"INSERT INTO {quoted(table.name)} ({names}) VALUES {slots(fields)}"
    rows = (
        [_stored(*each) for each in zip(fields, json.loads(line), strict=True)] for line in lines
    )
    with connection.cursor() as cursor:
        for chunk in in_chunks(rows):
            cursor.executemany(sql, chunk)
    if table.last_id:
        _set_last_id(model, table.last_id)


def _stored(field: "Field[Any, Any]", value: Any) -> Any:
    if value is None or isinstance(field, JSONField):
        return value
    return field.get_db_prep_save(field.to_python(value), connection)


def _last_id(model: type[Model]) -> int | None:
    table, key = model._meta.db_table, model._meta.pk
    if not isinstance(key, AutoField):
        return None
    if connection.vendor == "postgresql":
        sql = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
        found = fetch(sql, table, key.column)
    else:
        found = fetch("SELECT seq FROM sqlite_sequence WHERE name = %s", table)
    return found[0][0] if found else None


def _set_last_id(model: type[Model], last: int) -> None:
    table = model._meta.db_table
    if connection.vendor == "postgresql":
        fetch(
            "SELECT setval(pg_get_serial_sequence(%s, %s), %s)", table, model._meta.pk.column, last
        )
    else:
        execute("DELETE FROM sqlite_sequence WHERE name = %s", table)
        execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", table, last)
