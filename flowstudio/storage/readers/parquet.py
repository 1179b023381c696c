"""Parquet, whose columns come with types of their own."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import duckdb

from flowstudio.core import limits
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
    untyped: frozenset[int]
    """Columns whose writer saw only nulls. They pass for empty text, which fits any type."""
    work: Workspace
    _stored: dict[int, Type] = field(default_factory=dict)

    def stored_type(self, column: int) -> Type | None:
        if column in self.untyped:
            return None
        if column not in self._stored:
            ours = type_from_duckdb(self.types[column])
            fits = not _may_not_fit(self.types[column]) or not self._has_misfit(column, ours)
            self._stored[column] = ours if fits else STRING
        return self._stored[column]

    def conversion(self, column: int, wanted: Type) -> Conversion | None:
        found, name = self.types[column], cell(column)
        ours, filled = type_from_duckdb(found), f"{name} IS NOT NULL"
        cast = f"TRY_CAST({name} AS {wanted.sql()})"
        if found.id == "varchar" or column in self.untyped:
            return super().conversion(column, wanted)
        if found.id == "blob" and wanted == STRING:
            return Conversion(f"try(decode({name}))", filled)
        if wanted == STRING or (wanted == ours and not _may_not_fit(found)):
            return Conversion(cast, filled)
        if wanted == ours or (wanted.nested and ours.nested):
            # A cast rounds, and drops fields of a struct. Casting back shows if it did.
            same = f"TRY_CAST({cast} AS {found}) IS NOT DISTINCT FROM {name}"
            if wanted == ours or self._binds(same):
                return Conversion(f"CASE WHEN {same} THEN {cast} END", filled)
        if wanted.nested or ours.nested or wanted.kind == "binary":
            return Conversion(f"CAST(NULL AS {wanted.sql()})", filled)
        # By way of text, a change of type obeys the same rules as in any other file.
        spelling = declared_tiers(wanted, _AS_DUCKDB_WRITES)[0][0]
        return spelling.conversion(f"CAST({name} AS VARCHAR)")

    def error(self, row: int, column: int, problem: str) -> DataError:
        return DataError(f"{self.file.name}{f', row {row}' if row else ''}: {problem}")

    def _binds(self, expression: str) -> bool:
        try:
            self.work.cursor.execute(f"DESCRIBE SELECT {expression} FROM {self.rows}").fetchall()
        except duckdb.BinderException:
            return False
        return True

    def _has_misfit(self, column: int, wanted: Type) -> bool:
        conversion = self.conversion(column, wanted)
        query = f"SELECT 1 FROM {self.rows} WHERE {conversion and conversion.misfit} LIMIT 1"
        return bool(self.work.cursor.execute(query).fetchall())


def open_parquet(file: SourceFile, settings: ReadSettings, work: Workspace) -> Table:
    path = sql_path(file.path, work)
    names, has_int96 = _columns(file, path, work)
    limits.check_columns(file.name, len(names))
    has_large_chunks = _check_size(file, path, work)
    cells = ", ".join(cell(column) for column in range(len(names)))

    def scan(int96: str) -> str:
        options = f"hive_partitioning = false, int96_as = '{int96}'"
        return f"read_parquet({path}, {options}) AS file({cells})"

    rows = scan("timestamp")
    if has_int96 and _needs_nanoseconds(file, scan("timestamp_ns"), rows, work):
        rows = scan("timestamp_ns")
    types = _types(rows, work)
    if has_large_chunks:
        _check_cells(file, rows, types, work)
    untyped = frozenset(n for n, found in enumerate(types) if found.id == "null")
    if untyped:
        as_text = ", ".join(f"CAST({cell(n)} AS VARCHAR) AS {cell(n)}" for n in untyped)
        rows = f"(SELECT * REPLACE ({as_text}) FROM {rows})"
    return _ParquetTable(
        file=file,
        names=distinct_names(names),
        rows=rows,
        found={"format": "parquet"},
        types=types,
        untyped=untyped,
        work=work,
    )


def _check_size(file: SourceFile, path: str, work: Workspace) -> bool:
    """Gives whether a column chunk is large enough to hold too long a value."""
    # A run of equal values takes next to no room even when decompressed, so each counts as a byte.
    [(size, largest)] = work.cursor.execute(
        "SELECT sum(greatest(total_uncompressed_size, num_values)), max(total_uncompressed_size) "
        f"FROM parquet_metadata({path})"
    ).fetchall()
    limits.check_unpacked(file.name, size or 0, file.path.stat().st_size)
    return bool(largest and largest > limits.MAX_CELL_CHARACTERS)


def _check_cells(file: SourceFile, rows: str, types: Sequence[Any], work: Workspace) -> None:
    measures = {"varchar": "length", "blob": "octet_length"}
    sizes = [f"max({measures[t.id]}({cell(n)}))" for n, t in enumerate(types) if t.id in measures]
    if sizes:
        [longest] = work.cursor.execute(f"SELECT {', '.join(sizes)} FROM {rows}").fetchall()
        limits.check_cell(file.name, max(each or 0 for each in longest))


def _types(rows: str, work: Workspace) -> list[Any]:
    return [each[1] for each in work.cursor.execute(f"FROM {rows} LIMIT 0").description]


def _needs_nanoseconds(file: SourceFile, fine: str, coarse: str, work: Workspace) -> bool:
    """Old-style timestamps can be read with all their years or all their digits, but not both."""
    pairs = enumerate(zip(_types(fine, work), _types(coarse, work), strict=True))
    texts = ", ".join(f"CAST({cell(n)} AS VARCHAR)" for n, (one, other) in pairs if one != other)
    [(has_digits, lost_years)] = work.cursor.execute(
        r"SELECT bool_or(regexp_matches(t, ':\d\d\.\d{7}')), bool_or(contains(t, 'infinity')) "
        f"FROM (SELECT concat({texts}) AS t FROM {fine})"
    ).fetchall()
    if has_digits and lost_years:
        raise DataError(
            f"{file.name} has INT96 timestamps with nanoseconds, and others outside the years "
            "1678 to 2261, which cannot be read together. Save it with timestamps in microseconds."
        )
    return bool(has_digits)


def _columns(file: SourceFile, path: str, work: Workspace) -> tuple[list[str], bool]:
    """The names as written, and whether any timestamps are old-style.

    DuckDB renames repeated names, and may displace another in doing so.
    """
    fields = work.cursor.execute(
        "SELECT name, type, coalesce(num_children, 0), precision, repetition_type = 'REPEATED' "
        f"FROM parquet_schema({path})"
    ).fetchall()[1:]
    names: list[str] = []
    depths: list[int] = []  # Of the fields that are still to come within the present column.
    for name, _, children, precision, repeated in fields:
        if not depths:
            names.append(name)
        depth = depths.pop() if depths else 0
        limits.check_nesting(file.name, depth)
        # A list or a map is two groups, of which the inner one is repeated.
        depths += [depth + (not repeated)] * children
        if precision and precision > 38:
            raise DataError(
                f"{file.name}: the column {shown(names[-1])} has decimals of {precision} digits, "
                "and at most 38 can be read without rounding. Save that column as text."
            )
    return names, any(stored == "INT96" for _, stored, *_ in fields)


def _may_not_fit(found: Any) -> bool:
    if found.id in ("list", "array"):
        return _may_not_fit(found.children[0][1])
    if found.id in ("struct", "map"):
        return any(_may_not_fit(part) for _, part in found.children)
    return found.id in _WIDER_THAN_OURS
