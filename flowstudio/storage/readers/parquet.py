"""Parquet, whose columns come with types of their own."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from flowstudio.core.errors import DataError
from flowstudio.core.sources import ReadSettings
from flowstudio.core.types import Type, type_from_duckdb
from flowstudio.storage.readers.base import SourceFile, Workspace
from flowstudio.storage.readers.names import distinct_names
from flowstudio.storage.readers.paths import sql_path
from flowstudio.storage.readers.spellings import declared_tiers
from flowstudio.storage.readers.table import STRING, Conversion, Table, cell, shown

# These hold values that our type of the same kind does not.
_WIDER_THAN_OURS = {"ubigint", "hugeint", "uhugeint", "timestamp_ns", "timestamptz_ns", "time_ns"}
_AS_DUCKDB_WRITES = ReadSettings.model_construct(decimal_mark=".")


@dataclass(eq=False, kw_only=True)
class _ParquetTable(Table):
    types: Sequence[Any]
    """Each column's `DuckDBPyType`."""
    work: Workspace
    _stored: dict[int, Type] = field(default_factory=dict)

    def stored_type(self, column: int) -> Type:
        if column not in self._stored:
            ours = type_from_duckdb(self.types[column])
            fits = not _may_not_fit(self.types[column]) or not self._has_misfit(column, ours)
            self._stored[column] = ours if fits else STRING
        return self._stored[column]

    def conversion(self, column: int, wanted: Type) -> Conversion | None:
        found, name = self.types[column], cell(column)
        ours, filled = type_from_duckdb(found), f"{name} IS NOT NULL"
        cast = f"TRY_CAST({name} AS {wanted.sql()})"
        if found.id == "varchar":
            return super().conversion(column, wanted)
        if found.id == "blob" and wanted == STRING:
            return Conversion(f"try(decode({name}))", filled)
        if wanted == STRING or (wanted == ours and not _may_not_fit(found)):
            return Conversion(cast, filled)
        if wanted == ours or (wanted.nested and ours.nested):
            # A cast rounds, and drops fields of a struct. Casting back shows if it did.
            same = f"TRY_CAST({cast} AS {found}) IS NOT DISTINCT FROM {name}"
            return Conversion(f"CASE WHEN {same} THEN {cast} END", filled)
        if wanted.nested or ours.nested or wanted.kind == "binary":
            return Conversion(f"CAST(NULL AS {wanted.sql()})", filled)
        # By way of text, a change of type obeys the same rules as in any other file.
        spelling = declared_tiers(wanted, _AS_DUCKDB_WRITES)[0][0]
        return spelling.conversion(f"CAST({name} AS VARCHAR)")

    def error(self, row: int, column: int, problem: str) -> DataError:
        return DataError(f"{self.file.name}{f', row {row}' if row else ''}: {problem}")

    def _has_misfit(self, column: int, wanted: Type) -> bool:
        conversion = self.conversion(column, wanted)
        query = f"SELECT 1 FROM {self.rows} WHERE {conversion and conversion.misfit} LIMIT 1"
        return bool(self.work.cursor.execute(query).fetchall())


def open_parquet(file: SourceFile, settings: ReadSettings, work: Workspace) -> Table:
    path = sql_path(file.path, work)
    names = _names(file, path, work)
    cells = ", ".join(cell(column) for column in range(len(names)))
    rows = f"read_parquet({path}, hive_partitioning = false) AS file({cells})"
    described = work.cursor.execute(f"SELECT * FROM {rows} LIMIT 0").description
    return _ParquetTable(
        file=file,
        names=distinct_names(names),
        rows=rows,
        found={"format": "parquet"},
        types=[each[1] for each in described],
        work=work,
    )


def _names(file: SourceFile, path: str, work: Workspace) -> list[str]:
    """The names as written. DuckDB renames repeated ones, and may displace another in doing so."""
    query = f"SELECT name, coalesce(num_children, 0), precision FROM parquet_schema({path})"
    names: list[str] = []
    below = 0
    for name, children, precision in work.cursor.execute(query).fetchall()[1:]:
        if below:
            below -= 1
        else:
            names.append(name)
        below += children
        if precision and precision > 38:
            raise DataError(
                f"{file.name}: the column {shown(names[-1])} has decimals of {precision} digits, "
                "and at most 38 can be read without rounding. Save that column as text."
            )
    if not names:
        raise DataError(f"{file.name} has no columns. Save it again with its data.")
    return names


def _may_not_fit(found: Any) -> bool:
    if found.id in ("list", "array"):
        return _may_not_fit(found.children[0][1])
    if found.id in ("struct", "map"):
        return any(_may_not_fit(part) for _, part in found.children)
    return found.id in _WIDER_THAN_OURS
