"""TPC-H's queries 1, 3, 5 and 6, each by hand and as visual recipes."""

from typing import NamedTuple

from benchmarks.large import Recipe, recipe


class Query(NamedTuple):
    by_hand: str
    recipes: dict[str, Recipe]
    """By output. The last gives the result."""


def _filter(table: str, *tests: tuple[str, str, object]) -> Recipe:
    conditions = [dict(zip(("column", "operator", "value"), each, strict=True)) for each in tests]
    return recipe("filter", table, conditions=conditions)


def _formulas(table: str, **formulas: str) -> Recipe:
    steps = [{"type": "formula", "output": k, "formula": v} for k, v in formulas.items()]
    return recipe("prepare", table, steps=steps)


def _group(table: str, keys: list[str], **aggregates: tuple[str, str | None]) -> Recipe:
    listed = [{"name": name, "function": f, "column": c} for name, (f, c) in aggregates.items()]
    return recipe("group", table, keys=keys, aggregates=listed)


def _join(first: str, **others: list[tuple[int, str, str]]) -> Recipe:
    fields = ("left_input", "left", "right")
    joins = [
        {"type": "inner", "conditions": [dict(zip(fields, each, strict=True)) for each in keys]}
        for keys in others.values()
    ]
    return recipe("join", first, *others, joins=joins)


_NET = "l_extendedprice * (1 - l_discount)"
_MOST_REVENUE = {"column": "revenue", "descending": True}

QUERIES = {
    1: Query(
        f"""
        select l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice), sum({_NET}),
            sum({_NET} * (1 + l_tax)), avg(l_quantity), avg(l_extendedprice), avg(l_discount),
            count(*)
        from lineitem where l_shipdate <= date '1998-09-02'
        group by l_returnflag, l_linestatus order by l_returnflag, l_linestatus""",
        {
            "q1_shipped": _filter("lineitem", ("l_shipdate", "<=", "1998-09-02")),
            "q1_priced": _formulas("q1_shipped", net=_NET, charge="net * (1 + l_tax)"),
            "q1": _group(
                "q1_priced",
                ["l_returnflag", "l_linestatus"],
                sum_qty=("sum", "l_quantity"),
                sum_base_price=("sum", "l_extendedprice"),
                sum_disc_price=("sum", "net"),
                sum_charge=("sum", "charge"),
                avg_qty=("mean", "l_quantity"),
                avg_price=("mean", "l_extendedprice"),
                avg_disc=("mean", "l_discount"),
                count_order=("count", None),
            ),
        },
    ),
    3: Query(
        f"""
        select l_orderkey, o_orderdate, o_shippriority, sum({_NET}) as revenue
        from customer, orders, lineitem
        where c_mktsegment = 'BUILDING' and c_custkey = o_custkey and l_orderkey = o_orderkey
            and o_orderdate < date '1995-03-15' and l_shipdate > date '1995-03-15'
        group by l_orderkey, o_orderdate, o_shippriority
        order by revenue desc, o_orderdate limit 10""",
        {
            "q3_joined": _join(
                "customer",
                orders=[(0, "c_custkey", "o_custkey")],
                lineitem=[(1, "o_orderkey", "l_orderkey")],
            ),
            "q3_open": _filter(
                "q3_joined",
                ("c_mktsegment", "=", "BUILDING"),
                ("o_orderdate", "<", "1995-03-15"),
                ("l_shipdate", ">", "1995-03-15"),
            ),
            "q3_priced": _formulas("q3_open", net=_NET),
            "q3_orders": _group(
                "q3_priced", ["l_orderkey", "o_orderdate", "o_shippriority"], revenue=("sum", "net")
            ),
            "q3": recipe("top_n", "q3_orders", order=[_MOST_REVENUE, {"column": "o_orderdate"}]),
        },
    ),
    5: Query(
        f"""
        select n_name, sum({_NET}) as revenue
        from customer, orders, lineitem, supplier, nation, region
        where c_custkey = o_custkey and l_orderkey = o_orderkey and l_suppkey = s_suppkey
            and c_nationkey = s_nationkey and s_nationkey = n_nationkey
            and n_regionkey = r_regionkey and r_name = 'ASIA'
            and o_orderdate >= date '1994-01-01' and o_orderdate < date '1995-01-01'
        group by n_name order by revenue desc""",
        {
            "q5_joined": _join(
                "customer",
                orders=[(0, "c_custkey", "o_custkey")],
                lineitem=[(1, "o_orderkey", "l_orderkey")],
                supplier=[(2, "l_suppkey", "s_suppkey"), (0, "c_nationkey", "s_nationkey")],
                nation=[(3, "s_nationkey", "n_nationkey")],
                region=[(4, "n_regionkey", "r_regionkey")],
            ),
            "q5_local": _filter(
                "q5_joined",
                ("r_name", "=", "ASIA"),
                ("o_orderdate", ">=", "1994-01-01"),
                ("o_orderdate", "<", "1995-01-01"),
            ),
            "q5_priced": _formulas("q5_local", net=_NET),
            "q5_nations": _group("q5_priced", ["n_name"], revenue=("sum", "net")),
            "q5": recipe("sort", "q5_nations", order=[_MOST_REVENUE]),
        },
    ),
    6: Query(
        """
        select sum(l_extendedprice * l_discount) from lineitem
        where l_shipdate >= date '1994-01-01' and l_shipdate < date '1995-01-01'
            and l_discount between 0.05 and 0.07 and l_quantity < 24""",
        {
            "q6_small": _filter(
                "lineitem",
                ("l_shipdate", ">=", "1994-01-01"),
                ("l_shipdate", "<", "1995-01-01"),
                ("l_discount", ">=", "0.05"),
                ("l_discount", "<=", "0.07"),
                ("l_quantity", "<", 24),
            ),
            "q6_priced": _formulas("q6_small", given="l_extendedprice * l_discount"),
            "q6": _group("q6_priced", [], revenue=("sum", "given")),
        },
    ),
}
