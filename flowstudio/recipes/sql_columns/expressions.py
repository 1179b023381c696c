"""The references within expressions: what each stands for, and how it is to be written."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from flowstudio.core.schema import Renames
from flowstudio.recipes.sql_columns.draft import Draft, Node, spelled
from flowstudio.recipes.sql_columns.scopes import (
    Column,
    Meaning,
    Relation,
    Scope,
    Uncertain,
    names_of,
)
from flowstudio.recipes.sql_guard import fold, nodes_in

Ctes = Mapping[str, Relation]

_PLAIN_CLASSES = {"BETWEEN", "CASE", "CAST", "COLLATE", "COMPARISON", "CONJUNCTION", "OPERATOR"}
# An aggregate that is missing here costs no more than a less tidy rewrite.
_AGGREGATES = {"any_value", "avg", "count", "first", "last", "max", "median", "min", "sum"}
# These make a field of each argument, named after it.
_EXTENDERS = {"struct_insert", "struct_update"}
_PACKERS = {"struct_pack", "union_value", *_EXTENDERS}
# Before a function's name these are where it lives. Any other name there is its first argument.
_SCHEMAS = {"information_schema", "main", "memory", "pg_catalog", "system", "temp"}


class ExpressionReader(ABC):
    def __init__(
        self,
        draft: Draft,
        changed: frozenset[str],
        parameters: Renames | None = None,
        keeps_inner_names: bool = False,
    ) -> None:
        """`changed` has the inputs' old and new names, and `parameters` renames those of lambdas.

        With `keeps_inner_names`, only the outermost select list follows: others say `new AS old`.
        """
        self.draft = draft
        self.trace: list[Hashable] = []
        """All that names decide. Two texts that differ in names alone and agree here are equal."""
        self._changed = changed
        self._parameters = parameters or {}
        self._keeps_inner_names = keeps_inner_names
        self._written: list[str] = []
        self._origins = count()

    @abstractmethod
    def query(self, node: Node, outer: Scope | None, ctes: Ctes) -> Relation: ...

    def column(self, name: str, new: str | None = None, **more: Any) -> Column:
        return Column(next(self._origins), name, name if new is None else new, **more)

    def read(self, tree: Any, scope: Scope, ctes: Ctes) -> bool:
        """Says whether it holds a star, and so may stand for any number of expressions."""
        stack, starred = [(tree, scope)], False
        while stack:
            node, scope = stack.pop()
            if isinstance(node, list):
                stack += [(each, scope) for each in node]
                continue
            match node.get("class"):
                case "CONSTANT" | "TYPE":
                    continue
                case "COLUMN_REF":
                    self.reference(node, node["column_names"], scope)
                    continue
                case "LAMBDA" if node["syntax_type"] == "LAMBDA_KEYWORD":
                    stack.append((node["expr"], self._within_lambda(node, scope)))
                    continue
                case "SUBQUERY":
                    self.query(node["subquery"]["node"], _undecided(scope), ctes)
                    node = {"child": node.get("child")}
                case "FUNCTION" | "WINDOW":
                    scope = _within_call(node, scope)
                    node = self._call(node, scope)
                case "STAR":
                    self._keep_all_names(scope)
                    starred = True
                case None | "LAMBDA":  # With an arrow, it reads from JSON.
                    pass
                case other if other not in _PLAIN_CLASSES:
                    raise Uncertain
            stack += [(each, scope) for each in node.values() if _has_nodes(each)]
        return starred

    def reference(self, node: Node, parts: Sequence[str], scope: Scope) -> Column | None:
        """The column, unless `parts` name something else, such as a field of one."""
        found = scope.find(parts)
        self.trace.append(found.identity(parts))
        self._written += parts
        if not found.meanings:
            if not found.doubts and self._changed.intersection(map(fold, parts)):
                raise Uncertain
            return None
        column, part = found.meanings[0]
        tables = (
            each for level in scope.outward() for each in level.sources.called(fold(parts[0]))
        )
        if part == 0 and len(parts) > 1 and any(tables):
            raise Uncertain  # A column's field or a table's column: its type decides.
        if not scope.in_aggregate:
            for level in scope.outward():
                level.unaggregated.update(each.column.origin for each in found.meanings)
        new = [*parts[:part], column.new, *parts[part + 1 :]]
        rivals = {each.column.origin for each in scope.find(new, renamed=True).meanings}
        rivals -= {each.column.origin for each in found.meanings}
        self._rewrite(node, parts, Meaning(column, part), qualify=part == 0 and bool(rivals))
        return column if part == len(parts) - 1 else None

    def _rewrite(self, node: Node, parts: Sequence[str], meaning: Meaning, qualify: bool) -> None:
        column, part = meaning
        table = f"{spelled(column.table)}." if qualify and column.table else ""
        if column.new == column.name and not table:
            return
        tokens = self.draft.tokens_of(node)[: 2 * len(parts) : 2]
        if [each.name for each in tokens] != [*map(fold, parts)]:
            return
        if column.new == column.name:
            self.draft.replace(tokens[part], table + tokens[part].text)
        else:
            self.draft.rename(tokens[part], column.new, table)

    def _within_lambda(self, node: Node, scope: Scope) -> Scope:
        names = [n["column_names"][0] for n, _ in nodes_in(node["lhs"]) if "column_names" in n]
        own = [self.column(name, self._parameters.get(fold(name))) for name in names]
        return replace(scope, parameters=(*own, *scope.parameters))

    def _call(self, node: Node, scope: Scope) -> Node:
        """Reads the parts of a call where names matter, and gives the rest."""
        *receiver, function = node["qualified_name"]["path"]
        if receiver and fold(receiver[0]) in _SCHEMAS:
            self.trace.append(tuple(receiver))
        elif receiver:
            self.reference(node, receiver, scope)
        if fold(function) not in (*_PACKERS, "alias"):
            return node
        self.trace.append(tuple(receiver))
        if fold(function) == "alias":  # Gives its argument's name.
            self._keep_all_names(scope)
            return node
        rest = []
        for index, argument in enumerate(node["arguments"]):
            value = argument["expression"]
            extended = index == 0 and fold(function) in _EXTENDERS and not receiver
            if value["class"] == "COLUMN_REF" and not extended:
                self._field(argument["name"], value, scope)
            else:
                rest.append(argument)
        return {**node, "arguments": rest}

    def _field(self, name: str, value: Node, scope: Scope) -> None:
        parts = value["column_names"]
        column = self.reference(value, parts, scope)
        self.trace.append(name or parts[-1])
        if name or not column:
            return
        if any(c is column and not c.table for s in scope.outward() for c in s.selected.columns):
            raise Uncertain  # An alias: the field may be named after what it stands for.
        if column.new != column.name:
            if parts[-1] != column.name:
                raise Uncertain
            self.draft.insert(value["query_location"], f"{spelled(column.name)} := ")

    def _keep_all_names(self, scope: Scope) -> None:
        """For COLUMNS(…), * LIKE … and the like, to which names are values."""
        for level in scope.outward():
            self.trace.append(names_of(level.sources.columns))
            self.trace += (names_of(table.columns) for _, table in level.sources.tables)


def _has_nodes(value: object) -> bool:
    while isinstance(value, list) and value:
        value = value[0]
    return isinstance(value, dict)


def _undecided(scope: Scope) -> Scope:
    return replace(scope, prefers="either") if scope.prefers == "groups" else scope


def _within_call(node: Node, scope: Scope) -> Scope:
    if node["class"] == "FUNCTION" and fold(node["function_name"]) in _AGGREGATES:
        return replace(scope, prefers="columns", in_aggregate=True)
    return scope if node.get("is_operator") else _undecided(scope)
