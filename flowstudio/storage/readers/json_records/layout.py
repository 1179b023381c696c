"""Where in a JSON file the records are."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from flowstudio.storage.readers.base import SourceFile
from flowstudio.storage.readers.json_records.scanner import Scanner
from flowstudio.storage.readers.names import listed
from flowstudio.storage.readers.table import error_at, shown

_DEEPEST_WRAPPER = 3
_MOST_KEYS = 1000
Keys = tuple[str, ...]


@dataclass
class Outline:
    """Of a file's first object. Unless it wraps records, it is one."""

    arrays: list[Keys] = field(default_factory=list)
    """The keys that lead to each array of objects."""
    empty: list[Keys] = field(default_factory=list)
    others: list[Keys] = field(default_factory=list)
    has_plain_value: bool = False
    """Whether one of its own values is neither an array nor an object."""
    alone: bool = True

    @property
    def wrapped(self) -> Keys | None:
        arrays = self.arrays or ([] if self.others else self.empty)
        return arrays[0] if self.alone and len(arrays) == 1 else None

    def warnings(self, file: SourceFile) -> Iterator[str]:
        if self.wrapped and (beside := [*self.others, *self.empty]) and self.arrays:
            yield (
                f"{file.name}: the rows are the records under {shown('.'.join(self.wrapped))}. "
                f"What stands beside them is left out: {listed(['.'.join(k) for k in beside])}."
            )
        elif self.alone and len(self.arrays) > 1:
            yield (
                f"{file.name} was read as one row, since it holds several arrays of records: "
                f"{listed(['.'.join(keys) for keys in self.arrays])}. "
                "To get a row for each record, save one array in a file of its own."
            )
        elif self.alone and self.others and not self.has_plain_value:
            yield (
                f"{file.name} was read as one row, since it is one object. If it holds a table by "
                "columns or by ids, save that as an array of records instead."
            )


class _Enough(Exception):
    pass


def outline(scanner: Scanner, most_rows: int | None) -> Outline:
    """With `most_rows`, an array that has more is taken to be the only one."""
    found = Outline()

    def walk(above: Keys) -> None:
        for key in scanner.members():
            keys, start, kind = (*above, key), scanner.peek(), found.others
            found.has_plain_value |= not above and start not in "{["
            if start == "{" and len(keys) < _DEEPEST_WRAPPER:
                walk(keys)
                continue
            if start == "[":
                kind = found.empty
                for count, first in enumerate(scanner.elements()):
                    if not count:
                        kind = found.arrays if first == "{" else found.others
                    if count == most_rows and kind is found.arrays:
                        found.arrays[:] = [keys]
                        raise _Enough
                    scanner.value()
            else:
                scanner.value()
            if len(kind) < _MOST_KEYS:
                kind.append(keys)

    try:
        walk(())
    except _Enough:
        return found
    found.alone = not scanner.peek()
    return found


def under(scanner: Scanner, keys: Keys) -> Iterator[tuple[int, Any]]:
    """The elements of the array that these keys lead to, each with its line."""
    start = scanner.peek()
    if not keys and start == "[":
        for _ in scanner.elements():
            yield scanner.line, scanner.value()
    elif keys and start == "{":
        for key in scanner.members():
            if key == keys[0]:
                yield from under(scanner, keys[1:])
            else:
                scanner.value()
    else:
        scanner.value()


def in_sequence(scanner: Scanner, file: SourceFile) -> Iterator[tuple[int, Any]]:
    """Values one after another. Arrays of records, such as an API's pages, are joined."""
    count = 0
    while start := scanner.peek():
        count += 1
        if start != "[":
            yield scanner.line, scanner.value()
        else:
            for first in scanner.elements():
                if first != "{" and count > 1:
                    raise error_at(file, scanner.line, NO_OBJECT)
                yield scanner.line, scanner.value()
        scanner.skip_comma()


NO_OBJECT = 'a record must be an object, such as {"id": 1}. Correct this one, or remove it.'
