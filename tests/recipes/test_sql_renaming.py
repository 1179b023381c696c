from collections import Counter

import duckdb
import pytest

from flowstudio.core.errors import Broken
from flowstudio.core.quoting import quote_name
from flowstudio.core.schema import Column, repeated
from flowstudio.recipes.sql_renaming import query_rewrites, renamed_in_formula
from flowstudio.recipes.sql_text import with_variables
from tests.recipes.random_queries import TABLES, Queries

SHOP = {
    "orders": {
        "id": ("integer", "[1, 2, 3]"),
        "amount": ("integer", "[30, 10, 20]"),
        "tags": ("list(integer)", "[[1, 2], [3], []]"),
        "info": ("struct(amount integer)", "[{'amount': 7}, {'amount': 8}, {'amount': 9}]"),
    },
    "items": {"id": ("integer", "[2, 3, 4]"), "cost": ("integer", "[5, 25, 45]")},
}
VARIABLES = {"least": 15, "day": "2020-01-01", "table": "orders"}
PRICE = {"orders": {"amount": "price"}}
OLD = "(SELECT * RENAME (price AS amount) FROM orders)"


@pytest.fixture(scope="module")
def database():
    with duckdb.connect(config={"threads": 1}) as connection:
        yield connection


def define(database, tables, renames):
    for table, columns in tables.items():
        new = renames.get(table, {})
        items = (f"unnest({v}) AS {quote_name(new.get(k, k))}" for k, (_, v) in columns.items())
        database.execute(f"CREATE OR REPLACE TABLE {table} AS SELECT {', '.join(items)}")


def run(database, query):
    """Column names, and rows in an order that does not depend on the plan."""
    rows = [*map(repr, database.execute(with_variables(query, VARIABLES)).fetchall())]
    ordered = " order by " in query.rpartition(")")[2]
    return [each[0] for each in database.description], rows if ordered else sorted(rows)


def schemas(tables):
    return {
        table: tuple(Column(name=name, type=kind) for name, (kind, _) in columns.items())
        for table, columns in tables.items()
    }


def chosen(database, query, renames):
    """The first candidate that could be a recipe's query. All must give the same values."""
    define(database, SHOP, {})
    _, expected = run(database, query)
    define(database, SHOP, renames)
    fitting = []
    for text in query_rewrites(query, schemas(SHOP), renames):
        names, rows = run(database, text)
        assert rows == expected, text
        if not repeated(names):
            fitting.append(text)
    return fitting[0]


@pytest.mark.parametrize(
    "marked",
    [
        # @ stands for amount before and for price after.
        "select @ from orders",
        "SELECT  @ /* amount */, 'amount' -- amount\n\tFROM orders\nWHERE @>10 ;",
        'select o."@", orders.@ + o . "@" as n from orders join orders o using (id)',
        "select 'größe€' as é,\u00a0@ as \"a\u00a0b\" from\u3000orders where\u00a0@ > 0",
        "select @ as amount2, @ * 2 as amount from orders where @ > 10 order by amount",
        "select -@ as amount from orders order by @ + 0",
        "select id, @ from orders order by @",
        "select distinct on (@) @, id from orders order by @ desc",
        "select @ + 1 as more, more * 2 as most from orders",
        "select id, sum(@) as amount from orders group by id having amount > 10",
        "select id, sum(@) as amount from orders group by all having sum(@) > 10 order by max(@)",
        "select @, count(*) from orders group by rollup (@) having @ > 10",
        "select @, id, count(*) from orders group by grouping sets ((@), (id, @), ())",
        "select list(@ order by @ desc), string_agg(@, ',' order by @) from orders",
        "select sum(@) filter (@ > 10), list(id order by @) from orders",
        "select sum(@) over w from orders window w as (order by @) qualify @ > 10",
        "select case @ when 10 then 1 end, @ between 1 and @, interval (@) day from orders",
        "select @.abs(), orders.@.sign() from orders",
        "select info.amount, orders.info.amount + @, {'amount': @}, info['amount'] from orders",
        "select struct_pack(amount := @), struct_insert(info, more := @) from orders",
        "select list_transform(tags, lambda amount: amount + 1), @ from orders",
        "select [x + @ for x in tags if x < @], [amount for amount in tags] from orders",
        "with a as (select * from orders), b as (select @ from a) select @ from b",
        "with a(amount) as (select @ from orders) select amount from a",
        "with orders as (select @ + 1 as amount from orders) select amount from orders",
        "with orders as (select 1 as amount) select amount from orders",
        "with recursive r as (select @ from orders union all select @ - 9 from r where @ > 9)"
        " select @ from r",
        "select @ from (select * from (from orders)) x where x.@ > 10",
        "select @_1 from (select * from orders a join orders b on a.id < b.id)",
        "select amount, b from orders o(a, b), (select 1 as amount)",
        "select (select max(cost) from items where cost < @) from orders",
        "select id from orders o where exists (from items where cost < o.@)",
        "select n from orders, lateral (select @ + 1 as n)",
        "select @, n from orders, range(@ // 10) t(n)",
        "select @, tag from (select unnest(tags) as tag, @ from orders)",
        "select * exclude (@) from orders",
        "select o.* exclude (tags, o.@), cost from orders o, items",
        "select * exclude @ from orders",
        "select * replace (cast(@ * 2 as int) as @, info.amount as id) from orders",
        "select * rename (@ as amount2) from orders",
        "select @ from (select * replace (-@ as @) from orders)",
        "select @ from orders a join orders b using (id, @)",
        "select @ from orders natural join (select @ from orders)",
        "select @ from orders union all select cost from items order by @",
        "select cost from items union all select @ from orders order by @",
        "select id, @ from orders union all by name select @, id from orders",
        "select @ from orders where @ > ${least} and '${least}' > '' limit ${least}",
        "select @, date ${day} from orders",
        "select id, cost from orders join items using (id)",
        "select to_json(items), columns('c.*') from items",
        "from orders",
    ],
)
def test_only_references_to_the_column_change(database, marked):
    assert chosen(database, marked.replace("@", "amount"), PRICE) == marked.replace("@", "price")


@pytest.mark.parametrize(
    ("renames", "query", "expected"),
    [
        ({"amount": "price"}, "select AMOUNT, ID from ORDERS", "select price, ID from ORDERS"),
        ({"amount": "order"}, "select amount from orders", 'select "order" from orders'),
        ({"amount": 'a "b"'}, "select amount from orders", 'select "a ""b""" from orders'),
        ({"amount": "größe"}, "select amount from orders", "select größe from orders"),
        ({"amount": "Amount"}, "select amount from orders", "select Amount from orders"),
        ({"info": "more"}, "select info.amount from orders", "select more.amount from orders"),
        ({"info": "more"}, "select info.* from orders", "select more.* from orders"),
        (
            {"amount": "id", "id": "amount"},
            "select id, amount - id as n from orders order by amount",
            "select amount, id - amount as n from orders order by id",
        ),
        (
            {"amount": "id", "id": "amount"},
            "select id, count(*) from orders group by grouping sets ((id), (amount), (id))",
            "select amount, count(*) from orders group by grouping sets ((amount), (id), (amount))",
        ),
        (
            {"amount": "cost"},
            "select amount from orders o join items using (id)",
            "select o.cost from orders o join items using (id)",
        ),
        (
            {"amount": "cost"},
            "select amount, cost from orders, items",
            "select orders.cost AS amount, items.cost from orders, items",
        ),
        (
            {"amount": "cost"},
            "select (select max(cost) from items where cost < amount) from orders",
            "select (select max(cost) from items where cost < orders.cost) from orders",
        ),
        (
            {"amount": "price"},
            "select id as price from orders order by amount",
            "select id as price from orders order by orders.price",
        ),
        (
            {"amount": "price"},
            "select amount, 1 as price from orders order by amount",
            "select price AS amount, 1 as price from orders order by amount",
        ),
        (
            {"amount": "x"},
            "select [x + amount for x in tags] from orders",
            "select [x + orders.x for x in tags] from orders",
        ),
        (
            {"amount": "price"},
            "select struct_pack(id, amount) from orders",
            "select struct_pack(id, amount := price) from orders",
        ),
        (
            {"amount": "price"},
            "select amount from orders union by name select cost as amount from items",
            "select price AS amount from orders union by name select cost as amount from items",
        ),
        (
            {"amount": "price"},
            "select to_json(t) from (select amount from orders) t",
            "select to_json(t) from (select price AS amount from orders) t",
        ),
    ],
)
def test_a_new_name_is_written_so_that_it_means_the_same(database, renames, query, expected):
    assert chosen(database, query, {"orders": renames}) == expected


@pytest.mark.parametrize(
    ("query", "table"),
    [
        ("select columns('am.*') from @", f"{OLD} AS orders"),
        ("select * like 'am%' from @ o", OLD),
        ("select to_json(o) from o: @", OLD),
        ("select orders from @ -- the row", f"{OLD} AS orders"),
        ("select alias(amount) from @", f"{OLD} AS orders"),
        ("select (select max(info.amount) from @) from items info", f"{OLD} AS orders"),
        ("select #2 from @", f"{OLD} AS orders"),
        ("unpivot @ on id, amount", f"{OLD} AS orders"),
        ("from @ pivot (sum(amount) for id in (1, 2))", f"{OLD} AS orders"),
        ('select "sum(amount)" from (select sum(amount) from @)', f"{OLD} AS orders"),
        ("select amount from (select unnest(info), * from @)", f"{OLD} AS orders"),
        ("from @ join (select 10 as amount) using (amount)", f"{OLD} AS orders"),
        ("from @ natural join (select 1 as id, 10 as price)", f"{OLD} AS orders"),
        ("select *, 1 as price from @", f"{OLD} AS orders"),
        ("with orders as (select columns('am.*') from @) from orders", f"{OLD} AS orders"),
    ],
)
def test_where_names_are_values_the_query_gets_the_old_ones_back(database, query, table):
    assert chosen(database, query.replace("@", "orders"), PRICE) == query.replace("@", table)


@pytest.mark.parametrize(
    "query",
    [
        "select amount from ${table}",
        "select amount from '${table}'",
        "select columns('am.*') from (table orders)",
        "select 1 from items group by (from orders select max(#2)), (from orders select max(#2))",
    ],
)
def test_a_table_that_cannot_be_replaced_in_place_is_defined_first(database, query):
    assert chosen(database, query, PRICE) == f"WITH orders AS {OLD}\nFROM (\n{query}\n)"


def test_a_key_renamed_in_both_inputs_stays_the_key(database):
    query, renames = "from orders full join items using (id)", {k: {"id": "nr"} for k in SHOP}
    assert chosen(database, query, renames) == "from orders full join items using (nr)"


@pytest.mark.parametrize(
    ("text", "renames", "expected"),
    [
        ("Amount * ${least} -- amount", {"amount": "price"}, "price * ${least} -- amount"),
        ("'é amount' || \"amount\"", {"amount": "price"}, "'é amount' || \"price\""),
        ("id - amount", {"id": "amount", "amount": "id"}, "amount - id"),
        ("amount", {"amount": "unit price"}, '"unit price"'),
        ("sum(amount) / count(*)", {"amount": "end"}, 'sum("end") / count(*)'),
        ("info.amount + amount.abs()", {"amount": "price"}, "info.amount + price.abs()"),
        ("struct_pack(amount)", {"amount": "price"}, "struct_pack(amount := price)"),
        ("[id for id in tags][id]", {"id": "nr"}, "[id for id in tags][nr]"),
        ("[x + id for x in tags]", {"id": "x"}, "[x_1 + x for x_1 in tags]"),
        (
            "tags.apply(lambda x, i: x * i + id)",
            {"id": "i"},
            "tags.apply(lambda x, i_1: x * i_1 + i)",
        ),
        ("id + 1", {"amount": "price"}, "id + 1"),
    ],
)
def test_a_formula_follows(database, text, renames, expected):
    assert renamed_in_formula(text, [*SHOP["orders"]], renames) == expected
    results = []
    for formula, names in ((text, {}), (expected, renames)):
        define(database, SHOP, {"orders": names})
        results.append(run(database, f"SELECT ({formula}\n) FROM orders")[1])
    assert results[0] == results[1]


@pytest.mark.parametrize(
    ("text", "new"),
    [("amount +", "price"), ("alias(amount)", "price"), ("current_date", "current_date")],
)
def test_a_formula_that_cannot_follow_says_so(text, new):
    with pytest.raises(Broken, match="Edit it by hand"):
        renamed_in_formula(text, ["amount"], {"amount": new})


def test_random_queries_keep_their_values(database):
    values = [
        "[1, 2, 4, 9]",
        "[12, 5, 5, 2]",
        "[7, 3, 10, 6]",
        "[5, 2, 13]",
        "[8, 11, 1]",
        "[2, 9, 4]",
    ]
    data = iter(values)
    tables = {k: {name: ("integer", next(data)) for name in each} for k, each in TABLES.items()}
    define(database, tables, {})
    outcomes = Counter()
    with duckdb.connect(config={"threads": 1}) as renamed:
        for seed in range(600):
            queries = Queries(seed)
            query = queries.query(depth=1 + seed % 2, top=True)
            try:
                _, expected = run(database, query)
            except duckdb.Error:
                continue
            renames = {table: queries.renames(columns) for table, columns in TABLES.items()}
            define(renamed, tables, renames)
            candidates = [*query_rewrites(query, schemas(tables), renames)]
            for text in candidates:
                assert run(renamed, text)[1] == expected, (query, renames, text)
            outcomes["restored" if "RENAME" in candidates[0] else "followed"] += 1
    assert outcomes["followed"] > 2 * outcomes["restored"] > 20
