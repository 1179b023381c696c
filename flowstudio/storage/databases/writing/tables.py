"""Finding or making a table whose columns fit a schema."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sql

from flowstudio.core.errors import DataError
from flowstudio.core.schema import Column, Schema
from flowstudio.storage.databases.writing.columns import column_type, holds


@dataclass(frozen=True)
class Place:
    table: str
    namespace: str | None
    may_alter: bool

    def __str__(self) -> str:
        return f"{self.namespace}.{self.table}" if self.namespace else self.table


def key_of(position: int) -> str:
    """A column's name in Python, since its own can be anything."""
    return f"c{position}"


def prepared(
    database: sql.Connection, place: Place, schema: Schema, *, whole: bool
) -> tuple[sql.Table, list[str]]:
    """With a column for each of `schema`, and warnings. `whole` means that all its rows go."""
    _check_names(database, place, schema)
    dialect, found = database.dialect.name, _reflected(database, place)
    wanted = _table(place, [(each.name, column_type(dialect, each.parsed_type)) for each in schema])
    if found is None:
        wanted.create(database)
        return wanted, []
    folded = {name.casefold(): name for name in found}
    names = {c.name: c.name if c.name in found else folded.get(c.name.casefold()) for c in schema}
    lacking = [each for each in schema if names[each.name] is None]
    misfits = [
        f"{name} is of type {_spelled(database, found[name])}, which does not hold {each.type}"
        for each in schema
        if (name := names[each.name]) and not holds(dialect, found[name], each.parsed_type)
    ]
    extra = [name for name in found if name not in names.values()]
    if place.may_alter and whole and (lacking or misfits or extra):
        wanted.drop(database)
        wanted.create(database)
        return wanted, [f"The table {place} had other columns, and was made anew."]
    if misfits or (lacking and not place.may_alter):
        absent = "" if place.may_alter else " or ".join(each.name for each in lacking)
        causes = [f"it has no column {absent}"] if absent else []
        mend = "drop the table and make it anew" if whole else "add the columns that it lacks"
        advice = "" if misfits and not whole else f", or set the recipe to {mend} (alter_table)"
        raise DataError(
            f"The table {place} does not fit: {'; '.join([*causes, *misfits])}. "
            f"Change the table or the dataset{advice}."
        )
    said = [_added(database, wanted, each) for each in lacking]
    if extra:
        said.append(f"The dataset has no values for {', '.join(extra)} of the table {place}.")
    columns = zip(schema, wanted.columns, strict=True)
    return _table(place, [(names[own.name] or own.name, each.type) for own, each in columns]), said


def _table(place: Place, columns: list[tuple[str, sql.types.TypeEngine[Any]]]) -> sql.Table:
    made = (
        sql.Column(name, kind, key=key_of(n), quote=True) for n, (name, kind) in enumerate(columns)
    )
    namespace = place.namespace and sql.quoted_name(place.namespace, quote=True)
    return sql.Table(place.table, sql.MetaData(), *made, schema=namespace, quote=True)


def _check_names(database: sql.Connection, place: Place, schema: Schema) -> None:
    """PostgreSQL would cut a long one short, and so write to another table."""
    most = database.dialect.max_identifier_length
    for name in (place.table, place.namespace or "", *(each.name for each in schema)):
        if len(name.encode()) > most:
            raise DataError(f'The name "{name}" is longer than the database\'s {most} bytes.')


def _reflected(
    database: sql.Connection, place: Place
) -> Mapping[str, sql.types.TypeEngine[Any]] | None:
    inspector = sql.inspect(database)
    if not inspector.has_table(place.table, place.namespace):
        return None
    with warnings.catch_warnings(action="ignore", category=sql.exc.SAWarning):  # Of unknown types.
        return {c["name"]: c["type"] for c in inspector.get_columns(place.table, place.namespace)}


def _spelled(database: sql.Connection, kind: sql.types.TypeEngine[Any]) -> str:
    return "unknown" if isinstance(kind, sql.types.NullType) else kind.compile(database.dialect)


def _added(database: sql.Connection, table: sql.Table, column: Column) -> str:
    [new] = (each for each in table.columns if each.name == column.name)
    target = database.dialect.identifier_preparer.format_table(table)
    definition = sql.schema.CreateColumn(new).compile(dialect=database.dialect)
    database.exec_driver_sql(f"ALTER TABLE {target} ADD {definition}", ())
    return f"The table {table.name} gained {column.name}, which is null in its other partitions."
