"""A cell's value as text. A sheet stores dates and codes as numbers: only their format tells."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from enum import IntEnum, auto
from functools import lru_cache


class Kind(IntEnum):
    TEXT = auto()
    WHOLE = auto()
    FRACTION = auto()
    OTHER = auto()
    """A date, a time, a boolean, or a whole number that a float may not hold."""
    CODE = auto()
    """Text whatever it looks like, as a postal code or a duration is."""
    ERROR = auto()
    UNCALCULATED = auto()
    PLACEHOLDER = auto()
    """The 0 that a program left for a formula's result, asking for it to be calculated."""


Cell = tuple[str | None, str | None, Kind]
"""Its value, spelled so that no setting changes it, and how it is shown if that is otherwise.

A fraction always has both.
"""

BOOLEANS: tuple[Cell, Cell] = (("false", "FALSE", Kind.OTHER), ("true", "TRUE", Kind.OTHER))

_DATES = (14, 15, 16, 17, *range(27, 32), 34, 35, 36, *range(50, 59), *range(71, 75), 81)
_BUILT_IN = {
    **dict.fromkeys(_DATES, "d"),
    **dict.fromkeys((18, 19, 20, 21, 32, 33, 45, 47, 75, 76, 78, 80), "h"),
    **dict.fromkeys((22, 77), "d h"),
    **dict.fromkeys((46, 79), "[h]"),
    **dict.fromkeys((2, 4, 7, 8, 39, 40, 43, 44), "0.00"),
    9: "0%",
    10: "0.00%",
}
_DECORATION = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general|e[-+]', re.IGNORECASE)
_LITERAL = re.compile(r'"([^"0]*)"|\\([^0])|([-/ ()0])')
_DAY = 86_400_000
_LAST_SERIAL = 2_958_466


@dataclass(frozen=True)
class Style:
    date: bool = False
    time: bool = False
    elapsed: bool = False
    code: str = ""
    """Zeros that stand for digits, with what is written between them."""
    decimals: int = 0
    percent: bool = False


PLAIN = Style()


@lru_cache(maxsize=1024)
def style_of(number: int, pattern: str | None) -> Style:
    """`pattern` is None for a format that Excel knows by its number."""
    pattern = (_BUILT_IN.get(number, "") if pattern is None else pattern)[:255]
    bare = _DECORATION.sub("", pattern).partition(";")[0].lower()
    if re.search(r"\[[hms]", bare):
        return Style(elapsed=True)
    time = bool(re.search("[hs]", bare))
    date = bool(re.search("[dy]" if time else "[dmy]", bare))
    if date or time:
        return Style(date, time)
    first = re.sub(r"\[\$-\w+\]", "", pattern.partition(";")[0])
    if bare.count("0") > 1 and not _LITERAL.sub("", first):
        return Style(code=_LITERAL.sub(r"\1\2\3", first).strip())
    decimals = re.search(r"\.(0*)", bare)
    style = Style(decimals=len(decimals[1]) if decimals else 0, percent="%" in bare)
    return PLAIN if style == PLAIN else style


def number_cell(value: float | int, style: Style, from_1904: bool) -> Cell:
    if isinstance(value, float) and value.is_integer() and abs(value) <= 2**53:
        value = int(value)
    text, is_whole = repr(value), isinstance(value, int)
    kind = Kind.FRACTION if not is_whole else Kind.WHOLE if abs(value) <= 2**53 else Kind.OTHER
    # A sheet shows 15 digits, which hides the noise of its arithmetic.
    shown = None if is_whole else text if len(text) <= 16 else f"{value:.15g}"
    if style is PLAIN:
        return text, shown, kind
    if style.date or style.time or style.elapsed:
        if abs(value) < _LAST_SERIAL and (moment := _moment(value, style, from_1904)):
            return moment
    elif style.code:
        if is_whole and value >= 0:
            return _coded(text, style.code), None, Kind.CODE
    elif "e" not in (digits := shown or text) and "n" not in digits:
        if style.percent:
            digits = f"{Decimal(digits).scaleb(2):f}"
        whole, _, fraction = digits.partition(".")
        fraction = fraction.ljust(style.decimals, "0")
        shown = whole + "." * bool(fraction) + fraction + "%" * style.percent
    return text, shown, kind


def _coded(digits: str, code: str) -> str:
    places = code.count("0")
    digits = digits.zfill(places)
    cut = len(digits) - places + 1
    parts = iter([digits[:cut], *digits[cut:]])
    return "".join(next(parts) if each == "0" else each for each in code)


def _moment(serial: float, style: Style, from_1904: bool) -> Cell | None:
    """To the millisecond, as Excel keeps it. None for a number that is no date."""
    total = round(serial * _DAY)
    days, rest = divmod(total, _DAY)
    # A time of day on a real date keeps its date, even if the format hides it.
    if style.elapsed or (not style.date and days and days < 1000):
        return "-" * (total < 0) + _clock(abs(total)), None, Kind.CODE
    if not days and (not style.date or (style.time and not from_1904)):
        return _clock(rest), None, Kind.OTHER
    # Excel counts a 29 February 1900, which did not exist.
    if days < 0 or (not from_1904 and days in (0, 60)):
        return None
    start = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30 + (days < 60))
    if days > (datetime.max - start).days:
        return None
    day = (start + timedelta(days)).date().isoformat()
    return f"{day} {_clock(rest)}" if rest or style.time else day, None, Kind.OTHER


def _clock(milliseconds: int) -> str:
    seconds, rest = divmod(milliseconds, 1000)
    clock = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    return f"{clock}.{rest:03}" if rest else clock
