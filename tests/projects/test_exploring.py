import json
import statistics as reference

import pytest
from asgiref.sync import async_to_sync

from tests.partitions.flows import D1, D2, D3, by, files, flow, partitions, redispatch, sql
from tests.studio import downloaded, sql_flow


def built(studio, query):
    studio.apply(sql_flow(t=query))
    studio.build()


def where(*conditions, match="all"):
    return {"filter": {"match": match, "conditions": conditions}}


def search(studio, item="t", **question):
    return studio.post(f"items/{item}/search/", question)


def statistics(studio, *columns, **question):
    answer = studio.post("items/t/statistics/", {"columns": columns, **question})
    assert answer["problem"] is None
    return answer["columns"]


def chart(studio, question=None, **settings):
    answer = studio.post("items/t/chart/", {"chart": settings, **(question or {})})
    assert answer["problem"] is None
    return [(each["x"], each["y"]) for each in answer["points"]], answer["notes"]


def pick(found, *names):
    return tuple(found[name] for name in names)


def versions(studio, item, **query):
    return studio.get(f"items/{item}/versions/", **query)["versions"]


def restore(studio, item, version, status=204):
    return studio.post(f"items/{item}/versions/{version['id']}/restore/", status=status)


def test_the_whole_dataset_is_filtered_in_its_order(studio):
    built(studio, 'select i, i % 7 as "a ""b""" from range(500000) t(i)')
    few = where({"column": 'a "b"', "operator": "in", "values": [1, 2]}, {"formula": "i > 9"})
    found = search(studio, **few, offset=140_000, limit=2)
    expected = [[str(i), str(i % 7)] for i in range(10, 500_000) if i % 7 in (1, 2)]
    assert pick(found, "matching", "total") == (len(expected), 500_000)
    assert found["rows"] == expected[140_000:140_002]
    last = search(studio, **few, sort='a "b"', descending=True, limit=2)
    assert last["rows"] == [["16", "2"], ["23", "2"]]


def test_a_search_is_plain_text_in_any_cell(studio):
    built(
        studio, "from (values ('Ærø', 1, [7]), ('50%', 27, []), ('it''s', null, null)) t(a, b, c)"
    )
    for text, expected in {"æR": ["Ærø"], "%": ["50%"], "'": ["it's"], "7": ["Ærø", "50%"]}.items():
        assert [row[0] for row in search(studio, search=text)["rows"]] == expected
    assert search(studio, search="7", **where({"column": "b", "value": 1}))["matching"] == 1
    assert search(studio, search="${x}")["matching"] == 0


@pytest.mark.parametrize(
    ("condition", "field", "words"),
    [
        ({"column": "town", "value": 1}, "filter.conditions.0.column", "no column"),
        ({"column": "id", "value": "x"}, "filter.conditions.0.value", "holds numbers"),
        ({"column": "id", "value": "${flor}"}, "filter", 'Did you mean "floor"'),
        ({"formula": "id +"}, "filter.conditions.0.formula", "formula"),
        ({"formula": "(select true)"}, "filter.conditions.0.formula", "cannot contain a query"),
        ({"formula": "city::int > 1"}, None, "Oslo"),
    ],
)
def test_a_filter_that_does_not_fit_is_told_at_its_field(shop, condition, field, words):
    for route, more in {
        "search": {},
        "statistics": {"columns": ["id"]},
        "chart": {"chart": {"x": "id"}},
    }.items():
        problem = shop.post(f"items/orders/{route}/", where(condition) | more)["problem"]
        assert problem["field"] == field
        assert words in problem["message"]
    assert words in shop.post("items/orders/search/export/", where(condition), 422)["message"]
    assert shop.stray_files() == set()


def test_an_export_follows_the_filter(shop):
    question = {"search": "oslo", **where({"formula": "amount > ${floor}"})}
    url = shop.url("items/orders/search/export/")
    response = shop.client.post(url, json.dumps(question), "application/json")

    async def read():
        return b"".join([chunk async for chunk in response.streaming_content])

    assert async_to_sync(read)() == b"id,city,amount\n3,Oslo,30\n"
    assert shop.stray_files() == set()


@pytest.fixture
def days(studio):
    """log → daily (redispatched) → plain, whose rows do not hold their day."""
    studio.write("log.csv", f"day,n\n{D1},1\n{D1},5\n{D2},0\n{D3},3\n")
    studio.apply(
        flow(
            log=files("log.csv"),
            daily=by("day") | redispatch("log"),
            plain=by("day") | sql("select n as place from daily where n > 0", "daily"),
        )
    )
    studio.build("daily")
    studio.build("plain", partitions=f"{D1}/{D3}")
    return studio


def test_an_export_can_tell_each_rows_partition(days):
    def exported(**more):
        body = {"format": "json", "partition_column": True, **more}
        url = days.url("items/plain/search/export/")
        return json.loads(downloaded(days.client.post(url, body, "application/json")))

    assert [[*each.values()] for each in exported()] == [[D1, 1], [D1, 5], [D3, 3]]
    assert [each["partition"] for each in exported(search="3")] == [D3]
    assert "partition" not in exported(partitions=D1)[0]


def test_rows_of_several_partitions_tell_which_they_are_in(days):
    found = search(days, "plain")
    assert pick(found, "rows", "partitions") == ([["1"], ["5"], ["3"]], [D1, D1, D3])
    found = search(days, "plain", sort="place", **where({"formula": "place > 1"}))
    assert pick(found, "rows", "partitions") == ([["3"], ["5"]], [D3, D1])
    assert search(days, "plain", search="2")["matching"] == 0
    assert search(days, "plain", partitions=D1)["partitions"] is None


def test_statistics_are_of_all_matching_rows(studio):
    built(studio, "select i, nullif(i * i % 1001, 4) as v from range(300000) t(i)")
    [found] = statistics(studio, "v", **where({"formula": "i % 3 = 0"}))
    values = [v for i in range(0, 300_000, 3) if (v := i * i % 1001) != 4]
    assert pick(found, "rows", "nulls") == (100_000, 100_000 - len(values))
    assert pick(found, "distinct", "min", "max") == (len({*values}), "0", str(max(values)))
    assert float(found["median"]) == reference.median(values)
    assert float(found["sum"]) == pytest.approx(sum(values))
    assert float(found["mean"]) == pytest.approx(reference.mean(values))
    assert float(found["standard_deviation"]) == pytest.approx(reference.stdev(values))
    assert found["commonest"][0]["rows"] == values.count(reference.mode(values))
    for each in found["histogram"]:
        low, high = int(each["low"]), int(each["high"] or 2000)
        assert each["rows"] == sum(low <= value < high for value in values)


def test_large_integers_and_decimals_stay_exact(studio):
    top, wide = 2**63 - 1, "9" * 36
    built(
        studio,
        f"select {top} - i as n, if(i = 0, {top}, -{top} - 1) as ends, "
        f"('{wide}.9' || i)::decimal(38,2) as d, (-i / 4)::decimal(2,2) as part from range(2) t(i)",
    )
    n, ends, d, part = statistics(studio, "n", "ends", "d", "part")
    assert pick(n, "max", "mean", "median") == (str(top), f"{top - 1}.5", f"{top - 1}.5")
    assert n["standard_deviation"] == "0.7071067812"
    assert [each["low"] for each in n["histogram"]] == [str(top - 1), str(top)]
    assert pick(ends, "sum", "mean", "median") == ("-1", "-0.5", "-0.5")
    assert pick(d, "min", "mean", "median") == (f"{wide}.90", f"{wide}.905", f"{wide}.905")
    assert pick(part, "mean", "median") == ("-0.125", "-0.125")
    assert chart(studio, x="n", y="n", aggregate="mean")[0][1] == (str(top), str(top))
    assert search(studio, **where({"column": "n", "value": str(top)}))["matching"] == 1


def test_nan_and_infinities_are_counted_apart(studio):
    values = "['nan', 'inf', '-inf', null, '1.5e308', '1.7e308']"
    built(studio, f"select unnest({values})::double as f, 'nan'::double as g, 5e-324 as tiny")
    f, g, tiny = statistics(studio, "f", "g", "tiny")
    assert pick(f, "nulls", "not_finite", "distinct", "max") == (1, 3, 5, "1.7e+308")
    assert pick(f, "mean", "median") == ("1.6e+308", "1.6e+308")
    assert f["standard_deviation"] == "1.414213562e+307"
    assert sum(each["rows"] for each in f["histogram"]) == 2
    assert pick(g, "not_finite", "mean", "histogram") == (6, None, [])
    assert pick(tiny, "median", "standard_deviation") == ("5e-324", "0")


EVERY_TYPE = """
select i as x, i / 3 as y, i::decimal(9,2) as v, 'v' || i as f, i > 1 as n, ('b' || i)::blob as b,
  if(i = 0, 'infinity'::date, date '2024-01-01' + i::int) as day,
  time '00:00' + to_minutes(i) as edge, timestamp '2024-01-01' + to_hours(i) as moment,
  timestamptz '2024-03-01 00:00Z' + to_hours(i) as zoned,
  [i] as list, {'a': i} as struct, map {'k': i} as map, null::text as nothing
from range(700) t(i)
"""


@pytest.mark.parametrize("rows", [700, 1, 0])
def test_every_type_has_statistics_and_charts(studio, rows):
    built(studio, EVERY_TYPE)
    studio.configure(timezone="Europe/Oslo")
    few = where({"formula": f"x >= {700 - rows}"})
    names = [each["name"] for each in search(studio)["columns"]]
    for found in statistics(studio, *names, **few):
        assert found["rows"] == rows
        assert found["distinct"] == min(rows, {"n": 2, "nothing": 0}.get(found["name"], rows))
        assert len(found["histogram"]) <= 21
        assert len(chart(studio, few, x=found["name"])[0]) <= min(rows, 30)
        if bins := found["histogram"]:
            finite = rows - found["not_finite"]
            assert sum(each["rows"] for each in bins) == finite
            above = {"column": found["name"], "operator": ">=", "value": bins[-1]["low"]}
            both = where(above, *few["filter"]["conditions"])
            assert search(studio, **both)["matching"] == bins[-1]["rows"] + found["not_finite"]
            line, _ = chart(studio, few, type="line", x=found["name"])
            assert sum(int(y) for _, y in line) == finite
            assert len(chart(studio, few, type="scatter", x=found["name"], y="y")[0]) == finite


def test_a_wide_dataset_is_searched_whole(studio):
    built(studio, f"select {', '.join(f'i + {n} as c{n}' for n in range(1200))} from range(3) t(i)")
    assert search(studio, search="1201")["matching"] == 1
    assert statistics(studio, "c1199", search="1201")[0]["mean"] == "1201"


def test_a_bar_chart_says_what_it_cuts_and_leaves_out(studio):
    built(
        studio, "select nullif('k' || i // 2, 'k49') as k, nullif(i, 0) as v from range(100) t(i)"
    )
    points, notes = chart(studio, x="k", y="v", aggregate="sum")
    assert (points[:2], len(points)) == ([(None, "197"), ("k48", "193")], 30)
    assert notes == [
        "1 row is left out of the sum: v is null, NaN or infinite.",
        "Only the 30 longest of 50 bars are shown.",
    ]
    assert chart(studio, {"search": "k48"}, x="k") == ([("k48", "2")], [])
    assert [x for x, _ in chart(studio, type="line", x="k")[0][:3]] == ["k0", "k1", "k10"]
    for settings in ({"type": "scatter", "x": "k"}, {"x": "v", "y": "k", "aggregate": "sum"}):
        assert studio.post("items/t/chart/", {"chart": settings})["problem"]["field"]


def test_a_line_groups_and_a_scatter_samples_only_when_they_say_so(studio):
    built(studio, "select i, timestamp '2024-01-01' + to_hours(i) as t from range(2400) t(i)")
    points, notes = chart(studio, type="line", x="t", y="i", aggregate="mean")
    assert (points[0], len(points)) == (("2024-01-01", "11.5"), 100)
    assert notes == ["Rows are grouped by day, each shown by its start."]
    assert chart(studio, type="line", x="t", period="year")[0] == [("2024-01-01", "2400")]
    assert "first 2,000 of 2,400" in chart(studio, type="line", x="t", period="hour")[1][1]
    points, notes = chart(studio, type="line", x="i")
    assert (points[:2], "240 ranges" in notes[0]) == ([("0", "10"), ("10", "10")], True)
    points, notes = chart(studio, type="scatter", x="i", y="i")
    assert notes == ["This is a random sample of 2,000 of 2,400 points."]
    assert (len({*points}), points) == (2000, chart(studio, type="scatter", x="i", y="i")[0])


def test_each_version_tells_what_changed(studio):
    for query in (
        "select 1 as a, 2 as b, 3 as c, 4 as d",
        "select 1 as a, 9 as b, '3' as c, 4 as e",
        "select 1 as a, 9 as b, '3' as c, 4 as e from range(3)",
    ):
        studio.apply(sql_flow(t=query))
        studio.build("t", update_schemas=True)
    third, second, first = versions(studio, "t")
    assert pick(first, "number", "current", "change") == (1, False, None)
    columns = second["change"]["columns"]
    changed = [each["name"] for key in ("added", "removed", "retyped") for each in columns[key]]
    assert (changed, second["change"]["values"]) == (["e", "d", "c"], ["b"])
    assert third["change"] == {"rows": 2, "columns": None, "values": None, "files": None}
    assert (first["misfit"], third["misfit"], third["current"]) == (columns, None, True)
    assert versions(studio, "t", offset=1, limit=1) == [second]


def test_a_restored_version_is_current_and_outdated_until_the_built_one_returns(shop):
    shop.build()
    shop.configure(variables={"floor": 25})
    shop.build()
    new, old = versions(shop, "big")
    sequence = shop.project.sequence
    restore(shop, "big", old)
    assert (len(shop.rows("big")), shop.project.sequence) == (2, sequence + 1)
    assert [each["current"] for each in versions(shop, "big")] == [False, True]
    assert shop.outdated() == {"big": "recipe_changed", "totals": "input_changed"}
    assert shop.state("big")["explanation"] == "An earlier version was restored"
    restore(shop, "big", new)
    assert shop.outdated() == {}

    shop.post("items/big/clear/", status=204)
    restore(shop, "big", old)
    assert shop.state("big")["explanation"] == "An earlier version was restored"
    shop.build()
    assert (len(shop.rows("big")), shop.outdated()) == (1, {})


def test_what_cannot_be_restored_is_refused(shop):
    shop.build()
    shop.build("big", mode="upstream-all")
    _, old = versions(shop, "big")
    restore(shop, "copy", old, 404)
    restore(shop, "orders", old, 400)
    shop.update("big", rebuild="protected")
    assert "write-protected" in restore(shop, "big", old, 400)["message"]
    shop.update("big", rebuild="normal", **by("city"))
    assert "partitioned differently" in restore(shop, "big", old, 400)["message"]


def test_one_partition_is_restored(days):
    days.write("log.csv", f"day,n\n{D1},2\n{D1},5\n{D2},0\n{D3},3\n")
    days.build("plain", partitions=f"{D1}/{D3}", mode="upstream")
    days.build("plain", partitions=D3, mode="upstream-all")
    new, old = versions(days, "plain", partition=D1)
    stamp = search(days, "plain")["stamp"]
    restore(days, "plain", old)
    assert days.rows("plain") == [["1"], ["5"], ["3"]]
    assert search(days, "plain")["stamp"] != stamp
    assert partitions(days, "plain") == {D1: "outdated", D2: "up_to_date", D3: "up_to_date"}
    restore(days, "plain", new)

    new, old = versions(days, "daily", partition=D1)
    restore(days, "daily", old)
    assert days.state("daily")["explanation"] == "An earlier version was restored"
    assert partitions(days, "plain", "reason")[D1] == "input_changed"
    restore(days, "daily", new)
    assert days.outdated() == {}


def test_a_search_finds_every_spelling_of_a_value_that_is_no_text(studio):
    values = [
        "-12",
        "1.50::decimal(4, 2)",
        "1e300",
        "'-inf'::double",
        "'nan'::double",
        "false",
        "date '0044-03-15 (BC)'",
        "date '-infinity'",
        "timestamp '2024-02-29 10:11:12.5'",
    ]
    built(studio, "select " + ", ".join(f"{each} as c{n}" for n, each in enumerate(values)))
    [row] = search(studio)["rows"]
    assert [search(studio, search=cell.upper())["matching"] for cell in row] == [1] * len(values)
    assert search(studio, search="zebra")["matching"] == 0


def test_each_page_of_a_search_tells_how_many_rows_match_now(studio):
    for rows, matching in ((100, 19), (20, 2)):
        built(studio, f"select i from range({rows}) t(i)")
        pages = [(0, 0), (0, 1), (1, 1), (1, 50), (70, 5)]
        found = {search(studio, search="7", offset=at, limit=n)["matching"] for at, n in pages}
        assert found == {matching}


@pytest.mark.parametrize("name", ["key", "File_Row_Number"])
def test_sorted_pages_keep_ties_in_order_and_nulls_last(studio, name):
    built(studio, f"select i, nullif(i % 3, 1) as {name} from range(9) t(i)")
    most = where({"column": "i", "operator": "in", "values": [*range(1, 9)]})

    def page(offset):
        rows = search(studio, sort=name, descending=True, offset=offset, limit=4, **most)["rows"]
        return [int(i) for i, _ in rows]

    assert [page(0), page(4), page(8)] == [[2, 5, 8, 3], [6, 1, 4, 7], []]
