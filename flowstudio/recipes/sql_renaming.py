"""A user's SQL and formulas, rewritten for renamed columns. All else stays as written."""

from collections.abc import Iterator, Mapping, Sequence

from flowstudio.core.quoting import quote_name
from flowstudio.core.schema import Renames, Schema
from flowstudio.core.variables import REFERENCE
from flowstudio.recipes.formulas import _nodes
from flowstudio.recipes.sql_guard import fold, parse
from flowstudio.recipes.sql_text import without_terminator


def renamed_in_formula(text: str, columns: Sequence[str], renames: Renames) -> str:
    """`text` is one expression over a table with `columns`, which are the old names."""
    new = {fold(each): renames[each] for each in columns if each in renames}
    tree = parse("SELECT " + REFERENCE.sub(lambda match: "0".ljust(len(match[0])), text))
    edits = {
        (node["query_location"] - 7, node["query_location_length"], new[name])
        for node in _nodes(tree)
        if node.get("class") == "COLUMN_REF" and len(node["column_names"]) == 1
        if (name := fold(node["column_names"][0])) in new and node["query_location_length"]
    }
    data = bytearray(text.encode())
    for start, length, name in sorted(edits, reverse=True):
        data[start : start + length] = quote_name(name).encode()
    return data.decode()


def query_rewrites(
    query: str, tables: Mapping[str, Schema], renames: Mapping[str, Renames]
) -> Iterator[str]:
    """Texts for the renamed tables, best first. One that binds gives the same values by position.

    `tables` has the old names. Both mappings are by an input's alias.
    """
    restored = []
    for alias in tables:
        if pairs := renames.get(alias):
            back = ", ".join(f"{quote_name(b)} AS {quote_name(a)}" for a, b in pairs.items())
            name = quote_name(alias)
            restored.append(f"{name} AS (SELECT * RENAME ({back}) FROM {name})")
    inner = without_terminator(query)
    yield f"WITH {', '.join(restored)}\nFROM (\n{inner}\n)" if restored else query
