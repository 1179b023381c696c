"""Exact arithmetic on a column's values, and round steps along their range."""

from collections.abc import Iterator
from decimal import Context, Decimal
from fractions import Fraction
from itertools import count
from math import ceil, floor

from flowstudio.core.quoting import quote_text
from flowstudio.core.types import Type

_SECOND, _DAY = 10**6, 86_400 * 10**6
_CLOCK_STEPS = (
    *(_SECOND * each for each in (1, 2, 5, 15, 30)),
    *(_SECOND * 60 * each for each in (1, 2, 5, 15, 30)),
    *(_SECOND * 3600 * each for each in (1, 2, 3, 6, 12)),
)
_MOMENTS = {
    "date": ("({} - DATE '1970-01-01')", "DATE '1970-01-01' + ({})::INTEGER"),
    "time": ("epoch_us({})", "TIME '00:00' + to_microseconds({})"),
    "timestamp": ("epoch_us({})", "make_timestamp(({})::BIGINT)"),
    "timestamptz": ("epoch_us({})", "make_timestamptz(({})::BIGINT)"),
}
"""By kind: SQL from a value to a whole number, and back."""


def is_measurable(kind: Type) -> bool:
    return kind.numeric or kind.kind in _MOMENTS


def finite(value: str, kind: Type) -> str:
    """SQL for the value, with null in place of NaN and the infinities."""
    if kind.kind in ("float", "date", "timestamp", "timestamptz"):
        return f"if(isfinite({value}), {value}, NULL)"
    return value


def as_number(value: str, kind: Type) -> str:
    """SQL for the number that places a finite value on its scale."""
    return _MOMENTS[kind.kind][0].format(value) if kind.kind in _MOMENTS else value


def places(kind: Type) -> int:
    return kind.digits[1] if kind.kind == "decimal" else 0


def decimal_text(number: Fraction, most_places: int, least_places: int = 0) -> str:
    rounded = Decimal(round(number * 10**most_places)).scaleb(-most_places, Context(prec=100))
    whole, _, part = format(rounded, "f").partition(".")
    return f"{whole}.{part.rstrip('0').ljust(least_places, '0')}".removesuffix(".")


def mean_text(total: Fraction, values: int, kind: Type) -> str:
    """Of integers or decimals. A float would lose the last digits of large ones."""
    mean, most = total / values, places(kind) + 6
    while mean and abs(mean) * 10**most < 10**5:
        most += 1
    return decimal_text(mean, most, places(kind))


def edges(low: Fraction, high: Fraction, kind: Type, most: int) -> tuple[list[str], bool]:
    """SQL for the round values that cut a range into at most `most` + 1 parts.

    Also tells whether each part holds just one value.
    """
    if low == high:
        return [], True
    step = next(each for each in _steps(high - low, kind) if each * most >= high - low)
    numbers = [step * each for each in range(floor(low / step) + 1, floor(high / step) + 1)]
    single = kind.kind != "float" and step == Fraction(1, 10 ** places(kind))
    if numbers and numbers[-1] == high and not single:
        numbers.pop()  # A part for the highest value alone would look like a fall.
    if kind.kind == "float":
        floats = sorted({float(each) for each in numbers} - {float(low)})
        return [f"'{each!r}'::DOUBLE" for each in floats], False
    if kind.kind in _MOMENTS:
        return [_MOMENTS[kind.kind][1].format(ceil(each)) for each in numbers], single
    texts = (decimal_text(each, places(kind)) for each in numbers)
    return [f"{quote_text(each)}::{kind.sql()}" for each in texts], single


def _steps(span: Fraction, kind: Type) -> Iterator[Fraction]:
    unit = Fraction(1, 10 ** places(kind))
    if kind.kind == "float":
        unit = Fraction(10) ** (len(str(span.numerator)) - len(str(span.denominator)) - 5)
    elif kind.kind.startswith("time"):
        yield from map(Fraction, _CLOCK_STEPS)
        unit = Fraction(_DAY)
    for power in count():
        yield from (unit * 10**power * each for each in (1, 2, 5))
