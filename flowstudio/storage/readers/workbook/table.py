"""The types of a sheet's columns.

Most are told from the text of their cells, as in a CSV file, so numbers and dates that were
stored as text are read too. But no decimal mark may change what a real fraction means.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from flowstudio.core.errors import DataError
from flowstudio.core.types import Type
from flowstudio.storage.readers.spellings.numbers import number
from flowstudio.storage.readers.spellings.spelling import matches
from flowstudio.storage.readers.spool import Spool
from flowstudio.storage.readers.table import STRING, Conversion, Table, cell
from flowstudio.storage.readers.workbook.body import SheetColumn
from flowstudio.storage.readers.workbook.book import letters
from flowstudio.storage.readers.workbook.cells import Kind

_NUMBERS = {Kind.WHOLE, Kind.FRACTION}
_FRACTION = r"-?[0-9]+[.][0-9]+(e[-+][0-9]+)?"


@dataclass(eq=False, kw_only=True)
class SheetTable(Table):
    where: str
    header_row: int
    places: Sequence[int]
    """Each column's place in the sheet."""
    kinds: Sequence[set[Kind]]
    spool: Spool
    infer_types: bool

    def stored_type(self, column: int) -> Type | None:
        kinds = self.kinds[column]
        if Kind.CODE in kinds:
            return STRING
        if Kind.FRACTION in kinds and kinds <= _NUMBERS:
            return Type("float") if self.infer_types else STRING
        return None

    def conversion(self, column: int, wanted: Type) -> Conversion | None:
        name, kinds = cell(column), self.kinds[column]
        if wanted == STRING:
            return Conversion(_as_shown(column))
        if not (wanted.numeric and Kind.FRACTION in kinds and kinds <= _NUMBERS):
            return super().conversion(column, wanted)
        if wanted.kind != "float":
            # The sheet's 0.1 + 0.2 is 0.3 to those who made it, whatever its last bit says.
            digits = f"printf('%.15g', TRY_CAST({name} AS DOUBLE))"
            is_long = f"length({name}) > 16 AND contains({name}, '.')"
            name = f"CASE WHEN {is_long} THEN {digits} ELSE {name} END"
        return number(wanted, ".", declared=True).conversion(name)

    def error(self, row: int, column: int, problem: str) -> DataError:
        if not row:
            line, place = self.header_row, ""
        else:
            line, place = self.spool.line_of(row), f", column {letters(self.places[column])}"
        return DataError(f"{self.where}, row {line}{place}: {problem}", line=line)


def selection(columns: Sequence[SheetColumn], *, neutral: bool = True) -> str:
    """SQL for the cells of the spool's rows."""
    parts = ["line"]
    for position, column in enumerate(columns):
        text, form = f"cells[{column.slot + 1}]", f"forms[{column.slot + 1}]"
        parts.append(f"coalesce({form}, {text}) AS {_as_shown(position)}")
        if neutral and Kind.FRACTION in column.kinds and not column.kinds <= _NUMBERS:
            is_fraction = f"{form} IS NOT NULL AND {matches(text, _FRACTION)}"
            text = f"CASE WHEN {is_fraction} THEN {_without_mark(text)} ELSE {text} END"
        parts.append(f"{text} AS {cell(position)}")
    return ", ".join(parts)


def _as_shown(column: int) -> str:
    return f"shown{column}"


def _without_mark(text: str) -> str:
    """1.234 as 1234e-3, which the text "1,5" beside it cannot turn into a thousand."""
    mantissa = f"split_part({text}, 'e', 1)"
    digits = rf"regexp_replace(replace({mantissa}, '.', ''), '^(-?)0+', '\1')"
    exponent = f"coalesce(TRY_CAST(split_part({text}, 'e', 2) AS INTEGER), 0)"
    return f"{digits} || 'e' || ({exponent} - length(split_part({mantissa}, '.', 2)))"
