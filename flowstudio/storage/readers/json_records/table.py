"""The types of a JSON file's columns, whose values are staged as text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from json import dumps

from flowstudio.core.errors import DataError
from flowstudio.core.quoting import quote_text
from flowstudio.core.sources import ReadSettings
from flowstudio.core.types import Type
from flowstudio.storage.readers.base import Workspace
from flowstudio.storage.readers.json_records.columns import Key
from flowstudio.storage.readers.json_records.nesting import holds
from flowstudio.storage.readers.json_records.scanner import DECODER
from flowstudio.storage.readers.spellings import detected_tiers
from flowstudio.storage.readers.spellings.numbers import number
from flowstudio.storage.readers.spellings.spelling import filled
from flowstudio.storage.readers.spool import Spool
from flowstudio.storage.readers.survey import admitting
from flowstudio.storage.readers.table import STRING, Conversion, Table, cell, error_at

_MOMENTS = ("date", "time", "timestamp", "timestamptz")


@dataclass(eq=False, kw_only=True)
class JsonTable(Table):
    keys: Sequence[Key]
    spool: Spool
    settings: ReadSettings
    work: Workspace
    _stored: dict[int, Type | None] = field(default_factory=dict)
    _nested: dict[tuple[int, Type], Conversion] = field(default_factory=dict)

    def stored_type(self, column: int) -> Type | None:
        if not self.settings.infer_types:
            return STRING
        if not self._stored:
            self._stored = {key.position: self._plain_type(key) for key in self.keys}
            self._settle_numbers()
        return self._stored[column]

    def conversion(self, column: int, wanted: Type) -> Conversion | None:
        if wanted.nested:
            if (column, wanted) not in self._nested:
                self._nested[column, wanted] = self._unfolded(column, wanted)
            return self._nested[column, wanted]
        if wanted.numeric and bytes in self.keys[column].kinds:
            # No setting changes what the point in a JSON number means.
            return number(wanted, ".", declared=True).conversion(cell(column))
        if wanted.kind == "boolean" and self.keys[column].kinds == {bool}:
            name = cell(column)
            value = f"CASE {name} WHEN 'true' THEN true WHEN 'false' THEN false END"
            if self.keys[column].first_text is None:
                return Conversion(value, filled(name))
        return super().conversion(column, wanted)

    def error(self, row: int, column: int, problem: str) -> DataError:
        if not row:
            return DataError(f"{self.file.name}: {problem}")
        return error_at(self.file, self.spool.line_of(row), f"in record {row}, {problem}")

    def _plain_type(self, key: Key) -> Type | None:
        """Numbers count as integers here. Dates, and columns of nulls, are left to their text."""
        if not key.kinds:
            if key.first_text is None:
                return STRING if key.has_strings else None
            tier = next(admitting(detected_tiers(self.settings), [key.first_text]), ())
            return None if tier and tier[0].type.kind in _MOMENTS else STRING
        if key.first_text is not None or len(key.kinds) > 1:
            return STRING
        if key.kinds == {bytes}:
            return Type("integer")
        return STRING if key.has_words else key.shape.common() or STRING

    def _settle_numbers(self) -> None:
        """Widens each column of numbers until its type holds them all."""
        trials = {n: Type("integer") for n, own in self._stored.items() if own and own.numeric}
        while trials:
            tests = [
                number(own, ".", declared=own.kind == "decimal").conversion(cell(n)).misfit
                if own.kind != "integer"
                else f"NOT regexp_full_match({cell(n)}, '-?[0-9]+') AND {filled(cell(n))} "
                f"OR TRY_CAST({cell(n)} AS BIGINT) IS NULL AND {filled(cell(n))}"
                for n, own in trials.items()
            ]
            failed = self._ask([f"bool_or({test})" for test in tests])
            wider = {
                n: self._wider(n, trials[n]) for n, bad in zip(trials, failed, strict=True) if bad
            }
            self._stored |= wider
            trials = {n: own for n, own in wider.items() if own != STRING}

    def _wider(self, column: int, narrow: Type) -> Type:
        if narrow.kind == "integer":
            return Type("float")
        if narrow.kind == "float":
            digits = rf"regexp_extract({cell(column)}, '[.](\d+)', 1)"
            [scale] = self._ask([f"max(length({digits}))"])
            # Whole numbers beyond 64 bits are ids.
            if 0 < scale <= 38:
                return Type("decimal", (38, scale))
        return STRING

    def _ask(self, aggregates: Sequence[str]) -> Sequence[int]:
        self.work.check()
        query = f"SELECT {', '.join(aggregates)} FROM {self.rows}"
        return self.work.cursor.execute(query).fetchall()[0]

    def _unfolded(self, column: int, wanted: Type) -> Conversion:
        name, key = cell(column), self.keys[column]
        structure = quote_text(dumps(_with_texts(wanted).sql(), ensure_ascii=False))
        value = f"TRY_CAST(from_json({name}, {structure}) AS {wanted.sql()})"
        usable = f"json_valid({name}) AND {filled(name)}"
        if key.first_text or self.stored_type(column) != wanted:
            misfit = next(self._misfits(column, wanted), None)
            usable += f" AND {name} <> {quote_text(misfit)}" if misfit else ""
        return Conversion(f"CASE WHEN {usable} THEN {value} END", filled(name))

    def _misfits(self, column: int, wanted: Type) -> Iterator[str]:
        name = cell(column)
        self.work.cursor.execute(f"SELECT {name} FROM {self.rows} WHERE json_valid({name})")
        while texts := self.work.cursor.fetchmany(2048):
            self.work.check()
            for (text,) in texts:
                try:
                    if not holds(wanted, DECODER.decode(text)):
                        yield text
                except (ValueError, RecursionError):
                    yield text


def _with_texts(wanted: Type) -> Type:
    """DuckDB would take a decimal from JSON by way of a float."""
    if wanted.kind == "decimal":
        return STRING
    return replace(wanted, parts=tuple(map(_with_texts, wanted.parts)))
