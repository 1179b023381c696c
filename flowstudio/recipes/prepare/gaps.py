"""Steps that fill empty cells."""

from typing import Literal

from sqlglot import exp

from flowstudio.core.schema import Text
from flowstudio.recipes.fields import Given
from flowstudio.recipes.formulas import Typed
from flowstudio.recipes.prepare.chain import NUMBERS, Chain, Output
from flowstudio.recipes.prepare.constants import Constant, shared_type
from flowstudio.recipes.prepare.conversion import exactly
from flowstudio.recipes.prepare.step import Step
from flowstudio.recipes.prepare.terms import FLOAT, call, case, cell, content, is_empty

_AVERAGES = {"mean": "avg", "median": "median"}


class FillEmptyStep(Step):
    type: Literal["fill_empty"]
    columns: tuple[Text, ...] = ()
    method: Literal["value", "mean", "median", "mode", "min", "max", "previous", "next"] = "value"
    value: Given = None
    """For the method `value`."""
    group_by: tuple[Text, ...] = ()
    """For the other methods: only rows with the same values in these columns count."""

    def apply(self, chain: Chain) -> None:
        columns = chain.columns(self.columns, NUMBERS if self.method in _AVERAGES else None)
        if self.method == "value":
            if (value := Constant.of(self.value, chain, "value")).blank:
                raise chain.broken("value", "Enter a value.")
            fills = (value.tree(each.parsed_type, each.name) for each in columns)
            chain.update(
                {c.name: _filled(cell(c), fill) for c, fill in zip(columns, fills, strict=True)}
            )
            return
        keys = chain.columns(self.group_by, key="group_by") if self.group_by else []
        group = [cell(each).tree for each in keys]
        [position] = chain.aside([exp.Window(this=exp.RowNumber())])
        cells = [cell(each) for each in columns]
        if self.method in _AVERAGES:
            cells = [
                Typed(exactly(each.name, cell(each), FLOAT, chain, "columns"), FLOAT)
                for each in columns
            ]
        found = self._found([*map(content, cells)], group, position, chain)
        chain.update(dict(zip(self.columns, map(_filled, cells, found), strict=True)), position)

    def _found(
        self, values: list[exp.Expr], group: list[exp.Expr], position: exp.Expr, chain: Chain
    ) -> list[exp.Expr]:
        if self.method in ("previous", "next"):
            order = exp.Ordered(this=position, desc=self.method == "next")
            latest = (exp.IgnoreNulls(this=exp.LastValue(this=each)) for each in values)
            return [_over(each, group, order) for each in latest]
        if self.method == "mode":
            counts = chain.aside([_over(call("count", each), [*group, each]) for each in values])
            earliest = exp.Ordered(this=position)
            return [
                _over(
                    call("first_value", each), group, exp.Ordered(this=count, desc=True), earliest
                )
                for each, count in zip(values, counts, strict=True)
            ]
        return [
            _over(call(_AVERAGES.get(self.method, self.method), each), group) for each in values
        ]


class CoalesceStep(Step):
    type: Literal["coalesce"]
    columns: tuple[Text, ...] = ()
    """The first that is not empty gives the value."""
    fallback: Given = None
    """For rows in which all are empty."""
    output: Text = ""
    """A new column, or one of `columns` to replace."""

    def apply(self, chain: Chain) -> None:
        columns = chain.columns(self.columns)
        fallback = Constant.of(self.fallback, chain, "fallback")
        kind = shared_type((each.parsed_type for each in columns), [fallback])
        values = [
            content(Typed(exactly(each.name, cell(each), kind, chain, "columns"), kind))
            for each in columns
        ]
        if not fallback.blank:
            values.append(fallback.tree(kind))
        first = Typed(call("coalesce", *values), kind)
        chain.add([Output(self.output, "output", first)], may_replace=self.columns)


def _filled(value: Typed, fill: exp.Expr) -> Typed:
    """With nothing to fill it, a cell stays as it is."""
    return Typed(
        case((is_empty(value), call("coalesce", fill, value.tree)), otherwise=value.tree),
        value.type,
    )


def _over(function: exp.Expr, group: list[exp.Expr], *order: exp.Expr) -> exp.Expr:
    """Over the whole group or, given an order, over its rows up to this one."""
    if not order:
        return exp.Window(this=function, partition_by=group)
    frame = exp.WindowSpec(kind="ROWS", start="UNBOUNDED", start_side="PRECEDING")
    return exp.Window(
        this=function, partition_by=group, order=exp.Order(expressions=[*order]), spec=frame
    )
