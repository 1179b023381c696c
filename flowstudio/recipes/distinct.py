"""Distinct: one row for each combination of keys, sorted by the keys."""

from typing import Literal, Self

from sqlglot import exp

from flowstudio.core.errors import Broken
from flowstudio.core.schema import Text
from flowstudio.recipes import trees
from flowstudio.recipes.base import Context, Settings
from flowstudio.recipes.following import Renaming, changed
from flowstudio.recipes.positions import Positioned, ascending, at_most, over, row_count


class DistinctSettings(Settings):
    keys: tuple[Text, ...] | None = None
    """Left out, all columns, those added later too."""
    keep: Literal["first", "last", "keys"] = "first"
    """The row that gives the other columns, or none of those."""
    count_column: Text = ""
    """The name of a column to add, with the number of rows that each one stands for."""

    def renamed(self, renaming: Renaming) -> Self:
        name = renaming.name_for_last(self.count_column)
        return changed(renaming.followed(self), count_column=name)

    def keeps_columns(self) -> bool:
        return not self.count_column and (self.keys is None or self.keep != "keys")

    def queries(self, context: Context) -> tuple[str, ...]:
        rows = Positioned(context.tables[0])
        chosen = rows.columns() if self.keys is None else rows.chosen(self.keys, "settings.keys")
        if not chosen:
            raise Broken("Choose the columns to compare.", field="settings.keys")
        keys = [value.copy() for _, value in chosen]
        if self.keys is None or self.keep == "keys":
            query = self._select(rows, chosen, trees.call("count", exp.Star())).group_by(*keys)
        else:
            order = exp.Ordered(this=rows.position, desc=self.keep == "last")
            query = self._select(rows, rows.columns(), row_count(keys))
            query = query.qualify(at_most(over(exp.RowNumber(), keys, [order]), 1), copy=False)
        return (trees.render(query.order_by(*ascending(keys), copy=False)),)

    def _select(
        self, rows: Positioned, columns: list[tuple[str, exp.Expr]], count: exp.Expr
    ) -> exp.Select:
        added = [(self.count_column, count)] if self.count_column else []
        return rows.select([*columns, *added], "settings.count_column")
