"""Window: the input's rows in their order, with new columns computed from the rows around each."""

from collections.abc import Sequence
from typing import Literal, Self

from sqlglot import exp

from flowstudio.core.errors import Broken
from flowstudio.core.schema import Text
from flowstudio.core.values import Value
from flowstudio.recipes import trees
from flowstudio.recipes.aggregates import (
    IN_ORDER,
    ROWS,
    Function,
    aggregated,
    check_labels,
    key_names,
)
from flowstudio.recipes.base import Context, Settings
from flowstudio.recipes.fields import Given, Template
from flowstudio.recipes.following import Renaming, changed
from flowstudio.recipes.frames import WindowFrame
from flowstudio.recipes.ordering import SortKey, ordered

_RANKS = ("rank", "dense_rank", "percent_rank")
_PLACES = ("row_number", "ntile")
_SHIFTS = ("lag", "lead")
_FRAME_WORDS = {"running": "running", "rows": "moving", "range": "moving"}


class WindowColumn(Value):
    function: Literal[
        "row_number", "rank", "dense_rank", "percent_rank", "ntile", "lag", "lead", Function
    ]
    column: Text | None = None
    """For `lag`, `lead` and the aggregates. Without one, `count` counts rows."""
    name: Text = ""
    """By default from the column, the frame and the function, such as `amount_running_sum`."""
    offset: Given = 1
    """For `lag` and `lead`, in rows."""
    buckets: Given = 4
    """For `ntile`."""
    separator: Template = ", "
    """For `concat`."""
    frame: WindowFrame = WindowFrame()
    """For the aggregates."""

    @property
    def label(self) -> str:
        if self.name or self.function in _RANKS + _PLACES:
            return self.name or self.function
        frame = None if self.function in _SHIFTS else _FRAME_WORDS.get(self.frame.type)
        return "_".join(filter(None, (self.column, frame, self.function)))


class WindowSettings(Settings):
    group_by: tuple[Text, ...] = ()
    """Rows that agree in these form a window. With none, all rows do."""
    order: tuple[SortKey, ...] = ()
    """Within each window. Ties, and all rows if there is none, are in the input's order."""
    columns: tuple[WindowColumn, ...] = ()
    sort_rows: bool = False
    """Whether the output is sorted by `group_by` and `order`, and not in the input's order."""

    def renamed(self, renaming: Renaming) -> Self:
        new, names = renaming.followed(self), (c.name for c in renaming.after.tables[0].columns)
        return changed(new, columns=renaming.told_apart(self.columns, new.columns, names))

    def queries(self, context: Context) -> tuple[str, ...]:
        [table] = context.tables
        key_names(self.group_by, table, "settings.group_by")
        order = ordered(self.order, table, "settings.order", ROWS)
        if not self.columns:
            raise Broken("Choose something to compute.", field="settings.columns")
        position = trees.column(trees.free_name("position", table.columns), ROWS)
        columns = [(each.name, trees.column(each.name, ROWS)) for each in table.columns]
        computed = [
            (each.label, self._tree(each, order, position, context, f"settings.columns.{index}"))
            for index, each in enumerate(self.columns)
        ]
        labels = [each.label for each in self.columns]
        check_labels(labels, [each.name for each in table.columns], "settings.columns")
        rows = trees.numbered(trees.select_all(table), position.name)
        query = trees.select_named([*columns, *computed], "settings.columns")
        keys = [exp.Ordered(this=trees.column(key, ROWS)) for key in self.group_by]
        sorting = [*keys, *order] if self.sort_rows else []
        query = query.from_(rows.subquery(trees.name(ROWS)))
        query = query.order_by(*sorting, exp.Ordered(this=position))
        return (trees.render(query),)

    def _tree(
        self,
        wanted: WindowColumn,
        order: Sequence[exp.Expr],
        position: exp.Expr,
        context: Context,
        field: str,
    ) -> exp.Expr:
        [table], function = context.tables, wanted.function
        strict = [*order, exp.Ordered(this=position)]

        def over(call: exp.Expr, by: Sequence[exp.Expr], frame: exp.Expr | None = None) -> exp.Expr:
            return exp.Window(
                this=call,
                partition_by=[trees.column(key, ROWS) for key in self.group_by],
                order=exp.Order(expressions=[each.copy() for each in by]) if by else None,
                spec=frame,
            )

        def number(name: str) -> exp.Expr:
            return exp.Literal.number(
                context.whole_number(getattr(wanted, name), f"{field}.{name}", least=1)
            )

        if function in _RANKS:
            if not order:
                raise Broken(
                    "Choose a column to sort by, which gives the ranks.", field="settings.order"
                )
            return over(trees.call(function), order)
        if function in _PLACES:
            arguments = [number("buckets")] if function == "ntile" else []
            return over(trees.call(function, *arguments), strict)
        if function in _SHIFTS:
            value = trees.column(table.column(wanted.column or "", f"{field}.column").name, ROWS)
            return over(trees.call(function, value, number("offset")), strict)

        # A range takes tied rows together, so their order goes to the function instead.
        by_range = wanted.frame.type == "range"
        separator, inner = context.text(wanted.separator), strict if by_range else ()
        call = aggregated(function, wanted.column, table, f"{field}.column", separator, inner)
        by_name = {each.name: each for each in table.columns}
        sorted_by = [by_name[each.column] for each in self.order]
        frame = wanted.frame.tree(sorted_by, context, f"{field}.frame")
        if wanted.frame.type == "whole" and function not in IN_ORDER:
            return over(call, ())
        return over(call, order if by_range else strict, frame)
