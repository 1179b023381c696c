"""A workbook, as each kind of file presents it."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Sequence
from typing import NamedTuple

from flowstudio.core.errors import DataError
from flowstudio.storage.readers.base import SourceFile
from flowstudio.storage.readers.workbook.cells import Cell

Row = tuple[int, dict[int, Cell]]
"""Its number from 1, and its filled cells by their columns from 0."""


class Merge(NamedTuple):
    top: int
    bottom: int
    left: int
    right: int


class Book(ABC):
    format: str
    sheets: Sequence[str]
    """In order, without those that hold only a chart."""
    hidden: frozenset[str]

    @abstractmethod
    def rows(self, sheet: str) -> Generator[Row]:
        """In order, without those that have no filled cell."""

    @abstractmethod
    def merges(self, sheet: str) -> Sequence[Merge]: ...


def letters(column: int) -> str:
    above, last = divmod(column, 26)
    return (letters(above - 1) if above else "") + chr(ord("A") + last)


def damaged(file: SourceFile) -> DataError:
    return DataError(
        f"{file.name} is a damaged or incomplete workbook. "
        "Open it in a spreadsheet program and save it again, or upload it again."
    )


def encrypted(file: SourceFile) -> DataError:
    return DataError(
        f"{file.name} is encrypted. Save a copy without a password or a sensitivity label."
    )


def unreadable(file: SourceFile, kind: str) -> DataError:
    return DataError(f"{file.name} is {kind}, which cannot be read. Save it as xlsx or CSV.")
