"""Group: one row for each combination of keys, sorted by the keys."""

from typing import Self

from sqlglot import exp

from flowstudio.core.schema import Text
from flowstudio.recipes import trees
from flowstudio.recipes.aggregates import (
    ROWS,
    Aggregate,
    at_place,
    check_labels,
    grouped,
    key_names,
)
from flowstudio.recipes.base import Context, Settings, Table
from flowstudio.recipes.conditions import Conditions
from flowstudio.recipes.following import Renaming, changed, followed

_RESULT = "The grouped result"


class GroupSettings(Settings):
    keys: tuple[Text, ...] = ()
    aggregates: tuple[Aggregate, ...] = ()
    filter_before: Conditions | None = None
    """The input's rows to keep."""
    filter_after: Conditions | None = None
    """The output's rows to keep."""

    def renamed(self, renaming: Renaming) -> Self:
        new = renaming.followed(changed(self, filter_after=None))
        aggregates = renaming.told_apart(self.aggregates, new.aggregates, new.keys)
        new = changed(new, aggregates=aggregates)
        if not self.filter_after:
            return new
        result, field = Table(_RESULT, renaming.outputs[0]), "settings.filter_after"
        self.filter_after.tree(result, renaming.before, field)
        names = zip(result.columns, [*new.keys, *(each.label for each in aggregates)], strict=True)
        renames = {_RESULT: {old.name: name for old, name in names if old.name != name}}
        after = followed(self.filter_after, field, result.references, renames, result)
        return new.but(filter_after=after)

    def queries(self, context: Context) -> tuple[str, ...]:
        [table] = context.tables
        before = None
        if self.filter_before:
            before = self.filter_before.tree(table, context, "settings.filter_before")
        keys = key_names(self.keys, table, "settings.keys")
        groups = grouped(table, keys, self.aggregates, context, "settings.aggregates", before)
        labels = [each.label for each in self.aggregates]
        check_labels(labels, keys, "settings.aggregates")
        named = trees.select_named(
            [(label, at_place(place)) for place, label in enumerate([*keys, *labels])],
            "settings.aggregates",
        ).from_(groups.subquery(trees.name(ROWS)))
        query = exp.select("*").from_(named.subquery(trees.name(ROWS)))
        if self.filter_after:
            result = Table(_RESULT, context.schema_of(trees.render(named), table))
            query = query.where(self.filter_after.tree(result, context, "settings.filter_after"))
            for each in result.references:
                if each.column in keys:
                    table.column(each.column, each.field)
        if keys:
            query = query.order_by(*(exp.Ordered(this=trees.column(key, ROWS)) for key in keys))
        return (trees.render(query),)
