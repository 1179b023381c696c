"""The step that puts numbers into bins, each of which includes its lower bound."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from typing import Literal

from sqlglot import exp

from flowstudio.core.schema import Column, Text
from flowstudio.core.types import Type
from flowstudio.recipes import trees
from flowstudio.recipes.fields import Given, Template
from flowstudio.recipes.formulas import Typed
from flowstudio.recipes.prepare.chain import NUMBERS, Chain, Output
from flowstudio.recipes.prepare.constants import Constant, places, shared_type
from flowstudio.recipes.prepare.conversion import exactly
from flowstudio.recipes.prepare.step import Step
from flowstudio.recipes.prepare.terms import (
    FLOAT,
    INTEGER,
    STRING,
    call,
    case,
    cell,
    double,
    is_null,
)


class BinStep(Step):
    type: Literal["bin"]
    column: Text = ""
    method: Literal["width", "edges"] = "width"
    width: Given = None
    origin: Given = 0
    """With `width`: where one bin begins."""
    edges: tuple[Given, ...] = ()
    """In rising order. There is also a bin below the first, and one from the last on."""
    labels: tuple[Template, ...] = ()
    """With `edges`: one for each bin, so one more than edges. A blank one is the bin's range."""
    result: Literal["label", "lower_bound"] = "label"
    output: Text = ""
    """By default the column's name and `_bin`."""

    def apply(self, chain: Chain) -> None:
        column = chain.column(self.column, needs=NUMBERS)
        value = (self._by_width if self.method == "width" else self._by_edges)(column, chain)
        name = self.output or f"{column.name}_bin"
        chain.add([Output(name, "output", value)], column.name, [column.name])

    def _by_width(self, column: Column, chain: Chain) -> Typed:
        width = Constant.of(self.width, chain, "width")
        origin = Constant.of(self.origin or 0, chain, "origin")
        if width.number() <= 0 and not width.stands_in:
            raise chain.broken("width", "The width must be more than 0.")
        kind, value = _comparable(column, [width, origin], chain)
        if kind == FLOAT:
            lower, upper = _float_bin(value, origin.number(), width.number())
        else:
            kind = Type("decimal", (38, kind.digits[1])) if kind.digits else kind
            value, size = trees.cast(value, kind), width.tree(kind)
            lower = value - ((value - origin.tree(kind)) % size + size) % size
            upper = lower + size
        if self.result == "lower_bound":
            return Typed(lower, kind)
        label = call("concat", "[", _shortest(lower), ", ", _shortest(upper), ")")
        return Typed(case((exp.not_(is_null(lower)), label)), STRING)

    def _by_edges(self, column: Column, chain: Chain) -> Typed:
        if not self.edges:
            raise chain.broken("edges", "Enter at least one edge.")
        edges = [Constant.of(each, chain, f"edges.{n}") for n, each in enumerate(self.edges)]
        for index, (low, high) in enumerate(pairwise(edges), 1):
            if low.number() >= high.number() and not (low.stands_in or high.stands_in):
                raise chain.broken(
                    f"edges.{index}", f"Edges must rise, and {high.text} follows {low.text}."
                )
        kind, value = _comparable(column, edges, chain)
        bounds = [each.tree(kind) for each in edges]
        results = self._labels(edges, chain) if self.result == "label" else [exp.null(), *bounds]
        tests = [*(value < each for each in bounds), exp.not_(is_null(value))]
        return Typed(
            case(*zip(tests, results, strict=True)), STRING if self.result == "label" else kind
        )

    def _labels(self, edges: Sequence[Constant], chain: Chain) -> list[exp.Expr]:
        texts = [f"{each.number():f}" for each in edges]
        between = ["[" + ", ".join(pair) + ")" for pair in pairwise(texts)]
        ranges = [f"< {texts[0]}", *between, f">= {texts[-1]}"]
        if any(self.labels) and len(self.labels) != len(ranges):
            raise chain.broken(
                "labels",
                f"Enter {len(ranges)} labels: one below the first edge, and one for each edge.",
            )
        labels = dict(enumerate(map(chain.context.text, self.labels)))
        return [trees.text(labels.get(index) or each) for index, each in enumerate(ranges)]


def _comparable(column: Column, numbers: Sequence[Constant], chain: Chain) -> tuple[Type, exp.Expr]:
    """A type that holds the column and the numbers, and the column as that. NaN is null."""
    for each in numbers:
        each.number()
    kind = shared_type([column.parsed_type], numbers)
    kind = kind if kind.numeric else FLOAT
    value = exactly(column.name, cell(column), kind, chain, "column")
    return kind, case((exp.not_(call("isnan", value)), value)) if kind == FLOAT else value


def _float_bin(value: exp.Expr, origin: Decimal, width: Decimal) -> tuple[exp.Expr, exp.Expr]:
    """Its bounds. They are computed in whole numbers, so that 0.3 begins a bin of width 0.1."""
    power = 10 ** min(22, max(places(origin), places(width)))

    def edge(number: exp.Expr) -> exp.Expr:
        return (number * double(width * power) + double(origin * power)) / double(power)

    nearest = call("round", (value - double(origin)) / double(width))
    number = case((call("isfinite", nearest), nearest - trees.cast(edge(nearest) > value, INTEGER)))
    return edge(number), edge(number + 1)


def _shortest(number: exp.Expr) -> exp.Expr:
    return call("regexp_replace", trees.cast(number, STRING), r"\.0+$|(\.\d*[1-9])0+$", r"\1")
