"""What a preview tells about one join: how many rows match, and whether they multiply."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlglot import exp

from flowstudio.recipes import trees
from flowstudio.recipes.base import Note, Rows, Table
from flowstudio.recipes.conditions import COMPARISONS

# Earlier joins can make any number of rows, and an inequality compares each with most others.
_MOST_ROWS = 1_000_000
_MOST_ROWS_UNEQUAL = 1_000


@dataclass(frozen=True)
class Matching:
    left: exp.Select
    """The rows before the join, with no columns selected yet."""
    left_name: str
    """Ends the words "the rows"."""
    right: Table
    keys: Sequence[tuple[exp.Expr, str, str]]
    """Each is a value of `left`, an operator, and a column of `right`."""

    def unmatched_right(self) -> exp.Select:
        left = self._left_keys().subquery(trees.name("l"))
        query = exp.select(*(trees.column(each.name, "r") for each in self.right.columns))
        on = self._on([name for *_, name in self.keys])
        return query.from_(trees.table(self.right, "r")).join(left, on=on, join_type="anti")

    def rate(self, field: str) -> Note:
        counts = (
            "SELECT sum(n) FROM {l}",
            "SELECT sum(l.n) FROM {l} SEMI JOIN {r} ON {on}",
            "SELECT sum(n) FROM {r}",
            "SELECT sum(r.n) FROM {r} SEMI JOIN {l} ON {on}",
        )
        query = "SELECT " + ", ".join(f"ifnull(({each}), 0)" for each in counts)
        return Note(field, self._counting(query), self._say_rate, "info")

    def repeats(self, field: str) -> Note:
        query = (
            "SELECT sum(n), max(matches) FROM (SELECT any_value(l.n) AS n, sum(r.n) AS matches "
            "FROM {l} JOIN {r} ON {on} GROUP BY l.id) WHERE matches > 1"
        )
        return Note(field, self._counting(query), _say_repeats, "info")

    @property
    def _most(self) -> int:
        equal = all(operator == "=" for _, operator, _ in self.keys)
        return _MOST_ROWS if equal else _MOST_ROWS_UNEQUAL

    def _left_keys(self) -> exp.Select:
        return self.left.select(*(key.as_(f"k{n}") for n, (key, *_) in enumerate(self.keys)))

    def _on(self, right: Sequence[str]) -> exp.Expr:
        tests = (
            COMPARISONS[operator](
                this=trees.column(f"k{n}", "l"), expression=trees.column(right[n], "r")
            )
            for n, (_, operator, _) in enumerate(self.keys)
        )
        return exp.and_(*tests)

    def _counting(self, query: str) -> str:
        """Over each side's distinct keys, so that it never makes the pairs that it counts."""
        names = [f"k{n}" for n in range(len(self.keys))]
        right = exp.select(*(trees.column(key[2]).as_(names[n]) for n, key in enumerate(self.keys)))
        sides = {
            "/left": self._left_keys().limit(self._most),
            "/right": right.from_(trees.table(self.right)),
        }
        tables = ", ".join(
            f'"{name}" AS MATERIALIZED (SELECT row_number() OVER () AS id, * FROM '
            f"(SELECT *, count(*) AS n FROM ({trees.render(rows)}) GROUP BY ALL))"
            for name, rows in sides.items()
        )
        on = trees.render(self._on(names))
        return f"WITH {tables} " + query.format(l='"/left" AS l', r='"/right" AS r', on=on)

    def _say_rate(self, rows: Rows) -> str | None:
        [[left, left_matched, right, right_matched]] = rows
        if not left:
            return None
        whole = left < self._most
        text = (
            f"{_percent(left_matched, left)} match: {left_matched:,} of "
            f"{'' if whole else 'the first '}{_rows(left)} {self.left_name}"
        )
        if whole:
            text += f", with {right_matched:,} of {_rows(right)} of {self.right.name}"
        return f"{text}."


def _say_repeats(rows: Rows) -> str | None:
    [[count, most]] = rows
    if not count:
        return None
    if count == 1:
        return f"Rows multiply: 1 row has {most:,} matches, and appears once for each."
    return f"Rows multiply: {count:,} rows have up to {most:,} matches, and appear once for each."


def _rows(count: int) -> str:
    return f"{count:,} row{'' if count == 1 else 's'}"


def _percent(part: int, whole: int) -> str:
    """Never rounded to all or none."""
    if 0 < part * 1000 < whole:
        return "Under 0.1%"
    return f"{part * 1000 // whole / 10:g}%"
