"""Collecting what is written to one dataset in Parquet files, a table at a time."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from flowstudio.core.errors import DataError
from flowstudio.core.schema import repeated
from flowstudio.core.storable import legible
from flowstudio.core.types import parse_type
from flowstudio.sdk.frames import ARROW_ERRORS, tables_of
from flowstudio.sdk.types import Unfit, arrow_type, label, merged, storable, without_null

_GROUP_ROWS = 122_880


class Writer:
    """Tables may differ in their types where one type holds all their values exactly."""

    def __init__(
        self, name: str, folder: Path, declared: Mapping[str, str], hints: Mapping[str, str]
    ) -> None:
        """A column of nulls takes its `declared` type, or else the one in `hints`."""
        self._name, self._folder = name, folder
        self._declared, self._hints = declared, {**hints, **declared}
        self._types: dict[str, pa.DataType] = {}
        """Those that hold the values so far."""
        self._given: dict[str, pa.DataType] = {}
        """Those that the columns came with, which count where they have no values."""
        self._parts: list[tuple[Path, pa.Schema]] = []
        self._file: pq.ParquetWriter | None = None
        folder.mkdir(parents=True, exist_ok=True)

    def write(self, data: object) -> None:
        for table in tables_of(data):
            if table.num_columns:
                self._add(table)
            elif table.num_rows:
                raise DataError(f"{self._name} needs at least one column.")

    def _add(self, table: pa.Table) -> None:
        names = table.column_names
        _check_names(names)
        if self._parts and not table.num_rows:
            return
        if not self._parts:
            self._types, self._given = (dict.fromkeys(names, pa.null()) for _ in range(2))
        if odd := sorted(self._types.keys() ^ set(names)):
            raise DataError(
                f"Each write to {self._name} needs the same columns. "
                f"This one differs from the first in: {', '.join(odd)}."
            )
        columns = {name: _stored(name, table[name]) for name in self._types}
        types = dict(self._types)
        for name, column in columns.items():
            if pa.types.is_null(self._given[name]):
                self._given[name] = column.type
            if column.null_count < len(column):
                types[name] = self._merged(name, column.type)
        self._types = types
        if table.num_rows:
            self._append(pa.table(columns))

    def _merged(self, name: str, kind: pa.DataType) -> pa.DataType:
        try:
            return merged(self._types[name], kind)
        except Unfit:
            raise DataError(
                f'The column "{name}" was {label(self._types[name])} in an earlier write to '
                f"{self._name}, and is {label(kind)} in this one. Give it one type."
            ) from None

    def _append(self, table: pa.Table) -> None:
        if self._file is None or table.schema != self._parts[-1][1]:
            self.close()
            self._parts.append((self._folder / f"{len(self._parts)}.parquet", table.schema))
            self._file = pq.ParquetWriter(*self._parts[-1])
        self._file.write_table(table, _GROUP_ROWS)

    def close(self) -> None:
        if self._file is not None:
            self._file.close()
            self._file = None

    def finish(self) -> list[Path]:
        """Files of one schema, in the order of their rows."""
        self.close()
        if not self._types:
            if not self._declared:
                raise DataError(
                    f"Neither rows nor columns were written to {self._name}, which has no schema "
                    "yet. Write an empty frame that has the columns."
                )
            self._types = self._given = dict.fromkeys(self._declared, pa.null())
        schema = pa.schema([(name, self._final_type(name)) for name in self._types])
        if not self._parts:
            self._append(schema.empty_table())
            self.close()
        return [path if kind == schema else _recast(path, schema) for path, kind in self._parts]

    def _final_type(self, name: str) -> pa.DataType:
        kind = self._given[name] if pa.types.is_null(self._types[name]) else self._types[name]
        if without_null(kind) != kind and name in self._hints:
            with suppress(Unfit):
                kind = merged(kind, arrow_type(parse_type(self._hints[name])))
        return without_null(kind)


def _check_names(names: list[str]) -> None:
    if twice := repeated(names):
        raise DataError(f'There are two columns named "{twice}", letter case aside. Rename one.')
    for name in names:
        if not name or legible(name) != name:
            raise DataError(f"A column cannot be named {name!r}. Rename it.")


def _stored(name: str, column: pa.ChunkedArray) -> pa.ChunkedArray:
    try:
        return _cast(name, column, storable(column.type))
    except Unfit as advice:
        raise DataError(
            f'The column "{name}" is of type {column.type}, which cannot be stored. {advice}'
        ) from None


def _cast(name: str, column: pa.ChunkedArray, kind: pa.DataType) -> pa.ChunkedArray:
    if column.null_count == len(column):
        return pa.nulls(len(column), kind)
    try:
        return column.cast(kind, safe=True)
    except ARROW_ERRORS as error:
        advice = ""
        if getattr(column.type, "unit", None) == "ns":
            advice = ' Times keep microseconds: round it, such as with .dt.floor("us").'
        raise DataError(
            f'The column "{name}" has a value that {label(kind)} cannot hold exactly '
            f"({str(error)[:300]}).{advice}"
        ) from None


def _recast(path: Path, schema: pa.Schema) -> Path:
    target = path.with_stem(f"{path.stem}-recast")
    with pq.ParquetFile(path) as source, pq.ParquetWriter(target, schema) as file:
        for batch in source.iter_batches(_GROUP_ROWS):
            columns = [_cast(each.name, batch[each.name], each.type) for each in schema]
            file.write_table(pa.table(columns, schema=schema))
    path.unlink()
    return target
