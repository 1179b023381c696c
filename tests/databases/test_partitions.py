"""A source in a database is split by columns, and one partition is asked for alone."""

import pytest

from flowstudio.administration.models import Connection
from flowstudio.storage.databases.reading.relation import Relation
from tests.databases.sources import apply_source, keep_no_answers, partitions

MOMENTS = [
    "2024-10-26 21:59:59+00",
    "2024-10-26 22:00:00+00",
    "2024-10-27 00:30:00+00",  # Berlin has 02:30 twice.
    "2024-10-27 01:30:00+00",
    "2024-10-28 07:59:00+09",
    "9999-12-31 12:00:00+00",
    None,
]


@pytest.fixture(autouse=True)
def _patient(monkeypatch):
    keep_no_answers(monkeypatch)


@pytest.fixture
def fetched(monkeypatch):
    """How many rows each statement brought from the database."""
    counts, run = [], Relation.run

    def counting(self, statement, *, streamed=False):
        if streamed:
            counts.append(len(run(self, statement).all()))
        return run(self, statement, streamed=streamed)

    monkeypatch.setattr(Relation, "run", counting)
    return counts


def fill(database, column, values):
    if not Connection.objects.exists():
        database.register()
    database.run("drop table if exists t")
    database.run(f"create table t (id integer, v {column})")
    mark = "%s" if database.password else "?"
    for row in enumerate(values):
        database.run(f"insert into t values ({mark}, {mark})", *row)


def ids_by_partition(studio):
    """Each is read alone, and then all at once."""
    counts = partitions(studio)
    found = {key: [int(r[0]) for r in studio.rows("orders", partitions=key)] for key in counts}
    assert {key: len(each) for key, each in found.items()} == counts
    studio.post("items/orders/refresh/", status=204)
    assert [int(r[0]) for r in studio.rows("orders")] == [n for k in found.values() for n in k]
    return found


def test_zoned_times_are_cut_in_the_projects_zone(studio, database):
    fill(database, "timestamptz", MOMENTS)

    def by(period):
        dimensions = [{"name": "v", "period": period}]
        apply_source(studio, {"table": "t"}, dimensions=dimensions, timezone="Europe/Berlin")
        return ids_by_partition(studio)

    assert by("day") == {
        "2024-10-26": [0],
        "2024-10-27": [1, 2, 3, 4],
        "9999-12-31": [5],
        "\\N": [6],
    }
    assert by("hour")["2024-10-27-02"] == [2, 3]


# A column's type, the period, its values, and the rows of each partition.
SPLITS = [
    ("date", "year", ["2023-12-31", "2024-01-01", "2024-12-31"], {"2023": [0], "2024": [1, 2]}),
    (
        "timestamp",
        "month",
        ["2024-01-31 23:59", "2024-02-01"],
        {"2024-01": [0], "2024-02": [1]},
    ),
    ("text", "month", ["2024-01", "2024-02-03"], {"2024-01": [0], "2024-02": [1]}),
    ("integer", None, [7, -1, 7], {"-1": [1], "7": [0, 2]}),
    ("boolean", None, [True, False], {"false": [1], "true": [0]}),
    ("text", None, ["a/b'%", "", None], {"\\E": [1], "\\N": [2], "a\\/b'%": [0]}),
]


def test_a_partition_brings_only_its_own_rows(studio, database, fetched):
    for column, period, values, expected in SPLITS:
        fill(database, column, values)
        schema = [
            {"name": "id", "type": "integer"},
            {"name": "v", "type": column.replace("text", "string")},
        ]
        dimensions = [{"name": "v", "period": period}]
        apply_source(studio, {"table": "t"}, dimensions=dimensions, schema=schema, copies=())
        for key, ids in expected.items():
            assert [int(row[0]) for row in studio.rows("orders", partitions=key)] == ids
            assert fetched[-1] == len(ids)
        assert [*partitions(studio)] == [*expected]


def test_several_partitions_are_read_in_one_query(studio, database, fetched):
    fill(database, "integer", [1, 2, 3, 1])
    apply_source(studio, {"table": "t"}, dimensions=[{"name": "v"}], copies=())
    assert [row[1] for row in studio.rows("orders", partitions="1/3")] == ["1", "1", "3"]
    assert fetched[-1] == 3


def test_letter_case_counts_whatever_the_collation(studio, database):
    if database.password:
        database.run(
            "create collation nocase "
            "(provider = icu, locale = 'und-u-ks-level2', deterministic = false)"
        )
    fill(database, "text collate nocase", ["fr", "FR", "fr"])
    apply_source(studio, {"table": "t"}, dimensions=[{"name": "v"}])
    assert ids_by_partition(studio) == {"FR": [1], "fr": [0, 2]}


def test_sqlite_values_of_any_type_land_where_their_text_says(studio, sqlite):
    fill(sqlite, "", [1, "1", 1.0, "x", b"x", 2, 3, 4])
    schema = [{"name": "id", "type": "integer"}, {"name": "v", "type": "string"}]
    apply_source(studio, {"table": "t"}, dimensions=[{"name": "v"}], schema=schema)
    expected = {"1": [0, 1], "1.0": [2], "2": [5], "3": [6], "4": [7], "x": [3, 4]}
    assert {key: sorted(each) for key, each in ids_by_partition(studio).items()} == expected


def test_a_probe_that_names_the_partition_outdates_it_alone(studio, database):
    fill(database, "date", ["2024-01-01", "2024-01-02"])
    source = {
        "query": "select * from t",
        "probe": "select max(id) from t where v = ${partition.day}",
    }
    dimensions = [{"name": "day", "period": "day", "column": "v"}]
    apply_source(studio, source, dimensions=dimensions)
    studio.build("copy", partitions="*")
    database.run("insert into t values (5, '2024-01-02'), (6, '2024-01-03')")
    job = studio.build("copy", partitions="*")
    assert {each["partition"]: each["reason"] for each in job["activities"]} == {
        "2024-01-02": "source_changed",
        "2024-01-03": "never_built",
    }
    assert sorted(row[0] for row in studio.rows("copy")) == ["0", "1", "5", "6"]
    assert "2024-01-04" in studio.start("copy", partitions="2024-01-04", status=400)["message"]

    draft = {"item": "orders", "partitioning": {"dimensions": dimensions}}
    trial = studio.post("partitioning-preview/", draft | {"suggest": True})
    assert (trial["total"], trial["suggestions"][0]["label"]) == (3, "By day of v")
    source = studio.nodes()["orders"]["source"]
    assert studio.post("probe-preview/", draft | {"source": source}) == {
        "partition": "2024-01-03",
        "rows": [["6"]],
    }
