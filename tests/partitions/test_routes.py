from datetime import date, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from flowstudio.projects.flowfile.dumping import dump
from flowstudio.projects.flows import load
from tests.partitions.flows import (
    D1,
    D2,
    D3,
    D4,
    activities,
    by,
    files,
    flow,
    partitions,
    plan,
    redispatch,
    sql,
)


def test_the_list_has_what_exists_and_what_can_be_built(daily):
    daily.build("running", partitions=f"{D1}/{D2}")
    daily.write(f"in/{D2}.csv", "n\n20\n")
    listed = daily.get("items/running/partitions/")
    assert listed["last_spec"] == f"{D1}/{D2}"
    fields = ("values", "exists", "state", "reason", "rows")
    assert [[each[field] for field in fields] for each in listed["partitions"]] == [
        [[D1], True, "up_to_date", None, 1],
        [[D2], True, "outdated", "source_changed", 1],
        [[D3], False, "never_built", "never_built", None],
    ]
    state = daily.state("running")
    assert (state["state"], state["rows"], state["partitions"]["outdated"]) == ("outdated", 2, 1)
    assert partitions(daily, "total") == {None: "never_built"}


def test_rows_and_exports_take_a_spec(daily):
    daily.build()
    assert daily.rows("running", partitions=f"{D3},{D1}") == [[D1, "1"], [D3, "7"]]
    assert daily.get("items/running/rows/", partitions="*", limit=0)["total"] == 3
    assert daily.export("sales", "csv", partitions=D2).decode().split() == ["n,day", f"2,{D2}"]


@pytest.mark.parametrize("route", ["rows", "export"])
@pytest.mark.parametrize(
    ("item", "query", "status", "words"),
    [
        ("running", {"partitions": f"{D1}/{D2}"}, 422, f"has no partition {D2}. Build it first"),
        ("sales", {"partitions": D4}, 422, f"has no partition {D4}"),
        ("running", {"partitions": "2024-02-30"}, 400, "no day 2024-02-30"),
        ("running", {"partitions": "0001-01-01/9999-01-01"}, 400, "the limit is"),
        ("running", {"partitions": D1, "version": 1}, 400, "one or the other"),
        ("total", {"partitions": D1}, 400, "total is not partitioned"),
    ],
)
def test_reading_what_is_not_there_is_an_error(daily, route, item, query, status, words):
    daily.build("running", partitions=D1)
    assert words in str(daily.get(f"items/{item}/{route}/", status, **query))


def test_partitions_that_were_built_under_other_schemas_read_alike(daily):
    daily.build("running", partitions=f"{D1},{D3}")
    query = "select 'new' as note, ${partition.day} as day from sales limit 1"
    daily.update("compute_running", settings={"query": query})
    daily.build("running", partitions=D2, update_schemas=True)
    page = daily.get("items/running/rows/")
    assert page["rows"] == [[None, D1], ["new", D2], [None, D3]]
    assert ["lacks note" in each for each in page["warnings"]] == [True]


def test_each_partition_has_its_own_versions(daily):
    daily.build()
    daily.write(f"in/{D3}.csv", "n\n40\n")
    daily.build()
    assert daily.get("items/running/versions/")["total"] == 4
    versions = daily.get("items/running/versions/", partition=D3)["versions"]
    assert [daily.rows("running", version=each["id"]) for each in versions] == [
        [[D3, "43"]],
        [[D3, "7"]],
    ]


def test_clearing_some_partitions_keeps_the_others(daily):
    daily.build()
    daily.post("items/running/clear/", {"orphans": True}, 204)
    for spec in ("2024-02-30", ""):
        daily.post("items/running/clear/", {"partitions": spec}, 400)
    daily.post("items/sales/clear/", {"partitions": D1}, 400)
    assert daily.outdated() == {}
    daily.post("items/running/clear/", {"partitions": f"{D2}/{D4}"}, 204)
    assert daily.rows("running") == [[D1, "1"]]
    assert [*activities(daily.build()).values()] == ["done", "done", "skipped"]
    daily.update("running", rebuild="protected")
    daily.post("items/running/clear/", {"partitions": D1}, 400)


def test_two_jobs_build_each_partition_once(daily):
    first = daily.start("running", partitions=f"{D1}/{D2}")
    second = daily.start("running", partitions=f"{D2}/{D3}")
    jobs = [daily.finish(first), daily.finish(second)]
    assert sorted(activities(each)[f"running {D2}"] for each in jobs) == ["done", "skipped"]
    assert daily.get("items/running/versions/")["total"] == 3


def test_the_flow_file_keeps_all_about_partitions(studio):
    studio.write("in/a/2024.csv", "n\n1\n")
    code = "def reads(partition):\n    return 'a'\n"
    dependencies = {
        "year": {"function": "time_range", "from": 2024, "to": "0 years"},
        "shop": {"function": "python", "code": code},
    }
    source = files("in", pattern="%{shop}/%Y.csv", marker="in/%{shop}/_%Y")
    studio.folder = studio.folder / "100%"
    studio.folder.mkdir()
    (studio.folder.parent / "in").rename(studio.folder / "in")
    studio.apply(
        flow(
            sales=source | by("shop", "year", missing_as_empty=True),
            total=sql("from sales", "sales", sales=dependencies),
            dealt=redispatch("total") | by({"name": "store", "column": "shop"}),
        )
    )
    before = studio.nodes()
    assert before["compute_total"]["dependencies"][studio.id("sales")]["year"]["from"] == "2024"
    assert studio.apply(dump("shop", load(studio.project).flow)) is None
    assert studio.nodes() == before
    studio.update("compute_total", dependencies={})
    studio.build()
    studio.write("in/a/_2024", "")
    assert studio.outdated()["total"] == "source_changed"


def test_queries_do_not_grow_with_the_partitions(studio):
    def counts(length):
        days = [date(2024, 1, 1) + timedelta(n) for n in range(length)]
        studio.write("all.csv", "day,n\n" + "".join(f"{day},1\n" for day in days))
        for day in days:
            studio.write(f"in/{day}.csv", "n\n1\n")
        studio.apply(
            flow(
                all=files("all.csv"),
                dealt=redispatch("all") | by("day"),
                cut=files("all.csv") | by("day"),
                found=files("in", pattern="%{day}.csv") | by("day"),
                joined=sql("select n from found", "dealt", "cut", "found") | by("day"),
            )
        )
        studio.build()
        found = []
        for request in (
            lambda: studio.get("states/"),
            lambda: plan(studio, "joined", partitions="*", mode="upstream-all"),
            *(lambda name=name: partitions(studio, name) for name in ("joined", "found", "cut")),
            *(lambda name=name: studio.rows(name) for name in ("joined", "found", "cut")),
            lambda: studio.start("joined", partitions="*", mode="only"),
        ):
            with CaptureQueriesContext(connection) as queries:
                request()
            found.append(len(queries))
        return found

    few = counts(10)
    assert counts(20) == few
