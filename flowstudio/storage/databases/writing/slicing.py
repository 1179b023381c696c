"""Which rows of a table are one partition's."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import sqlalchemy as sql
from duckdb import DuckDBPyConnection

from flowstudio.core.errors import DataError
from flowstudio.core.partitions import ids
from flowstudio.core.partitions.dimensions import Dimension
from flowstudio.core.partitions.periods import first_hour, ordinal_of
from flowstudio.core.quoting import quote_name, quote_text
from flowstudio.core.schema import Column, Schema
from flowstudio.storage.databases.writing.loading import as_sent, sent
from flowstudio.storage.databases.writing.tables import key_of
from flowstudio.storage.readers import Workspace


class _Bound(NamedTuple):
    position: int
    operator: str
    value: str
    """DuckDB SQL, of the column's type."""


@dataclass(frozen=True)
class TableSlice:
    query: str
    schema: Schema
    """With a string column for each dimension that the dataset has no column for."""
    bounds: Sequence[_Bound]
    cursor: DuckDBPyConnection

    def delete(self, database: sql.Connection, table: sql.Table) -> None:
        target = as_sent(database, table)
        tests = [self._test(database, target, each) for each in self.bounds]
        for bound in self.bounds:
            if bound.operator == "=" and self.schema[bound.position].type == "string":
                column, own = target.c[key_of(bound.position)], self._value(database, bound)
                _check_exact(database, column, tests, own)
        database.execute(target.delete().where(*tests))

    def _value(self, database: sql.Connection, bound: _Bound) -> Any:
        value = sent(database.dialect.name, bound.value, self.schema[bound.position])
        return self.cursor.execute(f"SELECT {value}").fetchall()[0][0]

    def _test(
        self, database: sql.Connection, table: sql.Table, bound: _Bound
    ) -> sql.ColumnElement[bool]:
        column: sql.ColumnElement[Any] = table.c[key_of(bound.position)]
        if bound.operator == "IS":
            return column.is_(None)
        value = self._value(database, bound)
        if database.dialect.name == "postgresql":  # Untyped, it takes the type of the column.
            value = sql.bindparam(None, value, type_=sql.types.NullType())
            column = sql.type_coerce(column, sql.types.NullType())
        return column.bool_op(bound.operator)(value)


def _check_exact(
    database: sql.Connection,
    column: sql.Column[Any],
    tests: Sequence[sql.ColumnElement[bool]],
    own: str,
) -> None:
    """DISTINCT would go by the same collation, so each value is compared here."""
    matching = sql.select(sql.type_coerce(column, sql.types.NullType())).where(*tests)
    with database.execute(matching.execution_options(yield_per=5_000)) as found:
        if (other := next((str(each) for (each,) in found if str(each) != own), None)) is not None:
            raise DataError(
                f'The table takes "{other}" for "{own}" in {column.name}, so one partition would '
                "replace the other. Give that column an exact collation."
            )


def slice_of(
    query: str,
    schema: Schema,
    dimensions: Sequence[Dimension],
    partition: str,
    timezone: str,
    work: Workspace,
) -> TableSlice:
    """Refuses rows that lie in another partition: building this one again would not remove them."""
    values = ids.values_of(partition, [each.name for each in dimensions])
    bounds: list[_Bound] = []
    for dimension in dimensions:
        name, value = dimension.column or dimension.name, values[dimension.name]
        names = [each.name.casefold() for each in schema]
        if name.casefold() in names:
            position = names.index(name.casefold())
        else:
            text = "NULL" if value is None else quote_text(value)
            query = f"SELECT *, {text}::VARCHAR AS {quote_name(name)} FROM ({query})"
            position, schema = len(schema), (*schema, Column(name=name, type="string"))
        own = [
            _Bound(position, *each)
            for each in _bounds(dimension, schema[position], value, timezone)
        ]
        _check_inside(query, schema[position], own, partition, work)
        bounds += own
    return TableSlice(query, schema, bounds, work.cursor)


def _bounds(
    dimension: Dimension, column: Column, value: str | None, timezone: str
) -> list[tuple[str, str]]:
    kind, period = column.parsed_type, dimension.period
    if value is None:
        return [("IS", "NULL")]
    if period and kind.kind in ("date", "timestamp", "timestamptz"):
        ordinal = ordinal_of(period, value)
        start, end = (_moment(first_hour(period, each)) for each in (ordinal, ordinal + 1))
        if kind.kind == "timestamptz":  # Of an hour that the clock repeats, this takes the first.
            start, end = (each.replace(tzinfo=ZoneInfo(timezone)) for each in (start, end))
        if kind.kind != "date" or period != "hour":
            return [(">=", f"'{start}'::{kind.sql()}"), ("<", f"'{end}'::{kind.sql()}")]
    elif kind.kind in ("string", "integer", "boolean", "date"):
        # The way there and back, so that 7 and 07 are not both the partition of one value.
        typed = f"TRY_CAST({quote_text(value)} AS {kind.sql()})"
        return [("=", f"if({typed}::VARCHAR = {quote_text(value)}, {typed}, NULL)")]
    raise DataError(
        f"The column {column.name} is of type {column.type}, which cannot tell a table's "
        f"partitions by {dimension.name}. Rename it, and one with the partition's id is added."
    )


def _moment(hour: int) -> datetime:
    day, hour = divmod(hour, 24)
    return datetime.min + timedelta(days=min(day, date.max.toordinal()) - 1, hours=hour)


def _check_inside(
    query: str, column: Column, bounds: Sequence[_Bound], partition: str, work: Workspace
) -> None:
    name = quote_name(column.name)
    inside = " AND ".join(f"{name} {each.operator} {each.value}" for each in bounds)
    outside = f"SELECT {name}::VARCHAR FROM ({query}) WHERE ({inside}) IS NOT TRUE LIMIT 1"
    if found := work.cursor.execute(outside).fetchall():
        value = "null" if found[0][0] is None else f'"{found[0][0]}"'
        raise DataError(
            f"A row of the partition {partition} has {value} in {column.name}, so the table would "
            "keep it in another. Filter such rows out, or rename the column: then one with the "
            "partition's id is added."
        )
