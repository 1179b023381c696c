"""Writing a file's rows as Parquet, without a value that does not fit its type."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import duckdb

from flowstudio.core.quoting import quote_name, quote_text
from flowstudio.core.schema import Column, Schema
from flowstudio.core.values import digest
from flowstudio.storage.readers import shelf
from flowstudio.storage.readers.base import Workspace
from flowstudio.storage.readers.paths import scratch_file
from flowstudio.storage.readers.table import Conversion, Table

_MISFIT = "flowstudio: a value does not fit"


def copy(values: Sequence[str], rows: str, schema: Schema, target: Path, work: Workspace) -> None:
    columns = ", ".join(
        f"CAST({value} AS {column.parsed_type.sql()}) AS {quote_name(column.name)}"
        for value, column in zip(values, schema, strict=True)
    )
    work.check()
    work.cursor.execute(
        f"COPY (SELECT {columns} FROM {rows}) TO {quote_text(str(target.absolute()))} "
        "(FORMAT parquet, USE_TMP_FILE false, PRESERVE_ORDER true)"
    )


def guarded(conversion: Conversion) -> str:
    """SQL for the value, which stops `copied` at a misfit."""
    stop = f"CASE WHEN {conversion.filled} THEN error({quote_text(_MISFIT)}) END"
    return f"coalesce({conversion.value}, {stop})"


def copied(values: Sequence[str], rows: str, schema: Schema, target: Path, work: Workspace) -> bool:
    try:
        copy(values, rows, schema, target, work)
    except duckdb.InvalidInputException as error:
        if _MISFIT not in str(error):
            raise
        return False
    return True


def copy_ahead(
    table: Table, columns: Mapping[int, Column], values: Sequence[Conversion], work: Workspace
) -> bool:
    """Whether all rows fit. Finding that out costs nearly as much as a copy, so one is kept."""
    made, schema = scratch_file(work), tuple(columns.values())
    try:
        if fits := copied([*map(guarded, values)], table.rows, schema, made, work):
            shelf.put(made, _entry(table, columns))
    except (OSError, duckdb.IOException):
        return False  # Detection can do without room on the disk.
    finally:
        made.unlink(missing_ok=True)
    return fits


def take_copy(table: Table, columns: Mapping[int, Column], target: Path, work: Workspace) -> bool:
    """Move the copy that detection made to `target`, if it has just these columns."""
    return bool(table.place) and shelf.take(_entry(table, columns), target, work)


def _entry(table: Table, columns: Mapping[int, Column]) -> Path:
    assert table.place
    shape = digest([(position, each.name, each.type) for position, each in columns.items()])
    return table.place.with_name(f"{table.place.name}-{shape}.parquet")
