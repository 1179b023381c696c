"""Shorthands for building a visual recipe's query as a sqlglot tree."""

from collections.abc import Iterable
from itertools import groupby

from sqlglot import exp

from flowstudio.core.errors import Broken
from flowstudio.core.quoting import quote_name
from flowstudio.core.schema import Column, repeated
from flowstudio.core.types import Type
from flowstudio.recipes.base import Table


def name(label: str) -> exp.Identifier:
    return exp.Identifier(this=label, quoted=True)


def column(label: str, table: str | None = None) -> exp.Column:
    return exp.Column(this=name(label), table=name(table) if table else None)


def call(function: str, *arguments: exp.Expr) -> exp.Expr:
    """A DuckDB function by its own name, which sqlglot then leaves as it is."""
    return exp.Anonymous(this=function, expressions=list(arguments))


def table(source: Table, alias: str | None = None) -> exp.Table:
    return exp.Table(
        this=name(source.name), alias=exp.TableAlias(this=name(alias)) if alias else None
    )


def select_all(source: Table) -> exp.Select:
    names = exp.Var(this=", ".join(quote_name(each.name) for each in source.columns))
    return exp.Select(expressions=[names]).from_(table(source), copy=False)


def select_named(columns: list[tuple[str, exp.Expr]], field: str) -> exp.Select:
    if not columns:
        raise Broken("The output would have no columns. Choose at least one.", field=field)
    if twice := repeated(label for label, _ in columns):
        raise Broken(f'The output would have two columns named "{twice}".', field=field)
    return exp.Select(expressions=select_list(columns))


def select_list(columns: Iterable[tuple[str, exp.Expr]]) -> list[exp.Expr]:
    """Most columns only pass through. A run of them is one node, to copy and render it fast."""
    nodes: list[exp.Expr] = []
    for passing, run in groupby(columns, lambda each: _is_plain(each[1])):
        if passing:
            parts = (f"{_spelled(value)} AS {quote_name(label)}" for label, value in run)
            nodes.append(exp.Var(this=", ".join(parts)))
        else:
            nodes += (exp.Alias(this=value, alias=name(label)) for label, value in run)
    return nodes


def _is_plain(value: exp.Expr) -> bool:
    return isinstance(value, exp.Column) and isinstance(value.this, exp.Identifier)


def _spelled(plain: exp.Expr) -> str:
    parts = (plain.args.get("table"), plain.this)
    return ".".join(quote_name(each.this) for each in parts if each)


def render(tree: exp.Expr) -> str:
    return tree.sql(dialect="duckdb")


def text(value: str) -> exp.Expr:
    return exp.Literal.string(value)


def cast(value: exp.Expr, kind: Type) -> exp.Expr:
    return exp.Cast(this=value, to=exp.Var(this=kind.sql()))


def free_name(wanted: str, taken: Iterable[Column]) -> str:
    """For a working column, beside the user's."""
    names = {each.name.casefold() for each in taken}
    while wanted.casefold() in names:
        wanted += "_"
    return wanted


def numbered(rows: exp.Select, position: str) -> exp.Select:
    """With each row's place, from 1: to break ties by, or to restore the input's order."""
    return rows.select(exp.Alias(this=exp.Window(this=exp.RowNumber()), alias=name(position)))
