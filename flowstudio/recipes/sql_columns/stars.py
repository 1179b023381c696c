"""`*` in a select list, with EXCLUDE, REPLACE and RENAME."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from flowstudio.recipes.sql_columns.draft import Node, Token
from flowstudio.recipes.sql_columns.expressions import Ctes, ExpressionReader
from flowstudio.recipes.sql_columns.scopes import Column, Relation, Scope, Uncertain, names_of
from flowstudio.recipes.sql_guard import fold

_Name = tuple[str, str]
"""A table's, or the empty string, and a column's."""


def expand_star(reader: ExpressionReader, node: Node, scope: Scope, ctes: Ctes) -> Relation:
    star = _covered(reader, node, scope)
    excluded = {("", fold(each)) for each in node["exclude_list"]}
    excluded |= {*map(_name, node["qualified_exclude_list"])}
    replaced = {("", fold(each["key"])): each for each in node["replace_list"]}
    renamed = {_name(each["key"]): each["value"] for each in node["rename_list"]}
    listed = {*excluded, *replaced, *renamed}
    known = Counter(name for each in star.columns for name in {*_names(each)})
    if (
        (star.opaque and (replaced or renamed))
        or any(known[each] != 1 for each in replaced)
        # One side's share in a column that USING has merged.
        or (any(table for table, _ in listed) and not all(each.table for each in star.columns))
    ):
        raise Uncertain
    if listed and (star.opaque or listed - known.keys()):
        reader.trace.append((frozenset(listed), names_of([c for c in star.columns if not c.name])))
    new_names = {name: c.new for c in star.columns for name in _names(c) if c.new != c.name}
    if listed & new_names.keys():
        for name, token in _entries(reader.draft.tokens_of(node)):
            if name in listed and name in new_names:
                reader.draft.rename(token, new_names[name])
    columns = []
    for column in star.columns:
        names = _names(column)
        alias = renamed.get(names[1]) or renamed.get(names[0])
        reader.trace.append((*(each in excluded or each in replaced for each in names), alias))
        if excluded.intersection(names):
            continue
        if entry := replaced.get(names[0]):
            reader.read(entry["value"], scope, ctes)
            column = reader.column(entry["key"], new_names.get(names[0]))
        else:
            scope.unaggregated.add(column.origin)
        if alias:
            column = replace(column, name=alias, new=alias, made_of=())
        columns.append(column)
    return Relation(columns, star.opaque)


def _covered(reader: ExpressionReader, node: Node, scope: Scope) -> Relation:
    if not (name := node["relation_name"]):
        return Relation([*scope.sources.columns], scope.sources.opaque)
    if len(tables := scope.sources.called(fold(name))) == 1:
        return tables[0]
    if tables:
        raise Uncertain
    reader.reference(node, [name], scope)  # A struct, whose fields keep their names.
    return Relation(opaque=True)


def _name(entry: Node) -> _Name:
    if entry.get("schema") or entry.get("catalog"):
        raise Uncertain
    return fold(entry.get("table", "")), fold(entry["column"])


def _names(column: Column) -> tuple[_Name, _Name]:
    return ("", column.key()), (fold(column.table), column.key())


def _entries(tokens: Sequence[Token]) -> Iterator[tuple[_Name, Token]]:
    """The tokens that name columns in the lists, for which the parse has no positions."""
    words = ["", *(each.word for each in tokens), ""]
    clause, depth, level = "", 0, 0
    for at, token in enumerate(tokens):
        before, word, after = words[at : at + 3]
        if word in ("(", "[", "{", ")", "]", "}"):
            depth += 1 if word in "([{" else -1
        elif depth == 0 and word in ("exclude", "except", "replace", "rename"):
            clause, level = word, int(after == "(")
        elif clause and depth == level and after != ".":
            table = tokens[at - 2].name if before == "." else ""
            if {"replace": before, "rename": after}.get(clause, "as") == "as":
                yield (table, token.name), token
