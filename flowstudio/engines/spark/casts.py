"""Casts. Where only DuckDB could tell what a text means, the build fails and says so."""

from collections.abc import Callable

from flowstudio.engines.spark import moments
from flowstudio.engines.spark.moments import SPACE
from flowstudio.engines.spark.terms import (
    Kind,
    Term,
    Unfit,
    digits_of,
    failure,
    fill,
    matches,
    text,
)

HALF_AWAY = "IF(abs(#0 - rint(#0)) = 0.5D, #0 + signum(#0) * 0.5D, rint(#0))"
FINITE = "abs(#0) < double('Infinity')"
_NUMBER = r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)"
_DAY = r"(?!0000)[0-9]{4}(-[0-9]{1,2}-|/[0-9]{1,2}/)[0-9]{1,2}"
_CLOCK = r"[ T]([01]?[0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9](\.[0-9]{1,6})?)?"
_ZONED = rf"{_DAY}[ T]([01][0-9]|2[0-3])(:[0-5][0-9]){{2}}(\.[0-9]{{1,6}})?"
_OFFSET = r"(Z|[+-](0[0-9]|1[0-4])(:[0-5][0-9])?)"


def _plain(value: Term, to: Kind) -> str:
    return f"try_cast({value.sql} AS {to.spark})"


def _float_to_integer(value: Term, to: Kind) -> str:
    # Spark would take 2 to the power of 63 for the greatest integer.
    within = "#0 >= -9223372036854775808D AND #0 < 9223372036854775808D"
    return fill(f"IF({within}, try_cast(rint(#0) AS {to.spark}), NULL)", value.sql)


def _float_to_decimal(value: Term, to: Kind) -> str:
    digits, scale = digits_of(to)
    if digits > 18:
        raise Unfit("a cast from float to a decimal of more than 18 digits")
    units = fill(HALF_AWAY, f"({value.sql} * 1E{scale}D)")
    exact = f"CAST(CAST(#0 AS BIGINT) AS DECIMAL(19,0)) * {10**-scale:.{scale}f}BD"
    return fill(f"IF(abs(#0) < 1E{digits}D, CAST({exact} AS {to.spark}), NULL)", units)


def _decimal_to_text(value: Term, to: Kind) -> str:
    digits, scale = digits_of(value.kind)
    spelled = f"CAST({value.sql} AS STRING)"
    return f"replace({spelled}, '0.', '.')" if digits == scale else spelled


def _from_text(readings: dict[str, str], doubtful: str, value: Term, to: Kind) -> str:
    """`readings` are by pattern. Any other text is null, unless it is `doubtful`."""
    doubt = failure(
        text('Spark cannot be sure to read "'),
        "#0",
        text(f'" as the {to.words} that DuckDB would. Run this recipe on DuckDB.'),
    )
    branches = {**readings, doubtful: doubt}
    whens = " ".join(f"WHEN {matches('#0', each)} THEN {then}" for each, then in branches.items())
    ends = text(rf"\A{SPACE}+|{SPACE}+\z")
    return fill(
        f"CASE {whens.replace('#!', doubt)} END", f"regexp_replace({value.sql}, {ends}, '')"
    )


def _text_to_exact(value: Term, to: Kind) -> str:
    rounded = f"try_cast(#0 AS DECIMAL(38,{digits_of(to)[1]}))"
    wide = "CAST(#0 AS DECIMAL(38,18))"
    result = f"try_cast({rounded} AS {to.spark})"
    readings = {
        _NUMBER: result,
        r"[+-]?[0-9]{1,9}(\.[0-9]{1,9})?[eE][+-]?0?[0-9]": f"IF({rounded} = {wide}, {result}, #!)",
    }
    doubtful = r"[+-]?([0-9._eE+-]*|0[xXbB]\w*)(?<=[\w.+-])"
    decimal = _from_text(readings, doubtful, Term("#0", value.kind), to)
    digits = "NULL" if to.letter == "M" else "conv(substring(#0, 3), 16, 10)"
    hexadecimal = f"try_cast({digits} AS {to.spark})"
    return fill(f"IF({matches('#0', '0x[0-9a-f]{1,15}')}, {hexadecimal}, {decimal})", value.sql)


def _text_to_float(value: Term, to: Kind) -> str:
    readings = {
        rf"{_NUMBER}([eE][+-]?[0-9]{{1,3}})?": "CAST(#0 AS DOUBLE)",
        r"(?i)[+-]?nan": "double('NaN')",
        r"(?i)[+-]?inf(inity)?": "CAST(#0 AS DOUBLE)",
    }
    return _from_text(readings, r"(?is)[0-9._e+-]*[0-9][0-9._e+-]*|[+-]*(nan|inf).*", value, to)


def _text_to_boolean(value: Term, to: Kind) -> str:
    true, false = (matches("#0", f"(?i){each}") for each in ("true|t|1|yes|y", "false|f|0|no|n"))
    return fill(f"CASE WHEN {true} THEN true WHEN {false} THEN false END", value.sql)


def _text_to_moment(value: Term, to: Kind) -> str:
    wall = "try_cast(replace(#0, '/', '-') AS TIMESTAMP_NTZ)"
    readings = {f"{_DAY}({_CLOCK})?": f"CAST({wall} AS {to.spark})"}
    if to.letter == "Z":
        readings = {
            f"{_DAY}({_CLOCK})?": moments.instant(wall),
            _ZONED + _OFFSET: "try_cast(replace(#0, '/', '-') AS TIMESTAMP_LTZ)",
        }
    # DuckDB takes only a plain space after a time, and after a bare day expects a time.
    ending = rf"{_CLOCK}[\t-\r]" if to.letter == "D" else rf"({_CLOCK}[\t-\r]|{SPACE})"
    unread = matches("#0", f"{SPACE}*{_DAY}{ending}{SPACE}*")
    value = Term(fill(f"IF({unread}, NULL, #0)", value.sql), value.kind)
    doubtful = r"(?is)-?([0-9]+[-/ \\][0-9]{1,2}[-/ \\][0-9].*|(inf|epoch).*)"
    return _from_text(readings, doubtful, value, to)


# By the letters of the kinds that they lead from and to. Each gives null for what does not fit.
CASTS: dict[tuple[str, str], Callable[[Term, Kind], str]] = {
    ("IHM", "MF"): _plain,
    ("IHB", "IH"): _plain,
    ("M", "IH"): lambda value, to: f"try_cast(round({value.sql}) AS {to.spark})",
    ("F", "I"): _float_to_integer,
    ("F", "M"): _float_to_decimal,
    ("I", "B"): lambda value, to: f"({value.sql} <> 0)",
    ("IHB", "S"): _plain,
    ("M", "S"): _decimal_to_text,
    ("DT", "S"): lambda value, to: f"CAST({moments.ordinary(value)} AS STRING)",
    ("DTZ", "DT"): lambda value, to: f"CAST({moments.wall_clock(value)} AS {to.spark})",
    ("DT", "Z"): lambda value, to: moments.instant(moments.wall_clock(value)),
    ("S", "IM"): _text_to_exact,
    ("S", "F"): _text_to_float,
    ("S", "B"): _text_to_boolean,
    ("S", "DTZ"): _text_to_moment,
}


def cast(value: Term, to: Kind, *, trying: bool) -> str:
    if value.kind == to:
        return value.sql
    found = (how for (a, b), how in CASTS.items() if value.kind.letter in a and to.letter in b)
    if (convert := next(found, None)) is None:
        raise Unfit(f"a cast from {value.kind.words} to {to.words}")
    if convert is _plain and not trying:
        return f"CAST({value.sql} AS {to.spark})"
    if trying or to.letter == "S" or value.kind.letter in "DTZ":
        return convert(value, to)
    said = failure("'Could not convert '", "CAST(#0 AS STRING)", text(f" to {to.words}."))
    converted = convert(Term("#0", value.kind), to)
    return fill(f"coalesce({converted}, IF(#0 IS NULL, NULL, {said}))", value.sql)
