"""Skipping by column, and the states that go with it."""

import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from flowstudio.projects import facts
from flowstudio.projects.restoring import restore
from tests.studio import outcomes, sql_flow

pytestmark = pytest.mark.django_db

XY = "select 1 as x, 2 as y"


def edit(studio, name, query):
    studio.update(f"compute_{name}", settings={"query": query})


def built(studio, a=XY, **readers):
    studio.apply(sql_flow(a=a, **{name: (query, "a") for name, query in readers.items()}))
    studio.build()


def test_a_job_says_what_it_skipped_and_why(studio):
    built(studio, of_x="select x from a", of_y="select y from a", n="select count(*) n from a")
    edit(studio, "a", "select 1 as x, 3 as y")
    job = studio.build()
    assert outcomes(job) == {"a": "done", "of_x": "skipped", "of_y": "done", "n": "skipped"}
    said = outcomes(job, "message")
    assert said["of_x"] == "Reads only x of a, which did not change"
    assert said["n"] == "Reads only the number of rows of a, which did not change"
    assert studio.build()["activities"] == []

    edit(studio, "a", "select 1 as x, 1 + 2 as y")
    assert (
        outcomes(studio.build(), "message")["of_y"] == "What it reads came out the same as before"
    )


def test_only_readers_of_a_changed_column_are_outdated(studio):
    built(studio, of_x="select x from a", of_y="select y from a", one="select 1 as n from a")
    edit(studio, "a", "select 1 as x, 3 as y")
    studio.build("a")
    assert studio.outdated() == {"of_y": "input_changed"}
    assert studio.state("of_y")["explanation"] == "The data of a changed in the column y"
    edit(studio, "a", f"{XY} union all {XY}")
    studio.build("a")
    assert studio.outdated() == dict.fromkeys(["of_x", "of_y", "one"], "input_changed")
    assert studio.state("of_x")["explanation"] == "The data of a changed"


@pytest.mark.parametrize(
    ("after", "outdated"),
    [
        ("select 1 as x, 'b' as y", []),
        ("select 2 as y, 1 as x", []),
        ("select 1 as x, 2 as y, 0 as z", ["captured"]),
        ("select 1.5 as x, 2 as y", ["of_x", "captured"]),
    ],
)
def test_a_schema_counts_as_far_as_it_is_read(studio, after, outdated):
    built(
        studio,
        of_x="select x from a",
        star="select * from a",
        first_="select #1 as n from a",
        typed="select typeof(y) as t from a",
        captured="select x + 1 as z from a where z > 1",
    )
    edit(studio, "a", after)
    studio.build("a", update_schemas=True)
    assert studio.outdated() == dict.fromkeys(
        {*outdated, "star", "typed", "first_"}, "settings_changed"
    )


def test_a_reader_of_the_only_column_ignores_a_new_one(studio):
    built(studio, "select 1 as x", of_x="select x from a")
    edit(studio, "a", XY)
    assert outcomes(studio.build(update_schemas=True)) == {"a": "done", "of_x": "skipped"}


def test_a_column_that_one_input_gains_can_take_a_name_from_another(studio):
    query = "select (select x from b) as n from a"
    studio.apply(sql_flow(a=XY, b="select 7 as y", c=(query, "a", "b")))
    studio.build()
    edit(studio, "b", "select 7 as y, 9 as x")
    studio.build(update_schemas=True)
    assert studio.rows("c") == [["9"]]


def test_names_that_are_swapped_stand_for_other_values(studio):
    built(studio, of_x="select x from a")
    x, y = studio.nodes()["a"]["schema"]
    swapped = [x | {"name": "y", "stored_as": "x"}, y | {"name": "x", "stored_as": "y"}]
    studio.update("a", schema=swapped, rebuild="explicit")
    assert studio.outdated()["of_x"] == "settings_changed"
    studio.build("of_x")
    assert studio.rows("of_x") == [["2"]]


def test_a_source_column_that_is_not_read_may_change_its_type(studio):
    studio.write("s.csv", "x,y\n1,2\n")
    file = json.loads(sql_flow(of_x=("select x from s", "s"), of_y=("select y from s", "s")))
    file["datasets"]["s"] = {"source": {"type": "files", "path": "s.csv"}}
    studio.apply(json.dumps(file))
    studio.build()
    x, y = studio.nodes()["s"]["schema"]
    studio.update("s", schema=[x, y | {"type": "string"}])
    assert studio.outdated() == {"of_y": "settings_changed"}


def test_a_skip_renews_the_record_and_keeps_the_version(studio, monkeypatch):
    built(studio, of_x="select x from a")
    row = studio.project.partitions.filter(item=studio.id("of_x"))
    before = row.get()
    edit(studio, "a", "select 1 as x, 3 as y")
    studio.build()
    assert row.get().version_id == before.version_id
    assert row.get().record != before.record
    monkeypatch.delattr(facts, "columns_read")
    monkeypatch.delattr(facts, "measures_of")
    assert studio.outdated() == {}
    studio.build(mode="upstream-all")


def test_a_record_without_columns_goes_by_whole_contents(studio):
    built(studio, of_x="select x from a")
    for row in studio.project.partitions.all():
        del row.record["columns"]
        row.save()
    assert studio.outdated() == {}
    edit(studio, "a", "select 1 as x, 3 as y")
    assert outcomes(studio.build())["of_x"] == "done"
    edit(studio, "a", "select 1 as x, 4 as y")
    assert outcomes(studio.build())["of_x"] == "skipped"


def test_a_restored_version_is_never_skipped(studio):
    built(studio, of_x="select x from a")
    first = studio.project.versions.get(item=studio.id("of_x")).pk
    edit(studio, "a", "select 5 as x, 2 as y")
    studio.build()
    restore(studio.project, "of_x", first)
    edit(studio, "a", "select 5 as x, 3 as y")
    assert outcomes(studio.build())["of_x"] == "done"
    assert studio.rows("of_x") == [["5"]]


def test_states_take_one_query_for_all_digests(studio):
    def queries(count):
        sources = {f"a{n}": XY for n in range(count)}
        readers = {f"b{n}": (f"select x from a{n}", f"a{n}") for n in range(count)}
        studio.apply(sql_flow(**sources, **readers))
        studio.build()
        studio.apply(sql_flow(**dict.fromkeys(sources, "select 1 as x, 3 as y"), **readers))
        studio.build(*sources)
        assert studio.outdated() == {}
        with CaptureQueriesContext(connection) as captured:
            studio.get("states/")
        return len(captured)

    assert queries(1) == queries(4)


def test_columns_are_followed_through_virtual_datasets(studio):
    readers = {"of_x": ("select x from w", "w"), "of_y": ("select y from w", "w")}
    folds = {"v": ("select * from a", "a"), "w": ("select * from v where z > 0", "v")}
    studio.apply(sql_flow(a=f"{XY}, 1 as z", **folds, **readers))
    for name in folds:
        studio.update(name, virtual=True)
    studio.build()
    edit(studio, "a", "select 1 as x, 3 as y, 1 as z")
    assert outcomes(studio.build()) == {"a": "done", "of_x": "skipped", "of_y": "done"}
    edit(studio, "a", "select 1 as x, 3 as y, 0 as z")
    studio.build()
    assert studio.rows("of_x") == []
