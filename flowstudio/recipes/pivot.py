"""Pivot: a row for each combination of keys, and columns for each value of one column."""

from collections.abc import Callable, Sequence
from typing import Self

from flowstudio.core.errors import DataError
from flowstudio.recipes import trees
from flowstudio.recipes.base import Context, Note, Rows, Settings
from flowstudio.recipes.following import Renaming, changed
from flowstudio.recipes.pivoting import Pivoting


class PivotSettings(Pivoting, Settings):
    recompute: bool = False
    """Whether each run finds the values anew, in the place of `values`."""

    def has_runtime_schema(self) -> bool:
        return self.recompute

    def refreshed(self, context: Context, ask: Callable[[str], Rows]) -> Self:
        [table], limit = context.tables, self._limit(context, "settings")
        found = ask(trees.render(self._counted(table, "settings").limit(limit)))
        if found and (count := found[0][1]) > limit:
            raise DataError(
                f"{self.column} has {count:,} values, and the pivot's limit is {limit:,}. "
                "Raise the limit, or list the values to keep.",
                field="settings.max_values",
            )
        return self.but(values=tuple(text for text, *_ in found))

    def renamed(self, renaming: Renaming) -> Self:
        new = renaming.followed(self)
        return changed(new, aggregates=renaming.told_apart(self.aggregates, new.aggregates, ()))

    def queries(self, context: Context) -> tuple[str, ...]:
        [table] = context.tables
        if not self.recompute:
            return (trees.render(self.tree(table, context, "settings")),)
        # With neither keys nor values there would be no column at all.
        values = self.values if self.values or self.keys else (None,)
        return (trees.render(self._pivoted(values, table, context, "settings")),)

    def notes(self, context: Context) -> Sequence[Note]:
        return () if self.recompute else [self.left_out(context.tables[0], context, "settings")]
