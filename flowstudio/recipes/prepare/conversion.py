"""Changing a value's type without changing the value, and what becomes of those that do not fit.

DuckDB's own casts would round 2.6 to 3, read 0x1f as 31 and 01-02-24 as a day of the year 1, and
drop the offset of a timestamp.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from sqlglot import exp

from flowstudio.core.types import Type
from flowstudio.recipes import trees
from flowstudio.recipes.base import Rows
from flowstudio.recipes.formulas import Typed
from flowstudio.recipes.prepare.chain import Chain
from flowstudio.recipes.prepare.terms import (
    BOOLEAN,
    DATE,
    FLOAT,
    INTEGER,
    STRING,
    TIMESTAMP,
    as_string,
    call,
    case,
    is_null,
    trimmed,
    try_cast,
)

OnMisfit = Literal["fail", "set_null"]

_LONGEST_SHOWN = 100
_MANTISSA = r"[+-]?(\d+\.?\d*|\.\d+)"
_EXPONENT = r"[eE][+-]?\d{1,3}"
_DAY = r"\d{4}(-\d\d?-|/\d\d?/)\d\d?"
_TIME = r"\d\d?:\d\d(:\d\d(\.\d+)?)?"
_SPELLINGS = {
    "date": f"{_DAY}([ T]{_TIME})?",
    "time": _TIME,
    "timestamp": f"{_DAY}([ T]{_TIME})?",
    "timestamptz": rf"{_DAY}([ T]{_TIME}(Z|[+-]\d\d(:?\d\d)?)?)?",
}


class Attempt(NamedTuple):
    """At reading a value as something else."""

    holder: str
    """The name of its column."""
    source: Typed
    result: Typed
    """Null where the source does not fit."""
    wanted: str
    """Such as "a number"."""

    @property
    def had_value(self) -> exp.Expr:
        if self.source.type == STRING:
            return exp.not_(_spelled(self.source.tree, ""))
        return exp.not_(is_null(self.source.tree))

    @property
    def shown(self) -> exp.Expr:
        return call("left", as_string(self.source), _LONGEST_SHOWN)


def attempt(holder: str, source: Typed, to: Type, chain: Chain, key: str) -> Attempt:
    if (tree := converted(source, to)) is None:
        raise chain.broken(
            key, f"{holder} is of type {source.type}, which cannot become {to}. Use a formula."
        )
    return Attempt(holder, source, Typed(tree, to), described(to))


def described(kind: Type) -> str:
    return f"an {kind}" if kind == INTEGER else f"a {kind}"


def settled(attempts: Sequence[Attempt], on_misfit: OnMisfit, chain: Chain) -> list[Typed]:
    """Their results. A misfit fails the query, or is null and counted in a warning."""
    if on_misfit == "fail":
        advice = " Correct it in an earlier step, or let this step empty what does not fit."
        return [or_failure(each, chain, advice) for each in attempts]
    title, totals = chain.title, []
    for each in attempts:
        misfit = case((exp.and_(is_null(each.result.tree), each.had_value), each.shown))
        totals += [call("count", misfit), call("min", misfit)]

    def say(rows: Rows) -> str | None:
        found = zip(attempts, rows[0][::2], rows[0][1::2], strict=True)
        return " ".join(_emptied(title, *each) for each in found if each[1]) or None

    chain.warn("on_misfit", totals, say)
    return [each.result for each in attempts]


def _emptied(title: str, tried: Attempt, count: int, example: str) -> str:
    if count == 1:
        return f'{title} empties 1 value of {tried.holder} that is not {tried.wanted}: "{example}".'
    return (
        f"{title} empties {count:,} values of {tried.holder} that are not {tried.wanted}, "
        f'such as "{example}".'
    )


def or_failure(tried: Attempt, chain: Chain, advice: str = "") -> Typed:
    before, after = f'{chain.title}: {tried.holder} holds "', f'", which is not {tried.wanted}.'
    failure = call("error", call("concat", before, tried.shown, after + advice))
    tree = call("coalesce", tried.result.tree, case((tried.had_value, failure)))
    return Typed(tree, tried.result.type)


def exactly(holder: str, source: Typed, to: Type, chain: Chain, key: str) -> exp.Expr:
    """As another type, or else the query fails."""
    if source.type == to:
        return source.tree
    return or_failure(attempt(holder, source, to, chain, key), chain).tree


def converted(source: Typed, to: Type) -> exp.Expr | None:
    """Null for a value that does not fit. None if no value of its type could."""
    value, kind = source
    if kind == to:
        return value
    if to == STRING:
        return call("try", call("decode", value)) if kind.kind == "binary" else as_string(source)
    if kind == STRING:
        return _from_text(value, to)
    if kind == BOOLEAN and to.numeric:
        return try_cast(trees.cast(value, INTEGER), to)
    if kind.numeric and to == BOOLEAN:
        whole = value if kind == INTEGER else _between_numbers(source, INTEGER)
        return case((whole.eq(0), exp.false()), (whole.eq(1), exp.true()))
    if kind.numeric and to.numeric:
        return _between_numbers(source, to)
    if kind == DATE and to.kind.startswith("timestamp"):
        return try_cast(value, to)
    if kind.kind.startswith("timestamp") and to.kind in _SPELLINGS:
        return try_cast(trees.cast(value, TIMESTAMP), to)
    return None


def _between_numbers(source: Typed, to: Type) -> exp.Expr:
    value, kind = source
    result = try_cast(value, to)
    if kind == FLOAT and to == INTEGER:
        return case((value.eq(call("trunc", value)), result))
    if kind == INTEGER and to == FLOAT:
        return case((try_cast(result, INTEGER).eq(value), result))
    if kind == INTEGER:
        return result
    # Through its digits: the float 0.1 is the decimal 0.1, and the reverse.
    digits = as_string(source)
    return try_cast(digits, to) if to == FLOAT else _exact_number(digits, to)


def _from_text(text: exp.Expr, to: Type) -> exp.Expr | None:
    result = try_cast(text, to)
    if to == FLOAT:
        number = _spelled(text, f"{_MANTISSA}({_EXPONENT})?")
        return case((exp.and_(number, call("isfinite", result)), result))
    if to.numeric:
        return _exact_number(text, to)
    if to == BOOLEAN:
        return try_cast(trimmed(text), to)
    if to.kind in _SPELLINGS:
        return case((_spelled(text, _SPELLINGS[to.kind]), result))
    return call("encode", text) if to.kind == "binary" else None


def _exact_number(text: exp.Expr, to: Type) -> exp.Expr:
    scale, result = to.digits[1] if to.digits else 0, try_cast(text, to)
    plain = _spelled(text, rf"[+-]?(\d+|\d*\.\d{{0,{scale}}}0*)")
    unchanged = try_cast(trees.cast(result, STRING), FLOAT).eq(try_cast(text, FLOAT))
    scientific = exp.and_(_spelled(text, _MANTISSA + _EXPONENT), unchanged)
    return case(
        (exp.and_(plain, call("regexp_matches", text, r"\d")), result), (scientific, result)
    )


def _spelled(text: exp.Expr, pattern: str) -> exp.Expr:
    return call("regexp_full_match", text, rf"\s*{pattern}\s*")
