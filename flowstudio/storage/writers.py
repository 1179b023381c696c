"""Writing a query's rows as a file for people and other programs."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from duckdb import DuckDBPyConnection

from flowstudio.core.errors import DataError
from flowstudio.core.quoting import quote_name, quote_text
from flowstudio.core.schema import Column, Schema
from flowstudio.core.types import Type

Format = Literal["csv", "json", "parquet", "xlsx"]

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_BATCH_CELLS = 50_000
_XLSX_ROWS, _XLSX_COLUMNS, _XLSX_TEXT = 1_048_575, 16_384, 32_767


def _csv(cursor: DuckDBPyConnection, query: str, schema: Schema, target: Path) -> None:
    """An apostrophe goes before text that a spreadsheet would run, as spreadsheets do it."""

    def inert(column: Column) -> str:
        value = quote_name(column.name)
        if column.type in ("string", "binary"):
            value = f"{value}::VARCHAR"
            starts = ", ".join(map(quote_text, _FORMULA_STARTS))
            number = rf"regexp_full_match({value}, '[+-][\d.,]*')"
            value = f"if(left({value}, 1) IN ({starts}) AND NOT {number}, '''' || {value}, {value})"
        header = f"'{column.name}" if column.name.startswith(_FORMULA_STARTS) else column.name
        return f"{value} AS {quote_name(header)}"

    rows = f"SELECT {', '.join(map(inert, schema))} FROM ({query})"
    cursor.execute(f"COPY ({rows}) TO {quote_text(str(target))} (FORMAT csv, HEADER)")


def _json(cursor: DuckDBPyConnection, query: str, schema: Schema, target: Path) -> None:
    members = [(each.name, quote_name(each.name), each.parsed_type) for each in schema]
    cursor.execute(f"SELECT {_json_object(members, 0)} FROM ({query})")
    with target.open("w", encoding="utf-8") as file:
        file.write("[")
        separator = ""
        while rows := cursor.fetchmany(1 + _BATCH_CELLS // len(schema)):
            file.write(separator + ",\n".join(text for (text,) in rows))
            separator = ",\n"
        file.write("]\n")


def _json_object(members: Iterable[tuple[str, str, Type]], depth: int) -> str:
    pairs = (
        f"{quote_text(json.dumps(name, ensure_ascii=False))} || ': ' || "
        + json_text(value, kind, depth)
        for name, value, kind in members
    )
    return f"'{{' || concat_ws(', ', {', '.join(pairs)}) || '}}'"


def json_text(value: str, kind: Type, depth: int = 0) -> str:
    """SQL for a value's JSON. Nested values are spelled part by part, by the same rules."""
    part = f"part{depth}"

    def joined(parts: str, each: str, brackets: str) -> str:
        texts = f"array_to_string(list_transform({parts}, lambda {part}: {each}), ', ')"
        return f"'{brackets[0]}' || coalesce({texts}, '') || '{brackets[1]}'"

    match kind.kind:
        case "list":
            text = joined(value, json_text(part, kind.parts[0], depth + 1), "[]")
        case "map":
            key = f"to_json(struct_extract({part}, 'key')::VARCHAR)::VARCHAR"
            entry = json_text(f"struct_extract({part}, 'value')", kind.parts[1], depth + 1)
            text = joined(f"map_entries({value})", f"{key} || ': ' || {entry}", "{}")
        case "struct":
            fields = (f"struct_extract({value}, {quote_text(name)})" for name in kind.names)
            text = _json_object(zip(kind.names, fields, kind.parts, strict=True), depth)
        case "decimal":  # DuckDB writes a half as .5, which is not JSON.
            text = rf"regexp_replace({value}::VARCHAR, '^(-?)\.', '\10.')"
        case "float":  # JSON has no NaN or infinity.
            text = f"if(isfinite({value}), to_json({value}), to_json({value}::VARCHAR))"
        case "timestamp":
            text = f"to_json(replace({value}::VARCHAR, ' ', 'T'))"
        case "timestamptz":
            iso = rf"regexp_replace(replace({value}::VARCHAR, ' ', 'T'), '[+-]\d\d$', '\0:00')"
            text = f"to_json({iso})"
        case _:
            text = f"to_json({value})"
    return f"if({value} IS NULL, 'null', ({text})::VARCHAR)"


def _parquet(cursor: DuckDBPyConnection, query: str, schema: Schema, target: Path) -> None:
    cursor.execute(f"COPY ({query}) TO {quote_text(str(target))} (FORMAT parquet)")


def _xlsx(cursor: DuckDBPyConnection, query: str, schema: Schema, target: Path) -> None:
    write_workbook(cursor, [("Sheet1", query, schema)], target)


def write_workbook(
    cursor: DuckDBPyConnection, sheets: Sequence[tuple[str, str, Schema]], target: Path
) -> None:
    """Each sheet is a name, a query and its schema."""
    from xlsxwriter import Workbook

    for _, query, schema in sheets:
        [(count,)] = cursor.execute(f"SELECT count(*) FROM ({query})").fetchall()
        if count > _XLSX_ROWS or len(schema) > _XLSX_COLUMNS:
            raise DataError(
                f"A sheet holds {_XLSX_ROWS:,} rows of {_XLSX_COLUMNS:,} columns, and this has "
                f"{count:,} of {len(schema):,}. Export it as CSV or Parquet."
            )
    options = {"constant_memory": True, "use_zip64": True, "tmpdir": str(target.parent)}
    with Workbook(str(target), options) as book:
        for name, query, schema in sheets:
            taken = [each.name for each in book.worksheets()]
            _fill_sheet(cursor, book, _sheet_name(name, taken), query, schema)


def _sheet_name(name: str, taken: Iterable[str]) -> str:
    """As Excel allows it."""
    stem = found = re.sub(r"[][:*?/\\]|^'|'$", "_", name[:31])
    others, number = {"history", *map(str.lower, taken)}, 1
    while found.lower() in others:
        number += 1
        found = f"{stem[:26]} {number}"
    return found


def _fill_sheet(
    cursor: DuckDBPyConnection, book: Any, name: str, query: str, schema: Schema
) -> None:
    cursor.execute(f"SELECT {', '.join(map(_xlsx_cell, schema))} FROM ({query})")
    sheet, bold = book.add_worksheet(name), book.add_format({"bold": True})
    sheet.freeze_panes(1, 0)
    patterns = {"date": "yyyy-mm-dd", "time": "hh:mm:ss", "timestamp": "yyyy-mm-dd hh:mm:ss"}
    styles = {kind: book.add_format({"num_format": each}) for kind, each in patterns.items()}
    for index, column in enumerate(schema):
        sheet.set_column(index, index, 20 if column.type == "timestamp" else 14)
        sheet.write_string(0, index, column.name, bold)
    line = 0
    while rows := cursor.fetchmany(1 + _BATCH_CELLS // len(schema)):
        for row in rows:
            line += 1
            for index, column in enumerate(schema):
                native, text = row[2 * index], row[2 * index + 1]
                _write_cell(sheet, line, index, column, native, text, styles.get(column.type))


def _xlsx_cell(column: Column) -> str:
    """Two values: the cell where a sheet can hold it exactly, and its text for where not."""
    value = quote_name(column.name)
    match column.parsed_type.kind:
        case "integer" | "decimal":
            digits = f"trim(regexp_replace({value}::VARCHAR, '[-.]', '', 'g'), '0')"
            native = f"if(length({digits}) <= 15, {value}::DOUBLE, NULL)"
        case "float":
            native = f"if(isfinite({value}), {value}, NULL)"
        case "date" | "timestamp":
            in_range = f"{value} >= '1900-03-01' AND {value} < '9999-12-31'"
            native = f"if({in_range} AND microsecond({value}) % 1000 = 0, {value}, NULL)"
        case "time":
            native = f"if({value} < '24:00:00' AND microsecond({value}) % 1000 = 0, {value}, NULL)"
        case "boolean":
            native = value
        case _:
            native = "NULL"
    return f"{native}, {value}::VARCHAR"


class _Unrounded(float):
    """XlsxWriter spells a number with 16 digits, and some floats need 17."""

    def __format__(self, spec: str) -> str:
        return repr(float(self)).upper().removesuffix(".0")


def _write_cell(
    sheet: Any, line: int, index: int, column: Column, native: object, text: str | None, style: Any
) -> None:
    if isinstance(native, float):
        sheet.write_number(line, index, _Unrounded(native))
    elif native is not None:
        sheet.write(line, index, native, style)
    elif text is not None:
        if len(text) > _XLSX_TEXT:
            raise DataError(
                f"Row {line} of {column.name} has {len(text):,} characters, and a cell holds "
                f"{_XLSX_TEXT:,}. Export it as CSV or Parquet."
            )
        sheet.write_string(line, index, text)


WRITERS: Mapping[Format, Callable[[DuckDBPyConnection, str, Schema, Path], None]] = {
    "csv": _csv,
    "json": _json,
    "parquet": _parquet,
    "xlsx": _xlsx,
}
