"""The expressions of a bound plan, in Spark's SQL."""

from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal

import duckdb
from duckdb import DuckDBPyConnection

from flowstudio.engines.errors import explain
from flowstudio.engines.spark.casts import cast
from flowstudio.engines.spark.functions import FUNCTIONS, call, spelled
from flowstudio.engines.spark.relations import Cell, Key
from flowstudio.engines.spark.terms import (
    BOOLEAN,
    PASSING,
    TEXT,
    Kind,
    Node,
    Term,
    Unfit,
    digits_of,
    failure,
    kind_of,
    null,
    text,
)

COMPARISONS = {
    "COMPARE_EQUAL": "({} = {})",
    "COMPARE_NOTEQUAL": "({} <> {})",
    "COMPARE_LESSTHAN": "({} < {})",
    "COMPARE_LESSTHANOREQUALTO": "({} <= {})",
    "COMPARE_GREATERTHAN": "({} > {})",
    "COMPARE_GREATERTHANOREQUALTO": "({} >= {})",
    "COMPARE_NOT_DISTINCT_FROM": "({} <=> {})",
    "COMPARE_DISTINCT_FROM": "(NOT {} <=> {})",
}
_TESTS = {
    "OPERATOR_NOT": "(NOT {})",
    "OPERATOR_IS_NULL": "({} IS NULL)",
    "OPERATOR_IS_NOT_NULL": "({} IS NOT NULL)",
}
_EPOCH = date(1970, 1, 1).toordinal()
# Like DuckDB's, Spark's planner moves no filter through what may differ from run to run.
_FENCE = "(spark_partition_id() >= 0)"


def name_of(node: Node) -> str:
    return str(node["qname"]["path"][-1]) if "qname" in node else ""


def compared(comparison: str, left: Term, right: Term) -> str:
    if left.kind.letter in PASSING:
        raise Unfit(f"a comparison of {left.kind.words}s")
    return COMPARISONS[comparison].format(left.sql, right.sql)


class Expressions:
    """DuckDB itself casts the constants, on the cursor and so in the project's time zone."""

    def __init__(self, cursor: DuckDBPyConnection) -> None:
        self._cursor = cursor
        self._constants: dict[tuple[Term, Kind, bool], Term] = {}
        self._in_message = False

    def keys(self, orders: Iterable[Node], cells: Sequence[Cell]) -> list[Key]:
        keys: list[Key] = []
        for each in orders:
            descending, node = each["type"] == "DESCENDING", each["expression"]
            cell = cells[node["index"]] if node["expression_class"] == "BOUND_REF" else None
            if cell and cell.sorts_as:
                keys += (
                    Key(sql, down != descending, first != descending)
                    for sql, down, first in cell.sorts_as
                )
            else:
                keys.append(Key(self.key(node, cells), descending, "FIRST" in each["null_order"]))
        return keys

    def key(self, node: Node, cells: Sequence[Cell]) -> str:
        """To group or sort by."""
        if (term := self.term(node, cells)).kind.letter in PASSING:
            raise Unfit(f"grouping or sorting by {term.kind.words}s")
        return term.sql

    def term(self, node: Node, cells: Sequence[Cell]) -> Term:
        def all_of(nodes: Iterable[Node]) -> list[Term]:
            return [self.term(each, cells) for each in nodes]

        form, children = node["type"], node.get("children") or []
        if form == "BOUND_FUNCTION":
            return self._function(node, cells)
        if form == "VALUE_CONSTANT":
            return _constant(node["value"])
        if form.startswith("CONJUNCTION_"):
            joint = f" {form.removeprefix('CONJUNCTION_')} "
            return Term(f"({joint.join(each.sql for each in all_of(children))})", BOOLEAN)
        if shortcut := self._shortcut(node, cells):
            return Term(shortcut, BOOLEAN)
        if form in COMPARISONS:
            return Term(compared(form, *all_of(children)), BOOLEAN)
        if form in _TESTS:
            return Term(_TESTS[form].format(self.term(children[0], cells).sql), BOOLEAN)
        if form in ("COMPARE_IN", "COMPARE_NOT_IN"):
            value, *others = (self.key(each, cells) for each in children)
            if kind_of(_type_of(children[0])).letter == "F":  # A long list would tell -0.0 from 0.
                value, *others = (f"({each} + 0D)" for each in (value, *others))
            word = "IN" if form == "COMPARE_IN" else "NOT IN"
            return Term(f"({value} {word} ({', '.join(others)}))", BOOLEAN)
        if form == "COMPARE_BETWEEN":
            value, low, high = (self.key(each, cells) for each in children)
            return Term(f"({value} BETWEEN {low} AND {high})", BOOLEAN)
        if form == "OPERATOR_TRY" and name_of(children[0]) == "try_strptime":
            return self.term(children[0], cells)
        if form not in ("BOUND_REF", "OPERATOR_CAST", "OPERATOR_COALESCE", "CASE_EXPR"):
            raise Unfit(form.removeprefix("OPERATOR_").replace("_", " "))
        if form == "BOUND_REF":
            term = cells[node["index"]].term
            kind_of(node["return_type"])  # It may add a collation.
            return term
        if form == "OPERATOR_CAST":
            source = self.term(children[0], cells)
            return self._cast(
                source, kind_of(node["return_type"]), node["function_data"]["try_cast"]
            )
        if form == "OPERATOR_COALESCE":
            sql = f"coalesce({', '.join(each.sql for each in all_of(children))})"
        else:
            pairs = (all_of([each["when_expr"], each["then_expr"]]) for each in node["case_checks"])
            whens = " ".join(f"WHEN {test.sql} THEN {then.sql}" for test, then in pairs)
            sql = f"(CASE {whens} ELSE {self.term(node['else_expr'], cells).sql} END)"
        return Term(sql, kind_of(node["return_type"]))

    def _shortcut(self, node: Node, cells: Sequence[Cell]) -> str | None:
        """For two tests that visual recipes write with parts which Spark lacks."""
        if node["type"] not in ("COMPARE_LESSTHAN", "COMPARE_EQUAL"):
            return None
        left, right = node["children"]
        if node["type"] == "COMPARE_LESSTHAN":
            is_fence = name_of(left) == "random" and self.term(right, cells).written == "2.0"
            return _FENCE if is_fence else None
        if left["type"] != "OPERATOR_COALESCE" or len(left["children"]) != 2:
            return None
        as_text, blank = left["children"]
        if as_text["type"] != "OPERATOR_CAST" or kind_of(left["return_type"]) != TEXT:
            return None
        value, *blanks = (self.term(each, cells) for each in (*as_text["children"], blank, right))
        is_test = value.kind.letter in "FZ" and all(each.written == "" for each in blanks)
        return f"({value.sql} IS NULL)" if is_test else None

    def _function(self, node: Node, cells: Sequence[Cell]) -> Term:
        name, children = name_of(node), node.get("children") or []
        if name == "list_filter":
            return self._filtered(node, cells)
        if name not in FUNCTIONS:
            raise Unfit(spelled(name))
        outer = self._in_message
        self._in_message |= name == "error"
        arguments = [self.term(each, cells) for each in children]
        self._in_message = outer
        result = kind_of(node["return_type"])
        sql = call(name, arguments, result)
        return Term(f"CAST({sql} AS {result.spark})" if name == "error" else sql, result)

    def _filtered(self, node: Node, cells: Sequence[Cell]) -> Term:
        """With a lambda that takes each element and nothing else."""
        values, function, *captured = node["children"]
        body = function["lambda_expr"]
        if captured or function.get("captures") or function["parameter_count"] != 1:
            raise Unfit("a lambda that uses more than its element")
        element = Cell("element", kind_of(node["return_type"]["type_info"]["child_type"]))
        sql = f"filter({self.term(values, cells).sql}, element -> {self.term(body, [element]).sql})"
        return Term(sql, kind_of(node["return_type"]))

    def _cast(self, value: Term, to: Kind, trying: bool) -> Term:
        if value.is_null:
            return null(to)
        if value.kind == to:
            return value
        if value.written is not None and "V" not in (value.kind.letter, to.letter):
            if (key := (value, to, trying)) not in self._constants:
                self._constants[key] = self._cast_constant(value, to, trying)
            return self._constants[key]
        if value.kind.letter == "N" or (self._in_message and to == TEXT):
            return Term(f"CAST({value.sql} AS {to.spark})", to)
        if value.written is not None and to.letter == "V":
            parts = "year(v) * 12 + month(v), day(v), epoch_us(v - to_years(year(v)::INT) - "
            parts += "to_months(month(v)::INT) - to_days(day(v)::INT))"
            return _interval(*self._ask(parts, value, to, "CAST"))
        return Term(cast(value, to, trying=trying), to)

    def _cast_constant(self, value: Term, to: Kind, trying: bool) -> Term:
        if to.letter in "LRXN":
            raise Unfit(f"a constant of type {to.words}")
        wanted = "v::VARCHAR, timezone('UTC', v)::VARCHAR" if to.letter == "Z" else "v::VARCHAR"
        try:
            written, *utc = self._ask(wanted, value, to, "TRY_CAST" if trying else "CAST")
        except Unfit as error:  # DuckDB fails only if some row gets there.
            return Term(f"CAST({failure(text(str(error.__cause__)))} AS {to.spark})", to)
        return null(to) if written is None else _literal(written, to, *utc)

    def _ask(self, wanted: str, value: Term, to: Kind, verb: str) -> tuple[str, ...]:
        cast = f"{verb}(CAST(?::VARCHAR AS {value.kind.duckdb}) AS {to.duckdb})"
        try:
            query = f"SELECT {wanted} FROM (SELECT {cast} AS v)"
            return self._cursor.execute(query, [value.written]).fetchall()[0]
        except duckdb.Error as error:
            raise Unfit(f'"{value.written}" as {to.words}') from ValueError(explain(error)[0])


def _type_of(node: Node) -> Node:
    found: Node = node.get("return_type") or node.get("value", {}).get("type") or {"id": "BOOLEAN"}
    return found


def _interval(months: object, days: object, micros: object) -> Term:
    seconds = Decimal(int(str(micros))).scaleb(-6)
    sql = f"make_interval(0, {int(str(months))}, 0, {int(str(days))}, 0, 0, {seconds:f})"
    return Term(sql, Kind("V", "INTERVAL", "INTERVAL"), f"{months} {days} {micros}")


def _constant(constant: Node) -> Term:
    kind, value = kind_of(constant["type"]), constant.get("value")
    if constant["is_null"]:
        return null(kind)
    if kind.letter == "V" and isinstance(value, dict):
        return _interval(value["months"], value["days"], value["micros"])
    if kind.letter in "IHM":
        units = value["upper"] * 2**64 + value["lower"] if isinstance(value, dict) else value
        return _literal(f"{Decimal(f'{units}E-{digits_of(kind)[1]}'):f}", kind)
    if kind.letter in "BF":
        return _literal(str(value).lower(), kind)
    if kind.letter == "D" and isinstance(value, int) and 0 < value + _EPOCH <= date.max.toordinal():
        return _literal(str(date.fromordinal(value + _EPOCH)), kind)
    if kind == TEXT:
        return _literal(str(value), kind)
    raise Unfit(f"a constant of type {kind.words}")


def _literal(written: str, kind: Kind, in_utc: str = "") -> Term:
    if kind.letter in "DTZ" and ("BC" in written or not written[:5].endswith("-")):
        raise Unfit("a date outside the years 1 to 9999")
    if kind.letter == "H" and len(written.lstrip("-")) > 38:
        raise Unfit("an integer of more than 38 digits")
    if kind == TEXT:
        return Term(text(written), kind, written)
    spelling = f"{in_utc}Z" if in_utc else written.replace("-nan", "nan")
    return Term(f"CAST({text(spelling)} AS {kind.spark})", kind, written)
