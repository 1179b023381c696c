"""Telling a column's type from all of its values, where the database does not tell it."""

from collections.abc import Sequence
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any, NamedTuple

from flowstudio.core.types import Type
from flowstudio.storage.databases.reading.values import BYTES, converter, legibly
from flowstudio.storage.readers.table import STRING, shown

_NUMBERS = {int, float, Decimal}
# In the order of preference, each with the classes of the values that may suggest it.
_CANDIDATES: dict[str, set[type]] = {
    "boolean": {bool},
    "integer": {int},
    "float": {int, float},
    "date": {date},
    "timestamp": {date, datetime},
    "timestamptz": {datetime},
    "time": {time},
}
_TIMES = ("date", "timestamp", "timestamptz", "time")


class Finding(NamedTuple):
    type: Type
    empty: bool = False
    """Whether the type is a mere default, for want of values."""
    remark: str | None = None
    """For a warning, after the column's name."""


def decimal_for(whole_digits: int, scale: int) -> Finding:
    """As wide as can be, to leave room for greater values."""
    if whole_digits + scale <= 38:
        return Finding(Type("decimal", (38, scale)))
    return Finding(STRING, remark="needs more than the 38 digits of a decimal, so it is a string")


class Observer:
    def __init__(self, declared: Type | None, dates_as_text: bool) -> None:
        """`declared` is what the table says, which its values need not keep to."""
        self._declared = declared
        self._open = {
            Type(kind): classes | ({str} if dates_as_text and kind in _TIMES else set())
            for kind, classes in _CANDIDATES.items()
        }
        if declared and declared.kind in ("boolean", "decimal"):
            self._open.pop(declared, None)
            self._open = {declared: {bool, *_NUMBERS}} | self._open
        self._seen: set[type] = set()
        self._text: str | None = None
        self._whole_digits = self._scale = 0

    def take(self, values: Sequence[Any]) -> None:
        classes = {*map(type, values)} - {type(None)}
        if not classes:
            return
        self._seen |= classes
        if str in classes and self._text is None:
            self._text = next(each for each in values if isinstance(each, str))
        self._open = {
            kind: allowed
            for kind, allowed in self._open.items()
            if classes <= allowed and _all_fit(kind, values, classes)
        }
        if classes <= {int, Decimal}:
            self._measure([each for each in values if each is not None], Decimal in classes)

    def _measure(self, numbers: Sequence[Any], fractions: bool) -> None:
        for number in map(Decimal, numbers if fractions else (min(numbers), max(numbers))):
            exponent = number.as_tuple().exponent
            if isinstance(exponent, int):
                self._whole_digits = max(self._whole_digits, number.adjusted() + 1)
                self._scale = max(self._scale, -exponent)
            else:
                self._seen.add(float)

    def finding(self) -> Finding:
        if not self._seen:
            return Finding(self._declared or STRING, empty=True)
        if self._seen <= {int, Decimal} and not self._open.keys() - {Type("float")}:
            return decimal_for(self._whole_digits, self._scale)
        if self._open:
            return Finding(next(iter(self._open)))
        if self._seen.intersection(BYTES):
            mixed = "holds bytes among other values, so all are read as bytes"
            return Finding(Type("binary"), remark=mixed if self._seen - {*BYTES} else None)
        if self._text is not None and self._seen & _NUMBERS:
            example = shown(legibly(self._text))
            return Finding(
                STRING, remark=f"has the text {example} among numbers, so it is a string"
            )
        if self._seen <= _NUMBERS:
            return Finding(STRING, remark="has numbers that a float would round, so it is a string")
        return Finding(STRING)


def _all_fit(kind: Type, values: Sequence[Any], classes: set[type]) -> bool:
    if kind.kind == "float" and classes == {float}:
        return True
    present = [each for each in values if each is not None]
    if kind.kind in ("integer", "float") and classes == {int}:
        if min(present) >= -(2**53) and max(present) <= 2**53:
            return True
    elif kind.kind == "date" and str in classes and {*map(len, map(str, present))} != {10}:
        return False  # Timestamps that happen to lie at midnight stay timestamps.
    convert = converter(kind)
    try:
        for each in {*present}:
            convert(each)
    except (ValueError, ArithmeticError):
        return False
    return True
