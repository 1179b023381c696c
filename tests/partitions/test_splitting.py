"""Every row lands in exactly one partition, by column and by redispatch."""

from datetime import UTC, datetime, timedelta
from itertools import count
from zoneinfo import ZoneInfo

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from flowstudio.core.partitions.periods import PERIODS
from tests.partitions.flows import by, files, flow, partitions, redispatch

# Each zone with a moment, in UTC, at which something happens to its calendar or its clocks.
EDGES = [
    ("UTC", "2024-02-29T00:00"),
    ("Asia/Kathmandu", "2024-02-29T18:15"),
    ("Asia/Tokyo", "2100-02-28T15:00"),
    ("America/Los_Angeles", "2024-01-01T08:00"),
    ("Europe/Berlin", "2024-03-31T01:00"),
    ("Europe/Berlin", "2021-10-31T01:00"),
    ("America/Sao_Paulo", "2018-11-04T03:00"),
    ("America/Havana", "2020-11-01T05:00"),
    ("America/St_Johns", "2009-11-01T02:31"),
    ("Australia/Lord_Howe", "2024-04-06T15:00"),
    ("Pacific/Apia", "2011-12-30T10:00"),
    ("Europe/London", "1969-12-31T23:00"),
]
HOUR = 3_600_000_000
NEAR = [None, -HOUR, -1, 0, HOUR - 1, HOUR]
MICROSECONDS = st.sampled_from(NEAR) | st.integers(-30 * HOUR, 30 * HOUR)


def id_of(moment, period):
    if moment is None:
        return "\\N"
    numbers = (moment.year, moment.month, moment.day, moment.hour)[: PERIODS.index(period) + 1]
    return "-".join(f"{each:02}" for each in numbers)


def at_every_edge(test):
    for edge in EDGES:
        test = example(edge, "hour", NEAR, True)(test)
    return test


def test_every_row_lands_in_the_partition_of_its_local_time(studio):
    numbers = count()

    @settings(
        derandomize=True,
        max_examples=20,
        deadline=None,
        database=None,
        suppress_health_check=[HealthCheck.too_slow],
    )
    @at_every_edge
    @given(
        st.sampled_from(EDGES),
        st.sampled_from(PERIODS),
        st.lists(MICROSECONDS, min_size=3, max_size=8),
        st.sampled_from([True, True, False]),
    )
    def check(edge, period, offsets, zoned):
        middle = datetime.fromisoformat(edge[1]).replace(tzinfo=UTC)
        moments = [None if e is None else middle + timedelta(microseconds=e) for e in offsets]
        expected = {}
        for number, moment in enumerate(moments):
            local = moment.astimezone(ZoneInfo(edge[0])) if moment and zoned else moment
            expected.setdefault(id_of(local, period), []).append(str(number))
        times = pa.array(moments, pa.timestamp("us", "UTC" if zoned else None))
        path = studio.folder / f"{next(numbers)}.parquet"
        pq.write_table(pa.table({"n": range(len(moments)), "at": times}), path)
        split = by({"name": "time", "period": period, "column": "at"})
        whole = files(path.name)
        studio.apply(
            flow(
                {"timezone": edge[0]}, cut=whole | split, all=whole, dealt=redispatch("all") | split
            )
        )
        studio.build("dealt")
        for item in ("cut", "dealt"):
            assert partitions(studio, item, "rows") == {k: len(v) for k, v in expected.items()}
            in_order = [number for key in sorted(expected) for number in expected[key]]
            assert [row[0] for row in studio.rows(item)] == in_order
        studio.delete("")

    check()


def test_a_large_split_keeps_the_order_of_rows(studio):
    rows = range(300_000)
    table = pa.table({"n": rows, "shop": [f"s{n % 3}" for n in rows]})
    pq.write_table(table, studio.folder / "all.parquet", row_group_size=20_000)
    studio.apply(flow(cut=files("all.parquet") | by("shop")))
    found = pq.read_table(pa.BufferReader(studio.export("cut", "parquet", partitions="s1")))
    assert found["n"].to_pylist() == [*rows[1::3]]


@pytest.mark.parametrize(
    ("cells", "period", "expected"),
    [
        ("2024-01-31 2024-02-01 2024-02-29", "month", {"2024-01": 1, "2024-02": 2}),
        ("2024-01 2023-12", "year", {"2023": 1, "2024": 1}),
        ("2024 2024", "year", {"2024": 2}),
        ("2024-01-31 2024-01-31", None, {"2024-01-31": 2}),
        ("007 7", None, {"007": 1, "7": 1}),
    ],
)
def test_other_columns_that_tell_a_partition(studio, cells, period, expected):
    studio.write("all.csv", "key,n\n" + "".join(f"{each},1\n" for each in cells.split()))
    studio.apply(flow(cut=files("all.csv") | by({"name": "key", "period": period})))
    assert partitions(studio, "cut", "rows") == expected


@pytest.mark.parametrize(
    ("header", "cell", "period", "words"),
    [
        ("keys", "1", None, 'There is no column "key" to split into the dimension key. Did you'),
        ("key", "2024-01-31", "hour", "of type date, which does not tell the hour"),
        ("key", "soon", "day", '"soon" does not name a period'),
        ("key", "2024-01", "day", '"2024-01" does not name a period'),
        ("key", "2024-13", "month", "the calendar has no month 2024-13"),
        ("key", "2024-25", "year", '"2024-25" does not name a period like 2020'),
    ],
)
def test_a_column_that_does_not_tell_the_partition_is_an_error(studio, header, cell, period, words):
    studio.write("all.csv", f"{header},n\n{cell},1\n")
    studio.apply(flow(cut=files("all.csv") | by({"name": "key", "period": period})))
    state = studio.state("cut")
    assert state["state"] == "broken"
    assert words in state["explanation"]
