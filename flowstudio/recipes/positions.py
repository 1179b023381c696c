"""An input's rows with their places, for the recipes that rank them or break ties."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlglot import exp

from flowstudio.recipes import trees
from flowstudio.recipes.base import Table
from flowstudio.recipes.ordering import SortKey, ordered

_ALIAS = "input"


@dataclass(frozen=True)
class Positioned:
    """Its columns are all qualified, so that no output's name can hide one."""

    table: Table
    where: exp.Expr | None = None
    """Places are counted among the rows that pass."""

    @property
    def position(self) -> exp.Expr:
        return trees.column(self._position, _ALIAS)

    @property
    def _position(self) -> str:
        return trees.free_name("position", self.table.columns)

    def columns(self) -> list[tuple[str, exp.Expr]]:
        return [(each.name, trees.column(each.name, _ALIAS)) for each in self.table.columns]

    def chosen(self, names: Sequence[str], field: str) -> list[tuple[str, exp.Expr]]:
        found = [self.table.column(name, f"{field}.{n}").name for n, name in enumerate(names)]
        return [(name, trees.column(name, _ALIAS)) for name in dict.fromkeys(found)]

    def order(self, keys: Sequence[SortKey], field: str) -> list[exp.Expr]:
        return ordered(keys, self.table, field, _ALIAS)

    def select(
        self, columns: list[tuple[str, exp.Expr]] | None = None, field: str = "settings"
    ) -> exp.Select:
        rows = trees.numbered(
            trees.select_all(self.table).where(self.where, copy=False), self._position
        )
        query = trees.select_named(columns or self.columns(), field)
        return query.from_(rows.subquery(trees.name(_ALIAS), copy=False), copy=False)

    def least(self, count: int, order: Sequence[exp.Expr]) -> exp.Select:
        """The first rows by `order`, back in the input's order. It sorts no other rows."""
        rows = self.select([*self.columns(), (self._position, self.position)])
        rows = rows.order_by(*order).limit(count)
        query = trees.select_named(self.columns(), "settings")
        return query.from_(rows.subquery(trees.name(_ALIAS))).order_by(*ascending([self.position]))


def ascending(values: Iterable[exp.Expr]) -> list[exp.Expr]:
    return [exp.Ordered(this=each.copy()) for each in values]


def over(
    function: exp.Expr, groups: Sequence[exp.Expr] = (), order: Sequence[exp.Expr] = ()
) -> exp.Expr:
    return exp.Window(
        this=function,
        partition_by=[each.copy() for each in groups],
        order=exp.Order(expressions=[each.copy() for each in order]) if order else None,
    )


def row_count(groups: Sequence[exp.Expr] = ()) -> exp.Expr:
    return over(trees.call("count", exp.Star()), groups)


def at_most(value: exp.Expr, limit: exp.Expr | int) -> exp.Expr:
    return exp.LTE(this=value, expression=exp.convert(limit))
