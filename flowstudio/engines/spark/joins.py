"""Joins, those too that DuckDB makes of subqueries."""

from dataclasses import replace

from sqlglot import exp

from flowstudio.engines.spark.expressions import Expressions, compared
from flowstudio.engines.spark.relations import Cell, Relation, Statement, piece, rows_of, table
from flowstudio.engines.spark.terms import BOOLEAN, INTEGER, Node, Term, Unfit, failure, text

_WORDS = {"INNER": "", "LEFT": "LEFT", "RIGHT": "RIGHT", "FULL": "FULL"}
_SAME, _EQUAL = "COMPARE_NOT_DISTINCT_FROM", "COMPARE_EQUAL"
_MANY = failure(text("More than one row returned by a subquery used as an expression."))


def join(
    node: Node, left: Relation, right: Relation, statement: Statement, expressions: Expressions
) -> Relation:
    kind, both = node.get("join_type", "INNER"), left.cells + right.cells
    pairs: list[tuple[str, Term, Term]] = []
    others = [each for key in ("condition", "predicate") if (each := node.get(key))]
    for each in node.get("conditions") or ():
        if each["comparison"] == "INVALID":  # Any other test, over both sides.
            others.append(each["left"])
        else:
            sides = expressions.term(each["left"], left.cells)
            pairs.append((each["comparison"], sides, expressions.term(each["right"], right.cells)))
    tests = [compared(*each) for each in pairs] + [expressions.term(e, both).sql for e in others]
    on = " AND ".join(tests) or "true"
    kept = left.only(node.get("left_projection_map"))
    taken = right.only(node.get("right_projection_map"))

    def joined(side: str, other: str, kind: str = "") -> exp.Select:
        how = exp.Join(this=table(other), on=piece(on), side=side or None, kind=kind or None)
        return rows_of(left.name).join(how, copy=False)

    if kind in ("SEMI", "ANTI"):
        return statement.derive(kept, joined("LEFT", right.name, kind))
    cells = tuple(each._replace(sorts_as=()) for each in taken.cells)
    if kind in _WORDS:
        cells = (*(each._replace(sorts_as=()) for each in kept.cells), *cells)
        return statement.derive(Relation("", cells), joined(_WORDS[kind], right.name))
    if kind not in ("MARK", "SINGLE"):
        raise Unfit(f"a {kind} join")
    loose = [each for each in pairs if each[0] != _SAME]
    if others or loose[1:] or any(each[0] != _EQUAL for each in loose):
        raise Unfit("this kind of subquery")
    if kind == "SINGLE":
        keys = ", ".join(each[2].sql for each in pairs)
        count = Cell(statement.name(), INTEGER)
        made = {count.name: f"count(*) OVER ({f'PARTITION BY {keys}' if keys else ''})"}
        counted = statement.derive(Relation("", (*right.cells, count)), right.name, made)
        rows = joined("LEFT", counted.name).where(piece(f"IF({count.name} > 1, {_MANY}, true)"))
        return statement.derive(replace(kept, cells=kept.cells + cells), rows)

    # A row that matches none is unknown, if a null on either side might have matched.
    found = f"EXISTS (SELECT 1 FROM {right.name} WHERE {on})"
    if loose:
        [(_, value, listed)] = loose
        if same := [compared(*each) for each in pairs if each[0] == _SAME]:
            test = " AND ".join([*same, f"({value.sql} IS NULL OR {listed.sql} IS NULL)"])
            unknown = f"EXISTS (SELECT 1 FROM {right.name} WHERE {test})"
        else:
            any_row = f"(SELECT count(*) > 0 FROM {right.name})"
            any_null = f"(SELECT count(*) > count({listed.sql}) FROM {right.name})"
            unknown = f"IF({value.sql} IS NULL, {any_row}, {any_null})"
        found = f"CASE WHEN {found} THEN true WHEN {unknown} THEN NULL ELSE false END"
    mark = Cell(statement.name(), BOOLEAN)
    return statement.derive(replace(kept, cells=(*kept.cells, mark)), left.name, {mark.name: found})
