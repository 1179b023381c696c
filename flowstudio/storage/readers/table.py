"""An opened file, as every format presents it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from flowstudio.core.errors import DataError
from flowstudio.core.types import Type
from flowstudio.storage.readers.base import SourceFile

STRING = Type("string")


def cell(column: int) -> str:
    """A column's name in SQL. The names in a file can be anything, so queries go by position."""
    return f"c{column}"


def shown(text: str) -> str:
    """A value as a message quotes it."""
    short = text if len(text) <= 60 else text[:60] + "…"
    return '"' + "".join(c if c.isprintable() else repr(c)[1:-1] for c in short) + '"'


def error_at(file: SourceFile, line: int, problem: str) -> DataError:
    return DataError(f"{file.name}, line {line}: {problem}", line=line)


@dataclass(frozen=True)
class Conversion:
    """How one column gets its type, as two SQL expressions."""

    value: str
    """Null where the cell is missing or does not fit."""
    filled: str = "false"
    """Whether the cell holds something, so that a null `value` would be a loss."""

    @property
    def misfit(self) -> str:
        return f"CASE WHEN {self.value} IS NULL THEN {self.filled} ELSE false END"


@dataclass(eq=False, kw_only=True)
class Table(ABC):
    file: SourceFile
    names: Sequence[str]
    names_are_all: bool = True
    """False for JSON without records, or cut short: then no column counts as missing."""
    rows: str
    """SQL for a FROM clause: the rows in order, with the columns named by `cell`."""
    found: Mapping[str, str]
    warnings: Sequence[str] = ()
    sheets: Sequence[str] = ()
    """The names of all sheets, for a workbook."""
    unused: frozenset[int] = frozenset()
    """Columns with neither name nor values, which trailing separators leave."""
    examples: Mapping[int, Sequence[str]] = field(default_factory=dict)
    """Some values of each column of text. They rule spellings out, but never prove one."""
    examples_are_all: bool = False
    favours_point: bool = True
    """Whether 1.234 is a fraction when no other number tells."""
    place: Path | None = None
    """For a large file: what stands for its state and settings on the shelf."""

    @property
    def columns(self) -> list[int]:
        return [column for column in range(len(self.names)) if column not in self.unused]

    def stored_type(self, column: int) -> Type | None:
        """The type that the file gives a column, or None if it has to be told from the text."""
        return None

    def conversion(self, column: int, wanted: Type) -> Conversion | None:
        """How a column becomes `wanted`, or None if that depends on how its text is spelled."""
        if wanted.kind == "string":
            return Conversion(cell(column))
        if wanted.kind == "binary":
            return Conversion(f"encode({cell(column)})")
        if wanted.nested:
            return Conversion(f"CAST(NULL AS {wanted.sql()})", f"{cell(column)} <> ''")
        return None

    @abstractmethod
    def error(self, row: int, column: int, problem: str) -> DataError:
        """An error that says where a cell lies. `row` counts from 1; 0 is the header."""
