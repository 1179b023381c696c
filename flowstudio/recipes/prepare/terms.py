"""Small expressions that many steps share."""

import re
from collections.abc import Callable
from decimal import Decimal

from sqlglot import exp

from flowstudio.core.schema import Column
from flowstudio.core.types import Type
from flowstudio.recipes import trees
from flowstudio.recipes.formulas import Typed

STRING, INTEGER, FLOAT, BOOLEAN = map(Type, ("string", "integer", "float", "boolean"))
DATE, TIMESTAMP = map(Type, ("date", "timestamp"))
WHITE_SPACE = "".join(each for each in map(chr, range(0x3001)) if each.isspace()) + "\u200b\ufeff"


def call(function: str, *arguments: exp.Expr | str | int) -> exp.Expr:
    """Python's strings and integers are literals."""
    return trees.call(function, *(exp.convert(each) for each in arguments))


def case(*branches: tuple[exp.Expr, exp.Expr], otherwise: exp.Expr | None = None) -> exp.Expr:
    return exp.Case(
        ifs=[exp.If(this=test, true=then) for test, then in branches], default=otherwise
    )


def function_of(body: Callable[[exp.Expr], exp.Expr]) -> exp.Expr:
    """A lambda. Its body must name no column, which its parameter might hide."""
    parameter = trees.name("/each")
    return exp.Lambda(this=body(exp.Column(this=parameter)), expressions=[parameter], colon=True)


def try_cast(value: exp.Expr, kind: Type) -> exp.Expr:
    return exp.TryCast(this=value, to=exp.Var(this=kind.sql()))


def trimmed(text: exp.Expr, side: str = "both", characters: str = WHITE_SPACE) -> exp.Expr:
    """By a pattern, which is many times faster than DuckDB's trim of given characters."""
    run = f"[{re.escape(characters)}]+"
    pattern = {"start": f"^{run}", "end": f"{run}$", "both": f"^{run}|{run}$"}[side]
    return call("regexp_replace", text, pattern, "", "g")


def cell(column: Column) -> Typed:
    return Typed(trees.column(column.name), column.parsed_type)


def as_string(value: Typed) -> exp.Expr:
    if value.type == STRING:
        return value.tree
    return trees.cast(call("to_json", value.tree) if value.type.nested else value.tree, STRING)


def is_null(value: exp.Expr) -> exp.Expr:
    return value.is_(exp.null())


def content(value: Typed) -> exp.Expr:
    """Null for an empty cell, which is one that holds null or a text of no characters."""
    return call("nullif", value.tree, "") if value.type == STRING else value.tree


def is_empty(value: Typed) -> exp.Expr:
    return is_null(content(value))


def double(number: Decimal | float) -> exp.Expr:
    return trees.cast(trees.text(str(number)), FLOAT)
