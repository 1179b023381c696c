"""Group: one row for each combination of keys, sorted by the keys."""

from typing import Literal

from sqlglot import exp

from flowstudio.core.errors import Broken
from flowstudio.core.schema import Text
from flowstudio.core.values import Value
from flowstudio.recipes import trees
from flowstudio.recipes.base import Context, Settings, Table

_DUCKDB_NAMES = {"mean": "avg", "std": "stddev_samp", "concat": "string_agg"}
_ON_NUMBERS = ("sum", "mean", "median", "std")
_IN_ORDER = ("first", "last", "concat")


class Aggregate(Value):
    function: Literal[
        "count",
        "count_distinct",
        "sum",
        "mean",
        "median",
        "min",
        "max",
        "std",
        "first",
        "last",
        "concat",
    ]
    column: Text | None = None
    """Without one, `count` counts rows."""
    name: Text = ""
    """By default the column and the function, such as `amount_sum`."""
    separator: Text = ", "
    """For `concat`."""

    @property
    def label(self) -> str:
        return self.name or "_".join(filter(None, (self.column, self.function)))

    def tree(self, table: Table, position: str, field: str) -> exp.Expr:
        if self.function == "count" and self.column is None:
            return trees.call("count", exp.Star())
        column = table.column(self.column or "", field)
        if self.function in _ON_NUMBERS and not column.parsed_type.numeric:
            raise Broken(
                f"The {self.function} needs numbers, and {column.name} is of type {column.type}.",
                field=field,
            )
        value: exp.Expr = trees.column(column.name, "input")
        if self.function == "count_distinct":
            return trees.call("count", exp.Distinct(expressions=[value]))
        if self.function == "median":
            # Between two decimals DuckDB would cut the midpoint to their scale.
            value = exp.cast(value, "double")
        arguments = [value]
        if self.function == "concat":
            arguments = [exp.cast(value, "text"), exp.Literal.string(self.separator)]
        if self.function in _IN_ORDER:
            order = [trees.column(position, "input")]
            arguments[-1] = exp.Order(this=arguments[-1], expressions=order)
        return trees.call(_DUCKDB_NAMES.get(self.function, self.function), *arguments)


class GroupSettings(Settings):
    keys: tuple[Text, ...] = ()
    aggregates: tuple[Aggregate, ...] = ()

    def queries(self, context: Context) -> tuple[str, ...]:
        [table] = context.tables
        position = trees.free_name("position", table.columns)
        keys = [table.column(key, f"settings.keys.{n}").name for n, key in enumerate(self.keys)]
        columns: list[tuple[str, exp.Expr]] = [(key, trees.column(key, "input")) for key in keys]
        columns += [
            (each.label, each.tree(table, position, f"settings.aggregates.{index}.column"))
            for index, each in enumerate(self.aggregates)
        ]
        rows = trees.select_all(table)
        if any(each.function in _IN_ORDER for each in self.aggregates):
            rows = trees.numbered(rows, position)
        query = trees.select_named(columns, "settings.aggregates")
        query = query.from_(rows.subquery(trees.name("input")))
        if keys:
            query = query.group_by(*(trees.column(key, "input") for key in keys))
            order = [exp.Ordered(this=trees.column(key, "input")) for key in keys]
            query = query.order_by(*order)
        return (trees.render(query),)
