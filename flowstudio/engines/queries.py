"""Binding and running a recipe's query on DuckDB."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from flowstudio.core.errors import Broken
from flowstudio.core.quoting import quote_name, quote_text
from flowstudio.core.schema import Column, Schema, bare_column, repeated
from flowstudio.core.storable import legible
from flowstudio.core.types import Type, type_from_duckdb
from flowstudio.engines.errors import explain, reporting_data_errors
from flowstudio.recipes.sql_text import line_at

# Digests made by another algorithm or DuckDB release differ, and so count as a change.
_DIGEST_TAG = f"2/{duckdb.__version__}"


def define_tables(cursor: DuckDBPyConnection, tables: Mapping[str, str]) -> None:
    """Make each query readable under its name."""
    with reporting_data_errors():
        for name, query in tables.items():
            cursor.execute(f"CREATE OR REPLACE TEMP VIEW {quote_name(name)} AS {query}")


def empty_table(schema: Schema) -> str:
    nulls = (f"NULL::{each.parsed_type.sql()} AS {quote_name(each.name)}" for each in schema)
    return f"SELECT {', '.join(nulls)} WHERE false"


def stacked(queries: Sequence[str]) -> str:
    """The rows of each in turn. Nested by halves, since DuckDB limits a query's depth."""
    if len(queries) == 1:
        return queries[0]
    half = len(queries) // 2
    return f"SELECT * FROM (({stacked(queries[:half])}) UNION ALL ({stacked(queries[half:])}))"


def bind(cursor: DuckDBPyConnection, query: str, *, written_in: str | None = None) -> Schema:
    """A query's schema, without running it. `written_in` is the field where a user wrote it."""
    try:
        relation = cursor.sql(query)
    except duckdb.Error as error:
        message, byte = _locate(cursor, query) or explain(error)
        line = line_at(query, byte) if written_in and byte is not None else None
        where = f"Line {line}: " if line else ""
        raise Broken(f"{where}{message}", field=written_in, line=line) from None
    if twice := repeated(relation.columns):
        raise Broken(
            f'The query gives two columns named "{twice}". Leave one out, or rename it with AS.',
            field=written_in,
        )
    return tuple(
        _column(name, found, written_in)
        for name, found in zip(relation.columns, relation.types, strict=True)
    )


def _column(name: str, found: object, written_in: str | None) -> Column:
    try:
        return bare_column(name, str(type_from_duckdb(found)))
    except (ValueError, RecursionError):
        raise Broken(
            f'The column "{legible(name)}" has a name or a type that cannot be stored. '
            "Rename it with AS, or cast it to a simpler type.",
            field=written_in,
        ) from None


def _locate(cursor: DuckDBPyConnection, query: str) -> tuple[str, int | None] | None:
    """Only an executed statement tells where its error lies."""
    prefix = "DESCRIBE "
    try:
        cursor.execute(prefix + query)
    except duckdb.Error as error:
        message, byte = explain(error)
        return message, None if byte is None else max(0, byte - len(prefix))
    return None


def typed(query: str, schema: Schema) -> str:
    """The query with exactly its inferred types. An integer beyond 64 bits is then an error."""
    casts = (
        f"CAST(#{position} AS {each.parsed_type.sql()}) AS {quote_name(each.name)}"
        for position, each in enumerate(schema, 1)
    )
    return f"SELECT {', '.join(casts)} FROM (\n{query}\n)"


def write_parquet(cursor: DuckDBPyConnection, query: str, target: Path) -> None:
    with reporting_data_errors():
        cursor.execute(f"COPY ({query}) TO {quote_text(str(target))} (FORMAT parquet)")


@dataclass(frozen=True)
class Content:
    rows: int
    digests: dict[str, str]
    """By column. Equal digests mean equal values in the same order."""


def measure(cursor: DuckDBPyConnection, query: str, schema: Schema) -> Content:
    sums = digest_sums("#1", [f"#{position + 2}" for position in range(len(schema))], schema)
    with reporting_data_errors():
        cursor.execute(f"SELECT {sums} FROM (SELECT row_number() OVER (), * FROM ({query}))")
        return content_of(cursor.fetchall()[0], schema)


def measure_file(cursor: DuckDBPyConnection, query: str, schema: Schema) -> Content:
    """For `SELECT *` from one Parquet file, whose own row numbers let all cores work."""
    if any(each.name.casefold() == "file_row_number" for each in schema):
        return measure(cursor, query, schema)
    sums = digest_sums("#1", [f"#{position + 2}" for position in range(len(schema))], schema)
    numbered = query.replace("SELECT *", "SELECT file_row_number + 1, *", 1)
    with reporting_data_errors():
        return content_of(cursor.execute(f"SELECT {sums} FROM ({numbered})").fetchall()[0], schema)


def digest_sums(line: str, values: Sequence[str], schema: Schema) -> str:
    """SQL for the aggregates that `content_of` takes. `line` numbers the rows from 1."""
    # Hashing twice keeps a value that moves between rows from cancelling out in the sum.
    sums = (
        f"sum(hash(hash({line}, {_hashable(value, each.parsed_type)})))"
        for value, each in zip(values, schema, strict=True)
    )
    return f"count(*), {', '.join(sums)}"


def content_of(sums: Sequence[int], schema: Schema) -> Content:
    rows, *totals = sums
    return Content(
        rows,
        {
            each.name: f"{_DIGEST_TAG}:{each.type}:{rows}:{total or 0:x}"
            for each, total in zip(schema, totals, strict=True)
        },
    )


def _hashable(value: str, kind: Type) -> str:
    """`hash` does not tell [] from null, a 128-bit decimal's -0.01 from 0, or -0.0 from 0.0."""
    if kind.nested or (kind.kind == "decimal" and kind.digits[0] > 18):
        return f"{value}::VARCHAR"
    return f"{value}, signbit({value})" if kind.kind == "float" else value


def text_rows(
    cursor: DuckDBPyConnection, query: str, limit: int, offset: int = 0
) -> list[list[str | None]]:
    """Cells as text, in which 64-bit integers and decimals reach a browser exactly."""
    page = f"SELECT * FROM ({query}) LIMIT {limit:d} OFFSET {offset:d}"
    with reporting_data_errors():
        cursor.execute(f"SELECT CAST(COLUMNS(*) AS VARCHAR) FROM ({page})")
        return [list(row) for row in cursor.fetchall()]
