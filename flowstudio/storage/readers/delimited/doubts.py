"""Doubts about a separator, a header or a last row that may not be what it was taken for."""

import os
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from flowstudio.core.sources import ReadSettings
from flowstudio.storage.readers.base import SourceFile
from flowstudio.storage.readers.delimited.body import Body
from flowstudio.storage.readers.delimited.layout import Layout, is_figure
from flowstudio.storage.readers.delimited.records import Record, parse
from flowstudio.storage.readers.doubts import Doubt, which_header
from flowstudio.storage.readers.spellings.spelling import is_missing
from flowstudio.storage.readers.table import shown
from flowstudio.storage.readers.totals import HEAD, TAIL, LastRow, judge_totals

_SEPARATORS = {",": "Commas", ";": "Semicolons", "\t": "Tabs", "|": "Vertical bars"}
_TAIL_BYTES = 1 << 16


def header_doubts(
    file: SourceFile, layout: Layout, settings: ReadSettings, unit: str = "line"
) -> Iterator[str]:
    """`unit` is what the file's numbered rows are called."""
    header = layout.header
    where = f"{file.name}, {unit} {header.line}"

    def asking(warning: str, *others: Record) -> Doubt:
        return which_header(warning, {row.line: row.filled for row in (header, *others)}, unit)

    if layout.separator and layout.rival:
        yield Doubt(
            f"{file.name} was split at {shown(layout.separator)}, but {shown(layout.rival)} "
            "splits it evenly too. Set separator to say which is meant.",
            "What separates the columns?",
            {_SEPARATORS[each]: {"separator": each} for each in (layout.separator, layout.rival)},
        )
    if _has_units(layout):
        yield (
            f"{file.name}, {unit} {layout.rows[0].line}: the row has words where the rows below "
            "have numbers. It was kept, so those columns are text. If it holds units, remove it."
        )
    if settings.header_row:
        return
    has_figures = layout.has_figures
    clear_title = layout.set_apart and len(layout.titles) < 3
    if layout.titles and not clear_title and not has_figures:
        yield asking(
            f"{where}: this was taken for the header, and what is above it for a title. "
            "Set header_row to confirm or change that.",
            *layout.titles[:4],
        )
    elif layout.rows and _has_figures(header) and _shape(header) == _shape(layout.rows[0]):
        yield asking(
            f"{where}: this was taken for the header, but looks like a row of data. "
            f"Add a {unit} of column names above it, or set header_row to confirm it."
        )
    elif has_figures and (better := _fuller_header(layout)):
        yield asking(
            f"{where}: the header leaves columns unnamed, and {unit} {better.line} looks more "
            f"like one. If the column names are there, set header_row to {better.line}.",
            better,
        )
    elif not layout.separator and layout.rival:
        yield asking(
            f"{file.name} was read as one column, since line {header.line} has no separator, but "
            f"most rows hold {shown(layout.rival)}. Set header_row to the line with the column "
            "names, to confirm or change that.",
            *[row for row in layout.rows if layout.rival in "".join(row.filled)][:1],
        )


def _has_units(layout: Layout) -> bool:
    if len(layout.rows) < 3 or layout.width < 2 or _fuller_header(layout):
        return False
    first, *below = layout.rows
    words = [n for n, text in enumerate(first.cells) if text and not is_missing(text)]
    full = [row.cells for row in below if len(row.cells) >= len(first.cells)]
    numeric = [n for n in words if full and all(is_figure((row[n] or "").strip()) for row in full)]
    return bool(numeric) and not any(_shape(first)) and len(numeric) * 2 > len(words)


def _has_figures(row: Record) -> bool:
    return any(map(is_figure, row.filled))


def _shape(row: Record) -> list[bool]:
    return [bool(re.match(r"[-+]?\d", text)) for text in row.filled]


def _fuller_header(layout: Layout) -> Record | None:
    # One unnamed column is ordinary: data frames are saved with such an index.
    named = len(layout.header.filled)
    for row in layout.rows[:10]:
        if len(row.filled) == layout.width > named + 1 and not any(_shape(row)):
            return row
    return None


def last_row(body: Body, layout: Layout, rows: str, settings: ReadSettings) -> LastRow:
    head = [row.cells[: body.width] for row in layout.rows[:HEAD]]
    count = len(layout.rows) - body.skip_footer

    def judged(last: Iterable[Record]) -> LastRow:
        tail = [row.cells[: body.width] for row in last]
        return judge_totals(body.file, head, tail, count, rows, settings, body.work)

    lines = _last_lines(body)
    verdict = judged(lines)
    # A quote may close a cell that began on an earlier line.
    if verdict != LastRow() and any('"' in text for line in lines for text in line.filled):
        return judged(deque(body.records(), TAIL))
    return verdict


def _last_lines(body: Body) -> list[Record]:
    """Read from the end, so a row of several lines is seen in pieces."""
    with body.file.path.open("rb") as stream:
        stream.seek(max(0, stream.seek(0, os.SEEK_END) - _TAIL_BYTES))
        lines = stream.read().splitlines()[1:]
    rows = (
        next(parse([line.decode(errors="replace")], body.separator)) for line in reversed(lines)
    )
    filled = (row for row in rows if not row.blank)
    return list(islice(filled, body.skip_footer, body.skip_footer + TAIL))[::-1]
