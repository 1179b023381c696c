"""Pivot: a row for each combination of keys, and columns for each value of one column."""

from collections.abc import Callable, Sequence
from typing import Self

from flowstudio.recipes import trees
from flowstudio.recipes.base import Context, Note, Rows, Settings
from flowstudio.recipes.pivoting import Pivoting


class PivotSettings(Pivoting, Settings):
    recompute: bool = False
    """Whether each run finds the values anew, in the place of `values`."""

    def has_runtime_schema(self) -> bool:
        return self.recompute

    def refreshed(self, context: Context, ask: Callable[[str], Rows]) -> Self:
        return self.but(values=()).with_new_values(context, ask)

    def keeps_values(self) -> bool:
        return not self.recompute

    def with_new_values(self, context: Context, ask: Callable[[str], Rows]) -> Self:
        return self.extended(context.tables[0], context, "settings", ask)

    def queries(self, context: Context) -> tuple[str, ...]:
        [table] = context.tables
        if not self.recompute:
            return (trees.render(self.tree(table, context, "settings")),)
        # With neither keys nor values there would be no column at all.
        values = self.values if self.values or self.keys else (None,)
        return (trees.render(self._pivoted(values, table, context, "settings")),)

    def notes(self, context: Context) -> Sequence[Note]:
        return () if self.recompute else [self.left_out(context.tables[0], context, "settings")]
