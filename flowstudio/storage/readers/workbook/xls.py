"""Workbooks as Excel saved them until 2003."""

import io
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from flowstudio.core.errors import DataError
from flowstudio.storage.readers.base import SourceFile
from flowstudio.storage.readers.workbook.book import (
    Book,
    Merge,
    Row,
    damaged,
    encrypted,
    unreadable,
)
from flowstudio.storage.readers.workbook.cells import (
    BOOLEANS,
    PLAIN,
    Cell,
    Kind,
    Style,
    number_cell,
    style_of,
)


class Xls(Book):
    format = "xls"

    def __init__(self, file: SourceFile) -> None:
        import xlrd

        self._file = file
        content = file.path.read_bytes()
        with self._blaming():
            self._check_streams(content)
            self._book = xlrd.open_workbook(
                file_contents=content,
                logfile=io.StringIO(),
                formatting_info=True,
                on_demand=True,
                ragged_rows=True,
            )
            self.sheets = self._book.sheet_names()
            states = zip(self.sheets, self._book._sheet_visibility, strict=True)
            self.hidden = frozenset(name for name, state in states if state)
            self._styles = {
                n: self._style(xf.format_key) for n, xf in enumerate(self._book.xf_list)
            }

    def merges(self, sheet: str) -> Sequence[Merge]:
        with self._blaming():
            ranges = self._book.sheet_by_name(sheet).merged_cells
        return [Merge(top + 1, below, left, past - 1) for top, below, left, past in ranges]

    def rows(self, sheet: str) -> Generator[Row]:
        with self._blaming():
            loaded = self._book.sheet_by_name(sheet)
        self._book.unload_sheet(sheet)
        for index in range(loaded.nrows):
            with self._blaming():
                every = map(self._cell, loaded.row(index))
                cells = {column: each for column, each in enumerate(every) if each}
            if cells:
                yield index + 1, cells

    def _cell(self, found: Any) -> Cell | None:
        import xlrd

        match found.ctype:
            case xlrd.XL_CELL_TEXT if found.value:
                return found.value, None, Kind.TEXT
            case xlrd.XL_CELL_NUMBER | xlrd.XL_CELL_DATE:
                style = self._styles.get(found.xf_index, PLAIN)
                return number_cell(found.value, style, bool(self._book.datemode))
            case xlrd.XL_CELL_BOOLEAN:
                return BOOLEANS[bool(found.value)]
            case xlrd.XL_CELL_ERROR:
                return None, xlrd.error_text_from_code.get(found.value, "#N/A"), Kind.ERROR
        return None

    def _style(self, number: int) -> Style:
        known = self._book.format_map.get(number)
        return style_of(number, known and known.format_str)

    def _check_streams(self, content: bytes) -> None:
        """Other Office files, and any encrypted workbook, come in the same kind of container."""
        from xlrd.compdoc import CompDoc

        container = CompDoc(content, logfile=io.StringIO())
        streams = {each.name.lower(): each for each in container.dirlist}
        if "encryptedpackage" in streams:
            raise encrypted(self._file)
        if not (stream := streams.get("workbook") or streams.get("book")):
            raise unreadable(self._file, "an Office file without sheets")
        # xlrd would follow a circle of short sectors until memory runs out.
        sector, seen = stream.first_SID, set()
        while stream.tot_size < container.min_size_std_stream and sector >= 0:
            if sector in seen:
                raise damaged(self._file)
            seen.add(sector)
            sector = container.SSAT[sector]

    @contextmanager
    def _blaming(self) -> Iterator[None]:
        try:
            yield
        except (DataError, MemoryError):
            raise
        except Exception as error:
            # xlrd meets damage with whatever exception its next step happens to raise.
            raise (encrypted if "encrypted" in str(error) else damaged)(self._file) from error
