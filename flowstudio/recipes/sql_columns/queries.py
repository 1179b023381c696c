"""Whole queries: the names that flow through select lists, CTEs and set operations."""

from collections import Counter
from dataclasses import replace

from flowstudio.core.variables import REFERENCE
from flowstudio.recipes.sql_columns.draft import Node, spelled
from flowstudio.recipes.sql_columns.expressions import Ctes
from flowstudio.recipes.sql_columns.scopes import Column, Relation, Scope, Uncertain, names_of
from flowstudio.recipes.sql_columns.stars import expand_star
from flowstudio.recipes.sql_columns.tables import TableReader
from flowstudio.recipes.sql_guard import fold

_AFTER_GROUPS = {"except", "having", "intersect", "order", "qualify", "select", "union", "window"}
_LIST_MAKERS = {
    *("generate_series", "list", "list_apply", "list_transform", "list_value", "range"),
    *("regexp_split_to_array", "split", "str_split", "string_split", "string_to_array"),
}


class QueryReader(TableReader):
    def query(self, node: Node, outer: Scope | None, ctes: Ctes) -> Relation:
        for entry in node["cte_map"]["map"]:
            body = self.query(entry["value"]["query_node"], outer, ctes)
            ctes = {**ctes, fold(entry["key"]): self.as_table(body, "", entry["value"]["aliases"])}
        match node["type"]:
            case "SELECT_NODE":
                return self._select(node, outer, ctes)
            case "SET_OPERATION_NODE":
                return self._set_operation(node, outer, ctes)
            case "RECURSIVE_CTE_NODE" if not (node["key_targets"] or node["modifiers"]):
                first = self.as_table(self.query(node["left"], outer, ctes), "", node["aliases"])
                self.query(node["right"], outer, {**ctes, fold(node["cte_name"]): first})
                return first
        raise Uncertain

    def _select(self, node: Node, outer: Scope | None, ctes: Ctes) -> Relation:
        scope = Scope(outer, self.sources(node["from_table"], outer, ctes))
        self._select_list(node, scope, ctes)
        self._groups(node, scope, ctes)
        if node["having"]:
            self.read(node["having"], replace(scope, prefers="groups"), ctes)
        self.read([node[each] for each in ("where_clause", "qualify") if node[each]], scope, ctes)
        for key in self._sort_keys(node, outer, ctes):
            if key["class"] == "COLUMN_REF" and len(key["column_names"]) == 1:
                self.read(key, replace(scope, prefers="aliases"), ctes)
            elif key["class"] == "COLLATE":
                self.read(key, replace(scope, prefers="either"), ctes)
            else:
                self.read(key, scope, ctes)
        return scope.selected

    def _select_list(self, node: Node, scope: Scope, ctes: Ctes) -> None:
        selected, following = scope.selected, []
        for item in node["select_list"]:
            if REFERENCE.search(item["alias"]):
                raise Uncertain
            if item["class"] == "STAR" and not (item["columns"] or item["expr"] or item["alias"]):
                star = expand_star(self, item, scope, ctes)
                selected.columns += star.columns
                selected.opaque |= star.opaque
                continue
            column = self._item(item, scope, ctes)
            selected.columns.append(column)
            if column.new != column.name:
                following.append((item, column))
        before = Counter(each.key() for each in selected.columns)
        after = Counter(each.key(renamed=True) for each in selected.columns)
        keeps = self._keeps_inner_names and node is not self.draft.tree
        for item, column in following:
            if keeps or after[column.key(renamed=True)] > before[column.key()]:
                column.new = column.name
                end = item["query_location"] + item["query_location_length"]
                self.draft.insert(end, f" AS {spelled(column.name)}")

    def _item(self, item: Node, scope: Scope, ctes: Ctes) -> Column:
        alias, first = item["alias"], len(self._written)
        if item["class"] == "COLUMN_REF":
            if not (source := self.reference(item, item["column_names"], scope)):
                return self.column(alias or item["column_names"][-1])
            if alias:
                return replace(source, name=alias, new=alias, made_of=(), table="")
            return replace(source, table="")
        if self.read(item, scope, ctes) or _may_unnest_struct(item, scope):
            scope.selected.opaque = True
        made_of = () if alias else tuple(self._written[first:])
        return self.column(alias, made_of=made_of, is_list=_is_list(item, scope))

    def _groups(self, node: Node, scope: Scope, ctes: Ctes) -> None:
        keys = node["group_expressions"]
        self.read(keys, scope, ctes)
        # The parse has a key only once, however many grouping sets repeat it.
        self.trace.append(tuple(map(tuple, node["group_sets"])))
        if len(node["group_sets"]) > 1:
            for key in keys:
                if key["class"] == "COLUMN_REF":
                    for repetition in self.draft.repetitions(key, until=_AFTER_GROUPS):
                        self.reference(repetition, key["column_names"], scope)

    def _sort_keys(self, node: Node, outer: Scope | None, ctes: Ctes) -> list[Node]:
        """Those of ORDER BY and DISTINCT ON, but for ALL. Other modifiers are read here."""
        keys = []
        for modifier in node["modifiers"]:
            if modifier["type"] == "ORDER_MODIFIER":
                keys += [each["expression"] for each in modifier["orders"]]
            elif modifier["type"] == "DISTINCT_MODIFIER":
                keys += modifier["distinct_on_targets"]
            else:
                self.read(modifier, Scope(outer), ctes)
        return [each for each in keys if each["class"] != "STAR" or each["query_location_length"]]

    def _set_operation(self, node: Node, outer: Scope | None, ctes: Ctes) -> Relation:
        branches = [self.query(each, outer, ctes) for each in node["children"]]
        by_name = node["setop_type"] == "UNION_BY_NAME"
        result = Relation(opaque=any(each.opaque for each in branches))
        positions: dict[object, int] = {}
        for branch in branches:
            if result.opaque or (by_name and not all(each.name for each in branch.columns)):
                self.trace.append(names_of(branch.columns))
            places = []
            for at, column in enumerate(branch.columns):
                match = (column.key() or column.origin) if by_name else at
                places.append(positions.setdefault(match, len(positions)))
                if places[-1] == len(result.columns):
                    result.columns.append(
                        self.column(column.name, column.new, made_of=column.made_of)
                    )
            self.trace.append(tuple(places))
            result.branches += [
                (places[at], c) for at, c in branch.branches or enumerate(branch.columns)
            ]
        # ORDER BY may use the name that any branch has for a column.
        names = [replace(c, origin=result.columns[at].origin) for at, c in result.branches]
        scope = Scope(selected=Relation(names, result.opaque), prefers="aliases")
        for key in self._sort_keys(node, outer, ctes):
            if key["class"] == "CONSTANT":
                continue
            parts = key.get("column_names", ())
            if len(parts) != 1 or not self.reference(key, parts, scope):
                raise Uncertain
        return result


def _is_list(node: Node, scope: Scope) -> bool:
    if node["class"] != "COLUMN_REF":
        return node["class"] == "FUNCTION" and fold(node["function_name"]) in _LIST_MAKERS
    last = len(node["column_names"]) - 1
    meanings = scope.find(node["column_names"]).meanings
    return bool(meanings) and all(column.is_list and part == last for column, part in meanings)


def _may_unnest_struct(item: Node, scope: Scope) -> bool:
    if fold(item.get("function_name", "")) not in ("unnest", "unlist"):
        return False
    arguments = item["arguments"]
    chained = len(item["qualified_name"]["path"]) > 1
    return chained or len(arguments) != 1 or not _is_list(arguments[0]["expression"], scope)
