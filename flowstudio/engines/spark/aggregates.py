"""Aggregates, over groups and in windows."""

import re
from collections.abc import Mapping, Sequence

from flowstudio.engines.spark.terms import Kind, Term, Unfit, text

_ANY = "[BIHFMSDTZX]"
_WIDE = "CAST(#0 AS DECIMAL(28,0))"
_MEAN = "CAST(sum({})@ AS DOUBLE) / nullif(count({})@, 0)"

# By signature, as in `functions`. `@` is the place of a window's OVER, and `#1` is DISTINCT.
AGGREGATES: Mapping[str, Mapping[str, str]] = {
    "count": {_ANY: "count(#1 #0)@"},
    "sum": {"I": f"sum(#1 {_WIDE})@", "[HMF]": "sum(#1 #0)@"},
    **{
        name: {"I": _MEAN.format(f"#1 {_WIDE}", "#1 #0"), "[HMF]": _MEAN.format("#1 #0", "#1 #0")}
        for name in ("avg", "mean")
    },
    "min": {_ANY: "min(#0)@"},
    "max": {_ANY: "max(#0)@"},
    "bool_and": {"B": "bool_and(#0)@"},
    "bool_or": {"B": "bool_or(#0)@"},
    "median": {"[IF]": "percentile(#1 CAST(#0 AS DOUBLE), 0.5D)@"},
    **{
        name: {"F": f"{name}(#1 #0)@"} for name in ("stddev", "stddev_samp", "variance", "var_samp")
    },
    **{
        name: {"F": f"IF(count(#1 #0)@ = 1, 0D, {name}(#1 #0)@)"}
        for name in ("stddev_pop", "var_pop")
    },
}
IN_ORDER = ("first", "last", "any_value", "string_agg")
"""They take the rows in an order."""


def aggregate(name: str, values: Sequence[Term], result: Kind, *, distinct: bool, over: str) -> str:
    rule = _rule(name, values)
    value = values[0].sql
    if distinct and over and "#1" in rule:
        if name != "count" or values[0].kind.letter in "FX":
            raise Unfit(f"{name}(DISTINCT {values[0].kind.words}) in a window")
        rule = "size(collect_set(#0)@)"
    parts = {"#0": value, "#1": "DISTINCT" if distinct else "", "@": over}
    return f"CAST({re.sub('#0|#1|@', lambda at: parts[at[0]], rule)} AS {result.spark})"


def _rule(name: str, values: Sequence[Term]) -> str:
    if name not in AGGREGATES:
        raise Unfit(f"{name}()")
    letters = "".join(each.kind.letter for each in values)
    for form, rule in AGGREGATES[name].items():
        if re.fullmatch(form, letters):
            return rule
    raise Unfit(f"{name}() on {' and '.join(each.kind.words for each in values)}")


def separator_of(values: Sequence[Term]) -> str:
    return text(values[1].constant("a separator") if values[1:] else ",")


def in_order(name: str, values: Sequence[Term], place: str) -> str:
    """Over a group. `place` is null for the rows that do not count."""
    value = values[0].sql
    if name in ("first", "last"):
        return f"{'min' if name == 'first' else 'max'}_by({value}, {place})"
    place = f"IF({value} IS NULL, NULL, {place})"
    if name == "any_value":
        return f"min_by({value}, {place})"
    pairs = f"collect_list(IF({place} IS NULL, NULL, named_struct('n', {place}, 'v', {value})))"
    return (
        f"IF(count({place}) = 0, NULL, array_join(sort_array({pairs}).v, {separator_of(values)}))"
    )
