"""Giving DuckDB the rows as text: from the file itself if it is regular, else from a tidy copy."""

import codecs
import json
import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import duckdb

from flowstudio.core.quoting import quote_text
from flowstudio.storage.readers import shelf
from flowstudio.storage.readers.delimited.body import Body
from flowstudio.storage.readers.delimited.encoding import chunks
from flowstudio.storage.readers.delimited.records import SPACES
from flowstudio.storage.readers.paths import scratch_file, sql_path
from flowstudio.storage.readers.table import cell

_NO_SEPARATOR = "\x1f"
_LINE_BYTES = 2_000_000
# DuckDB drops the quotes from "a" "b", and keeps those of a quoted cell after two spaces.
_LOOSE_QUOTE = re.compile(rb' "(?:(?<=  ")|(?<=" "))')
# Among CRLF line ends, it can lose a space that follows a lone CR.
_LONE_CR = re.compile(rb"\r[^\n]")


@dataclass(frozen=True)
class Staged:
    rows: str
    unused: frozenset[int]
    warnings: tuple[str, ...] = ()


def stage(body: Body) -> Staged:
    return _as_it_is(body) or _tidied(body)


def without_last_rows(staged: Staged, body: Body, dropped: int) -> Staged:
    """`body` lacks them already. Staging it anew would parse the whole file in Python."""
    if staged.warnings or body.named_width < body.width:
        return stage(body)  # They may be the only short ones, or alone in an unnamed column.
    [(count,)] = body.work.cursor.execute(f"SELECT count(*) FROM {staged.rows}").fetchall()
    return Staged(f"(FROM {staged.rows} LIMIT {count - dropped})", staged.unused)


def _as_it_is(body: Body) -> Staged | None:
    separator = body.separator or _NO_SEPARATOR
    odd_separator = separator == " " or not separator.isascii() or separator == "\\"
    if body.skip_footer or odd_separator or body.spaced:
        return None
    dialect = (separator, body.header, body.trailing, body.named_width)
    place = shelf.place(body.file, body.work, dialect)
    unused = _recalled(place)
    if unused is None and _would_be_misread(body):
        return None
    path = body.file.path if _has_plain_header(body) else _with_plain_header(body)
    options = f"header = true, delim = {quote_text(separator)}"
    if unused is None:
        if (unused := _unused(body, path, options)) is None:
            return None
        _remember(place, unused, body)
    rows = f"(FROM {_scan(body, path, options)} WHERE NOT {_blank(body.width)})"
    return Staged(rows, frozenset(unused))


def _recalled(place: Path | None) -> list[int] | None:
    """The unused columns of a file that was found to be regular."""
    with suppress(FileNotFoundError):
        return json.loads(place.with_suffix(".json").read_text()) if place else None
    return None


def _remember(place: Path | None, unused: list[int], body: Body) -> None:
    if place:
        with suppress(OSError):
            (made := scratch_file(body.work)).write_text(json.dumps(unused))
            shelf.put(made, place.with_suffix(".json"))


def _unused(body: Body, path: Path, options: str) -> list[int] | None:
    """The columns with neither name nor values. None if DuckDB finds the file irregular."""
    unnamed = range(body.named_width, body.width)
    # DuckDB overlooks surplus cells that are null, so for this check an empty cell is not.
    strict = options if body.trailing else f"{options}, nullstr = {quote_text(chr(10))}"
    counts = ["count(*)", *(f"count(nullif({cell(column)}, ''))" for column in unnamed)]
    try:
        [(_, *filled)] = body.work.cursor.execute(
            f"SELECT {', '.join(counts)} FROM {_scan(body, path, strict)}"
        ).fetchall()
    except (duckdb.InvalidInputException, duckdb.NotImplementedException, UnicodeDecodeError):
        return None
    return [column for column, count in zip(unnamed, filled, strict=True) if not count]


def _blank(width: int) -> str:
    """`Record.blank` in SQL. The first cell settles it for most rows."""
    cells = ", ".join(cell(column) for column in range(width))
    return (
        "CASE WHEN c0 >= '!' AND NOT starts_with(c0, chr(160)) THEN false "
        f"WHEN list_contains([{cells}], '') THEN false "
        f"ELSE trim(concat({cells}), {quote_text(SPACES)}) = '' END"
    )


def _would_be_misread(body: Body) -> bool:
    before = b""
    for chunk in chunks(body.file, body.work):
        text = before + chunk
        if (b'"' in text and _LOOSE_QUOTE.search(text)) or (
            b"\r" in text and _LONE_CR.search(text)
        ):
            return True
        before = chunk[-2:]
    return False


def _has_plain_header(body: Body) -> bool:
    """Whether DuckDB will skip the header and nothing else.

    It does not count physical lines, and misses an opening quote behind a byte-order mark.
    """
    with body.file.path.open("rb") as stream:
        marked = stream.read(4) == codecs.BOM_UTF8 + b'"'
    header = body.header
    return header.last_line == 1 and not marked and '"' not in "".join(header.filled)


def _with_plain_header(body: Body) -> Path:
    path = scratch_file(body.work)
    names = (body.separator or "").join("x" * body.width)
    with (
        body.file.path.open(encoding="utf-8", newline="") as text,
        path.open("w", encoding="utf-8", newline="") as output,
    ):
        last = next(islice(text, body.header.last_line - 1, None), "")
        output.write(names + last[len(last.rstrip("\r\n")) :])
        while chunk := text.read(1 << 20):
            body.work.check()
            output.write(chunk)
    return path


def _tidied(body: Body) -> Staged:
    width, named = body.width, body.named_width
    unused = set(range(named, width))
    short = first_short = longest = 0
    path = scratch_file(body.work)
    with path.open("wb") as output:
        # DuckDB takes the first line break that it meets for the line end, even inside quotes.
        output.write(b"x" + b"," * (width - 1) + b"\n")
        for record in body.records():
            cells = record.cells
            if len(cells) < named:
                short, first_short = short + 1, first_short or record.line
            if unused:
                unused -= {column for column in range(named, len(cells)) if cells[column]}
            texts = ["" if text is None else '"' + text.replace('"', '""') + '"' for text in cells]
            line = ",".join(texts) + "," * (width - len(cells)) + "\n"
            longest = max(longest, output.write(line.encode()))
    options = "header = true, delim = ',', parallel = false"
    if longest >= _LINE_BYTES:
        options += f", max_line_size = {longest + 16}, buffer_size = {2 * longest + 32}"
    warnings: tuple[str, ...] = ()
    if short:
        others = f", as do {short - 1} more" if short > 1 else ""
        warnings = (
            f"{body.file.name}, line {first_short}: the row has fewer cells than the header"
            f"{others}. Short rows are filled with nulls.",
        )
    return Staged(_scan(body, path, options), frozenset(unused), warnings)


def _scan(body: Body, path: Path, options: str) -> str:
    columns = ", ".join(f"{cell(column)}: 'VARCHAR'" for column in range(body.width))
    return (
        f"read_csv({sql_path(path, body.work)}, columns = {{{columns}}}, {options}, "
        "auto_detect = false, hive_partitioning = false, compression = 'none', "
        "strict_mode = true, quote = '\"', escape = '\"', allow_quoted_nulls = false)"
    )
