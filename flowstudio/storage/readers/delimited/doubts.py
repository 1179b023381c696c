"""Warnings about a header or a last row that may not be what it was taken for."""

import os
import re
from collections.abc import Iterator

from flowstudio.core.sources import ReadSettings
from flowstudio.storage.readers.base import SourceFile
from flowstudio.storage.readers.delimited.body import Body
from flowstudio.storage.readers.delimited.layout import Layout, is_figure
from flowstudio.storage.readers.delimited.records import Record, parse
from flowstudio.storage.readers.delimited.staging import Staged
from flowstudio.storage.readers.spellings.spelling import is_missing
from flowstudio.storage.readers.table import cell, shown

_TOTAL = re.compile(
    r"(?:grand |sub-?|overall )?"
    r"(?:total(?:s|e|es|t)?|totaal|sum|summe|summa|suma|somme|gesamt(?:summe|ergebnis)?"
    r"|insgesamt|итого|всего|合計|合计|总计)\b[\s:.]*(.*)",
    re.IGNORECASE,
)
_TAIL_BYTES = 1 << 16


def header_doubts(file: SourceFile, layout: Layout, settings: ReadSettings) -> Iterator[str]:
    header = layout.header
    where = f"{file.name}, line {header.line}"
    if layout.separator and layout.rival:
        yield (
            f"{file.name} was split at {shown(layout.separator)}, but {shown(layout.rival)} "
            "splits it evenly too. Set separator to say which is meant."
        )
    if _has_units(layout):
        yield (
            f"{file.name}, line {layout.rows[0].line}: the row has words where the rows below have "
            "numbers. It was kept, so those columns are text. If it holds units, remove it."
        )
    if settings.header_row:
        return
    has_figures = layout.has_figures
    clear_title = layout.set_apart and len(layout.titles) < 3
    if layout.titles and not clear_title and not has_figures:
        yield (
            f"{where}: this was taken for the header, and what is above it for a title. "
            "Set header_row to confirm or change that."
        )
    elif layout.rows and _has_figures(header) and _shape(header) == _shape(layout.rows[0]):
        yield (
            f"{where}: this was taken for the header, but looks like a row of data. "
            "Add a line of column names above it, or set header_row to confirm it."
        )
    elif has_figures and (better := _fuller_header(layout)):
        yield (
            f"{where}: the header leaves columns unnamed, and line {better.line} looks more like "
            f"one. If the column names are there, set header_row to {better.line}."
        )
    elif not layout.separator and layout.rival:
        yield (
            f"{file.name} was read as one column, since line {header.line} has no separator, but "
            f"most rows hold {shown(layout.rival)}. Set header_row to the line with the column "
            "names, to confirm or change that."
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


def total_doubts(body: Body, layout: Layout, staged: Staged) -> Iterator[str]:
    if len(layout.rows) < 2 or not (last := _last_row(body)):
        return
    if _labelled_total(last) or (len(layout.rows) > 2 and _sums_up(last, body, staged)):
        yield (
            f"{body.file.name}: the last row, which begins with {shown(last.filled[0])}, looks "
            f"like a total. It was kept. To drop it, set skip_footer to {body.skip_footer + 1}."
        )


def _last_row(body: Body) -> Record | None:
    """Read from the end, so a last row of several lines is seen only in part."""
    with body.file.path.open("rb") as stream:
        stream.seek(max(0, stream.seek(0, os.SEEK_END) - _TAIL_BYTES))
        lines = stream.read().splitlines()[1:]
    rows = (
        next(parse([line.decode(errors="replace")], body.separator)) for line in reversed(lines)
    )
    for count, row in enumerate(row for row in rows if not row.blank):
        if count == body.skip_footer:
            return row if row.filled else None
    return None


def _labelled_total(row: Record) -> bool:
    label = _TOTAL.fullmatch(row.filled[0])
    if not label or not any(re.search(r"\d", text) for text in row.filled[1:]):
        return False
    # "Total sales" beside gaps is a total; "Total Recall" in a full row is a film.
    return not label[1] or len(row.filled) < len(row.cells)


def _sums_up(row: Record, body: Body, staged: Staged) -> bool:
    """Whether a row without a label holds the sum of a column above it."""
    if row.cells[0] or not all(map(is_figure, row.filled)):
        return False
    # The last row is in the sum too, which makes that twice the total.
    tests = [
        f"abs(sum(TRY_CAST(replace({cell(column)}, ',', '.') AS DOUBLE)) / {2 * total} - 1) < 1e-9"
        for column, text in enumerate(row.cells[: body.width])
        if re.fullmatch(r"-?[0-9]{1,18}([.,][0-9]{1,18})?", text or "")
        and (total := float((text or "").replace(",", ".")))
    ]
    query = f"SELECT {' OR '.join(tests)} FROM {staged.rows}"
    return bool(tests and body.work.cursor.execute(query).fetchall()[0][0])
