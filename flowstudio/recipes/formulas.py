"""Formulas: a user's SQL expressions within a visual recipe. They run as written."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from sqlglot import exp

from flowstudio.core.errors import Broken, Refused
from flowstudio.core.names import Scalar
from flowstudio.core.quoting import quote_name
from flowstudio.core.types import Type
from flowstudio.recipes import trees
from flowstudio.recipes.base import Context, Table
from flowstudio.recipes.sql_guard import check_query, fold, parse
from flowstudio.recipes.sql_text import variables_in, with_variables

# No name in a formula can be taken for this table, and so for a whole row.
_TABLE = "/formula"
_ONE_VALUE = "A formula is one expression, such as price * quantity."
_BY_NAME = "A formula names each column that it uses."
_UNFIT = {
    "SUBQUERY": "A formula cannot contain a query. Use a join or a SQL recipe.",
    "WINDOW": "A formula cannot use OVER. Use a window recipe.",
    "STAR": _BY_NAME,
    "POSITIONAL_REFERENCE": _BY_NAME,
}


class Typed(NamedTuple):
    tree: exp.Expr
    """It names columns without a table, so use it where just one table is in scope."""
    type: Type


def row_formula(text: str, table: Table, context: Context, field: str) -> Typed:
    """One value for each row."""
    with _at(field, text):
        code = _checked(text, table, context.variables, field)
        return _bound(code, f"WHERE {code} IS NULL", table, context)


def group_formula(
    text: str, table: Table, keys: Sequence[str], context: Context, field: str
) -> Typed:
    """One value for each group of rows with the same keys."""
    with _at(field, text):
        code = _checked(text, table, context.variables, field)
        return _bound(code, f"GROUP BY ({', '.join(map(quote_name, keys))})", table, context)


def condition_formula(text: str, table: Table, context: Context, field: str) -> exp.Expr:
    tree, kind = row_formula(text, table, context, field)
    if kind.kind != "boolean":
        raise Broken(
            f"The formula must be true or false, as price > 10 is. It is of type {kind}.",
            field=field,
        )
    return tree


def check_syntax(text: str, field: str) -> None:
    """All that can be told without its table and the values of its variables."""
    with _at(field, text):
        _checked(text, Table(_TABLE, ()), dict.fromkeys(variables_in(text), ""), field)


@contextmanager
def _at(field: str, text: str) -> Iterator[None]:
    """A faulty formula is kept, so that it can be mended."""
    try:
        yield
    except (Refused, Broken) as error:
        message, lines = error.message, text.count("\n") + 1
        if "cannot contain aggregates" in message:
            message = "This formula works row by row. To total many rows, use a group recipe."
        elif lines == 1 and error.line:
            message = message.removeprefix(f"Line {error.line}: ")
        raise Broken(message, field=field, line=error.line and min(error.line, lines)) from None


def _checked(text: str, table: Table, variables: Mapping[str, Scalar], field: str) -> str:
    if not text.strip():
        raise Broken("Enter a formula.")
    code = with_variables(str(text), variables)
    # Whole both with and without parentheses around it, it cannot reach outside of them.
    try:
        bare = parse(f"SELECT {code}")["node"]
    except Refused as error:
        if error.line is None:
            raise Broken(_ONE_VALUE) from None
        raise Broken(error.message.replace("The SQL", "The formula"), line=error.line) from None
    try:
        parse(f"SELECT ({code}\n)")
    except Refused:
        raise Broken(_ONE_VALUE) from None
    if len(bare.get("select_list", ())) != 1:
        raise Broken(_ONE_VALUE)
    names = {fold(each.name): each.name for each in table.columns}
    for node in _nodes(bare):
        if problem := _UNFIT.get(node.get("class", "")):
            raise Broken(problem)
        if fold(node.get("function_name", "")) in ("unnest", "unlist"):
            raise Broken("A formula cannot make more rows. Use the step Split into rows.")
        if node.get("class") == "COLUMN_REF" and (name := names.get(fold(node["column_names"][0]))):
            table.column(name, field)
    check_query(f"SELECT ({code}\n)", ())
    return f"({code}\n)"


def _nodes(tree: Any) -> Iterator[dict[str, Any]]:
    stack = [tree]
    while stack:
        if isinstance(node := stack.pop(), dict):
            yield node
            stack += reversed(node.values())
        elif isinstance(node, list):
            stack += reversed(node)


def _bound(code: str, clause: str, table: Table, context: Context) -> Typed:
    query = f"SELECT {code} AS {quote_name(_TABLE)} FROM {quote_name(_TABLE)} {clause}"
    [column] = context.schema_of(query, Table(_TABLE, table.columns))
    return Typed(trees.cast(exp.Var(this=code), column.parsed_type), column.parsed_type)
