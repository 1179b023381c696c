"""The recipe `write_table`, on a real PostgreSQL and on SQLite."""

import json
from datetime import UTC, date, datetime, time
from decimal import Decimal

import pytest

from flowstudio.jobs import transitions
from flowstudio.jobs.models import Job
from flowstudio.storage.databases import writing

AWKWARD = 'Odd "%s" :x ?;'
QUOTED = '"' + AWKWARD.replace('"', '""') + '"'


def set_up(studio, query, dimensions=(), timezone="UTC", **settings):
    parts = {"partitioning": {"dimensions": dimensions}} if dimensions else {}
    settings = {"connection": "warehouse", "table": "sales"} | settings
    recipes = {
        "make": {"type": "sql", "inputs": [], "outputs": ["rows"], "settings": {"query": query}},
        "hand": {
            "type": "write_table",
            "inputs": ["rows"],
            "outputs": ["out"],
            "settings": settings,
        },
    }
    project = {"format": 1, "key": "shop", "timezone": timezone, "variables": {"stage": "dev"}}
    datasets = {"rows": parts, "out": parts}
    studio.apply(json.dumps(project | {"datasets": datasets, "recipes": recipes}))


def write(studio, query, partitions=None, ending="done", **settings):
    set_up(studio, query, **settings)
    job = studio.build("out", partitions=partitions, ending=ending, update_schemas=True)
    return job["message"] or " ".join(w for each in job["activities"] for w in each["warnings"])


@pytest.fixture
def target(database):
    database.register(allow_writes=True)
    return database


EVERY_TYPE = r"""
select 9223372036854775807 as i, 0.1::double as f, 12345678901234567890.123::decimal(38,3) as d,
  1.25::decimal(4,2) as small, '007' as s, true as b, date '2024-02-29' as day,
  time '18:30:00.000001' as t, timestamp '2024-02-29 18:30:00.5' as moment,
  timestamptz '2024-02-29 18:30:00+01' as zoned, '\x00\xFF'::blob as bytes, [{a: 1}] as nested
union all select null, null, null, null, null, null, null, null, null, null, null, null
"""


def test_postgresql_gets_every_type_exactly(studio, postgres):
    postgres.register(allow_writes=True)
    for query in (EVERY_TYPE, f"{EVERY_TYPE} -- and into the table that is there now"):
        assert write(studio, query, timezone="Asia/Kolkata") == ""
        assert postgres.run("select * from sales") == [
            (
                *(
                    2**63 - 1,
                    0.1,
                    Decimal("12345678901234567890.123"),
                    Decimal("1.25"),
                    "007",
                    True,
                ),
                *(date(2024, 2, 29), time(18, 30, 0, 1), datetime(2024, 2, 29, 18, 30, 0, 500_000)),
                *(datetime(2024, 2, 29, 17, 30, tzinfo=UTC), b"\x00\xff", [{"a": 1}]),
            ),
            (None,) * 12,
        ]


def test_postgresql_gets_unusual_floats_and_dates(studio, postgres):
    postgres.register(allow_writes=True)
    values = "('nan', 'infinity'), ('-inf', '0044-03-15 (BC)'), ('1e-300', '12000-01-01')"
    write(studio, f"select f::double as f, d::date as d from (values {values}) t(f, d)")
    assert postgres.run("select f::text, d::text from sales") == [
        ("NaN", "infinity"),
        ("-Infinity", "0044-03-15 BC"),
        ("1e-300", "12000-01-01"),
    ]


def test_sqlite_gets_as_text_what_it_would_round(studio, sqlite):
    sqlite.register(allow_writes=True)
    for query in (EVERY_TYPE, f"{EVERY_TYPE} -- and into the table that is there now"):
        assert write(studio, query, timezone="Asia/Kolkata") == ""
        assert sqlite.run("select * from sales") == [
            (
                *(2**63 - 1, 0.1, "12345678901234567890.123", 1.25, "007", 1, "2024-02-29"),
                *("18:30:00.000001", "2024-02-29 18:30:00.5", "2024-02-29 17:30:00+00:00"),
                *(b"\x00\xff", '[{"a": 1}]'),
            ),
            (None,) * 12,
        ]
    sqlite.run("drop table sales")
    assert "has NaN" in write(studio, "select 'nan'::double as f", ending="failed")


def test_names_and_values_stay_text(studio, target):
    texts = ["", "\\.", "\\N", 'a,"b"\r\nc', "'); drop table x; --", "größe"]
    listed = ", ".join("'" + each.replace("'", "''") + "'" for each in texts)
    for suffix in ("", " -- again"):
        write(studio, f"select unnest([{listed}]) as {QUOTED}{suffix}", table=AWKWARD + "${stage}")
    assert target.run(f'select {QUOTED} from {QUOTED[:-1]}dev"') == [(each,) for each in texts]


def test_the_rows_are_replaced_and_the_table_stays(studio, target):
    target.run("create table sales (note text default 'new', N integer primary key)")
    target.run("create view recent as select * from sales")
    target.run("insert into sales values ('old', 9)")
    assert "no values for note" in write(studio, "select 1 as n")
    assert target.run("select * from recent") == [("new", 1)]
    assert (studio.rows("out"), studio.build("out")["activities"]) == ([["1"]], [])


def test_a_failure_halfway_leaves_the_table_and_the_dataset_as_they_were(studio, target):
    target.run("create table sales (n integer check (n < 7000))")
    write(studio, "select 1 as n")
    assert "warehouse: " in write(studio, "select range as n from range(8000)", ending="failed")
    assert (target.run("select * from sales"), studio.rows("out")) == ([(1,)], [["1"]])
    assert studio.stray_files() == set()


def test_an_abort_before_the_commit_takes_all_back(studio, target, monkeypatch):
    write(studio, "select 1 as n")
    load = writing.load

    def load_and_abort(*arguments):
        load(*arguments)
        transitions.abort(Job.objects.latest("id"), "ada")

    monkeypatch.setattr(writing, "load", load_and_abort)
    write(studio, "select 'x' as other", alter_table=True, ending="aborted")
    assert target.run("select n from sales") == [(1,)]


@pytest.mark.parametrize(
    ("column", "value"),
    [("integer", "2.5::double"), ("numeric(9,1)", "2.25"), ("integer", "'007'"), ("date", "now()")],
)
def test_a_column_that_could_round_is_refused_unless_it_may_be_altered(
    studio, target, column, value
):
    target.run(f"create table sales (n {column})")
    assert "does not hold" in write(studio, f"select {value} as n", ending="failed")
    assert "made anew" in write(studio, f"select {value} as n", alter_table=True)


DAY, REGION = {"name": "day", "period": "day"}, {"name": "region"}


def test_a_partition_replaces_only_its_own_rows(studio, target):
    query = "select {} as n, '${{partition.day}}'::date + interval 23 hour as day"
    both = {"dimensions": [DAY, REGION]}
    write(studio, query.format(1), r"2024-01-01/2024-01-02|o'x/\N", **both)
    write(studio, query.format(2), r"2024-01-01|\N,2024-01-02|o'x", **both)
    found = target.run("select cast(day as text), region, n from sales")
    assert {(day[:10], region): n for day, region, n in found} == {
        ("2024-01-01", "o'x"): 1,
        ("2024-01-01", None): 2,
        ("2024-01-02", "o'x"): 2,
        ("2024-01-02", None): 1,
    }
    assert len(found) == 4


def test_zoned_moments_go_by_the_projects_clock(studio, target):
    query = "select {} as n, unnest(['2024-10-27 00:30Z', '2024-10-27 01:30Z'])::timestamptz as at_"
    hours = {"dimensions": [{"name": "at_", "period": "hour"}], "timezone": "Europe/Berlin"}
    for n in (1, 2):
        write(studio, query.format(n), "2024-10-27-02", **hours)
    assert target.run("select n from sales") == [(2,), (2,)]


def test_rows_of_another_partition_are_refused(studio, target):
    said = write(studio, "select 7 as region", "07", "failed", dimensions=[REGION])
    assert 'partition 07 has "7" in region' in said
    write(studio, "select 7 as region", "7", dimensions=[REGION])
    assert target.run("select * from sales") == [(7,)]


def test_a_partition_adds_columns_and_never_drops_the_table(studio, target):
    regions = {"dimensions": [REGION]}
    write(studio, "select 1 as n", "a", **regions)
    wider = f"select 2 as n, 3 as {QUOTED}"
    assert "it has no column Odd" in write(studio, wider, "b", "failed", **regions)
    assert "gained Odd" in write(studio, wider, "b", alter_table=True, **regions)
    said = write(studio, "select 'x' as n", "c", "failed", alter_table=True, **regions)
    assert "does not hold string" in said
    assert target.run("select * from sales order by n") == [(1, "a", None), (2, "b", 3)]


def test_a_collation_that_mixes_partitions_is_refused(studio, sqlite):
    sqlite.register(allow_writes=True)
    sqlite.run("create table sales (n integer, region text collate nocase)")
    write(studio, "select 1 as n", "fr", dimensions=[REGION])
    assert 'takes "fr" for "FR"' in write(
        studio, "select 1 as n", "FR", "failed", dimensions=[REGION]
    )


def test_postgresql_has_namespaces_and_short_names(studio, postgres):
    postgres.register(allow_writes=True)
    postgres.run(f'create schema "{postgres.user} X"')
    write(studio, "select 1 as n", namespace=f"{postgres.user} X")
    assert postgres.run(f'select * from "{postgres.user} X".sales') == [(1,)]
    assert "63 bytes" in write(studio, "select 1 as n", table="ä" * 32, ending="failed")


def test_nothing_is_written_when_turned_off_or_not_allowed(studio, sqlite):
    assert "no connection" in write(studio, "select 1 as n", ending="failed")
    sqlite.register()
    assert "turned off" in write(studio, "select 1 as n", write=False)
    assert studio.rows("out") == [["1"]]
    assert "can allow writes" in write(studio, "select 1 as n", ending="failed")
    assert sqlite.run("select name from sqlite_master") == []
