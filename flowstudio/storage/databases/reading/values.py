"""From a driver's values to those of a declared type, without rounding.

Decimals, dates and times become text that DuckDB casts exactly. That way they may lie beyond
what Python holds, as infinity and the years before Christ do.
"""

import json
import math
import re
from collections.abc import Callable
from datetime import date, datetime, time
from decimal import Context, Decimal
from functools import partial
from typing import Any

from flowstudio.core.types import Type

Converter = Callable[[Any], object]
"""For a value that is not null. Raises `ValueError` or `ArithmeticError` if it does not fit."""

BYTES = (bytes, bytearray, memoryview)
_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d{1,4})?|NaN|-?Infinity", re.ASCII)
_WHOLE = re.compile(r"0|-?[1-9]\d{0,18}", re.ASCII)
_CLOCK = r"((?:[01]\d|2[0-3]):[0-5]\d)(?:(:[0-5]\d)(?:(\.\d{1,6})0*)?)?"
_TIME = re.compile(f"{_CLOCK}|24:00:00", re.ASCII)
_ZONE = r"Z|[+-](?:0\d|1[0-5])(?::?[0-5]\d|(?::[0-5]\d){2})?"
_MOMENT = re.compile(
    rf"(\d{{4}}|[1-9]\d{{4,6}})-(\d\d)-(\d\d)(?:[ T]{_CLOCK}({_ZONE})?)?( BC)?", re.ASCII
)
_LAST_YEAR = {"date": 5_881_579, "timestamp": 294_246, "timestamptz": 294_246}
_TRUTHS = {0: False, 1: True, "0": False, "1": True, "false": False, "true": True}
_EXACT = Context(prec=100)


def converter(wanted: Type) -> Converter:
    match wanted.kind:
        case "decimal":
            return partial(_decimal, *wanted.digits)
        case "date" | "timestamp" | "timestamptz":
            return partial(_moment, wanted.kind)
        case "list":
            return partial(_list, converter(wanted.parts[0]))
        case _:
            return _PLAIN.get(wanted.kind, _never)


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, BYTES):
        return bytes(value).decode()
    if isinstance(value, Decimal):
        return format(value, "f")
    if isinstance(value, list | dict):
        return _json(value)
    return str(value)


def legibly(value: Any) -> str:
    """As `as_text`, for any value."""
    return f"\\x{bytes(value).hex()}" if isinstance(value, BYTES) else as_text(value)


def _json(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_json, value))}]"
    if isinstance(value, Decimal) and value.is_finite():
        return as_text(value)
    return json.dumps(value, ensure_ascii=False, default=legibly)


def _exact(value: Any) -> Decimal:
    """A float counts as the shortest number that gives it."""
    if isinstance(value, float):
        return Decimal(repr(value))
    if isinstance(value, int | Decimal) or (isinstance(value, str) and _NUMBER.fullmatch(value)):
        return Decimal(value)
    raise ValueError


def _integer(value: Any) -> int:
    # Text has one spelling for each number, so that a partition's rows can be asked for by it.
    if not (
        _WHOLE.fullmatch(value)
        if isinstance(value, str)
        else isinstance(value, int | float | Decimal) and value == int(value)
    ):
        raise ValueError
    if not -(2**63) <= (whole := int(value)) < 2**63:
        raise ValueError
    return whole


def _float(value: Any) -> float:
    if isinstance(value, float):
        return value
    near = float(exact := _exact(value))
    if math.isnan(near) or exact == Decimal(near) or exact == Decimal(repr(near)):
        return near
    raise ValueError


def _decimal(precision: int, scale: int, value: Any) -> str:
    exact = _exact(value)
    fitted = exact.quantize(Decimal(1).scaleb(-scale), context=_EXACT)
    if fitted != exact or (fitted and fitted.adjusted() >= precision - scale):
        raise ValueError
    return format(fitted, "f")


def _boolean(value: Any) -> bool:
    if isinstance(value, int | float | Decimal | str) and value in _TRUTHS:
        return _TRUTHS[value]
    raise ValueError


def _binary(value: Any) -> bytes:
    return bytes(value) if isinstance(value, BYTES) else as_text(value).encode()


def _time(value: Any) -> str:
    if not isinstance(value, str | time) or not (match := _TIME.fullmatch(str(value))):
        raise ValueError
    return f"{match[1]}{match[2] or ':00'}{match[3] or ''}" if match[1] else match[0]


def _moment(kind: str, value: Any) -> str:
    if value in ("infinity", "-infinity"):
        return str(value)
    if not isinstance(value, str | date | datetime) or not (match := _MOMENT.fullmatch(str(value))):
        raise ValueError
    year, month, day, minute, second, fraction, zone, era = match.groups()
    # The calendar repeats after 400 years, and 1 BC is its year 0.
    date(2000 + (1 - int(year) if era else int(year)) % 400, int(month), int(day))
    if not 0 < int(year) <= _LAST_YEAR[kind] or bool(zone) != (kind == "timestamptz"):
        raise ValueError
    calendar = f"{year}-{month}-{day}{' (BC)' if era else ''}"
    clock = f"{minute or '00:00'}{second or ':00'}{fraction or ''}"
    if kind != "date":
        return f"{calendar} {clock}{zone or ''}"
    if clock.strip("0:."):
        raise ValueError
    return calendar


def _list(inner: Converter, value: Any) -> list[object]:
    if not isinstance(value, list):
        raise ValueError
    return [None if each is None else inner(each) for each in value]


def _never(value: Any) -> object:
    raise ValueError


_PLAIN: dict[str, Converter] = {
    "string": as_text,
    "integer": _integer,
    "float": _float,
    "boolean": _boolean,
    "binary": _binary,
    "time": _time,
}
