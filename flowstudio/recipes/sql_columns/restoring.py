"""The rewrite that is always right: the query gets its inputs back under their old names."""

from collections.abc import Mapping

from flowstudio.core.errors import Refused
from flowstudio.core.schema import Renames
from flowstudio.core.variables import REFERENCE
from flowstudio.recipes.sql_columns.draft import Draft, Node, spelled
from flowstudio.recipes.sql_columns.scopes import Uncertain
from flowstudio.recipes.sql_guard import fold, nodes_in
from flowstudio.recipes.sql_text import without_terminator


def with_old_names(query: str, renames: Mapping[str, Renames]) -> str:
    try:
        return _at_each_table(Draft(query), {fold(k): each for k, each in renames.items()})
    except (Refused, Uncertain):
        tables = (f"{spelled(k)} AS {_restored(spelled(k), each)}" for k, each in renames.items())
        return f"WITH {', '.join(tables)}\nFROM (\n{without_terminator(query)}\n)"


def _restored(table: str, renames: Renames) -> str:
    pairs = ", ".join(f"{spelled(new)} AS {spelled(old)}" for old, new in renames.items())
    return f"(SELECT * RENAME ({pairs}) FROM {table})"


def _at_each_table(draft: Draft, renames: Mapping[str, Renames]) -> str:
    for node, ctes in _tables(draft):
        if REFERENCE.search(key := fold(node["table_name"])):
            raise Uncertain
        if key not in renames or key in ctes:
            continue
        tokens = draft.tokens_of(node)
        if len(tokens) > 2 and tokens[1].text == ":":  # The alias comes first.
            tokens = tokens[2:]
        if not tokens or tokens[0].name != key:
            raise Uncertain
        alias = "" if node["alias"] else f" AS {spelled(node['table_name'])}"
        draft.replace(tokens[0], _restored(tokens[0].text, renames[key]) + alias)
    # After TABLE only a name parses. And the parse hides a group key that repeats another.
    rewritten = Draft(draft.edited())
    if len(_tables(rewritten)) != len(_tables(draft)):
        raise Uncertain
    return rewritten.text


def _tables(draft: Draft) -> list[tuple[Node, frozenset[str]]]:
    return [each for each in nodes_in(draft.tree) if each[0].get("type") == "BASE_TABLE"]
