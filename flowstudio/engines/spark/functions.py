"""The functions and operators that Spark may run. tests/spark compares each with DuckDB's.

Each has its signatures: a pattern over the letters of the arguments' kinds, and a template or a
function that writes it. DuckDB has already cast the arguments, and decides the result's type.
"""

import re
from collections.abc import Callable, Mapping, Sequence

from flowstudio.engines.spark import moments, texts
from flowstudio.engines.spark.casts import FINITE, HALF_AWAY
from flowstudio.engines.spark.moments import ordinary, wall_clock
from flowstudio.engines.spark.terms import Kind, Term, Unfit, failure, fill, text

Rule = str | Callable[..., str]

_ANY = "[BIHFMSDTZX]"
_EXACT = "II|HH|MM"
_INFINITY = "double('Infinity')"
_FLOOR = "IF(rint(#0) > #0, rint(#0) - 1, rint(#0))"
_CEILING = "-(IF(rint(-#0) > -#0, rint(-#0) - 1, rint(-#0)))"
_TOO_WIDE = failure(text("On Spark, the result of // must fit into 64 bits."))
_SPLIT = 2**27 + 1
_MOST = "CAST(greatest(least(#1, 1073741824), -1073741824) AS INT)"


def _all(function: str) -> Rule:
    return lambda *values: f"{function}({', '.join(each.sql for each in values)})"


def _extreme(function: str) -> Mapping[str, Rule]:
    return {_ANY: "#0", f"{_ANY}{{2,}}": _all(function)}


def _logarithm(function: str) -> Mapping[str, Rule]:
    """Spark gives null for all that is not above 0."""
    below = f"WHEN #0 = 0 THEN -{_INFINITY} WHEN #0 < 0 THEN double('NaN')"
    return {"F": f"CASE {below} ELSE {function}(#0) END"}


def _divide(value: Term, by: Term) -> str:
    """Spark fails where DuckDB gives an infinity or NaN."""
    if by.written is not None and float(by.written):
        return f"{value.sql} / {by.sql}"
    infinite = f"#0 * IF(CAST(#1 AS STRING) = '-0.0', -1, 1) * {_INFINITY}"
    return fill(f"IF(#1 = 0, {infinite}, #0 / #1)", value.sql, by.sql)


def _places(digits: Term | None) -> int:
    if abs(places := int(digits.constant("a number of digits")) if digits else 0) > 18:
        raise Unfit("round() to more than 18 digits")
    return places


def _round_float(value: Term, digits: Term | None = None) -> str:
    """By DuckDB's steps. Spark's own rounds the number as it is written."""
    places = _places(digits)
    power = f"1E{abs(places)}D"
    if places == 0:
        return fill(HALF_AWAY, value.sql)
    if places < 0:
        rounded = f"({fill(HALF_AWAY, f'(#0 / {power})')} * {power})"
    else:
        # The product may be a half only by its own rounding, which Dekker's method measures.
        scaled, high = f"(#0 * {power})", f"(#0 * {_SPLIT}D - (#0 * {_SPLIT}D - #0))"
        big = (split := 10.0**places * _SPLIT) - (split - 10.0**places)
        small, low = 10.0**places - big, f"(#0 - {high})"
        error = f"{high} * {big!r}D - {scaled} + {high} * {small!r}D + {low} * {big!r}D"
        away = f"IF(({error} + {low} * {small!r}D) * signum(#0) < 0, -0.5D, 0.5D)"
        tie = f"signum(#0) * (abs({scaled}) + {away})"
        rounded = f"(IF(abs({scaled} - rint({scaled})) = 0.5D, {tie}, rint({scaled})) / {power})"
    return fill(f"IF(abs({rounded}) < {_INFINITY}, {rounded}, #0)", value.sql)


def _round_exact(value: Term, digits: Term | None = None) -> str:
    return f"round({value.sql}, {_places(digits)})"


def _interval(place: int) -> Mapping[str, Rule]:
    return {"I": f"make_interval({'0, ' * place}CAST(#0 AS INT))"}


def _shifted(sign: str) -> Rule:
    return lambda value, interval: f"{wall_clock(value)} {sign} {interval.sql}"


def _concat(*values: Term) -> str:
    return f"concat_ws('', {', '.join(each.sql for each in values)})"


_LENGTH: Mapping[str, Rule] = {"S": "length(#0)", "L": "size(#0)"}

FUNCTIONS: Mapping[str, Mapping[str, Rule]] = {
    "+": {
        f"{_EXACT}|FF": "#0 + #1",
        "DI": lambda day, count: f"date_add({ordinary(day)}, {count.sql})",
        "[DT]V": _shifted("+"),
    },
    "-": {
        "[IHMF]": "-#0",
        f"{_EXACT}|FF": "#0 - #1",
        "DI": lambda day, count: f"date_sub({ordinary(day)}, {count.sql})",
        "DD": lambda end, start: f"datediff({ordinary(end)}, {ordinary(start)})",
        "[DT]V": _shifted("-"),
    },
    "*": {f"{_EXACT}|FF": "#0 * #1"},
    "/": {"FF": _divide},
    "//": {
        "II": "#0 div #1",
        "HH": f"IF(#1 <> 0 AND abs(#0 * 1D) >= 9E18D * abs(#1), {_TOO_WIDE}, #0 div #1)",
    },
    "%": {_EXACT: "#0 % #1", "FF": "IF(#1 = 0, #0 * double('NaN'), #0 % #1)"},
    "abs": {"[IHMF]": "abs(#0)"},
    "sign": {"[IH]": "signum(#0)", "F": "IF(isnan(#0), 0, signum(#0))"},
    "round": {"FI?": _round_float, "[IHM]I?": _round_exact},
    "floor": {"F": _FLOOR, "M": "floor(#0)"},
    **{name: {"F": _CEILING, "M": "ceil(#0)"} for name in ("ceil", "ceiling")},
    "trunc": {"F": f"IF(#0 < 0, {_CEILING}, {_FLOOR})", "M": "#0 - #0 % 1", "I": "#0"},
    "sqrt": {"F": "sqrt(#0)"},
    "exp": {"F": "exp(#0)"},
    "ln": _logarithm("ln"),
    "log10": _logarithm("log10"),
    # Java gives NaN for 1 to the power of NaN or infinity.
    **{
        name: {
            "FF": f"IF(#0 = 1 AND #1 IS NOT NULL OR #0 = -1 AND abs(#1) = {_INFINITY}, 1D, "
            "pow(#0, #1))"
        }
        for name in ("pow", "power", "**", "^")
    },
    "isnan": {"F": "#0 = double('NaN')"},
    "isinf": {"F": f"abs(#0) = {_INFINITY}"},
    "isfinite": {"F": FINITE},
    "greatest": _extreme("greatest"),
    "least": _extreme("least"),
    "||": {"SS": "concat(#0, #1)"},
    "concat": {"S+": _concat},
    "concat_ws": {"SS+": _all("concat_ws")},
    "length": _LENGTH,
    "len": _LENGTH,
    **{name: {"S": texts.with_case(name)} for name in ("lower", "upper")},
    "trim": {"SS?": texts.trim("BOTH")},
    "ltrim": {"SS?": texts.trim("LEADING")},
    "rtrim": {"SS?": texts.trim("TRAILING")},
    "left": {"SI": f"left(#0, IF(#1 < 0, length(#0), IF(#1 IS NULL, NULL, 0)) + {_MOST})"},
    "right": {
        "SI": f"IF(#1 IS NULL, NULL, right(#0, IF(#1 < 0, length(#0), 0) + {_MOST}))",
    },
    **{name: {"SII?": texts.substring} for name in ("substr", "substring")},
    "replace": {"SSS": "replace(#0, #1, #2)"},
    "contains": {"SS": "contains(#0, #1)"},
    "starts_with": {"SS": "startswith(#0, #1)"},
    "ends_with": {"SS": "endswith(#0, #1)"},
    **{name: {"SS": "instr(#0, #1)"} for name in ("instr", "strpos", "position")},
    "md5": {"S": "md5(#0)"},
    "sha256": {"S": "sha2(#0, 256)"},
    "~~": {"SS": texts.like},
    "!~~": {"SS": lambda *both: f"NOT ({texts.like(*both)})"},
    "~~*": {"SS": texts.ilike},
    "!~~*": {"SS": lambda *both: f"NOT ({texts.ilike(*both)})"},
    "regexp_matches": {"SSS?": texts.regexp_matches},
    "regexp_full_match": {"SSS?": texts.regexp_full_match},
    "regexp_extract": {"SSI?": texts.regexp_extract, "SSL": texts.regexp_groups},
    "struct_extract": {"RS": texts.field},
    "list_slice": {"LII": texts.sliced},
    "list_aggr": {"LSS": texts.joined},
    "regexp_extract_all": {"SSI?": texts.regexp_extract_all},
    "regexp_replace": {"SSSS?": texts.regexp_replace},
    "string_split": {"SS": texts.parts},
    "list_value": {f"{_ANY}+": _all("array")},
    "list_contains": {
        "L[BIS]": "IF(#0 IS NULL OR #1 IS NULL, NULL, array_contains(#0, #1) <=> true)"
    },
    **{
        name: {"LI": f"IF(#1 <> 0, try_element_at(#0, {_MOST}), NULL)"}
        for name in ("list_extract", "array_extract")
    },
    **{name: {"[DTZ]": moments.part(name)} for name in moments.PARTS},
    **{name: {"S[DTZ]": moments.date_trunc} for name in ("date_trunc", "datetrunc")},
    **{name: {"SDD|STT": moments.date_diff} for name in ("date_diff", "datediff")},
    "date_sub": {"SDD|STT": moments.date_sub},
    "strftime": {"[DTZ]S": moments.strftime},
    "strptime": {"SS": moments.strptime},
    "try_strptime": {"SS": moments.try_strptime},
    "make_date": {"III": "make_date(CAST(#0 AS INT), CAST(#1 AS INT), CAST(#2 AS INT))"},
    **{
        f"to_{unit}": _interval(place)
        for place, unit in enumerate(("years", "months", "weeks", "days", "hours", "minutes"))
    },
    "error": {"S": "IF(#0 IS NULL, NULL, raise_error(#0))"},
}


def spelled(name: str) -> str:
    return f"{name}()" if re.fullmatch(r"\w+", name) else f"the operator {name}"


def call(name: str, arguments: Sequence[Term], result: Kind) -> str:
    if name not in FUNCTIONS:
        raise Unfit(spelled(name))
    letters = "".join(each.kind.letter for each in arguments)
    rule = next((r for form, r in FUNCTIONS[name].items() if re.fullmatch(form, letters)), None)
    if rule is None:
        raise Unfit(f"{spelled(name)} on {' and '.join(each.kind.words for each in arguments)}")
    if isinstance(rule, str):
        sql = fill(rule, *(each.sql for each in arguments))
    else:
        sql = f"({rule(*arguments)})"
    # Each pair of parentheses makes Spark's parser read all that it holds once more.
    return f"CAST({sql[1:-1]} AS {result.spark})" if result.letter in "IHMF" else sql
