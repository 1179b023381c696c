"""Putting a query's rows into a table, in batches."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sql

from flowstudio.core.quoting import quote_name, quote_text
from flowstudio.core.schema import Column, Schema
from flowstudio.storage.databases.writing.tables import key_of
from flowstudio.storage.readers import Workspace
from flowstudio.storage.writers import json_text

_BATCH = 5_000
_MOMENTS = ("date", "time", "timestamp", "timestamptz")


def load(
    database: sql.Connection, table: sql.Table, query: str, schema: Schema, work: Workspace
) -> None:
    dialect = database.dialect.name
    values = ", ".join(sent(dialect, quote_name(each.name), each) for each in schema)
    rows = f"SELECT {values} FROM ({query})"
    if database.dialect.driver == "psycopg":
        _copy(database, table, rows, work)
        return
    target, keys = as_sent(database, table), [*map(key_of, range(len(schema)))]
    work.cursor.execute(rows)
    while batch := work.cursor.fetchmany(_BATCH):
        work.check()
        database.execute(target.insert(), [dict(zip(keys, row, strict=True)) for row in batch])


def as_sent(database: sql.Connection, table: sql.Table) -> sql.Table:
    """For SQLite without types, so that SQLAlchemy leaves the values of `sent` as they are."""
    if database.dialect.name != "sqlite":
        return table
    columns: Sequence[sql.Column[Any]] = [sql.Column(each.name, key=each.key) for each in table.c]
    return sql.Table(table.name, sql.MetaData(), *columns, schema=table.schema)


def sent(dialect: str, value: str, column: Column) -> str:
    """DuckDB SQL for a value in the form that the database takes."""
    kind = column.parsed_type
    if kind.nested:
        return f"if({value} IS NULL, NULL, {json_text(value, kind)})"
    if dialect == "postgresql" and kind.kind == "binary":
        return rf"'\x' || hex({value})"
    if dialect == "postgresql" and kind.kind in _MOMENTS:
        return rf"regexp_replace({value}::VARCHAR, ' \(BC\)(.*)', '\1 BC')"
    if dialect == "postgresql":
        return value
    if kind.kind == "float":  # It would arrive as null.
        refusal = quote_text(f"The column {column.name} has NaN, which this database cannot hold.")
        return f"if(isnan({value}), error({refusal}), {value})"
    if kind.kind == "timestamptz":  # In one zone, so that the texts sort as the moments do.
        value = f"timezone('UTC', {value})"
        return f"{value}::VARCHAR || '+00:00'" if dialect == "sqlite" else value
    as_text = dialect == "sqlite" and kind.kind in (*_MOMENTS, "decimal")
    return f"{value}::VARCHAR" if as_text else value


def _copy(database: sql.Connection, table: sql.Table, rows: str, work: Workspace) -> None:
    from psycopg.sql import SQL, Identifier

    path = work.scratch / "rows.csv"
    # Quoted, neither an empty string is taken for null, nor a line of \. for the end.
    options = "FORMAT csv, HEADER false, FORCE_QUOTE *"
    work.cursor.execute(f"COPY ({rows}) TO {quote_text(str(path))} ({options})")
    statement = SQL("COPY {} ({}) FROM STDIN (FORMAT csv, ENCODING 'UTF8')").format(
        Identifier(*filter(None, (table.schema, table.name))),
        SQL(", ").join(Identifier(each.name) for each in table.columns),
    )
    driver: Any = database.connection.driver_connection
    with path.open("rb") as file, driver.cursor() as cursor, cursor.copy(statement) as copy:
        while chunk := file.read(1 << 20):
            work.check()
            copy.write(chunk)
