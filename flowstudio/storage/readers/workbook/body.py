"""Staging the rows below a sheet's header, and noting what is odd about them."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from flowstudio.core import limits
from flowstudio.storage.readers.base import SourceFile
from flowstudio.storage.readers.spellings.spelling import is_missing
from flowstudio.storage.readers.spool import Spool
from flowstudio.storage.readers.totals import HEAD, TAIL
from flowstudio.storage.readers.workbook.book import Merge, Row, letters
from flowstudio.storage.readers.workbook.cells import Cell, Kind
from flowstudio.storage.readers.workbook.header import Header

_ODD = (Kind.ERROR, Kind.UNCALCULATED, Kind.PLACEHOLDER)


@dataclass
class SheetColumn:
    slot: int
    """Its place in the spool, where columns come in the order in which they turn up."""
    first_row: int = 0
    kinds: set[Kind] = field(default_factory=set)
    """Without text that stands for a missing value."""


class Body:
    def __init__(self, sheet: SourceFile, header: Header) -> None:
        self._sheet, self._header = sheet, header
        self.columns = {each: SheetColumn(slot) for slot, each in enumerate(sorted(header.names))}
        self.count = 0
        self.head: list[Row] = []
        self.tail: deque[Row] = deque(maxlen=TAIL)
        self._odd: dict[Kind, tuple[int, int, Cell]] = {}
        """The row, column and content of the first such cell."""
        self._counts: Counter[Kind] = Counter()

    def stage(self, rows: Iterable[Row], skip_footer: int, spool: Spool) -> None:
        held: deque[Row] = deque()
        for row in rows:
            held.append(row)
            if len(held) > skip_footer:
                self.tail.append(held.popleft())
                self._add(*self.tail[-1], spool)
                if self.count < HEAD:
                    self.head.append(self.tail[-1])
                self.count += 1

    def _add(self, row: int, cells: dict[int, Cell], spool: Spool) -> None:
        columns = self.columns
        if not cells.keys() <= columns.keys():
            for place in sorted(cells.keys() - columns.keys()):
                if cells[place][2] is not Kind.TEXT or (cells[place][0] or "").strip():
                    columns[place] = SheetColumn(len(columns), row)
            limits.check_columns(self._sheet.name, len(columns))
        texts: list[str | None] = [None] * len(columns)
        forms, size = texts.copy(), 0
        for place, cell in cells.items():
            if not (column := columns.get(place)):
                continue
            text, form, kind = cell
            texts[column.slot], forms[column.slot] = text, form
            size += len(text or "")
            if kind in _ODD:
                self._odd.setdefault(kind, (row, place, cell))
                self._counts[kind] += 1
            elif kind not in column.kinds and (kind is not Kind.TEXT or not is_missing(text or "")):
                column.kinds.add(kind)
        spool.add(row, texts, size, forms)

    def warnings(self, merges: Sequence[Merge]) -> Iterator[str]:
        for kind, (row, column, cell) in self._odd.items():
            count = self._counts[kind]
            where = f"{self._sheet.name}, cell {letters(column)}{row}"
            more = f", like {count - 1:,} more" if count > 1 else ""
            if kind is Kind.ERROR:
                yield (
                    f"{where} holds an error ({cell[1]}){more}. Errors are read as null, "
                    "and in a column of text as they are shown."
                )
            else:
                what = "no result" if kind is Kind.UNCALCULATED else "0 for a result"
                yield (
                    f"{where} holds a formula that was saved with {what}{more}, and is read as "
                    f"{'null' if kind is Kind.UNCALCULATED else '0'}. To get the results, open the "
                    "workbook in a spreadsheet program, recalculate it and save it."
                )
        below = [each for each in merges if self._header.row < each.top < each.bottom]
        if tall := [each for each in below if self.tail and each.top <= self.tail[-1][0]]:
            first = min(tall)
            yield (
                f"{self._sheet.name}, cell {letters(first.left)}{first.top} is merged with the "
                f"rows below it{f', like {len(tall) - 1:,} more' if len(tall) > 1 else ''}. "
                "Only the first of such rows has the value, and the others have null."
            )
        last_named = max(self._header.names, default=0)
        if beyond := [(c.first_row, n) for n, c in self.columns.items() if n > last_named]:
            row, column = min(beyond)
            yield (
                f"{self._sheet.name}, cell {letters(column)}{row} has a value to the right of the "
                "header. Such columns are named after their position."
            )
