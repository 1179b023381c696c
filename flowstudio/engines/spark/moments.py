"""Dates and timestamps. A timestamptz is first read off the project's wall clock."""

import re
from collections.abc import Callable

from flowstudio.engines.spark.terms import Term, Unfit, failure, fill, matches, text

_BEYOND = failure(text("Spark computes only with dates of the years 1 to 9999."))
_BOUNDS = {
    "D": ("DATE '0001-01-01'", "DATE '9999-12-31'"),
    "T": ("TIMESTAMP_NTZ '0001-01-01 00:00:00'", "TIMESTAMP_NTZ '9999-12-31 23:59:59.999999'"),
    "Z": ("TIMESTAMP_LTZ '0001-01-02 00:00:00Z'", "TIMESTAMP_LTZ '9999-12-31 00:00:00Z'"),
}
_DAY = "CAST(#0 AS DATE)"
PARTS = {
    "year": f"year({_DAY})",
    "quarter": f"quarter({_DAY})",
    "month": f"month({_DAY})",
    "week": f"weekofyear({_DAY})",
    "day": f"day({_DAY})",
    "dayofmonth": f"day({_DAY})",
    "dayofyear": f"dayofyear({_DAY})",
    "dayofweek": f"dayofweek({_DAY}) - 1",
    "isodow": f"weekday({_DAY}) + 1",
    "isoyear": f"extract(YEAROFWEEK FROM {_DAY})",
    "hour": "hour(#0)",
    "minute": "minute(#0)",
    "second": "second(#0)",
    "monthname": f"date_format({_DAY}, 'MMMM')",
    "dayname": f"date_format({_DAY}, 'EEEE')",
    "last_day": f"last_day({_DAY})",
}
_MONTHS = {"year": 12, "quarter": 3, "month": 1}
_SECONDS = {"week": 604_800, "day": 86_400, "hour": 3600, "minute": 60, "second": 1}
# Spark formats a timestamp through the time zone, which moves an hour that the clocks skip.
_WRITTEN = {
    **{
        code: f"lpad(CAST({PARTS[part]} AS STRING), {width}, '0')"
        for code, part, width in zip(
            "YmdHMSj",
            ("year", "month", "day", "hour", "minute", "second", "dayofyear"),
            (4, 2, 2, 2, 2, 2, 3),
            strict=True,
        )
    },
    "-m": f"CAST({PARTS['month']} AS STRING)",
    "-d": f"CAST({PARTS['day']} AS STRING)",
    "y": f"lpad(CAST({PARTS['year']} % 100 AS STRING), 2, '0')",
    "B": PARTS["monthname"],
    "b": f"date_format({_DAY}, 'MMM')",
    "A": PARTS["dayname"],
    "a": f"date_format({_DAY}, 'EEE')",
    "%": "'%'",
}
_READ = {"Y": "1900", "m": "1", "d": "1", "H": "0", "M": "0", "S": "0"}
SPACE = r"[ \t\n\x0B\f\r]"


def ordinary(value: Term) -> str:
    """Spark would take DuckDB's infinity for a day in the year 5881580."""
    if value.written is not None:
        return value.sql
    first, last = _BOUNDS[value.kind.letter]
    return fill(f"IF(#0 < {first} OR #0 > {last}, {_BEYOND}, #0)", value.sql)


def wall_clock(value: Term) -> str:
    return f"CAST({ordinary(value)} AS TIMESTAMP_NTZ)"


def instant(wall: str) -> str:
    """Of an hour that the clocks repeat, DuckDB takes the second, and Spark would the first."""
    later = (
        "timestamp_micros(unix_micros(CAST(#0 + INTERVAL 1 DAY AS TIMESTAMP_LTZ)) - 86400000000)"
    )
    both = f"IF(CAST({later} AS TIMESTAMP_NTZ) = #0, {later}, CAST(#0 AS TIMESTAMP_LTZ))"
    return fill(both, wall)


def part(name: str) -> Callable[[Term], str]:
    return lambda value: fill(PARTS[name], wall_clock(value))


def _unit(unit: Term, function: str) -> str:
    name = unit.constant(f"a unit of {function}()").lower().removesuffix("s")
    if name not in _MONTHS | _SECONDS:
        raise Unfit(f"{function}() by {unit.written}")
    return name


def _micros(wall: str) -> str:
    seconds = "unix_date(CAST(#0 AS DATE)) * 86400L + hour(#0) * 3600 + minute(#0) * 60"
    return fill(f"({seconds}) * 1000000 + CAST(extract(SECOND FROM #0) * 1000000 AS BIGINT)", wall)


def _truncated(unit: str, wall: str) -> str:
    if unit in ("hour", "minute", "second"):
        minute = "0" if unit == "hour" else "minute(#0)"
        clock = f"hour(#0), {minute}, {'second(#0)' if unit == 'second' else '0'}"
        return fill(f"CAST({_DAY} AS TIMESTAMP_NTZ) + make_dt_interval(0, {clock})", wall)
    day = _DAY if unit == "day" else f"trunc({_DAY}, '{unit}')"
    return fill(f"CAST({day} AS TIMESTAMP_NTZ)", wall)


def date_trunc(unit: Term, value: Term) -> str:
    name = _unit(unit, "date_trunc")
    if value.kind.letter != "Z":
        return _truncated(name, wall_clock(value))
    if name in ("hour", "minute", "second"):
        raise Unfit(f"date_trunc() of a timestamptz by {name}")
    return instant(_truncated(name, wall_clock(value)))


def date_diff(unit: Term, start: Term, end: Term) -> str:
    """The boundaries between the two."""
    if (name := _unit(unit, "date_diff")) == "week":
        raise Unfit("date_diff() by week")

    def count(value: Term) -> str:
        if name in _MONTHS:
            months = f"{PARTS['year']} * 12 + {PARTS['month']} - 1"
            return fill(f"({months}) div {_MONTHS[name]}", wall_clock(value))
        size = f"{_SECONDS[name] * 10**6}L"
        return fill(f"(#0 - pmod(#0, {size})) div {size}", _micros(wall_clock(value)))

    return f"{count(end)} - {count(start)}"


def date_sub(unit: Term, start: Term, end: Term) -> str:
    """The whole units between the two."""
    if (name := _unit(unit, "date_sub")) in _MONTHS:
        raise Unfit(f"date_sub() by {name}")
    span = f"{_micros(wall_clock(end))} - {_micros(wall_clock(start))}"
    return f"({span}) div {_SECONDS[name] * 10**6}L"


def _pieces(form: Term, function: str, known: dict[str, str]) -> list[str]:
    pieces = re.findall(r"%-?.|[^%]", form.constant(f"a format of {function}()"), re.S)
    for each in pieces:
        if each.startswith("%") and each[1:] not in known:
            raise Unfit(f"{each} in a format of {function}()")
    return pieces


def strftime(value: Term, form: Term) -> str:
    pieces = _pieces(form, "strftime", _WRITTEN)
    parts = (_WRITTEN[each[1:]] if each.startswith("%") else text(each) for each in pieces)
    return fill(f"IF(#0 IS NULL, NULL, concat({', '.join(parts)}))", wall_clock(value))


def try_strptime(value: Term, form: Term) -> str:
    pieces = _pieces(form, "strptime", _READ)
    codes = [each[1:] for each in pieces if each.startswith("%")]
    if len({*codes}) < len(codes) or re.search(r"^\s|\s\s|\s$|[^\S ]", form.written or ""):
        raise Unfit("this format of strptime()")
    body = "".join(
        f"([0-9]{{1,{4 if each == '%Y' else 2}}}+)"
        if each.startswith("%")
        else f"{SPACE}++"
        if each == " "
        else rf"\x{{{ord(each):x}}}"
        for each in pieces
    )
    pattern = text(rf"\A{SPACE}*+{body}{SPACE}*\z")
    numbers = {
        code: f"CAST(regexp_extract(#0, {pattern}, {codes.index(code) + 1}) AS INT)"
        if code in codes
        else default
        for code, default in _READ.items()
    }
    moment = f"try_make_timestamp_ntz({', '.join(numbers.values())})"
    special = matches("#0", rf"(?is){SPACE}*(-?infinity|epoch).*")
    return fill(
        f"CASE WHEN #0 RLIKE {pattern} THEN IF({numbers['S']} < 60, {moment}, NULL) "
        f"WHEN {special} THEN {_BEYOND} END",
        value.sql,
    )


def strptime(value: Term, form: Term) -> str:
    said = failure("'Could not parse string '", "#0", text(f" by the format {form.written}."))
    return fill(f"coalesce(#1, IF(#0 IS NULL, NULL, {said}))", value.sql, try_strptime(value, form))
