import pytest

from tests.partitions.flows import D1, D2, D3, by, files, flow, sql


@pytest.fixture
def daily(studio):
    """A file for each of three days → their sums since the month's start → a total. Not built."""
    for day, amount in ((D1, 1), (D2, 2), (D3, 4)):
        studio.write(f"in/{day}.csv", f"n\n{amount}\n")
    since = {"day": {"function": "since_month_start"}}
    query = "select ${partition.day} as day, sum(n) as n from sales"
    studio.apply(
        flow(
            sales=files("in", pattern="%Y-%M-%D.csv") | by("day"),
            running=sql(query, "sales", sales=since) | by("day"),
            total=sql("select sum(n) as n from running", "running"),
        )
    )
    return studio
