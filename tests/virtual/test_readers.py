"""All that reads a dataset reads a virtual one."""

import os

import pytest

from flowstudio.sdk import UserError, open_project
from flowstudio.storage import passing
from tests.archives.helpers import imported, within
from tests.models.conftest import Lab
from tests.partitions.flows import sql
from tests.schemas.propagating import Panel
from tests.studio import outcomes
from tests.virtual.flows import VIRTUAL, column, python, set_up, visual

BEHIND = {
    "kept": sql("from src", "src"),
    "v": sql("select x * 10 as x, y from kept", "kept") | VIRTUAL,
}


def test_explore_says_what_to_build_and_then_follows_the_inputs(studio):
    set_up(studio, **BEHIND)
    message = studio.post("items/v/search/", {}, 422)["message"]
    assert message == "v is virtual, and is computed from kept, which is not built. Build it first."
    studio.build("v")
    found = studio.post("items/v/search/", {"search": "a", "sort": "x", "descending": True})
    assert (found["rows"], found["total"]) == ([["30", "a"], ["10", "a"]], 3)
    assert studio.post("items/v/statistics/", {"columns": ["x"]})["stamp"] == found["stamp"]
    assert studio.export("v", "csv").split() == [b"x,y", b"10,a", b"20,b", b"30,a"]
    studio.write("src.csv", "x,y\n9,z\n")
    studio.build("v")
    later = studio.post("items/v/search/")
    assert (later["rows"], later["stamp"] == found["stamp"]) == ([["90", "z"]], False)
    assert len(studio.stray_files()) == 4
    for path in studio.stray_files():
        os.utime(path, (0, 0))
    passing.sweep(studio.project.store)
    assert (studio.stray_files(), column(studio, "v")) == (set(), ["90"])


def test_a_notebook_reads_it_and_cannot_write_it(studio):
    set_up(studio, **BEHIND)
    studio.build("v")
    dataset = open_project("shop").dataset("v")
    table = dataset.to_arrow()
    assert table["x"].to_pylist() == [10, 20, 30]
    with pytest.raises(UserError, match="v is virtual"):
        dataset.write(table)


def test_code_and_an_export_read_it_and_leave_no_file(studio):
    set_up(studio, **BEHIND, out=python("outputs['out'].write(inputs['v'].to_arrow())", "v"))
    folder = {"kind": "folder", "id": "f", "name": "files"}
    links = {"inputs": [{"item": studio.id("v"), "alias": "v"}], "outputs": ["f"]}
    export = {"kind": "recipe", "id": "e", "name": "send", "type": "export", **links}
    studio.change({"op": "add", "node": folder}, {"op": "add", "node": export})
    studio.build()
    assert column(studio, "out") == ["10", "20", "30"]
    assert open_project("shop").folder("files").read_bytes("v.csv").split()[1] == b"10,a"
    assert [*(studio.project.store.versions / passing.FOLDER).iterdir()] == []


def test_a_model_learns_from_one_and_scores_one(studio):
    file = (lab := Lab(studio)).flow()
    file["datasets"]["v"] = VIRTUAL
    file["recipes"]["pass"] = {"type": "sync", "inputs": ["known"], "outputs": ["v"]}
    file["recipes"]["learn"]["inputs"] = ["v"]
    file["recipes"]["predict"]["inputs"] = ["v", "model"]
    lab.apply(file)
    assert outcomes(studio.build("model", "scored"), "folded") == {"model": ["v"], "scored": ["v"]}
    assert lab.column()[:3] == ["plum", "pear", "melon"]
    assert outcomes(studio.build("quality")) == {"quality": "done"}


def test_a_check_waits_for_what_lies_behind_its_other_dataset(studio):
    check = {"type": "present_in", "columns": ["y"], "dataset": "v"}
    set_up(studio, **BEHIND, a=sql("from src", "src") | {"checks": [check]})
    assert outcomes(job := studio.job(studio.start())) == {"kept": "queued", "a": "waiting"}
    assert studio.finish(job)["state"] == "done"
    assert studio.state("a")["data_checks"]["state"] == "passed"
    studio.update("compute_v", settings={"query": "select x, y from kept where y = 'b'"})
    assert studio.state("a")["data_checks"]["state"] == "unchecked"
    studio.build("a", mode="only", ending="failed")
    studio.post("undo/")
    assert studio.state("a")["state"] == "up_to_date"


def test_a_preview_computes_it_however_long_the_chain(studio):
    chain = {f"n{n}": sql(f"from n{n - 1}", f"n{n - 1}") | VIRTUAL for n in range(1, 25)}
    set_up(studio, n0=sql("select x from src", "src") | VIRTUAL, **chain)
    for name in ("n1", "n24"):
        inputs = [{"item": studio.id(name), "alias": "t"}]
        preview = studio.post("recipe-preview/", {"type": "sync", "inputs": inputs, "settings": {}})
        assert preview["rows"] == [["1"], ["2"], ["3"]], preview


def test_a_pivots_values_are_checked_and_refreshed_through_it(studio):
    counted = {"keys": ["x"], "column": "y", "aggregates": [{"function": "count"}]}
    set_up(studio, **BEHIND, wide=visual("pivot", "v", values=["a"], **counted))
    studio.build("v")
    [finding] = studio.post("consistency-check/", {"slow": True})["findings"]
    assert finding["kind"] == "recipe_schema"
    studio.write("src.csv", "x,y,z\n1,a,0\n2,c,0\n")
    Panel(studio).accept("compute_kept", "compute_v", "compute_wide")
    assert studio.nodes()["compute_wide"]["settings"]["values"] == ["a", "c"]


def test_an_archive_keeps_its_readers_up_to_date(studio):
    set_up(studio, **BEHIND, out=sql("select x from v", "v"))
    studio.update("kept", rebuild="explicit")
    studio.build("kept", "out")
    imported(studio, "moved")
    moved = within(studio, "moved")
    assert (moved.state("v")["state"], moved.state("out")["state"]) == ("virtual", "up_to_date")
    assert column(moved, "v") == ["10", "20", "30"]
