"""Partitioned virtual datasets."""

import pytest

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
from tests.virtual.flows import VIRTUAL, column, refusal, set_up


@pytest.fixture
def daily(studio):
    """sales → sums since the month's start, virtual → each with the day before. Not built."""
    for day, amount in ((D1, 1), (D2, 2), (D3, 4)):
        studio.write(f"in/{day}.csv", f"n\n{amount}\n")
    since = {"day": {"function": "since_month_start"}}
    two = {"day": {"function": "time_range", "from": "1 day", "to": "0 days"}}
    query = "select sum(n)::bigint as n, ${partition.day} as day from sales"
    studio.apply(
        flow(
            sales=files("in", pattern="%Y-%M-%D.csv") | by("day"),
            running=sql(query, "sales", sales=since) | by("day") | VIRTUAL,
            pairs=sql("from running", "running", running=two) | by("day"),
            total=sql("select n from running", "running"),
        )
    )
    return studio


def test_dependencies_on_both_sides_compose(daily):
    job = daily.build("pairs", "total", partitions="*")
    assert [*activities(job)] == [f"pairs {D2}", f"pairs {D3}", "total"]
    assert daily.rows("pairs", partitions=D3) == [["3", D2], ["7", D3]]
    assert column(daily, "total") == column(daily, "running") == ["1", "3", "7"]
    assert column(daily, "running", partitions=D2) == ["3"]
    found = daily.post("items/running/search/", {"sort": "n", "descending": True})
    assert (found["rows"][0], found["partitions"]) == (["7", D3], [D3, D2, D1])
    assert partitions(daily, "running") == dict.fromkeys([D1, D2, D3], "virtual")
    assert all(partitions(daily, "running", "exists").values())
    assert daily.state("running")["partitions"]["virtual"] == 3
    daily.write(f"in/{D3}.csv", "n\n40\n")
    job = daily.build("pairs", "total", partitions="*")
    assert activities(job, "reason") == dict.fromkeys([f"pairs {D3}", "total"], "source_changed")
    daily.write(f"in/{D4}.csv", "n\n1\n")
    preview = plan(daily, "sales", mode="downstream", partitions=f"{D3},{D4}")
    assert [*activities(preview)] == [f"pairs {D3}", f"pairs {D4}", "total"]


def test_gaps_are_refused_skipped_or_empty(daily):
    assert f"sales lacks the partition {D4}" in refusal(daily, "pairs", partitions=D4)
    assert D4 in daily.get("items/running/rows/", 422, partitions=D4)["message"]
    preview = plan(daily, "pairs", partitions=f"{D3}/{D4}", skip_missing=True)
    assert ([*activities(preview)], preview["problems"]) == ([f"pairs {D3}"], [])
    daily.update("running", **by("day", missing_as_empty=True))
    daily.build("pairs", partitions=D4)
    assert daily.rows("pairs") == [["7", D3]]


def test_what_was_built_from_data_that_is_gone_is_orphaned(daily):
    daily.build("pairs", partitions="*")
    for day in (D2, D3):
        (daily.folder / f"in/{day}.csv").unlink()
    assert partitions(daily, "pairs")[D3] == "orphaned"


def test_a_python_function_is_asked_for_a_build_and_for_a_look(daily):
    function = {"function": "python", "code": f"def reads(partition): return ['{D3}']"}
    daily.update("compute_running", dependencies={daily.id("sales"): {"day": function}})
    assert column(daily, "running", partitions=D1) == ["4"]
    daily.build("pairs", partitions=D2)
    assert daily.rows("pairs") == [["4", D1], ["4", D2]]
    assert partitions(daily, "pairs")[D2] == "up_to_date"


def test_it_is_planned_after_a_redispatch(studio):
    set_up(
        studio,
        parts=redispatch("src") | by("y"),
        v=sql("select sum(x)::bigint as n from parts", "parts") | by("y") | VIRTUAL,
        out=sql("from v", "v"),
    )
    assert "parts, which is not built" in studio.get("items/v/rows/", 422)["message"]
    assert [*activities(studio.build("out"))] == ["parts", "out"]
    assert column(studio, "out") == ["4", "2"]
