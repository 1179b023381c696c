"""A query in Spark's SQL, from DuckDB's plan of it.

The plan is bound but not optimized: every name is resolved, every cast is explicit, and every
function has the types of its arguments. Its text alone could not tell what `a / b` or `a = b` do.
Only what is listed here is written, so nothing else of a user's query reaches Spark.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from duckdb import DuckDBPyConnection
from sqlglot import exp

from flowstudio.engines.lineage.plans import Unclear, plan_of
from flowstudio.engines.spark.aggregates import IN_ORDER, aggregate, in_order
from flowstudio.engines.spark.expressions import Expressions, name_of
from flowstudio.engines.spark.joins import join
from flowstudio.engines.spark.relations import (
    Cell,
    Key,
    Relation,
    Scan,
    Statement,
    listed,
    once,
    piece,
    rows_of,
    selecting,
    sorted_by,
)
from flowstudio.engines.spark.terms import (
    INTEGER,
    PASSING,
    STORED,
    Node,
    Term,
    Unfit,
    kind_of,
    null,
    text,
)
from flowstudio.engines.spark.windows import numbers_rows, window

_MOST_ROWS = 2**31 - 1
_SETS: Mapping[str, type[exp.SetOperation]] = {
    "UNION": exp.Union,
    "EXCEPT": exp.Except,
    "INTERSECT": exp.Intersect,
}


@dataclass(frozen=True)
class Translation:
    sql: str
    scans: Sequence[Scan]
    """The views that it reads."""


def translate(
    cursor: DuckDBPyConnection,
    query: str,
    files: Mapping[str, Sequence[str]] | None = None,
    *,
    whole: bool = True,
) -> Translation:
    """For a query over the cursor's tables, which stand for these `files`. Raises `Unfit`.

    Unless it is `whole`, it may pass on columns that Spark cannot read, for its reader to drop.
    """
    translator = _Translator(cursor, files or {})
    try:
        rows = translator.relation(plan_of(cursor, query))
    except RecursionError:
        raise Unfit("a query that is nested this deeply") from None
    except (Unclear, LookupError) as error:
        raise Unfit("a part of this query") from error
    terms = [each.term for each in rows.cells if whole or each.kind]
    for each in terms:
        if whole and each.kind.letter not in STORED:
            raise Unfit(f"a column of type {each.kind.words}")
    result = selecting(rows_of(rows.name), [f"{e.sql} AS c{n}" for n, e in enumerate(terms)])
    sql = translator.statement.ending_in(sorted_by(result, rows.order[: rows.asked]))
    return Translation(sql, translator.statement.scans)


class _Translator:
    def __init__(self, cursor: DuckDBPyConnection, files: Mapping[str, Sequence[str]]) -> None:
        self.statement, self._expressions, self._files = Statement(), Expressions(cursor), files
        self._ctes: dict[int, Relation] = {}
        self._operators: dict[str, Callable[..., Relation]] = {
            "AGGREGATE_AND_GROUP_BY": self._aggregate,
            "CTE_REF": self._reference,
            "DISTINCT": self._distinct,
            "DUMMY_SCAN": self._one_row,
            "EMPTY_RESULT": self._empty,
            "EXPRESSION_GET": self._values,
            "FILTER": self._filter,
            "GET": self._scan,
            "LIMIT": self._limit,
            "ORDER_BY": self._order,
            "PROJECTION": self._projection,
            "WINDOW": self._window,
            **dict.fromkeys(("ANY_JOIN", "COMPARISON_JOIN", "CROSS_PRODUCT"), self._join),
            **dict.fromkeys(_SETS, self._set),
        }

    def relation(self, node: Node) -> Relation:
        while node["type"] == "MATERIALIZED_CTE":
            definition, rest = node["children"]
            self._ctes[node["table_index"]], node = self.relation(definition), rest
        if node["type"] == "GET" and name_of(node) != "seq_scan":
            raise Unfit(f"{name_of(node)}()")
        if node["type"] not in self._operators:
            raise Unfit(node["type"].replace("_", " ").replace("CTE", "WITH"))
        return self._operators[node["type"]](node, *map(self.relation, node["children"]))

    def _cell(self, term: Term, made: dict[str, str]) -> Cell:
        if term.kind.letter == "V":
            raise Unfit("a column of intervals")
        made[name := self.statement.name()] = term.sql
        return Cell(name, term.kind)

    def _cells(self, nodes: Sequence[Node], below: Relation, made: dict[str, str]) -> list[Cell]:
        def cell(node: Node) -> Cell:
            if node["type"] == "BOUND_REF" and not below.cells[node["index"]].kind:
                return below.cells[int(node["index"])]
            term = self._expressions.term(node, below.cells)
            passed = node["type"] == "BOUND_REF"
            return below.cells[int(node["index"])] if passed else self._cell(term, made)

        return [*map(cell, nodes)]

    def _scan(self, node: Node) -> Relation:
        view, files = self.statement.name(), self._files.get(node["function_data"]["table"], ())
        if len({*files}) < len(files):
            raise Unfit("a file that is read twice")
        cells, columns = [], list[tuple[str, str]]()
        made: dict[str, str] = {}
        for place in (each["index"] for each in node["column_indexes"]):
            if place >= len(node["names"]):  # Of rows that are only counted, it reads the row id.
                cells.append(Cell("rowid", None))
                continue
            name, bound = node["names"][place], node["returned_types"][place]
            try:
                kind = kind_of(bound)
            except Unfit:
                kind = None
            if kind and kind.letter in STORED:
                cells.append(self._cell(Term(f"c{len(columns)}", kind), made))
                columns.append((name, kind.spark))
            else:
                cells.append(Cell(f'the {bound["id"].lower()} column "{name}"', None))
        self.statement.scans.append(Scan(view, files, columns))
        names = ", ".join(text(each.rpartition("/")[2]) for each in files)
        number = f"array_position(array({names}), file)" if files[1:] else "0L"
        made[place := self.statement.name()] = f"array({number}, line)"
        rows = Relation("", tuple(cells), (Key(place),), is_total=True, is_stored_order=True)
        return self.statement.derive(rows, view, made)

    def _one_row(self, node: Node) -> Relation:
        return Relation(self.statement.add(selecting(exp.Select(), [])), (Cell("rowid", None),))

    def _empty(self, node: Node) -> Relation:
        made: dict[str, str] = {}
        cells = tuple(self._cell(null(kind_of(each)), made) for each in node["return_types"])
        source = rows_of(self._one_row(node).name, "false")
        return self.statement.derive(Relation("", cells), source, made)

    def _values(self, node: Node, below: Relation) -> Relation:
        rows = [[self._expressions.term(e, ()) for e in row] for row in node["expressions"]]
        made: dict[str, str] = {}
        cells = tuple(self._cell(Term(f"c{n}", e.kind), made) for n, e in enumerate(rows[0]))
        fields = (", ".join(f"'c{n}', {each.sql}" for n, each in enumerate(row)) for row in rows)
        structs = (f"named_struct({each}, 'line', {n}L)" for n, each in enumerate(fields))
        listing = selecting(rows_of(below.name), [f"inline(array({', '.join(structs)}))"])
        made[place := self.statement.name()] = "array(line)"
        shape = Relation("", cells, (Key(place),), is_total=True, is_stored_order=True)
        return self.statement.derive(shape, self.statement.add(listing), made)

    def _reference(self, node: Node) -> Relation:
        """Under new names, since it may be joined with itself."""
        rows = self._ctes[node["cte_index"]]
        new = {each: self.statement.name() for each in rows.columns}

        def keys(old: Sequence[Key]) -> tuple[Key, ...]:
            return tuple(each._replace(sql=new[each.sql]) for each in old)

        cells = tuple(
            Cell(new[c.name], c.kind, keys(c.sorts_as)) if c.kind else c for c in rows.cells
        )
        shape = replace(rows, cells=cells, order=keys(rows.order))
        return self.statement.derive(shape, rows.name, {name: old for old, name in new.items()})

    def _projection(self, node: Node, below: Relation) -> Relation:
        made: dict[str, str] = {}
        shape = replace(below, cells=tuple(self._cells(node["expressions"], below, made)))
        return self.statement.derive(shape, below.name, made) if made else shape

    def _filter(self, node: Node, below: Relation) -> Relation:
        tests = (self._expressions.term(each, below.cells).sql for each in node["expressions"])
        source = rows_of(below.name, " AND ".join(tests))
        return self.statement.derive(below.only(node["projection_map"]), source)

    def _order(self, node: Node, below: Relation) -> Relation:
        """It sorts nothing, and only notes the order for whatever depends on it."""
        asked = once(self._expressions.keys(node["orders"], below.cells))
        if not {each.sql for each in asked} <= {*below.columns}:
            made = {self.statement.name(): each.sql for each in asked}
            asked = [each._replace(sql=name) for name, each in zip(made, asked, strict=True)]
            wider = replace(below, order=(*asked, *below.order))
            below = replace(below, name=self.statement.derive(wider, below.name, made).name)
        order = tuple(once([*asked, *below.order]))
        stored = below.is_stored_order and order == below.order
        shape = replace(below, order=order, asked=len(asked), is_stored_order=stored)
        return shape.only(node["projections"])

    def _limit(self, node: Node, below: Relation) -> Relation:
        source = sorted_by(rows_of(below.name), below.ties)
        for key, clause in (("limit", exp.Limit), ("offset", exp.Offset)):
            given = node[f"{key}_val"]
            if given["type"] == "CONSTANT_VALUE" and given["constant_integer"] <= _MOST_ROWS:
                source.set(key, clause(expression=exp.convert(given["constant_integer"])))
            elif given["type"] != "UNSET":
                raise Unfit(f"a {key.upper()} that is not a constant of at most {_MOST_ROWS:,}")
        return self.statement.derive(below, source)

    def _window(self, node: Node, below: Relation) -> Relation:
        made: dict[str, str] = {}
        cells = [*below.cells]
        for each in node["expressions"]:
            sql = window(each, below, self._expressions)
            cell = self._cell(Term(sql, kind_of(each["return_type"])), made)
            stands_in = numbers_rows(each) and below.is_total
            cells.append(cell._replace(sorts_as=below.order) if stands_in else cell)
        return self.statement.derive(replace(below, cells=tuple(cells)), below.name, made)

    def _numbered(self, below: Relation, groups: Sequence[str], keys: Sequence[Key]) -> Relation:
        """With one more cell: each row's place in its group."""
        within = f"PARTITION BY {', '.join(groups)} " if groups else ""
        sql = f"row_number() OVER ({within}ORDER BY {listed(once([*keys, *below.ties]))})"
        made: dict[str, str] = {}
        cells = (*below.cells, self._cell(Term(sql, INTEGER), made))
        return self.statement.derive(replace(below, cells=cells), below.name, made)

    def _distinct(self, node: Node, below: Relation) -> Relation:
        groups = [self._expressions.key(each, below.cells) for each in node["distinct_targets"]]
        shape = Relation("", tuple(each._replace(sorts_as=()) for each in below.cells))
        if {*groups} == {each.name for each in below.cells}:
            return self.statement.derive(shape, rows_of(below.name).distinct(copy=False))
        orders = (node.get("order_by") or {}).get("orders") or ()
        rows = self._numbered(below, groups, self._expressions.keys(orders, below.cells))
        return self.statement.derive(shape, rows_of(rows.name, f"{rows.cells[-1].name} = 1"))

    def _aggregate(self, node: Node, below: Relation) -> Relation:
        if node["grouping_functions"] or node["grouping_sets"][1:]:
            raise Unfit("ROLLUP, CUBE or GROUPING SETS")
        made: dict[str, str] = {}
        for each in node["groups"]:
            self._expressions.key(each, below.cells)
        cells = [e._replace(sorts_as=()) for e in self._cells(node["groups"], below, made)]
        groups, inputs = [*dict.fromkeys(each.name for each in cells)], below.cells
        if made:
            below = self.statement.derive(replace(below, cells=(*inputs, *cells)), below.name, made)
        made = {}
        for each in node["expressions"]:
            if name_of(each) in IN_ORDER:
                orders = (each.get("order_bys") or {}).get("orders") or ()
                keys = self._expressions.keys(orders, inputs)
                if below.is_stored_order and once([*keys, *below.order]) == [*below.order]:
                    place = below.order[0].sql
                else:
                    below = self._numbered(below, groups, keys)
                    place = below.cells[-1].name
            else:
                place = ""
            sql = self._aggregated(each, inputs, place)
            cells.append(self._cell(Term(sql, kind_of(each["return_type"])), made))
        source = rows_of(below.name)
        if groups:
            source.set("group", exp.Group(expressions=[*map(piece, groups)]))
        elif not made:
            return self._one_row(node)
        return self.statement.derive(Relation("", tuple(cells)), source, made)

    def _aggregated(self, node: Node, cells: Sequence[Cell], place: str) -> str:
        name, distinct = name_of(node), node["aggregate_type"] == "DISTINCT"
        values = [self._expressions.term(each, cells) for each in node.get("children") or ()]
        if name in ("count", "count_star") and not values:
            name, values = "count", [Term("1", INTEGER)]
        if node.get("filter") and values:
            test = self._expressions.term(node["filter"], cells).sql
            values[0] = Term(f"IF({test}, {values[0].sql}, NULL)", values[0].kind)
            place = place and f"IF({test}, {place}, NULL)"
        if node.get("state_export", "NONE") != "NONE" or (place and distinct):
            raise Unfit(f"{name}({'DISTINCT …' if distinct else '…'})")
        if place:
            return in_order(name, values, place)
        return aggregate(name, values, kind_of(node["return_type"]), distinct=distinct, over="")

    def _join(self, node: Node, left: Relation, right: Relation) -> Relation:
        return join(node, left, right, self.statement, self._expressions)

    def _set(self, node: Node, *parts: Relation) -> Relation:
        stacks = node["type"] == "UNION" and node["setop_all"]
        cells = []
        for column in zip(*(each.cells for each in parts), strict=True):
            if stacks and (passed := [each for each in column if not each.kind]):
                cells.append(passed[0])
                continue
            for each in column if not stacks else ():
                if each.term.kind.letter in PASSING:
                    raise Unfit(f"{node['type']} of {each.term.kind.words}s")
            cells.append(Cell(self.statement.name(), column[0].kind))
        place, selects = self.statement.name(), list[exp.Query]()
        for number, part in enumerate(parts):
            pairs = zip(part.cells, cells, strict=True)
            columns = [f"{old.name} AS {new.name}" for old, new in pairs if new.kind]
            if stacks:
                line = f"array(CAST(row_number() OVER (ORDER BY {listed(part.ties)}) AS BIGINT))"
                line = part.order[0].sql if part.is_stored_order else line
                columns.append(f"concat(array({number}L), {line}) AS {place}")
            selects.append(selecting(rows_of(part.name), columns))
        operation, distinct = _SETS[node["type"]], not node["setop_all"]
        name = self.statement.add(
            reduce(lambda a, b: operation(this=a, expression=b, distinct=distinct), selects)
        )
        if stacks:
            return Relation(name, tuple(cells), (Key(place),), is_total=True, is_stored_order=True)
        return Relation(name, tuple(cells))
