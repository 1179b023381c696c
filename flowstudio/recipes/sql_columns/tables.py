"""FROM clauses: the columns that tables and joins offer."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

from flowstudio.recipes.sql_columns.draft import Node
from flowstudio.recipes.sql_columns.expressions import Ctes, ExpressionReader
from flowstudio.recipes.sql_columns.scopes import (
    Column,
    Relation,
    Scope,
    Sources,
    Uncertain,
    names_of,
)
from flowstudio.recipes.sql_guard import fold, nodes_in

_JOINS = {"ASOF", "CROSS", "NATURAL", "POSITIONAL", "REGULAR"}


class TableReader(ExpressionReader):
    def sources(self, node: Node, outer: Scope | None, ctes: Ctes) -> Sources:
        name = node["alias"]
        match node["type"]:
            case "EMPTY":
                return Sources()
            case "JOIN" if node["ref_type"] in _JOINS and not name:
                return self._join(node, outer, ctes)
            case "BASE_TABLE" if fold(node["table_name"]) in ctes:
                name, table = name or node["table_name"], ctes[fold(node["table_name"])]
            case "SUBQUERY":
                table = self.query(node["subquery"]["node"], outer, ctes)
            case "EXPRESSION_LIST":
                self.read(node["values"], Scope(outer), ctes)
                table = Relation([self.column(f"col{n}") for n in range(len(node["values"][0]))])
            case "TABLE_FUNCTION":
                self.read(node["function"]["arguments"], Scope(outer), ctes)
                name, table = name or node["function"]["function_name"], Relation(opaque=True)
            case "PIVOT":
                table = self._pivot(node, outer, ctes)
            case _:
                raise Uncertain
        table = self.as_table(table, name, node.get("column_name_alias", ()))
        return Sources(table.columns, [(name, table)])

    def as_table(self, relation: Relation, table: str, aliases: Sequence[str]) -> Relation:
        """As a query that reads it sees it: under `aliases`, and with no name twice."""
        if relation.opaque:
            # Any of its names could displace another, so none may change.
            self.trace.append(names_of(relation.columns))
            return Relation([self.column(each, table=table) for each in aliases], opaque=True)
        columns = [self.column(each, table=table) for each in aliases]
        columns += (
            self.column(c.name, c.new, table=table, made_of=c.made_of, is_list=c.is_list)
            for c in relation.columns[len(aliases) :]
        )
        old, new = _distinct(c.name for c in columns), _distinct(c.new for c in columns)
        for column, *names in zip(columns, old, new, strict=True):
            column.name, column.new = names
        return Relation(columns)

    def _pivot(self, node: Node, outer: Scope | None, ctes: Ctes) -> Relation:
        self.trace.append(names_of(self.sources(node["source"], outer, ctes).columns))
        for each, _ in nodes_in([node["aggregates"], node["pivots"]]):
            names = map(fold, each.get("column_names", ()))
            if "from_table" in each or self._changed.intersection(names):
                raise Uncertain
        return Relation(opaque=True)

    def _join(self, node: Node, outer: Scope | None, ctes: Ctes) -> Sources:
        left = self.sources(node["left"], outer, ctes)
        right = self.sources(node["right"], Scope(outer, left), ctes)
        both = Sources([*left.columns, *right.columns], [*left.tables, *right.tables])
        if node["condition"]:
            self.read(node["condition"], Scope(outer, both), ctes)
        keys = [*map(fold, node["using_columns"])]
        if natural := node["ref_type"] == "NATURAL":
            keys = [each.key() for each in left.columns if each.name and right.named(each.key())]
        if natural and (both.opaque or both.named("")):
            self.trace.append(names_of(both.columns))
        merged: dict[int, Column | None] = {}
        for key in keys:
            ours, theirs = left.named(key), right.named(key)
            self.trace.append(tuple(each.origin for each in (*ours, *theirs)))
            if not (ours and theirs):
                self.trace.append((key, names_of(both.named(""))))
                continue
            # It has no table: in an outer join it is neither side's column.
            first, other = ours[0], theirs[0]
            made_of = () if other.name == first.name else (other.name,)
            merged[first.origin] = self.column(first.name, first.new, made_of=made_of)
            merged[other.origin] = None
            if not natural and first.new != first.name:
                self._rename_key(node, first)
        if node["join_type"] in ("SEMI", "ANTI"):
            return left
        return replace(both, columns=[c for e in both.columns if (c := merged.get(e.origin, e))])

    def _rename_key(self, join: Node, column: Column) -> None:
        for token in reversed(self.draft.tokens_of(join)):
            if token.text == "(":
                break
            if token.name == column.key():
                self.draft.rename(token, column.new)


def _distinct(names: Iterable[str]) -> list[str]:
    """Numbered as DuckDB does: id, id_1."""
    taken, result = set[str](), []
    for name in names:
        if name and fold(name) in taken:
            name = next(each for n in count(1) if fold(each := f"{name}_{n}") not in taken)
        taken.add(fold(name))
        result.append(name)
    return result
