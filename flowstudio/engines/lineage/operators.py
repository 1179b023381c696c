"""What each operator of a plan does to columns and rows. Any other operator is unclear."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce

from flowstudio.core.lineage import InputColumn
from flowstudio.engines.lineage.plans import Operator, Unclear
from flowstudio.engines.lineage.relations import Cell, Relation, computed


class Analysis:
    def __init__(self) -> None:
        self.inputs: set[str] = set()
        self.evaluated: set[InputColumn] = set()
        """All that anything is worked out from. Even where that is then dropped, it can fail."""
        self._ctes: dict[int, Relation] = {}

    def of(self, operator: Operator) -> Relation:
        try:
            return self._relation(operator)
        except LookupError as error:  # Another release of DuckDB may lay its plans out otherwise.
            raise Unclear(error) from error

    def _relation(self, operator: Operator) -> Relation:
        while operator["type"] == "MATERIALIZED_CTE":
            definition, rest = operator["children"]
            if operator["ctename"].startswith("__duckdb_delim_dedup_") and "groups" in definition:
                # It lists the values for a correlated subquery, and groups none of the user's rows.
                below = self._relation(definition["children"][0])
                defined = replace(_aggregate(definition, below), rows=below.rows)
            else:
                defined = self._relation(definition)
            self._ctes[operator["table_index"]], operator = defined, rest
        if operator["type"] == "RECURSIVE_CTE":
            return self._recursive(operator)
        if operator["type"] == "CTE_REF":
            defined = self._ctes[operator["cte_index"]]
            return defined.giving(operator["table_index"], defined.cells)
        if operator["type"] == "GET" and operator["qname"]["path"][-1] == "seq_scan":
            return self._scan(operator)
        made = _OPERATORS[operator["type"]](operator, *map(self._relation, operator["children"]))
        self.evaluated.update((each for each, _ in made.rows), *(c.computed for c in made.cells))
        return made

    def _scan(self, operator: Operator) -> Relation:
        table, names = operator["function_data"]["table"], operator["names"]
        self.inputs.add(table)
        places = (each["index"] for each in operator["column_indexes"])
        # Of a table whose rows are only counted, it reads the row id.
        cells = [
            Cell(frozenset([InputColumn(table, names[n])])) if n < len(names) else Cell()
            for n in places
        ]
        return Relation().plus(operator["table_index"], cells or [Cell()])

    def _recursive(self, operator: Operator) -> Relation:
        """Each round may carry a column one place further, so it goes on until nothing is new."""
        if operator["key_targets"]:
            raise Unclear("USING KEY")
        start, step = operator["children"]
        known, found = None, self._relation(start)
        while found != known:
            known = self._ctes[operator["table_index"]] = found
            found = _stacked(operator, [known, self._relation(step)], operator["union_all"])
        return found


def _projection(operator: Operator, below: Relation) -> Relation:
    return below.giving(operator["table_index"], map(below.cell, operator["expressions"]))


def _filter(operator: Operator, below: Relation) -> Relation:
    kept = below.decided_by(below.used_in(operator["expressions"]), "filter")
    return kept.only(operator["projection_map"])


def _limit(operator: Operator, below: Relation) -> Relation:
    return below.decided_by(below.used_in(operator["limit_val"], operator["offset_val"]), "filter")


def _order(operator: Operator, below: Relation) -> Relation:
    ordered = below.decided_by(below.used_in(operator["orders"]), "order")
    return ordered.only(operator["projections"])


def _distinct(operator: Operator, below: Relation) -> Relation:
    grouped = below.decided_by(below.used_in(operator["distinct_targets"]), "group")
    return grouped.decided_by(below.used_in(operator["order_by"]), "order")


def _aggregate(operator: Operator, below: Relation) -> Relation:
    keys = [*map(below.cell, operator["groups"])]
    groupings = (computed(keys[n] for n in each) for each in operator["grouping_functions"])
    return (
        below.decided_by(computed(keys), "group")
        .giving(operator["group_index"], keys)
        .plus(operator["aggregate_index"], map(below.used_in, operator["expressions"]))
        .plus(operator["groupings_index"], groupings)
    )


def _window(operator: Operator, below: Relation) -> Relation:
    return below.plus(operator["window_index"], map(below.used_in, operator["expressions"]))


def _unnest(operator: Operator, below: Relation) -> Relation:
    lists = [each["child"] for each in operator["expressions"]]
    # A list that is written out, as in an unpivot, has the same length in every row.
    varying = [e for e in lists if e.get("qname", {}).get("path", [""])[-1] != "list_value"]
    expanded = below.decided_by(below.used_in(varying), "unnest")
    return expanded.plus(operator["unnest_index"], map(below.used_in, lists))


def _table_function(operator: Operator, below: Relation | None = None) -> Relation:
    """Its arguments, if they are not constant, are the first columns below it."""
    below = below or Relation()
    arguments = computed(below.cells[: len(operator["input_table_types"])])
    count = len(operator["column_indexes"]) or 1
    made = below.decided_by(arguments, "unnest").giving(
        operator["table_index"], [arguments] * count
    )
    passed = operator["projected_input"]
    return made.beside(below.only(passed)) if passed else made


def _values(operator: Operator, below: Relation) -> Relation:
    columns = zip(*operator["expressions"], strict=True)
    cells = (reduce(Cell.either, map(below.cell, each)) for each in columns)
    return below.giving(operator["table_index"], cells)


def _empty(operator: Operator) -> Relation:
    bindings = tuple((each["table_index"], each["column_index"]) for each in operator["bindings"])
    return Relation((Cell(),) * len(bindings), bindings)


def _pivot(operator: Operator, below: Relation) -> Relation:
    """Below it are the keys, a list for each aggregate, and a list of the pivoted values."""
    pivot = operator["bound_pivot"]
    keys, (*lists, values) = (
        below.cells[: pivot["group_count"]],
        below.cells[pivot["group_count"] :],
    )
    count = len(pivot["types"]) - len(keys)
    cells = (computed([lists[n % len(lists)], values]) for n in range(count))
    return below.giving(operator["pivot_index"], [*keys, *cells])


def _join(operator: Operator, left: Relation, right: Relation) -> Relation:
    both = left.beside(right)
    tests = [both.used_in(operator.get("condition"), operator.get("predicate"))]
    for each in operator.get("conditions", ()):
        if each["comparison"] == "INVALID":  # Any other test, over both sides.
            tests.append(both.used_in(each["left"]))
        else:
            tests += [left.used_in(each["left"]), right.used_in(each["right"])]
    keys = computed(tests)
    left = left.only(operator["left_projection_map"])
    right = right.only(operator["right_projection_map"])
    # A subquery that gives one value for each row decides that value, and no rows.
    own = frozenset(column for column, _ in right.rows - left.rows)
    lookup = Cell(computed=keys.sources | own)
    match operator["join_type"]:
        case "MARK":
            return left.plus(operator["mark_index"], [lookup])
        case "SINGLE":
            cells = tuple(computed([each, lookup]) for each in right.cells)
            return left.beside(Relation(cells, right.bindings))
        case "SEMI" | "ANTI":
            return replace(left, rows=both.rows).decided_by(keys, "join")
        case "INNER" | "LEFT" | "RIGHT" | "FULL":
            return left.beside(right).decided_by(keys, "join")
    raise Unclear(operator["join_type"])


def _stacked(operator: Operator, parts: Sequence[Relation], keeps_repeats: bool) -> Relation:
    cells = [reduce(Cell.either, each) for each in zip(*(p.cells for p in parts), strict=True)]
    rows = reduce(Relation.beside, parts).giving(operator["table_index"], cells)
    return rows if keeps_repeats else rows.decided_by(computed(cells), "group")


def _compared(operator: Operator, left: Relation, right: Relation) -> Relation:
    both = left.beside(right)
    kept = both.decided_by(computed(both.cells), "filter")
    return kept.giving(operator["table_index"], left.cells)


_OPERATORS: dict[str, Callable[..., Relation]] = {
    "AGGREGATE_AND_GROUP_BY": _aggregate,
    "ANY_JOIN": _join,
    "ASOF_JOIN": _join,
    "COMPARISON_JOIN": _join,
    "CROSS_PRODUCT": lambda _, left, right: left.beside(right),
    "DISTINCT": _distinct,
    "DUMMY_SCAN": lambda operator: Relation().plus(operator["table_index"], [Cell()]),
    "EMPTY_RESULT": _empty,
    "EXCEPT": _compared,
    "EXPRESSION_GET": _values,
    "FILTER": _filter,
    "GET": _table_function,
    "INTERSECT": _compared,
    "LIMIT": _limit,
    "ORDER_BY": _order,
    "PIVOT": _pivot,
    "POSITIONAL_JOIN": lambda _, left, right: left.beside(right),
    "PROJECTION": _projection,
    "SAMPLE": lambda _, below: below,
    "UNION": lambda operator, *parts: _stacked(operator, parts, operator["setop_all"]),
    "UNNEST": _unnest,
    "WINDOW": _window,
}
