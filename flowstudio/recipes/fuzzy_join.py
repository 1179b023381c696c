"""Fuzzy join: the first input, matched with the rows of the second that have similar text."""

from collections.abc import Sequence
from contextlib import suppress
from typing import ClassVar, Literal, Self

from sqlglot import exp

from flowstudio.core.errors import Broken
from flowstudio.core.schema import Text
from flowstudio.core.values import Value
from flowstudio.recipes import trees
from flowstudio.recipes.base import Context, Note, Rows, Settings, Table
from flowstudio.recipes.fields import Given
from flowstudio.recipes.following import Renaming, changed
from flowstudio.recipes.join import check_comparable

_Side = Literal["left", "right"]


class EqualColumns(Value):
    left: Text
    right: Text


class FuzzyJoinSettings(Settings):
    input_count: ClassVar[tuple[int, int | None]] = (2, 2)

    left: Text = ""
    right: Text = ""
    measure: Literal["distance", "similarity"] = "distance"
    max_distance: Given = 2
    """How many characters may be inserted, removed or replaced."""
    min_similarity: Given = 0.8
    """From 0 to 1: the share of the longer text that needs no edit."""
    ignore_case: bool = True
    ignore_accents: bool = True
    equal: tuple[EqualColumns, ...] = ()
    """Columns that must match exactly as well."""
    matches: Literal["best", "all"] = "best"
    type: Literal["left", "inner"] = "left"
    score_column: Text = "score"
    """For the distance or similarity. Empty leaves it out."""

    def renamed(self, renaming: Renaming) -> Self:
        others = (name for name, _ in _columns(*renaming.after.tables))
        name = self.score_column and renaming.name_beside(self.score_column, others)
        return changed(renaming.followed(self), score_column=name)

    def queries(self, context: Context) -> tuple[str, ...]:
        columns = _columns(*context.tables)
        trees.select_named(columns, "inputs")
        if self.score_column:
            columns.append((self.score_column, trees.column("score", "m")))
        select = trees.render(trees.select_named(columns, "settings.score_column"))
        best = "WHERE place = 1" if self.matches == "best" else ""
        return (
            f'{self._matches(context)} {select} FROM "/left" l {self.type} JOIN '
            f'(FROM "/matches" {best}) m ON {self._same("l", "m")} ORDER BY l.n, m.place',
        )

    def notes(self, context: Context) -> Sequence[Note]:
        name = context.tables[0].name
        counts = (
            f"{self._matches(context)} SELECT count(*), count(m.n), count(*) FILTER (m.ties > 1) "
            f'FROM "/left" l LEFT JOIN (FROM "/matches" WHERE place = 1) m '
            f"ON {self._same('l', 'm')}"
        )

        def say(rows: Rows) -> str | None:
            [(total, matched, tied)] = rows
            said = f"{matched:,} of {total:,} rows of {name} found a match."
            if tied and self.matches == "best":
                said += f" For {tied:,} of them several are equally good, and the first is taken."
            return said if total else None

        return [Note("settings.measure", counts, say, "info")]

    def _keys(self, table: str) -> str:
        return ", ".join(f"{table}.k{n}" for n in range(len(self.equal) + 1))

    def _same(self, a: str, b: str, first: int = 0) -> str:
        keys = range(first, len(self.equal) + 1)
        return " AND ".join(f"{a}.k{n} = {b}.k{n}" for n in keys) or "true"

    def _matches(self, context: Context) -> str:
        """CTEs, under names that no input can have. Each pair of distinct texts is compared once.

        `k0` is the text, further `k`s are the exact keys, and `c`s the input's columns.
        """
        left, right = context.tables
        for index, each in enumerate(self.equal):
            at = f"settings.equal.{index}"
            keys = left.column(each.left, f"{at}.left"), right.column(each.right, f"{at}.right")
            check_comparable(*keys, f"{at}.right")
        edits, longer = "levenshtein(l.k0, r.k0)", "greatest(length(l.k0), length(r.k0))"
        least = "abs(length(l.k0) - length(r.k0))"
        if self.measure == "distance":
            limit = context.whole_number(self.max_distance, "settings.max_distance")
            score, bound, test, rank = edits, least, f"<= {limit:d}", "score"
        else:
            score, bound = (f"({longer} - {each}) / {longer}" for each in (edits, least))
            test, rank = f">= '{self._similarity(context)!r}'::DOUBLE", "-score"
        within = f"PARTITION BY {self._keys('p')}"
        return f"""
            WITH "/left" AS ({self._side(left, "left")}),
            "/right" AS ({self._side(right, "right")}),
            "/pairs" AS (
                SELECT l.*, r.k0 AS other, {score} AS score
                FROM (SELECT DISTINCT {self._keys("t")} FROM "/left" t WHERE t.k0 <> '') l
                JOIN (SELECT DISTINCT {self._keys("t")} FROM "/right" t WHERE t.k0 <> '') r
                ON {self._same("l", "r", first=1)} AND {bound} {test}
                WHERE {score} {test}
            ),
            "/matches" AS (
                SELECT {self._keys("p")}, score, r.n, COLUMNS('^c[0-9]+$'),
                    row_number() OVER ({within} ORDER BY {rank}, r.n) AS place,
                    count(*) OVER ({within}, score) AS ties
                FROM "/pairs" p JOIN "/right" r
                ON p.other = r.k0 AND {self._same("p", "r", first=1)}
            )"""

    def _similarity(self, context: Context) -> float:
        text = context.text(self.min_similarity).strip()
        with suppress(ValueError):
            if 0 <= float(text) <= 1:
                return float(text)
        raise Broken("Enter a number from 0 to 1, such as 0.8.", field="settings.min_similarity")

    def _side(self, table: Table, side: _Side) -> str:
        column = table.column(getattr(self, side), field := f"settings.{side}")
        if column.type != "string":
            raise Broken(
                f"A fuzzy join compares text, and {column.name} is of type {column.type}.",
                field=field,
            )
        text = trees.call("trim", trees.call("nfc_normalize", trees.column(column.name, "t")))
        text = trees.call("strip_accents", text) if self.ignore_accents else text
        text = trees.call("lower", text) if self.ignore_case else text
        keys = [text, *(trees.column(getattr(each, side), "t") for each in self.equal)]
        columns = [(f"k{n}", each) for n, each in enumerate(keys)]
        columns += [(f"c{n}", trees.column(c.name, "t")) for n, c in enumerate(table.columns)]
        rows = trees.select_named(columns, field).from_(trees.table(table, "t"))
        return trees.render(trees.numbered(rows, "n"))


def _columns(left: Table, right: Table) -> list[tuple[str, exp.Expr]]:
    taken = {each.name.casefold() for each in left.columns}
    columns: list[tuple[str, exp.Expr]] = [
        (each.name, trees.column(f"c{n}", "l")) for n, each in enumerate(left.columns)
    ]
    for n, each in enumerate(right.columns):
        prefix = f"{right.name}_" if each.name.casefold() in taken else ""
        columns.append((prefix + each.name, trees.column(f"c{n}", "m")))
    return columns
