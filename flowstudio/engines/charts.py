"""A chart's points, from all rows. Its notes tell whatever it cuts, groups or leaves out."""

from dataclasses import dataclass, field
from fractions import Fraction
from math import isfinite
from typing import Any, Literal

from duckdb import DuckDBPyConnection

from flowstudio.core.errors import Broken
from flowstudio.core.quoting import quote_name
from flowstudio.core.schema import Column, Text
from flowstudio.core.values import Value
from flowstudio.engines import scales
from flowstudio.recipes.base import Table

MOST_BARS, MOST_STEPS, MOST_DOTS = 30, 500, 2000
Period = Literal["minute", "hour", "day", "week", "month", "year"]
_PERIODS: tuple[Period, ...] = ("minute", "hour", "day", "week", "month", "year")
_DATED = ("date", "timestamp", "timestamptz")


class ChartSettings(Value):
    type: Literal["bar", "line", "scatter"] = "bar"
    x: Text
    y: Text | None = None
    """A column of numbers. Not used by `count`."""
    aggregate: Literal["count", "sum", "mean", "min", "max"] = "count"
    """Not used by `scatter`."""
    period: Period | None = None
    """Groups an `x` of dates or timestamps. By default a line takes the finest that fits."""


class ChartPoint(Value):
    x: str | None
    y: str | None
    """Exact. Null where its rows have no value."""
    rows: int
    across: float | None
    """`x` for drawing, unless it is a category. Dates and times are milliseconds, read as UTC."""
    up: float | None
    """`y` for drawing."""


@dataclass
class Plot:
    points: list[ChartPoint] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def plot(cursor: DuckDBPyConnection, table: Table, settings: ChartSettings) -> Plot:
    x, y = table.column(settings.x, "chart.x"), None
    if settings.type == "scatter" and not scales.is_measurable(x.parsed_type):
        raise Broken(f"{x.name} does not hold numbers, dates or times.", field="chart.x")
    if settings.type == "scatter" or settings.aggregate != "count":
        y = table.column(settings.y or "", "chart.y")
        if not y.parsed_type.numeric:
            raise Broken(f"{y.name} does not hold numbers.", field="chart.y")
    if settings.period and x.type not in _DATED:
        raise Broken(f"{x.name} does not hold dates.", field="chart.period")
    plotter = _Plotter(cursor, table, settings, x, y)
    draw = {"bar": plotter.bars, "line": plotter.line, "scatter": plotter.dots}[settings.type]
    return Plot(draw(), plotter.notes)


class _Plotter:
    def __init__(
        self,
        cursor: DuckDBPyConnection,
        table: Table,
        settings: ChartSettings,
        x: Column,
        y: Column | None,
    ) -> None:
        self._cursor, self._settings, self._x, self._y = cursor, settings, x, y
        self.notes: list[str] = []
        across, up = quote_name(x.name), quote_name(y.name) if y else "NULL"
        if settings.type != "bar":
            across = scales.finite(across, x.parsed_type)
        usable = scales.finite(up, y.parsed_type) if y else up
        self._rows = f"(SELECT {across} AS x, {usable} AS y FROM {quote_name(table.name)})"

    def bars(self) -> list[ChartPoint]:
        self._note_unusable("true")
        period = self._settings.period
        groups = self._groups(self._truncated(period), self._rows)
        largest = f"SELECT *, count(*) OVER () AS groups FROM ({groups})"
        ranking = "abs(y) DESC NULLS LAST, x"
        order = "x" if scales.is_measurable(self._x.parsed_type) else "y DESC NULLS LAST, x"
        found = self._points(f"{largest} ORDER BY {ranking} LIMIT {MOST_BARS}", "NULL", order)
        if found and (count := found[0][-1]) > MOST_BARS:
            self.notes.append(f"Only the {MOST_BARS} longest of {count:,} bars are shown.")
        self._note_period(period)
        return [*map(self._point, found)]

    def line(self) -> list[ChartPoint]:
        self._note_unusable("x IS NOT NULL")
        rows = f"(FROM {self._rows} WHERE x IS NOT NULL)"
        key, period = "x", self._settings.period
        measurable = scales.is_measurable(self._x.parsed_type)
        if measurable and not period and self._distinct("x") > MOST_STEPS:
            if self._x.type in _DATED:
                fitting = (p for p in _PERIODS if self._distinct(self._truncated(p)) <= MOST_STEPS)
                period = next(fitting, "year")
            else:
                key, rows = "edge", self._in_ranges(rows)
        self._note_period(period)
        groups = self._groups(self._truncated(period) if period else key, rows)
        first = f"SELECT *, count(*) OVER () AS groups FROM ({groups}) ORDER BY x LIMIT {MOST_DOTS}"
        found = self._points(first, self._across() if measurable else "NULL", "x")
        if found and (count := found[0][-1]) > MOST_DOTS:
            self.notes.append(f"Only the first {MOST_DOTS:,} of {count:,} points are shown.")
        return [*map(self._point, found)]

    def dots(self) -> list[ChartPoint]:
        assert self._y
        both = "x IS NOT NULL AND y IS NOT NULL"
        [(rows, usable)] = self._ask(f"SELECT count(*), count(*) FILTER ({both}) FROM {self._rows}")
        if rows > usable:
            names = " or ".join(dict.fromkeys((self._x.name, self._y.name)))
            self.notes.append(f"{_left_out(rows - usable)}: {names} is {_UNUSABLE}.")
        if usable > MOST_DOTS:
            self.notes.append(f"This is a random sample of {MOST_DOTS:,} of {usable:,} points.")
        # By a hash of the row's place, so that the same rows give the same sample.
        numbered = f"SELECT x, y, row_number() OVER () AS place FROM {self._rows} WHERE {both}"
        found = self._ask(
            f"SELECT x::VARCHAR, y::VARCHAR, {self._across()} "
            f"FROM (FROM ({numbered}) ORDER BY hash(place), place LIMIT {MOST_DOTS}) ORDER BY place"
        )
        return [ChartPoint(x=x, y=y, rows=1, across=at, up=float(y)) for x, y, at in found]

    def _ask(self, query: str) -> list[tuple[Any, ...]]:
        return self._cursor.execute(query).fetchall()

    def _distinct(self, value: str) -> int:
        return int(self._ask(f"SELECT count(DISTINCT {value}) FROM {self._rows}")[0][0])

    def _truncated(self, period: Period | None) -> str:
        if period is None:
            return "x"
        start = f"date_trunc('{period}', x)"
        within_day = period in ("minute", "hour") and self._x.type != "date"
        return start if within_day else f"{start}::DATE"

    def _in_ranges(self, rows: str) -> str:
        kind = self._x.parsed_type
        ends = (f"{scales.as_number(f'{each}(x)', kind)}::VARCHAR" for each in ("min", "max"))
        [(low, high)] = self._ask(f"SELECT {', '.join(ends)} FROM {rows}")
        edges, _ = scales.edges(Fraction(low), Fraction(high), kind, MOST_STEPS // 2)
        self.notes.append(
            f"{self._x.name} has too many values for a point each, so it is cut into "
            f"{len(edges) + 1} ranges. Each point stands at the start of its range."
        )
        starts = f"SELECT unnest([{', '.join(edges)}]) AS edge UNION ALL SELECT min(x) FROM {rows}"
        return f"{rows} ASOF JOIN ({starts}) ON x >= edge"

    def _across(self) -> str:
        if self._x.parsed_type.numeric:
            return "x::DOUBLE"
        return f"epoch_us({'x' if self._x.type == 'time' else 'x::TIMESTAMP'}) / 1000"

    def _groups(self, key: str, rows: str) -> str:
        aggregate = self._settings.aggregate
        # A float's sum is compensated. A mean of other numbers is worked out from their `total`.
        prefix = "f" if self._y and self._y.type == "float" else ""
        special = {"count": "count(*)", "sum": f"{prefix}sum(y)", "mean": f"{prefix}avg(y)"}
        total = "sum(y)" if aggregate == "mean" and not prefix else "NULL"
        return (
            f"SELECT x, {special.get(aggregate, f'{aggregate}(y)')} AS y, count(*) AS n, "
            f"{total} AS total, count(keyed.y) AS given "
            f"FROM (SELECT {key} AS x, y FROM {rows}) AS keyed GROUP BY x"
        )

    def _points(self, groups: str, across: str, order: str) -> list[tuple[Any, ...]]:
        return self._ask(
            f"SELECT x::VARCHAR, y::VARCHAR, n, {across}, total::VARCHAR, given, groups "
            f"FROM ({groups}) ORDER BY {order}"
        )

    def _point(self, row: tuple[Any, ...]) -> ChartPoint:
        x, y, rows, across, total, given, _ = row
        if y is not None and not isfinite(float(y)):
            raise Broken(f"The {self._settings.aggregate} is too large a number.", field="chart.y")
        if y is not None and self._y and self._settings.aggregate in ("sum", "mean"):
            if self._y.type == "float":
                y = f"{float(y):.15g}"
            elif total is not None:
                y = scales.mean_text(Fraction(total), given, self._y.parsed_type)
        return ChartPoint(x=x, y=y, rows=rows, across=across, up=y and float(y))

    def _note_unusable(self, placed: str) -> None:
        [(unplaced, lacking)] = self._ask(
            f"SELECT count(*) FILTER (NOT {placed}), count(*) FILTER ({placed} AND y IS NULL) "
            f"FROM {self._rows}"
        )
        if unplaced:
            self.notes.append(f"{_left_out(unplaced)}: {self._x.name} is {_UNUSABLE}.")
        if self._y and lacking:
            of = f"of the {self._settings.aggregate}"
            self.notes.append(f"{_left_out(lacking)} {of}: {self._y.name} is {_UNUSABLE}.")

    def _note_period(self, period: Period | None) -> None:
        if period:
            self.notes.append(f"Rows are grouped by {period}, each shown by its start.")


_UNUSABLE = "null, NaN or infinite"


def _left_out(rows: int) -> str:
    return "1 row is left out" if rows == 1 else f"{rows:,} rows are left out"
