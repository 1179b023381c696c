"""Arrays and objects inside a record: their text, and the type that they have in common."""

import re
from datetime import date, datetime, time
from decimal import Decimal, InvalidOperation
from json.encoder import encode_basestring
from math import isfinite
from typing import Any

from flowstudio.core.limits import MAX_NESTING
from flowstudio.core.types import Type
from flowstudio.storage.readers.names import folded
from flowstudio.storage.readers.table import STRING

_DEEPEST_TYPE = 16
# An object with more keys than this is keyed by data, such as ids, and is no struct.
_MOST_FIELDS = 200
_CLOCK = r"\d\d:\d\d:\d\d(\.\d{1,6})?"
_ISO: dict[str, tuple[str, Any]] = {
    "date": (r"\d{4}-\d\d-\d\d", date),
    "time": (_CLOCK, time),
    "timestamp": (rf"\d{{4}}-\d\d-\d\d([T ]{_CLOCK})?", datetime),
    "timestamptz": (rf"\d{{4}}-\d\d-\d\d[T ]{_CLOCK}(Z|[-+]\d\d(:\d\d)?)", datetime),
}


def text_of(value: Any, depth: int = 1) -> str:
    """Raises `RecursionError` beyond the limit on nesting."""
    kind = type(value)
    if kind is str:
        return encode_basestring(value)
    if kind is bytes:
        return str(value, "ascii")
    if kind is bool or value is None:
        return "null" if value is None else "true" if value else "false"
    if depth > MAX_NESTING:
        raise RecursionError
    if kind is list:
        return f"[{', '.join([text_of(each, depth + 1) for each in value])}]"
    pairs = [f"{encode_basestring(key)}: {text_of(each, depth + 1)}" for key, each in value]
    return f"{{{', '.join(pairs)}}}"


class Shape:
    """What the values seen at one place have in common."""

    def __init__(self) -> None:
        self._kind: type | None = None
        self._parts: dict[str, Shape] = {}
        self._integers = self._floats = self._agrees = True

    def add(self, value: Any, depth: int = 0) -> None:
        if value is None or not self._agrees:
            return
        kind = type(value)
        self._kind = self._kind or kind
        if kind is not self._kind or depth > _DEEPEST_TYPE:
            self._agrees = False
        elif kind is bytes:
            self._integers = self._integers and _is_integer(value)
            self._floats = self._floats and _is_float(value)
        elif kind is list:
            part = self._part("")
            for each in value:
                part.add(each, depth + 1)
        elif kind is tuple:
            for key, each in value:
                self._part(key).add(each, depth + 1)
            self._agrees = len(self._parts) <= _MOST_FIELDS and len(dict(value)) == len(value)
        if not self._agrees:
            self._parts = {}

    def common(self) -> Type | None:
        """None if the values disagree, or no type holds them exactly."""
        parts = tuple(part for each in self._parts.values() if (part := each.common()))
        if not self._agrees or len(parts) < len(self._parts):
            return None
        if self._kind is bytes:
            return Type("integer") if self._integers else Type("float") if self._floats else None
        if self._kind is list:
            return Type("list", parts=parts)
        if self._kind is tuple:
            names = tuple(self._parts)
            usable = {folded(name) for name in names if name and name.isprintable()}
            return Type("struct", (), parts, names) if 0 < len(names) == len(usable) else None
        return Type("boolean") if self._kind is bool else STRING

    def _part(self, key: str) -> "Shape":
        if key not in self._parts:
            self._parts[key] = Shape()
        return self._parts[key]


def holds(wanted: Type, value: Any) -> bool:
    """Whether DuckDB's conversion, which rounds numbers and drops keys, would lose nothing."""
    kind = type(value)
    if value is None:
        return True
    if kind is list:
        return wanted.kind == "list" and all(holds(wanted.parts[0], each) for each in value)
    if kind is tuple:
        if len(dict(value)) < len(value):
            return False
        if wanted.kind == "map":
            keys, values = wanted.parts
            return keys == STRING and all(holds(values, each) for _, each in value)
        fields = dict(zip(wanted.names, wanted.parts, strict=False))
        fitting = (key in fields and holds(fields[key], each) for key, each in value)
        return wanted.kind == "struct" and all(fitting)
    if kind is bytes:
        return _holds_number(wanted, value)
    if kind is bool:
        return wanted.kind == "boolean"
    return wanted == STRING or (wanted.kind in _ISO and _is_iso(value, *_ISO[wanted.kind]))


def _holds_number(wanted: Type, number: bytes) -> bool:
    if wanted.kind == "decimal" and _is_float(number) and isfinite(float(number)):
        exact, (total, scale) = Decimal(repr(float(number))).normalize(), wanted.digits
        fits = -int(exact.as_tuple().exponent) <= scale and abs(exact) < 10 ** (total - scale)
        return fits and exact == Decimal(number.decode())
    if wanted.kind == "integer":
        return _is_integer(number)
    return wanted.kind == "float" and _is_float(number)


def _is_integer(number: bytes) -> bool:
    return len(number) <= 20 and number.lstrip(b"-").isdigit() and -(2**63) <= int(number) < 2**63


def _is_float(number: bytes) -> bool:
    if len(number) <= 15 and b"e" not in number.lower():
        return True
    if number.lstrip(b"-").isdigit():
        return len(number) <= 17 and abs(int(number)) <= 2**53
    try:
        written, value = Decimal(number.decode()), float(number)
    except InvalidOperation:
        return False
    return written in (Decimal(repr(value)), Decimal(f"{value:.17g}"))


def _is_iso(text: str, pattern: str, kind: Any) -> bool:
    try:
        return bool(re.fullmatch(pattern, text)) and kind.fromisoformat(text) is not None
    except ValueError:
        return False
