"""The barrier between datasets: a user's SQL is one query, and reads its inputs alone.

A connection can be confined to a project's store but not to one recipe's inputs, so this
checks DuckDB's own parse of the query. Whatever it does not know is refused.
"""

import json
import os
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

import duckdb

from flowstudio.core.errors import Refused, suggestion
from flowstudio.recipes.sql_text import line_at

TABLE_FUNCTIONS = ("generate_series", "json_each", "json_tree", "range", "repeat", "unnest")
_QUERY_NODES = {"SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE"}
_TABLE_KINDS = {
    *("BASE_TABLE", "EMPTY", "EXPRESSION_LIST", "JOIN", "PIVOT", "SUBQUERY", "TABLE_FUNCTION")
}
_TABLE_SLOTS = {"SELECT_NODE": ("from_table",), "JOIN": ("left", "right"), "PIVOT": ("source",)}
# Scalar functions that read or change the engine's state, or bind a query of their own.
FORBIDDEN = {
    *("current_query", "current_setting", "currval", "get_block_size", "getvariable"),
    *("json_serialize_plan", "nextval", "pg_get_constraintdef", "pg_get_viewdef", "setval"),
    "write_log",
}
_ONE_QUERY = "A SQL recipe is one query that reads its inputs, such as SELECT … FROM …."
_FOLD = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz")

_Tree = dict[str, Any]


@lru_cache(maxsize=20_000)
def check_query(query: str, inputs: tuple[str, ...]) -> None:
    for node, visible in nodes_in(parse(query), frozenset(map(fold, inputs))):
        if problem := _problem(node, visible, inputs):
            raise _refusal(query, node.get("query_location"), problem)


def nodes_in(
    tree: Any, tables: frozenset[str] = frozenset()
) -> Iterator[tuple[_Tree, frozenset[str]]]:
    """Each with the tables that it can see: those given, and the CTEs in scope."""
    stack = [(tree, tables)]
    while stack:
        node, visible = stack.pop()
        if isinstance(node, list):
            stack += [(each, visible) for each in node]
        elif isinstance(node, dict):
            yield node, visible
            stack += _children(node, visible)


@lru_cache(maxsize=20_000)
def fold(name: str) -> str:
    """DuckDB ignores the case of ASCII letters only."""
    return name.translate(_FOLD)


@cache
def _parser(process: int) -> duckdb.DuckDBPyConnection:
    """One for each process, since a connection does not survive a fork."""
    return duckdb.connect(config={"enable_external_access": False, "threads": 1})


def parse(query: str) -> _Tree:
    with _parser(os.getpid()).cursor() as cursor:
        [(text,)] = cursor.execute("SELECT json_serialize_sql(?::VARCHAR)", [query]).fetchall()
    try:
        parsed = json.loads(text)
    except RecursionError:
        raise Refused("The query is nested too deeply. Split it into two recipes.") from None
    if parsed["error"] and parsed["error_type"] == "parser":
        problem = f"The SQL does not parse ({parsed['error_message']})."
        raise _refusal(query, int(parsed.get("position", -1)), problem)
    if parsed["error"] and "pivot" in query.lower():
        raise Refused(f"{_ONE_QUERY} A PIVOT must list its values: ON column IN (…).")
    if parsed["error"] or len(parsed["statements"]) != 1:
        raise Refused(_ONE_QUERY)
    tree: _Tree = parsed["statements"][0]
    return tree


def _refusal(query: str, byte: int | None, problem: str) -> Refused:
    if byte is None or not 0 <= byte <= len(query.encode()):
        return Refused(problem)
    line = line_at(query, byte)
    return Refused(f"Line {line}: {problem}", line=line)


def _kind(node: _Tree) -> str:
    kind = node.get("type")
    return kind if isinstance(kind, str) else ""


def _problem(node: _Tree, visible: frozenset[str], inputs: tuple[str, ...]) -> str | None:
    kind = _kind(node)
    if kind.endswith("_NODE") and kind not in _QUERY_NODES:
        return _ONE_QUERY
    if any(_kind(node[slot]) not in _TABLE_KINDS for slot in _TABLE_SLOTS.get(kind, ())):
        return _ONE_QUERY
    if kind == "BASE_TABLE":
        name = ".".join(path := node["qualified_name"]["path"])
        if len(path) > 1 or fold(name) not in visible:
            known = f"Its inputs are: {', '.join(inputs)}." if inputs else "It has no inputs."
            return f'"{name}" is not an input of this recipe.{suggestion(name, inputs)} {known}'
    if kind == "TABLE_FUNCTION":
        name = node["function"].get("function_name", "")
        if fold(name) not in TABLE_FUNCTIONS:
            return (
                f"{name}() is not allowed: a recipe reads its inputs and nothing else. "
                "Make a dataset of that data and add it as an input."
            )
    if node.get("class") == "PARAMETER":
        return "The query has a parameter. Write a variable as ${name}."
    if fold(str(node.get("function_name"))) in FORBIDDEN:
        return f"{node['function_name']}() is not allowed: a recipe reads its inputs only."
    return None


def _children(node: _Tree, visible: frozenset[str]) -> Iterator[tuple[Any, frozenset[str]]]:
    """With the tables that each can see. A CTE's name hides a file's only where it is in scope."""
    for entry in (node.get("cte_map") or {}).get("map", ()):
        yield entry["value"], visible
        visible |= {fold(entry["key"])}
    for key, child in node.items():
        if key == "right" and _kind(node) == "RECURSIVE_CTE_NODE":
            yield child, visible | {fold(node["cte_name"])}
        elif key != "cte_map":
            yield child, visible
