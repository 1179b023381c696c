"""Putting one recipe's query inside another's, and where that would not do."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from flowstudio.core.quoting import quote_name
from flowstudio.recipes.sql_guard import fold, nodes_in, parse

# Without an ORDER BY of their own, they take rows as they come. DuckDB keeps no subquery's order
# for them.
_BY_ARRIVAL = {
    *("any_value", "arbitrary", "array_agg", "first", "group_concat", "json_group_array"),
    *("json_group_object", "last", "list", "listagg", "string_agg"),
    *("arg_max", "arg_min", "argmax", "argmin", "max_by", "min_by", "mode"),
}


def over(query: str, tables: Mapping[str, str]) -> str:
    """The query as written, reading each of these under its name.

    Like them, the result names no table that it does not define, so nothing around it can capture
    a name. DuckDB puts each in place of its mentions, and optimizes across them.
    """
    if not tables:
        return query
    defined = (f"{quote_name(name)} AS NOT MATERIALIZED ({each})" for name, each in tables.items())
    return f"WITH {', '.join(defined)} SELECT * FROM (\n{query}\n)"


@dataclass(frozen=True)
class Traits:
    mentions: Counter[str]
    """By the folded name of a table: at least how often the query reads it."""
    shuffles: bool
    """Whether the order of its rows may differ from run to run, on the same input."""
    sorts: bool
    numbers_rows: bool
    takes_arrival_order: bool
    collates: bool
    """A collation stays with a column in a query, and is gone once that is stored."""


@lru_cache(maxsize=5_000)
def traits_of(query: str) -> Traits:
    nodes = [node for node, _ in nodes_in(parse(query))]
    tables = (node["table_name"] for node in nodes if node.get("type") == "BASE_TABLE")
    return Traits(
        mentions=Counter(map(fold, tables)),
        shuffles=any(map(_shuffles, nodes)),
        sorts=any(map(_sorts, nodes)),
        numbers_rows="row_number" in fold(query),
        takes_arrival_order=any(map(_takes_arrival_order, nodes)),
        collates="collate" in fold(query),
    )


def _shuffles(node: Mapping[str, Any]) -> bool:
    return (
        node.get("type") in ("JOIN", "PIVOT", "DISTINCT_MODIFIER", "RECURSIVE_CTE_NODE")
        or node.get("class") in ("SUBQUERY", "WINDOW")
        or (node.get("type") == "SET_OPERATION_NODE" and not _is_stack(node))
        or bool(node.get("group_expressions"))
        or node.get("aggregate_handling") == "FORCE_AGGREGATES"
        or _sorts(node)  # Ties fall as the threads take them.
    )


def _is_stack(node: Mapping[str, Any]) -> bool:
    return bool(node.get("setop_all")) and str(node.get("setop_type")).startswith("UNION")


def _sorts(node: Mapping[str, Any]) -> bool:
    return any(each.get("type") == "ORDER_MODIFIER" for each in node.get("modifiers") or ())


def _takes_arrival_order(node: Mapping[str, Any]) -> bool:
    own_order = (node.get("order_bys") or {}).get("orders") or node.get("orders")
    return fold(str(node.get("function_name"))) in _BY_ARRIVAL and not own_order
