"""Sorting the values of records into columns, and noting what each column holds."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import NoneType
from typing import Any

from flowstudio.core import limits
from flowstudio.storage.readers.base import SourceFile
from flowstudio.storage.readers.json_records.layout import NO_OBJECT
from flowstudio.storage.readers.json_records.nesting import Shape, text_of
from flowstudio.storage.readers.names import distinct_names, folded, listed, trimmed
from flowstudio.storage.readers.spellings.spelling import is_missing
from flowstudio.storage.readers.spool import HALF_CHARACTER, Texts
from flowstudio.storage.readers.table import error_at

# JSON has no such numbers, so writers put them in quotes.
_NOT_FINITE = re.compile(r"-?(nan|inf|infinity)", re.IGNORECASE)
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_MOST_PLANNED_CELLS = 200_000


@dataclass(eq=False)
class Key:
    name: str
    repeat: int
    """How often its record has had the same key before."""
    position: int
    kinds: set[type] = field(default_factory=set)
    """The Python types of its values, but for nulls and strings."""
    first_text: str | None = None
    """The first string that could not stand among numbers."""
    has_strings: bool = False
    has_words: bool = False
    """Whether a string spells a number that is not finite."""
    shape: Shape = field(default_factory=Shape)


@dataclass
class _Plan:
    """What to do with records that have the same keys, with values of the same kinds."""

    positions: list[int] | None
    """None if the values are in order already."""
    width: int
    watched: list[tuple[int, Key]]
    """Strings in columns that are not yet known to be text."""
    spelled: list[tuple[int, Key]]
    """Values that have yet to be turned into text."""


class Columns:
    def __init__(self, file: SourceFile) -> None:
        self._file = file
        self._keys: dict[tuple[str, int], Key] = {}
        self._plans: dict[tuple[Any, ...], _Plan] = {}
        self._planned = 0
        self._of_objects: bool | None = None
        self._first_line = 1

    @property
    def keys(self) -> list[Key]:
        return [*self._keys.values()]

    def cells(self, line: int, record: Any) -> Texts:
        is_object = type(record) is tuple
        if self._of_objects is None:
            self._of_objects, self._first_line = is_object, line
        if is_object != self._of_objects:
            raise error_at(self._file, self._first_line if is_object else line, NO_OBJECT)
        if not is_object:
            record = (("value", record),)
        if not record:
            return ()
        names, given = zip(*record, strict=True)
        form = (names, *map(type, given))
        plan = self._plans.get(form) or self._plan(line, form)
        values = [*given]
        if plan.watched:
            _watch(plan, values)
        for index, key in plan.spelled:
            value = values[index]
            try:
                values[index] = text_of(value)
            except RecursionError:
                raise limits.too_deep(f"{self._file.name}, line {line}") from None
            key.shape.add(value)
        if plan.positions is None:
            return values
        cells: list[Any] = [None] * plan.width
        for position, value in zip(plan.positions, values, strict=True):
            cells[position] = value
        return cells

    def names(self) -> list[str]:
        """Which of two like keys keeps its name does not depend on the order in a file."""
        places = list(range(len(self._keys)))
        for alike in self._alike():
            ranked = sorted(alike, key=lambda key: (key.name, -key.repeat), reverse=True)
            for key, other in zip(ranked, alike, strict=True):
                places[key.position] = other.position
        header = dict(zip(places, (key.name for key in self._keys.values()), strict=True))
        names = distinct_names([header[place] for place in range(len(places))])
        return [names[place] for place in places]

    def warnings(self, names: list[str]) -> Iterator[str]:
        for alike in self._alike():
            yield (
                f"{self._file.name}: the keys {listed([key.name for key in alike])} repeat, or "
                "differ only in letter case or spaces. They are read as the columns "
                f"{listed([names[key.position] for key in alike])}."
            )

    def _alike(self) -> list[list[Key]]:
        groups: dict[str, list[Key]] = {}
        for key in self._keys.values():
            groups.setdefault(folded(trimmed(key.name)), []).append(key)
        return [group for group in groups.values() if len(group) > 1]

    def _plan(self, line: int, form: tuple[Any, ...]) -> _Plan:
        names, *kinds = form
        seen: Counter[str] = Counter()
        plan, positions = _Plan(None, 0, [], []), []
        for index, (name, kind) in enumerate(zip(names, kinds, strict=True)):
            key = self._key(line, name, seen[name])
            seen[name] += 1
            positions.append(key.position)
            if kind is str:
                key.has_strings = True
                plan.watched.append((index, key))
            elif kind is not NoneType:
                key.kinds.add(kind)
                if kind is not bytes:
                    plan.spelled.append((index, key))
        if positions != list(range(len(positions))):
            plan.positions, plan.width = positions, max(positions) + 1
        self._planned += len(names)
        if self._planned > _MOST_PLANNED_CELLS:
            self._plans, self._planned = {}, 0
        self._plans[form] = plan
        return plan

    def _key(self, line: int, name: str, repeat: int) -> Key:
        if (name, repeat) not in self._keys:
            if _SURROGATE.search(name):
                raise error_at(self._file, line, HALF_CHARACTER)
            limits.check_columns(self._file.name, len(self._keys) + 1)
            self._keys[name, repeat] = Key(name, repeat, len(self._keys))
        return self._keys[name, repeat]


def _watch(plan: _Plan, values: list[Any]) -> None:
    for index, key in plan.watched:
        if key.first_text is None and not is_missing(text := values[index]):
            if _NOT_FINITE.fullmatch(text):
                key.has_words = True
            else:
                key.first_text = text
    plan.watched = [(index, key) for index, key in plan.watched if key.first_text is None]
