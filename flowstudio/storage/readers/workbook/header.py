"""A sheet's header: found as in delimited text, and joined where merged cells give it levels."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from flowstudio.core.errors import DataError
from flowstudio.core.sources import ReadSettings
from flowstudio.storage.readers.base import SourceFile
from flowstudio.storage.readers.delimited.doubts import header_doubts
from flowstudio.storage.readers.delimited.layout import Layout, below_titles, is_figure
from flowstudio.storage.readers.delimited.records import Record
from flowstudio.storage.readers.doubts import which_header
from flowstudio.storage.readers.workbook.book import Merge, Row
from flowstudio.storage.readers.workbook.cells import Kind

_HEAD_ROWS = 120
_MOST_LEVELS = 4


@dataclass(frozen=True)
class Header:
    row: int
    """Of several levels, the lowest."""
    names: Mapping[int, str]
    """By the sheet's column, for those that have one."""
    warnings: tuple[str, ...]


def split_header(
    sheet: SourceFile, rows: Iterator[Row], merges: Sequence[Merge], settings: ReadSettings
) -> tuple[Header, Iterator[Row]]:
    """The header, and the rows below it. Messages begin with the name of `sheet`."""
    head = _head(sheet, rows, settings.header_row)
    levels, records = _Levels(head, merges), _records(head)
    if settings.header_row:
        bottom = next(n for n, row in enumerate(head) if row[0] == settings.header_row)
        found = bottom
    else:
        first = below_titles(Layout("\t", records[0], (), records[1:])).header
        found = bottom = records.index(first)
        while bottom + 1 < min(len(head), found + _MOST_LEVELS) and levels.goes_on(bottom):
            bottom += 1
    top = bottom
    while top > max(0, bottom + 1 - _MOST_LEVELS) and levels.are_linked(top - 1):
        top -= 1
    if top == bottom or settings.header_row:
        titles = () if settings.header_row else records[:top]
        layout = Layout("\t", records[bottom], titles, records[bottom + 1 :])
        warnings = tuple(header_doubts(sheet, layout, settings, "row"))
    else:
        doubt = which_header(
            f"{sheet.name}: rows {head[top][0]} to {head[bottom][0]} were joined into the column "
            "names, since merged cells link them. Set header_row to the last row of the names, "
            "to confirm or change that.",
            {row.line: row.filled for row in records[top : bottom + 1]},
            "row",
        )
        warnings = (doubt,)
    header = Header(head[bottom][0], levels.names(top, bottom), warnings)
    return header, chain(head[bottom + 1 :], rows)


def _head(sheet: SourceFile, rows: Iterator[Row], header_row: int | None) -> list[Row]:
    above: deque[Row] = deque(maxlen=_MOST_LEVELS)
    for row in rows:
        above.append(row)
        if row[0] >= (header_row or 0):
            break
    if header_row and (not above or above[-1][0] != header_row):
        raise DataError(
            f"{sheet.name}, row {header_row}: header_row points here, but the row is blank or "
            "past the end. Correct it.",
            line=header_row,
        )
    if not above:
        raise DataError(f"{sheet.name} is empty. It needs at least a row of column names.")
    return [*above, *islice(rows, _HEAD_ROWS)]


def _records(head: Sequence[Row]) -> list[Record]:
    """Without the columns that none of them uses, such as a margin."""
    used = sorted({column for _, cells in head for column in cells})
    return [
        Record(row, row, [(cells[n][0] or cells[n][1]) if n in cells else None for n in used])
        for row, cells in head
    ]


class _Levels:
    """The first rows, by their index, with the merged cells among them."""

    def __init__(self, head: Sequence[Row], merges: Sequence[Merge]) -> None:
        self._head = head
        self._merges = [each for each in merges if head[0][0] <= each.top <= head[-1][0]]
        self._texts = {
            row: {
                n: text for n, each in cells.items() if (text := (each[1] or each[0] or "").strip())
            }
            for row, cells in head
        }

    def are_linked(self, index: int) -> bool:
        """Whether this row groups the columns of the next, or shares a cell with it."""
        upper, lower = self._head[index][0], self._head[index + 1][0]
        above, below = self._texts[upper], self._texts[lower]
        if lower != upper + 1 or not below:
            return False
        merges = [each for each in self._merges if each.top <= upper <= each.bottom]
        merges = [each for each in merges if each.left in self._texts.get(each.top, ())]
        if any(each.bottom > upper for each in merges):
            return True
        starts = {each.left for each in merges}
        # A title is merged too. It begins with the table, alone or beside a note such as a date.
        notes = (above.keys() - starts) & below.keys()
        if starts and min(starts) <= min(below) and (len(above) == 1 or notes):
            return False
        return any(sum(each.left <= n <= each.right for n in below) > 1 for each in merges)

    def goes_on(self, index: int) -> bool:
        """Whether the next row holds names too, and is not the first row of data."""
        cells = self._head[index + 1][1].values()
        has_data = any(kind is not Kind.TEXT and is_figure(text or "") for text, _, kind in cells)
        return not has_data and self.are_linked(index)

    def names(self, top: int, bottom: int) -> dict[int, str]:
        parts: dict[int, list[str]] = {}
        for row, _ in self._head[top : bottom + 1]:
            texts = dict(self._texts[row])
            for each in self._merges:
                if each.top == row and each.left in texts:
                    texts |= dict.fromkeys(range(each.left, each.right + 1), texts[each.left])
            for column, text in texts.items():
                parts.setdefault(column, []).append(text)
        own = {column for row, _ in self._head[top:] for column in self._texts[row]}
        # A name that is merged only for room does not make a column of the empty one beside it.
        return {column: " ".join(each) for column, each in parts.items() if column in own}
