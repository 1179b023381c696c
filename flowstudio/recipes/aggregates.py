"""Aggregates: one value from many rows, for groups, pivots and windows."""

import re
from collections.abc import Sequence
from typing import Literal

from sqlglot import exp

from flowstudio.core.errors import Broken
from flowstudio.core.schema import Text
from flowstudio.core.values import Value
from flowstudio.recipes import trees
from flowstudio.recipes.base import Context, Table
from flowstudio.recipes.fields import Formula, Template
from flowstudio.recipes.formulas import group_formula

Function = Literal[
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
IN_ORDER = ("first", "last", "concat")
ROWS = "/rows"
"""A query's name for the rows that it aggregates."""
_DUCKDB_NAMES = {"mean": "avg", "std": "stddev_samp", "concat": "string_agg"}
_ON_NUMBERS = ("sum", "mean", "median", "std")
_UNGROUPED = re.compile(r'column (".+?") must appear in the GROUP BY')


def aggregated(
    function: str,
    name: str | None,
    table: Table,
    field: str,
    separator: str,
    order: Sequence[exp.Expr],
) -> exp.Expr:
    """Over the column `name` of `ROWS`, taken in `order` where that matters."""
    if function == "count" and name is None:
        return trees.call("count", exp.Star())
    column = table.column(name or "", field)
    if function in _ON_NUMBERS and not column.parsed_type.numeric:
        raise Broken(
            f"The {function} needs numbers, and {column.name} is of type {column.type}.",
            field=field,
        )
    value: exp.Expr = trees.column(column.name, ROWS)
    if function == "count_distinct":
        return trees.call("count", exp.Distinct(expressions=[value]))
    if function == "median":
        # Between two decimals DuckDB would cut the midpoint to their scale.
        value = exp.cast(value, "double")
    arguments = [value]
    if function == "concat":
        arguments = [exp.cast(value, "text"), trees.text(separator)]
    if function in IN_ORDER and order:
        arguments[-1] = exp.Order(this=arguments[-1], expressions=list(order))
    return trees.call(_DUCKDB_NAMES.get(function, function), *arguments)


class Aggregate(Value):
    function: Literal[Function, "formula"]
    column: Text | None = None
    """Without one, `count` counts rows."""
    name: Text = ""
    """By default the column and the function, such as `amount_sum`."""
    separator: Template = ", "
    """For `concat`."""
    formula: Formula = ""
    """For `formula`."""

    @property
    def label(self) -> str:
        column = None if self.function == "formula" else self.column
        return self.name or "_".join(filter(None, (column, self.function)))


def grouped(
    table: Table,
    keys: Sequence[str],
    aggregates: Sequence[Aggregate],
    context: Context,
    field: str,
    where: exp.Expr | None = None,
) -> exp.Select:
    """A row for each group, in no order: the keys, then the aggregates, each named by its place.

    `field` is the path of the list of aggregates.
    """
    position = trees.free_name("position", table.columns)

    def tree(each: Aggregate, at: str) -> exp.Expr:
        if each.function == "formula":
            return _formula(each.formula, table, keys, context, f"{at}.formula")
        separator, order = context.text(each.separator), [trees.column(position, ROWS)]
        return aggregated(each.function, each.column, table, f"{at}.column", separator, order)

    values = [
        *(trees.column(key, ROWS) for key in keys),
        *(tree(each, f"{field}.{index}") for index, each in enumerate(aggregates)),
    ]
    rows = trees.select_all(table).where(where)
    if any(each.function in IN_ORDER for each in aggregates):
        rows = trees.numbered(rows, position)
    query = trees.select_named([(str(place), each) for place, each in enumerate(values)], field)
    # Even without keys: a formula that is a constant must give one row, too.
    by: list[exp.Expr] = [trees.column(key, ROWS) for key in keys] or [exp.Tuple()]
    return query.from_(rows.subquery(trees.name(ROWS))).group_by(*by)


def _formula(
    text: str, table: Table, keys: Sequence[str], context: Context, field: str
) -> exp.Expr:
    try:
        return group_formula(text, table, keys, context, field).tree
    except Broken as error:
        if not (loose := _UNGROUPED.search(error.message)):
            raise
        raise Broken(
            f"{loose[1]} has many values in a group. Put it inside an aggregate, such as sum() or "
            "max(), or make it a key.",
            field=field,
            line=error.line,
        ) from None


def at_place(place: int) -> exp.Column:
    """A column of what `grouped` gives, once that is named `ROWS`."""
    return trees.column(str(place), ROWS)


def key_names(keys: Sequence[str], table: Table, field: str) -> list[str]:
    names = [table.column(key, f"{field}.{index}").name for index, key in enumerate(keys)]
    for index, name in enumerate(names):
        if name in names[:index]:
            raise Broken(f"{name} is a key twice.", field=f"{field}.{index}")
    return names


def check_labels(labels: Sequence[str], taken: Sequence[str], field: str) -> None:
    """`labels` name the entries of the list at `field`."""
    seen = {name.casefold() for name in taken}
    for index, label in enumerate(labels):
        if label.casefold() in seen:
            raise Broken(
                f'The output would have two columns named "{label}". Give this one another name.',
                field=f"{field}.{index}.name",
            )
        seen.add(label.casefold())
