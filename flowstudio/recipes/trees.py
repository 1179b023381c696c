"""Shorthands for building a visual recipe's query as a sqlglot tree."""

from sqlglot import exp

from flowstudio.core.errors import Broken
from flowstudio.core.schema import repeated
from flowstudio.recipes.base import Table


def name(text: str) -> exp.Identifier:
    return exp.Identifier(this=text, quoted=True)


def column(text: str, table: str | None = None) -> exp.Column:
    return exp.Column(this=name(text), table=name(table) if table else None)


def call(function: str, *arguments: exp.Expr) -> exp.Expr:
    """A DuckDB function by its own name, which sqlglot then leaves as it is."""
    return exp.Anonymous(this=function, expressions=list(arguments))


def table(source: Table, alias: str | None = None) -> exp.Table:
    return exp.Table(
        this=name(source.name), alias=exp.TableAlias(this=name(alias)) if alias else None
    )


def select_all(source: Table) -> exp.Select:
    return exp.select(*(column(each.name) for each in source.columns)).from_(table(source))


def select_named(columns: list[tuple[str, exp.Expr]], field: str) -> exp.Select:
    if not columns:
        raise Broken("The output would have no columns. Choose at least one.", field=field)
    if twice := repeated(label for label, _ in columns):
        raise Broken(f'The output would have two columns named "{twice}".', field=field)
    return exp.select(*(exp.Alias(this=value, alias=name(label)) for label, value in columns))


def render(tree: exp.Expr) -> str:
    return tree.sql(dialect="duckdb")
