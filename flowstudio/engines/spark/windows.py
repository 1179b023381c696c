"""Window functions. Where the order of tied rows matters, it is the one they have in DuckDB."""

from decimal import Decimal

from flowstudio.engines.spark.aggregates import IN_ORDER, aggregate, separator_of
from flowstudio.engines.spark.expressions import Expressions, name_of
from flowstudio.engines.spark.relations import Key, Relation, listed, once
from flowstudio.engines.spark.terms import INTEGER, Node, Term, Unfit, kind_of

RANKS = ("rank", "dense_rank", "percent_rank", "cume_dist")
PLACES = ("row_number", "ntile", "lag", "lead")
PICKS = ("first_value", "last_value")
_SPELLINGS = {"rank_dense": "dense_rank", "first": "first_value", "last": "last_value"}
_UNDERSTOOD = {
    *("expression_class", "type", "alias", "query_location", "query_location_length", "qname"),
    *("return_type", "children", "arguments", "original_arguments", "positional_arguments"),
    *("has_serialize", "function_data", "partitions", "orders", "arg_orders", "filters"),
    *("ignore_nulls", "distinct", "start", "end", "start_expr", "end_expr", "exclude_clause"),
    # These repeat the bounds of a RANGE as they were written.
    *("sql_range_order_type", "sql_range_order_casts", "sql_range_start", "sql_range_end"),
    *("sql_range_start_boundary", "sql_range_end_boundary"),
}
"""The parts of a window in DuckDB's plan. One that was passed over would change the result."""
_MOST_STEPS = 2**31 - 1


def numbers_rows(node: Node) -> bool:
    own_order = node.get("partitions") or node.get("orders") or node.get("arg_orders")
    return node["type"] == "WINDOW_ROW_NUMBER" and not own_order


def window(node: Node, below: Relation, expressions: Expressions) -> str:
    name = node["type"].removeprefix("WINDOW_").lower()
    name = name_of(node) if name == "aggregate" else name
    name, result = _SPELLINGS.get(name, name), kind_of(node["return_type"])
    if unknown := [key for key, part in node.items() if part and key not in _UNDERSTOOD]:
        raise Unfit(f"a window with {unknown[0]}")
    if node["exclude_clause"] != "NO_OTHER":
        raise Unfit("EXCLUDE in a window")
    if node.get("arg_orders"):
        raise Unfit(f"{name}() with an order of its own in a window")
    values = [expressions.term(each, below.cells) for each in node.get("children") or ()]
    groups = ", ".join(expressions.key(each, below.cells) for each in node.get("partitions") or ())
    keys = expressions.keys(node.get("orders") or (), below.cells)
    strict = once([*keys, *below.ties])

    def over(order: list[Key] | None, frame: str = "") -> str:
        sorting = "" if order is None else f"ORDER BY {listed(order)}"
        return f" OVER ({f'PARTITION BY {groups}' if groups else ''} {sorting} {frame})"

    nulls = " IGNORE NULLS" if node["ignore_nulls"] else ""
    if name in RANKS:
        return f"CAST({name}(){over(keys)} AS {result.spark})"
    if name in PLACES:
        if nulls:
            raise Unfit(f"{name}() with IGNORE NULLS")
        return f"CAST({name}({_arguments(name, values)}){over(strict)} AS {result.spark})"

    takes_order = name in PICKS or name in IN_ORDER
    whole = node["start"] == "UNBOUNDED_PRECEDING" and (
        node["end"] == "UNBOUNDED_FOLLOWING" or (node["end"] == "CURRENT_ROW_RANGE" and not keys)
    )
    from_start = node["start"] == "UNBOUNDED_PRECEDING" and node["end"] == "CURRENT_ROW_RANGE"
    if whole or (name == "first_value" and from_start and not nulls and not node.get("filters")):
        frame = "ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING"
        clause = over(strict, frame) if takes_order else over(None)
    elif all(
        node[side].endswith("_ROWS") or "UNBOUNDED" in node[side] for side in ("start", "end")
    ):
        clause = over(strict, f"ROWS BETWEEN {_rows(node, below, expressions)}")
    elif takes_order:
        raise Unfit(f"{name}() over a RANGE of rows")
    else:
        order, frame = _range(node, below, expressions)
        clause = over(order or keys, f"RANGE BETWEEN {frame}")

    if name in ("count", "count_star") and not values:
        name, values = "count", [Term("1", INTEGER)]
    if test := node.get("filters"):
        if name in PICKS:
            raise Unfit(f"{name}() with FILTER in a window")
        kept = f"IF({expressions.term(test, below.cells).sql}, {values[0].sql}, NULL)"
        values[0] = Term(kept, values[0].kind)
    if takes_order and node["distinct"]:
        raise Unfit(f"{name}(DISTINCT …)")
    if name == "string_agg":
        joined = f"array_join(collect_list({values[0].sql}){clause}, {separator_of(values)})"
        return f"IF(count({values[0].sql}){clause} = 0, NULL, {joined})"
    if name == "any_value":
        name, nulls = "first_value", " IGNORE NULLS"
    if takes_order:
        return f"{name}({values[0].sql}){nulls}{clause}"
    return aggregate(name, values, result, distinct=node["distinct"], over=clause)


def _steps(value: Term, what: str) -> int:
    if not 0 <= (number := int(value.constant(what))) <= _MOST_STEPS:
        raise Unfit(f"{what} that is negative or beyond {_MOST_STEPS:,}")
    return number


def _arguments(name: str, values: list[Term]) -> str:
    if name == "row_number":
        return ""
    if name == "ntile":
        return str(_steps(values[0], "a number of buckets"))
    offset = _steps(values[1], f"an offset of {name}()") if values[1:] else 1
    return ", ".join([values[0].sql, str(offset), *(each.sql for each in values[2:])])


def _bound(kind: str, distance: object = None) -> str:
    if kind.startswith("EXPR_"):
        return f"{distance} {kind.split('_')[1]}"
    return "CURRENT ROW" if kind.startswith("CURRENT") else kind.replace("_", " ")


def _rows(node: Node, below: Relation, expressions: Expressions) -> str:
    bounds = []
    for side in ("start", "end"):
        given = node.get(f"{side}_expr")
        steps = given and _steps(expressions.term(given, below.cells), "a frame's size")
        bounds.append(_bound(node[side], steps))
    return " AND ".join(bounds)


def _range(node: Node, below: Relation, expressions: Expressions) -> tuple[list[Key], str]:
    """With a distance, the key to sort by in place of the window's own. It is of whole numbers."""
    if "GROUPS" in node["start"] + node["end"]:
        raise Unfit("a frame of GROUPS")
    bounds, order = [], []
    for side in ("start", "end"):
        distance: object = None
        if node[side].startswith("EXPR_"):
            # DuckDB has written the bound as the key plus or minus the distance.
            bound = node[f"{side}_expr"]
            if name_of(bound) not in ("+", "-"):
                raise Unfit("a RANGE of this type")
            key, size = (expressions.term(each, below.cells) for each in bound["children"])
            sql, distance = _measure(key, size)
            [own] = node["orders"]
            order = [Key(sql, own["type"] == "DESCENDING", "FIRST" in own["null_order"])]
        bounds.append(_bound(node[side], distance))
    return order, " AND ".join(bounds)


def _measure(key: Term, size: Term) -> tuple[str, str]:
    written = size.constant("a frame's size")
    if key.kind.letter == size.kind.letter == "I" and Decimal(written) >= 0:
        return f"CAST({key.sql} AS BIGINT)", f"{written}L"
    if key.kind.letter == "D" and size.kind.letter == "V":
        months, days, micros = map(int, written.split())
        if not months and not micros and days >= 0:
            return f"CAST(unix_date({key.sql}) AS BIGINT)", f"{days}L"
    raise Unfit("a RANGE other than of integers, or of dates by days")
