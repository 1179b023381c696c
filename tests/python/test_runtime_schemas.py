"""Schemas that only a run tells. A recomputing pivot shows most of it without a subprocess."""

import pytest

from flowstudio.jobs import snapshots
from tests.python.conftest import COPY, columns
from tests.studio import outcomes

PIVOT = """
format: 1
key: shop
datasets:
  orders: {source: {type: files, path: orders.csv}}
  wide:
  last:
recipes:
  compute_wide:
    type: pivot
    inputs: [orders]
    outputs: [wide]
    settings:
      {keys: [day], column: city, recompute: true, aggregates: [{function: sum, column: amount}]}
  compute_last: {type: sync, inputs: [wide], outputs: [last]}
"""
DAILY = "partitioning: {dimensions: [{name: day}]}"
BY_DAY = (
    PIVOT.replace("path: orders.csv}}", f"path: days, pattern: '%{{day}}.csv'}}, {DAILY}}}")
    .replace("  wide:\n", f"  wide: {{{DAILY}}}\n")
    .replace("  last:\n", f"  last: {{{DAILY}}}\n")
)


def orders(*cities):
    return "day,city,amount\n" + "".join(f"mon,{city},1\n" for city in cities)


@pytest.fixture
def pivot(studio):
    studio.write("orders.csv", orders("Oslo"))
    studio.apply(PIVOT)
    return studio


def test_one_job_gives_python_and_its_reader_their_first_schemas(coded):
    studio = coded()
    assert (columns(studio, "coded"), columns(studio, "last")) == (None, None)
    state = studio.state("compute_last")
    assert state["state"] == "ok"
    assert "known once compute_coded has run" in state["explanation"]
    job = studio.build("last")
    assert outcomes(job, "message")["coded"] == "Set the schema of coded: id, city, amount."
    assert columns(studio, "last") == ["id", "city", "amount"]
    assert (studio.outdated(), studio.rows("last")) == ({}, studio.rows("orders"))


def test_an_editor_behind_it_says_what_to_do_and_can_save(coded):
    studio = coded(COPY)
    draft = {"type": "sync", "inputs": [{"item": studio.id("last"), "alias": "t"}], "settings": {}}
    assert (
        "once compute_coded has run" in studio.post("recipe-preview/", draft)["problem"]["message"]
    )
    assert studio.post("recipe-preview/", draft | {"rows": False})["problem"] is None


def test_a_mismatch_found_within_the_job_fails_its_activity_unless_it_is_accepted(pivot):
    pivot.build("last")
    pivot.write("orders.csv", orders("Oslo", "Rome"))
    assert pivot.state("wide")["schema_difference"] is None
    job = pivot.build("last", ending="failed")
    assert outcomes(job) == {"wide": "done", "last": "failed"}
    assert all("adds Rome" in each for each in outcomes(job, "message").values())
    assert (pivot.state("wide")["state"], len(columns(pivot, "last"))) == ("up_to_date", 2)

    pivot.write("orders.csv", orders("Bern"))
    pivot.build("last", update_schemas=True)
    assert columns(pivot, "last") == columns(pivot, "wide")
    assert (pivot.outdated(), pivot.rows("last")) == ({}, [["mon", "1"]])


def test_a_worker_that_has_loaded_the_job_sees_the_schema_that_another_found(pivot):
    job = pivot.start("last")
    stale = pivot.project.jobs.get()
    assert snapshots.flow_of(stale).find("wide").columns is None
    pivot.broker.deliver()
    snapshots._load.cache_clear()
    assert snapshots.flow_of(pivot.project.jobs.get()).find("wide").columns
    assert outcomes(pivot.finish(job)) == {"wide": "done", "last": "done"}


def test_a_second_job_skips_what_the_first_has_built_under_a_new_schema(pivot):
    first, second = pivot.start("last"), pivot.start("last")
    assert outcomes(pivot.finish(first))["wide"] == "done"
    assert outcomes(pivot.job(second)) == {"wide": "skipped", "last": "skipped"}
    assert pivot.outdated() == {}


def test_setting_a_schema_is_no_step_of_undo_and_stands_in_the_way_of_none(pivot):
    pivot.build("last")
    assert pivot.get("flow/")["undo"] == "Apply"
    pivot.step("undo")
    assert pivot.nodes() == {}
    pivot.step("redo")
    assert (pivot.state("last")["state"], pivot.outdated()) == ("up_to_date", {})


def test_a_recipe_that_was_replaced_during_the_job_keeps_its_outputs_schema(pivot):
    job = pivot.start("wide")
    pivot.update("compute_wide", type="sync", settings={})
    assert pivot.finish(job)["state"] == "done"
    assert columns(pivot, "wide") == ["day", "city", "amount"]
    assert pivot.outdated()["wide"] == "recipe_changed"


def test_the_preview_has_the_columns_of_the_data(pivot):
    recipe = pivot.nodes()["compute_wide"]
    pivot.build("wide")
    pivot.write("orders.csv", orders("Bern", "Rome"))
    draft = {key: recipe[key] for key in ("id", "type", "inputs", "settings")}
    preview = pivot.post("recipe-preview/", draft)
    assert (len(preview["columns"]), preview["rows"]) == (3, [["mon", "1", "1"]])
    assert preview["updates"] == []


def test_the_partitions_of_one_job_must_agree(studio):
    studio.write("days/a.csv", orders("Oslo"))
    studio.write("days/b.csv", orders("Rome"))
    studio.apply(BY_DAY)
    job = studio.build("wide", partitions="*", ending="failed")
    assert [each["state"] for each in job["activities"]] == ["done", "failed"]
    assert "Compared with a" in job["message"]
    assert "adds Rome" in job["message"]
    assert studio.stray_files() == set()


def test_partitions_without_rows_agree_with_any(studio):
    for day, cities in {"a": (), "b": ("Oslo",), "c": ()}.items():
        studio.write(f"days/{day}.csv", orders(*cities))
    studio.apply(BY_DAY)
    studio.build("wide", partitions="*")
    assert (studio.state("wide")["state"], studio.rows("wide")) == ("up_to_date", [["mon", "1"]])


def test_first_schemas_reach_what_is_planned_after_a_redispatch(studio):
    studio.write("orders.csv", orders("Oslo"))
    studio.apply(
        PIVOT.replace("  last:\n", f"  last: {{{DAILY}}}\n  copy: {{{DAILY}}}\n").replace(
            "outputs: [last]}", "outputs: [last], settings: {redispatch: true}}"
        )
        + "  compute_copy: {type: sync, inputs: [last], outputs: [copy]}\n"
    )
    studio.build("copy", partitions="*")
    assert (studio.outdated(), studio.rows("copy")) == ({}, [["mon", "1"]])
