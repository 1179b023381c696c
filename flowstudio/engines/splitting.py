"""Splitting rows into partitions by the values of columns."""

from collections.abc import Sequence
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from flowstudio.core.errors import Broken, DataError, suggestion
from flowstudio.core.partitions.dimensions import Dimension
from flowstudio.core.partitions.ids import id_of
from flowstudio.core.partitions.periods import EXAMPLES, PERIODS, ordinal_of
from flowstudio.core.quoting import quote_name
from flowstudio.core.schema import Column, Schema
from flowstudio.core.storable import legible
from flowstudio.engines.errors import reporting_data_errors
from flowstudio.engines.queries import Content, content_of, digest_sums

MAX_PARTS = 100_000
_FORMATS = {"year": "%Y", "month": "%Y-%m", "day": "%Y-%m-%d", "hour": "%Y-%m-%d-%H"}
# No input can have this name.
_TABLE = quote_name("/split")


@dataclass(frozen=True)
class Part:
    partition: str
    content: Content
    query: str
    """Its rows in their order, until the cursor ends or splits again."""


def keys_of(dimensions: Sequence[Dimension], schema: Schema) -> list[str]:
    """For each dimension, SQL for a row's value. Raises `Broken` where no column gives one."""
    columns = {column.name: column for column in schema}
    keys = []
    for each in dimensions:
        if (name := each.column or each.name) not in columns:
            raise Broken(
                f'There is no column "{name}" to split into the dimension {each.name}.'
                f"{suggestion(name, columns) or ' Choose its column in the partitioning.'}",
                field="partitioning",
            )
        keys.append(_key(each, columns[name]))
    return keys


def _key(dimension: Dimension, column: Column) -> str:
    value, kind, period = quote_name(column.name), column.parsed_type.kind, dimension.period
    text = f"CAST({value} AS VARCHAR)"
    if period is None:
        return text
    if kind in ("timestamp", "timestamptz") or (kind == "date" and period != "hour"):
        return f"strftime({value}, '{_FORMATS[period]}')"
    if kind == "string" or (kind == "integer" and period == "year"):
        finer = rf"regexp_full_match({text}, '\d{{4}}(-\d\d){{{PERIODS.index(period)},3}}')"
        # The fiscal year 2024-25 has the form of a month, and must not be cut to 2024.
        moment = f"try_strptime(left({text} || '-01-01-01', 13), '{_FORMATS['hour']}')"
        cut = f"left({text}, {len(EXAMPLES[period])})"
        return f"if({finer} AND {moment} IS NOT NULL, {cut}, {text})"
    raise Broken(
        f"The column {column.name} is of type {column.type}, which does not tell the {period} for "
        f"the dimension {dimension.name}.",
        field="partitioning",
    )


def count_parts(
    cursor: DuckDBPyConnection,
    query: str,
    schema: Schema,
    dimensions: Sequence[Dimension],
    count: str = "count(*)",
) -> dict[str, int]:
    """The rows of each partition that a split would give. `count` is SQL for their number."""
    keys = ", ".join(keys_of(dimensions, schema))
    with reporting_data_errors():
        cursor.execute(f"SELECT {count}, {keys} FROM ({query}) GROUP BY ALL LIMIT {MAX_PARTS + 1}")
        found = cursor.fetchall()
    _check_count(len(found), dimensions)
    return {_partition(values, dimensions): rows for rows, *values in found}


def split(
    cursor: DuckDBPyConnection, query: str, schema: Schema, dimensions: Sequence[Dimension]
) -> list[Part]:
    """Reads `query` once, into a table that is sorted so that each part is one stretch of it."""
    keys = ", ".join(f"k{n}" for n in range(len(dimensions)))
    cells = [f"c{n}" for n in range(len(schema))]
    values = [*keys_of(dimensions, schema), *(quote_name(each.name) for each in schema)]
    numbered = f"SELECT row_number() OVER (), {', '.join(values)} FROM ({query})"
    with reporting_data_errors():
        cursor.execute(
            f"CREATE OR REPLACE TEMP TABLE {_TABLE} AS "
            f"SELECT dense_rank() OVER (ORDER BY {keys}) AS part, "
            f"row_number() OVER (PARTITION BY {keys} ORDER BY n) AS line, * EXCLUDE (n) "
            f"FROM ({numbered}) AS numbered(n, {keys}, {', '.join(cells)}) ORDER BY part, line"
        )
        sums = digest_sums("line", cells, schema)
        cursor.execute(
            f"SELECT part, [{keys}], {sums} FROM {_TABLE} GROUP BY ALL LIMIT {MAX_PARTS + 1}"
        )
        found = cursor.fetchall()
    _check_count(len(found), dimensions)
    named = ", ".join(f"c{n} AS {quote_name(each.name)}" for n, each in enumerate(schema))
    return [
        Part(
            _partition(values, dimensions),
            content_of(totals, schema),
            f"SELECT {named} FROM (FROM {_TABLE} WHERE part = {part:d})",
        )
        for part, values, *totals in sorted(found, key=lambda row: row[0])
    ]


def _check_count(count: int, dimensions: Sequence[Dimension]) -> None:
    if count > MAX_PARTS:
        names = " and ".join(each.column or each.name for each in dimensions)
        raise DataError(
            f"Splitting by {names} gives more than {MAX_PARTS:,} partitions, which is the limit. "
            "Choose a longer period, or a column with fewer values."
        )


def _partition(values: Sequence[str | None], dimensions: Sequence[Dimension]) -> str:
    try:
        for value, each in zip(values, dimensions, strict=True):
            if each.period and value is not None:
                ordinal_of(each.period, value[:100])
        return id_of(values)
    except ValueError as error:
        names = " and ".join(each.column or each.name for each in dimensions)
        raise DataError(f"Cannot split by {names}: {legible(str(error))}.") from None
