"""Streaming a relation's rows into a scratch file, which DuckDB reads under the declared types."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from flowstudio.core.errors import DataError
from flowstudio.core.limits import MAX_CELL_CHARACTERS, check_cell
from flowstudio.core.quoting import quote_name
from flowstudio.core.schema import Column, Schema
from flowstudio.core.statements import Statement
from flowstudio.core.types import Type
from flowstudio.storage.databases.reading.relation import Field, Relation
from flowstudio.storage.databases.reading.values import converter, legibly
from flowstudio.storage.readers import Workspace
from flowstudio.storage.readers.paths import sql_path
from flowstudio.storage.readers.table import cell, shown

_DIRECT = {
    "string": (str, pa.large_string()),
    "integer": (int, pa.int64()),
    "float": (float, pa.float64()),
    "boolean": (bool, pa.bool_()),
    "binary": (bytes, pa.large_binary()),
}


class Misfit(DataError):
    def __init__(self, where: str, value: object, column: Column) -> None:
        super().__init__(
            f"{where}: {shown(legibly(value))} in the column {shown(column.name)} does not fit its "
            f"type, {column.type}. Correct the value, change the column's type, or detect the "
            "schema again."
        )
        self.column = column


def stage(
    relation: Relation,
    statement: Statement,
    schema: Schema,
    fields: Sequence[Field | None],
    target: Path,
    work: Workspace,
    where: str,
    most: int | None = None,
) -> str:
    """Gives a query for the rows. `where` starts a message, with `{row}` for the row's number."""
    layout = pa.schema([(cell(n), _staged(each.parsed_type)) for n, each in enumerate(schema)])
    done = 0
    with pq.ParquetWriter(target, layout) as writer, relation.batches(statement, most) as batches:
        for batch in batches:
            triples = zip(batch, schema, fields, strict=True)
            writer.write_batch(pa.record_batch([_array(*c, where, done) for c in triples], layout))
            done += len(batch[0])
    values = ", ".join(
        f"CAST({'NULL' if _unreadable(each.parsed_type) else cell(n)} AS {each.parsed_type.sql()}) "
        f"AS {quote_name(each.name)}"
        for n, each in enumerate(schema)
    )
    return f"SELECT {values} FROM read_parquet({sql_path(target, work)}, hive_partitioning = false)"


def _unreadable(kind: Type) -> bool:
    """Whether only null fits it."""
    return kind.kind in ("struct", "map") or any(map(_unreadable, kind.parts))


def _staged(kind: Type) -> Any:
    if kind.kind == "list":
        return pa.large_list(_staged(kind.parts[0]))
    return _DIRECT.get(kind.kind, _DIRECT["string"])[1]


def _array(
    values: Sequence[Any], column: Column, field: Field | None, where: str, done: int
) -> Any:
    def place(index: int) -> str:
        return where.replace("{row}", str(done + index + 1))

    kind = column.parsed_type
    array = _as_they_are(values, kind, trusted=field is not None and field.type == kind)
    if array is None:
        convert, converted = converter(Type("map") if _unreadable(kind) else kind), list[object]()
        try:
            for value in values:
                converted.append(None if value is None else convert(value))
        except (ValueError, ArithmeticError):
            raise Misfit(place(len(converted)), values[len(converted)], column) from None
        array = pa.array(converted, _staged(kind))
    if kind.kind in ("string", "binary") and array.nbytes > MAX_CELL_CHARACTERS:
        for index, value in enumerate(array.to_pylist()):
            check_cell(f"{place(index)}: the column {shown(column.name)}", len(value or ""))
    return array


def _as_they_are(values: Sequence[Any], kind: Type, trusted: bool) -> Any:
    """None if they need a closer look."""
    if kind.kind in _DIRECT:
        wanted, staged = _DIRECT[kind.kind]
        try:
            return (
                pa.array(values, staged) if {*map(type, values)} <= {wanted, type(None)} else None
            )
        except OverflowError:
            return None
    if trusted:
        array = pa.array(values, _staged(kind))
        if not pc.any(pc.match_substring_regex(array, r"BC$|^\d{6}")).as_py():
            return array
    return None
