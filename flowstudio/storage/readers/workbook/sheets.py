"""Choosing the sheet to read."""

from contextlib import closing

from flowstudio.core.errors import DataError, suggestion
from flowstudio.storage.readers.base import SourceFile
from flowstudio.storage.readers.doubts import Doubt
from flowstudio.storage.readers.names import as_matched, listed
from flowstudio.storage.readers.table import shown
from flowstudio.storage.readers.workbook.book import Book, Row
from flowstudio.storage.readers.workbook.cells import Kind

_MOST_CHOICES = 100


def is_blank(row: Row) -> bool:
    return all(kind is Kind.TEXT and not (text or "").strip() for text, _, kind in row[1].values())


def choose_sheet(file: SourceFile, book: Book, wanted: str | None) -> tuple[str, tuple[str, ...]]:
    """With a doubt, if it was one of several that might be meant."""
    if wanted:
        return _named(file, book, wanted), ()
    filled = [sheet for sheet in book.sheets if _has_data(book, sheet)]
    if not filled:
        raise DataError(f"{file.name} is empty: none of its sheets has data.")
    first, *others = sorted(filled, key=book.hidden.__contains__)
    if not others:
        return first, ()
    doubt = Doubt(
        f"{file.name}: only the sheet {shown(first)} was read, and there is also data in "
        f"{listed(others)}. Set sheet to confirm or change that.",
        "Which sheet holds the data?",
        {
            sheet + " (hidden)" * (sheet in book.hidden): {"sheet": sheet}
            for sheet in [first, *others][:_MOST_CHOICES]
        },
    )
    return first, (doubt,)


def _named(file: SourceFile, book: Book, wanted: str) -> str:
    if wanted in book.sheets:
        return wanted
    for sheet in book.sheets:
        if as_matched(sheet) == as_matched(wanted):
            return sheet
    raise DataError(
        f"{file.name} has no sheet {shown(wanted)}, but {listed(book.sheets) or 'none at all'}."
        f"{suggestion(wanted, book.sheets)} Correct the setting sheet, or rename the sheet.",
        field="source.sheet",
    )


def _has_data(book: Book, sheet: str) -> bool:
    with closing(book.rows(sheet)) as rows:
        return not all(map(is_blank, rows))
