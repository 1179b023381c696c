"""What a column holds. Values are given as text, so that every number is exact."""

from fractions import Fraction
from math import frexp, isfinite
from typing import Any

from duckdb import DuckDBPyConnection

from flowstudio.core.quoting import quote_name
from flowstudio.core.schema import Column
from flowstudio.core.types import Type
from flowstudio.core.values import Value
from flowstudio.engines import scales

MOST_BINS, MOST_VALUES, LONGEST_VALUE = 20, 10, 500
_HALF = 10**19
"""Sums of 38 digits overflow, and the sums of their upper and lower halves do not."""


class Bin(Value):
    low: str
    high: str | None
    """The next bin's `low`. The last has none."""
    single: bool
    """Whether `low` is the only value that falls into it."""
    rows: int


class Frequency(Value):
    value: str
    cut: bool
    """Whether `value` is only the start of a long one."""
    rows: int


class ColumnStatistics(Value):
    """`min` to `histogram` are of the finite values. What is not `detailed` lacks some fields."""

    name: str
    rows: int
    nulls: int
    not_finite: int
    """NaN and the infinities."""
    min: str | None = None
    max: str | None = None
    sum: str | None = None
    mean: str | None = None
    median: str | None = None
    standard_deviation: str | None = None
    """Of a sample: divided by n - 1."""
    histogram: list[Bin] = []
    """For numbers, dates and times."""
    distinct: int | None = None
    """Null is not counted."""
    commonest: list[Frequency] = []


def statistics(
    cursor: DuckDBPyConnection, table: str, column: Column, *, detailed: bool
) -> ColumnStatistics:
    kind, name = column.parsed_type, quote_name(column.name)
    # `v` is the value, and `f` the value if it is finite.
    values = f"(SELECT {name} AS v, {scales.finite(name, kind)} AS f FROM {table})"
    ends = ["NULL"] * 4
    if not kind.nested and kind.kind != "binary":
        ends[:2] = (_abridged(f"{each}(f)") for each in ("min", "max"))
    if scales.is_measurable(kind):
        ends[2:] = (f"{scales.as_number(f'{each}(f)', kind)}::VARCHAR" for each in ("min", "max"))
    rows, given, usable, least, most, low, high = _row(
        cursor, f"SELECT count(*), count(v), count(f), {', '.join(ends)} FROM {values}"
    )
    found = ColumnStatistics(
        name=column.name,
        rows=rows,
        nulls=rows - given,
        not_finite=given - usable,
        min=least,
        max=most,
    )
    if low is not None:
        span = Fraction(low), Fraction(high)
        found = found.but(histogram=_histogram(cursor, values, kind, span, least))
        if detailed and kind.numeric:
            moments = _float_moments if kind.kind == "float" else _exact_moments
            total, mean, deviation = moments(cursor, values, kind, span)
            found = found.but(
                sum=total,
                mean=mean,
                median=_median(cursor, values, kind, usable),
                standard_deviation=deviation,
            )
    if detailed or not scales.is_measurable(kind):
        distinct, commonest = _commonest(cursor, values)
        found = found.but(distinct=distinct, commonest=commonest)
    return found


def _row(cursor: DuckDBPyConnection, query: str) -> tuple[Any, ...]:
    return cursor.execute(query).fetchall()[0]


def _abridged(value: str) -> str:
    text = f"{value}::VARCHAR"
    return f"if(length({text}) > {LONGEST_VALUE}, left({text}, {LONGEST_VALUE}) || '…', {text})"


def _histogram(
    cursor: DuckDBPyConnection, values: str, kind: Type, span: tuple[Fraction, Fraction], least: str
) -> list[Bin]:
    """Values are compared with the edges as a filter would compare them, so both count alike."""
    edges, single = scales.edges(*span, kind, MOST_BINS)
    cases = " ".join(f"WHEN f < {edge} THEN {index}" for index, edge in enumerate(edges))
    place = f"CASE {cases} ELSE {len(edges)} END" if edges else "0"
    query = f"SELECT {place}, count(*) FROM {values} WHERE f IS NOT NULL GROUP BY ALL"
    counts = dict(cursor.execute(query).fetchall())
    [texts] = _row(cursor, f"SELECT [{', '.join(f'({each})::VARCHAR' for each in edges)}]")
    return [
        Bin(low=low, high=high, single=single, rows=counts.get(index, 0))
        for index, (low, high) in enumerate(zip([least, *texts], [*texts, None], strict=True))
    ]


def _float_moments(
    cursor: DuckDBPyConnection, values: str, kind: Type, span: tuple[Fraction, Fraction]
) -> tuple[str, str, str | None]:
    # Scaled by a power of two, which loses nothing, so that no sum or square overflows.
    scale = 2.0 ** (frexp(max(map(abs, span)))[1] - 1)
    scaled, middle = f"f / '{scale!r}'::DOUBLE", float(sum(span) / 2) / scale
    spread = f"stddev_samp({scaled} - '{middle!r}'::DOUBLE)"
    total, mean, deviation = _row(
        cursor, f"SELECT fsum({scaled}), favg({scaled}), {spread} FROM {values}"
    )
    return f"{total * scale:.15g}", f"{mean * scale:.15g}", _deviation(deviation, scale)


def _exact_moments(
    cursor: DuckDBPyConnection, values: str, kind: Type, span: tuple[Fraction, Fraction]
) -> tuple[str, str, str | None]:
    scale = 10 ** scales.places(kind)
    whole = "replace(f::VARCHAR, '.', '')::HUGEINT" if scale > 1 else "f::HUGEINT"
    # Taken from the middle, large values that lie close together keep their differences as floats.
    centred = f"(n - '{round(sum(span) * scale / 2)}'::HUGEINT)::DOUBLE"
    half = f"'{_HALF}'::HUGEINT"
    upper, lower, count, deviation = _row(
        cursor,
        f"SELECT sum(n // {half}), sum(n % {half}), count(n), stddev_samp({centred}) "
        f"FROM (SELECT {whole} AS n FROM {values})",
    )
    total = Fraction(upper * _HALF + lower, scale)
    exact = scales.decimal_text(total, scales.places(kind), scales.places(kind))
    return exact, scales.mean_text(total, count, kind), _deviation(deviation, 1 / scale)


def _deviation(scaled: float | None, scale: float) -> str | None:
    return f"{scaled * scale:.10g}" if scaled is not None and isfinite(scaled * scale) else None


def _median(cursor: DuckDBPyConnection, values: str, kind: Type, count: int) -> str:
    ordered = f"SELECT f FROM {values} WHERE f IS NOT NULL ORDER BY f"
    middle = f"{ordered} LIMIT {2 - count % 2} OFFSET {(count - 1) // 2}"
    found = cursor.execute(f"SELECT f::VARCHAR FROM ({middle})").fetchall()
    median = sum((Fraction(text) for (text,) in found), Fraction()) / len(found)
    if kind.kind == "float":
        return repr(float(median))
    return scales.decimal_text(median, scales.places(kind) + 1, scales.places(kind))


def _commonest(cursor: DuckDBPyConnection, values: str) -> tuple[int, list[Frequency]]:
    groups = f"SELECT v, count(*) AS n FROM {values} WHERE v IS NOT NULL GROUP BY v"
    found = cursor.execute(
        f"WITH groups AS MATERIALIZED ({groups}) "
        f"SELECT (SELECT count(*) FROM groups), {_abridged('v')}, n "
        f"FROM (FROM groups ORDER BY n DESC, v LIMIT {MOST_VALUES}) ORDER BY n DESC, v"
    ).fetchall()
    return found[0][0] if found else 0, [
        Frequency(value=text, cut=len(text) > LONGEST_VALUE, rows=rows) for _, text, rows in found
    ]
