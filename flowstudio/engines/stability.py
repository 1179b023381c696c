"""Whether a query gives the same rows whenever it runs, by DuckDB's own catalogue."""

import re
from collections.abc import Collection, Mapping
from functools import cache, lru_cache
from typing import Any

import duckdb

from flowstudio.recipes.sql_guard import fold, nodes_in, parse

# The catalogue calls them volatile only so that they are not evaluated ahead of their turn.
_HARMLESS = {"error"}
# Parsed as columns, and bound as calls where no column has the name.
_KEYWORDS = {"current_date", "current_time", "current_timestamp", "localtime", "localtimestamp"}
_CALL = re.compile(r'(\w+)"?\(')


@lru_cache(maxsize=20_000)
def unstable_part(query: str, columns: frozenset[str]) -> str | None:
    """What may differ between two runs, in words. `columns` are the inputs', in lower case."""
    stable: set[int] = set()
    for node, _ in nodes_in(parse(query)):
        if _is_always_true(node):
            stable.add(id(node["left"]))
        elif id(node) not in stable and (found := _unstable(node, columns)):
            return found
    return None


def _is_always_true(node: Mapping[str, Any]) -> bool:
    """Prepare writes `random() < 2` to keep the optimizer from copying an expression."""
    return (
        node.get("type") == "COMPARE_LESSTHAN"
        and node["left"].get("function_name") == "random"
        and node["right"].get("literal") == {"kind": "INTEGER", "text": "2"}
    )


def _unstable(node: Mapping[str, Any], columns: Collection[str]) -> str | None:
    if isinstance(name := node.get("function_name"), str):
        # With one argument, `age` counts from today.
        from_today = fold(name) == "age" and len(node["arguments"]) == 1
        if from_today or fold(name) in _unstable_functions():
            return f"{fold(name)}()"
    if node.get("class") == "COLUMN_REF" and len(names := node["column_names"]) == 1:
        name = fold(names[0])
        if name in _KEYWORDS and name not in columns:
            return name
    if isinstance(sample := node.get("sample"), dict) and not sample["repeatable"]:
        return "a sample without a seed"
    return None


@cache
def _unstable_functions() -> frozenset[str]:
    with duckdb.connect(config={"enable_external_access": False, "threads": 1}) as database:
        # With arguments, those that are consistent only within a query read the time zone.
        listed = database.execute(
            "SELECT DISTINCT lower(function_name), macro_definition FROM duckdb_functions() "
            "WHERE stability = 'VOLATILE' OR function_type = 'macro' "
            "OR (stability = 'CONSISTENT_WITHIN_QUERY' AND len(parameters) = 0)"
        ).fetchall()
    names = {name for name, macro in listed if macro is None} - _HARMLESS
    macros = [
        (name, {*_CALL.findall(text := macro.lower()), *(k for k in _KEYWORDS if k in text)})
        for name, macro in listed
        if macro
    ]
    while more := {name for name, used in macros if used & (names | _KEYWORDS)} - names:
        names |= more
    return frozenset(names)
