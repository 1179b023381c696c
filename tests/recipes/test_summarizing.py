"""What cases are too small or too few to show about group, window and pivot."""

import itertools
import json
import random
from collections import defaultdict

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from flowstudio.core.errors import DataError
from flowstudio.core.schema import Column
from flowstudio.engines.queries import bind
from flowstudio.recipes import TYPES
from flowstudio.recipes.base import Context, Table
from tests.studio import ORDERS

MANY = 300_000


def run(cursor, kind, **given):
    """Over the table `t`. Gives the output's columns as lists."""
    settings = TYPES[kind].model_validate_json(json.dumps(given))
    table = Table("t", bind(cursor, "FROM t"))
    context = Context((table,), {}, 1, lambda query, _: bind(cursor, query))
    if settings.has_runtime_schema():
        settings = settings.refreshed(context, lambda query: cursor.execute(query).fetchall())
    [query] = settings.queries(context)
    return cursor.sql(query).to_arrow_table().to_pydict()


@pytest.fixture
def cursor():
    with duckdb.connect(config={"threads": 4}) as cursor:
        yield cursor


@pytest.fixture
def many(cursor, tmp_path):
    """Rows with many ties, in a file that several threads read at once."""
    rows = {"id": range(MANY), "k": [n * 7 % 5 for n in range(MANY)]}
    rows["v"] = [n * n % 3 for n in range(MANY)]
    pq.write_table(pa.table(rows), tmp_path / "t.parquet", row_group_size=10_000)
    cursor.read_parquet(str(tmp_path / "t.parquet")).create_view("t")
    return [*zip(*rows.values(), strict=True)]


def test_a_window_keeps_the_order_of_many_rows_and_breaks_ties_by_it(cursor, many):
    columns = [
        {"function": "row_number"},
        {"function": "lag", "column": "id"},
        {"function": "max", "column": "id"},
    ]
    found = run(cursor, "window", group_by=["k"], order=[{"column": "v"}], columns=columns)
    assert found["id"] == [*range(MANY)]
    for key in range(5):
        ids = [n for n, k, _ in sorted(many, key=lambda row: row[2]) if k == key]
        assert [found["row_number"][n] for n in ids] == [*range(1, len(ids) + 1)]
        assert [found["id_lag"][n] for n in ids] == [None, *ids[:-1]]
        assert {found["id_max"][n] for n in ids} == {max(ids)}


def test_groups_and_cells_take_many_rows_in_their_order(cursor, many):
    cells = defaultdict(list)
    for n, k, v in many:
        cells[k, v].append(str(n))
    joined = [{"function": "concat", "column": "id"}]
    ones = {"conditions": [{"column": "v", "value": 1}]}
    expected = [", ".join(cells[k, 1]) for k in range(5)]
    groups = run(cursor, "group", keys=["k"], aggregates=joined, filter_before=ones)
    assert groups["id_concat"] == expected
    pivoted = run(cursor, "pivot", keys=["k"], column="v", values=[1], aggregates=joined)
    assert pivoted["1"] == expected


@pytest.mark.parametrize("kind", ["rows", "range"])
@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize("nulls_first", [False, True])
def test_every_frame_holds_the_rows_that_it_describes(cursor, kind, descending, nulls_first):
    chance = random.Random(1)
    values = [chance.choice([None, *range(12)]) for _ in range(30)]
    cursor.register("t", pa.table({"id": range(30), "v": values}))
    of_null = -1000 if nulls_first else 1000
    places = [of_null if v is None else -v if descending else v for v in values]
    in_order = sorted(range(30), key=places.__getitem__)
    if kind == "rows":
        places = [*map(in_order.index, range(30))]
    order = [{"column": "v", "descending": descending, "nulls_first": nulls_first}]

    for before, after in itertools.product([None, -2, 0, 3], repeat=2):
        if None not in (before, after) and -before > after:
            continue
        frame = {"type": kind, "preceding": before, "following": after}
        columns = [
            {"function": name, "column": "id", "name": name, "frame": frame}
            for name in ("concat", "first", "last", "count")
        ]
        found = run(cursor, "window", order=order, columns=columns)
        for row, place in enumerate(places):
            scale = 0 if place == of_null else 1  # No distance leads away from a null.
            inside = [
                n
                for n in in_order
                if (before is None or places[n] >= place - before * scale)
                and (after is None or places[n] <= place + after * scale)
            ]
            ends = [inside[0], inside[-1]] if inside else [None, None]
            expected = [", ".join(map(str, inside)) or None, *ends, len(inside)]
            assert [found[each["name"]][row] for each in columns] == expected, (frame, row)


RECOMPUTING = {"column": "v", "recompute": True, "aggregates": [{"function": "count"}]}


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        ("string", "'', ' ', 'a', 'A', 'é', 'É', 'ß', 'ss', 'a' || chr(0), '\\', '${x}', NULL"),
        ("integer", "9223372036854775807, 9223372036854775806, -9223372036854775808"),
        ("float", "0.1, 0.1::DOUBLE + 0.2, 0.3, 1e300, 5e-324, 'nan', 'inf'"),
        ("decimal(38,10)", "'1234567890123456789012345678.0000000001', '-0.5', '0'"),
        ("decimal(38,0)", f"'{'9' * 38}', '{'9' * 37}8'"),
        ("decimal(3,3)", "'0.125', '-0.125'"),
        ("boolean", "true, false, NULL"),
        ("date", "'2024-02-29', '0001-01-01', 'infinity'"),
        ("time", "'00:00', '12:30:00.25', '24:00'"),
        ("timestamp", "'2024-01-01', '2024-01-01 00:00:00.000001'"),
        ("timestamptz", "'2024-10-27 00:30Z', '2024-10-27 01:30Z', '1800-01-01 00:00Z'"),
    ],
)
def test_each_value_that_is_found_gets_its_own_rows(cursor, kind, values):
    sql_type, listed = Column(name="v", type=kind).parsed_type.sql(), values.split(", ")
    cursor.execute(f"SET TimeZone = 'Europe/Oslo'; CREATE TABLE t (v {sql_type})")
    for each in listed:
        cursor.execute(f"INSERT INTO t VALUES ({each})")
    assert [*run(cursor, "pivot", **RECOMPUTING).values()] == [[1]] * len(listed)


def test_finding_more_values_than_the_limit_fails(cursor):
    cursor.execute("CREATE TABLE t AS SELECT range AS v FROM range(1200)")
    with pytest.raises(DataError, match="v has 1,200 values, and the pivot's limit is 100"):
        run(cursor, "pivot", **RECOMPUTING)
    cursor.execute("DELETE FROM t WHERE v >= 1000")
    assert [*run(cursor, "pivot", **RECOMPUTING, max_values=1000)] == [*map(str, range(1000))]


PIVOTS = """
format: 1
key: shop
datasets:
  orders: {source: {type: files, path: orders.csv}}
  kept:
  found:
  copy:
recipes:
  compute_kept:
    type: pivot
    inputs: [orders]
    outputs: [kept]
    settings: {column: city, values: [Rome, Oslo], aggregates: [{function: sum, column: amount}]}
  compute_found:
    type: pivot
    inputs: [orders]
    outputs: [found]
    settings:
      {column: city, recompute: true, max_values: 3, aggregates: [{function: sum, column: amount}]}
  compute_copy: {type: sync, inputs: [found], outputs: [copy]}
"""


def test_a_new_value_changes_a_recomputing_pivot_and_warns_in_another(studio):
    def table(name):
        [row] = studio.rows(name)
        return dict(
            zip((each["name"] for each in studio.nodes()[name]["schema"]), row, strict=True)
        )

    studio.write("orders.csv", ORDERS)
    studio.apply(PIVOTS)
    studio.build()
    assert table("kept") == table("found") == table("copy") == {"Oslo": "35", "Rome": "20"}
    assert studio.outdated() == {}

    studio.write("orders.csv", ORDERS + "4,Bern,7\n")
    studio.build("found")
    assert table("found") == {"Bern": "7", "Oslo": "35", "Rome": "20"}
    job = studio.build("kept")
    assert table("kept") == {"Oslo": "35", "Rome": "20"}
    log = studio.get(f"jobs/{job['id']}/activities/0/log/")["lines"]
    assert any('not among its values: "Bern"' in line["text"] for line in log)

    studio.write("orders.csv", ORDERS + "4,Bern,7\n5,Riga,1\n")
    [activity] = studio.build("found", ending="failed")["activities"]
    assert "city has 4 values, and the pivot's limit is 3" in activity["message"]
    assert table("found") == {"Bern": "7", "Oslo": "35", "Rome": "20"}
