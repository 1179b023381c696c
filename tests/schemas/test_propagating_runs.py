"""Recipes whose schema takes a build: Python, and both kinds of pivot."""

from datetime import timedelta

import pytest
from django.utils import timezone

from flowstudio.jobs import tasks
from flowstudio.jobs.models import Propagation
from tests.schemas.propagating import (
    SOURCE,
    Panel,
    columns,
    content,
    flow_file,
    pivot,
    python,
    set_up,
    visual,
)
from tests.studio import outcomes

MORE = SOURCE + "4,Bern,1\n"
LISTED = ["Rome", "Oslo"]
OPEN = {"a": visual("sync", "src"), "wide": pivot("a", recompute=True), "z": visual("sync", "wide")}
KEPT = OPEN | {"wide": pivot("a", values=LISTED)}


def test_a_column_passes_python_and_both_pivots_and_one_undo_takes_it_back(studio):
    step = {"type": "pivot", **pivot("a", values=LISTED)["settings"]}
    recipes = {
        "a": python("a", "src"),
        "kept": pivot("a", values=LISTED),
        "prepared": visual("prepare", "a", steps=[step]),
        "behind": pivot("a", recompute=True),
        "z": visual("sync", "behind"),
    }
    set_up(studio, recipes)
    before = content(studio)
    studio.write("src.csv", "id,city,amount,n\n1,Oslo,5,1\n4,Bern,1,1\n")
    panel = Panel(studio)
    assert (panel.statuses["a"], panel.statuses["z"]) == ("needs_run", "blocked")
    assert set(panel.accept(build=True).statuses.values()) == {"updated"}
    assert columns(studio, "a")[-1] == "n"
    assert columns(studio, "kept") == columns(studio, "prepared") == ["id", *LISTED, "Bern"]
    assert columns(studio, "z") == ["id", "Bern", "Oslo"]
    assert studio.outdated() == {}
    studio.post("undo/")
    assert content(studio) == before


def test_what_is_up_to_date_is_not_run(studio):
    set_up(studio, OPEN)
    panel = Panel(studio).accept()
    assert (set(panel.statuses.values()), panel.report["jobs"]) == ({"ok"}, [])


def test_each_option_can_be_turned_off(studio):
    set_up(studio, OPEN | {"kept": pivot("a", values=LISTED)})
    studio.write("src.csv", MORE)
    panel = Panel(studio, options={"rebuild_inputs": False, "rebuild_runtime": False}).accept()
    assert panel.statuses == {"a": "ok", "kept": "ok", "wide": "needs_run", "z": "blocked"}
    assert panel.report["jobs"] == []
    panel.post("options", rebuild_runtime=False)
    assert panel.recipes["kept"]["refreshes"]
    assert (panel.accept().statuses["kept"], panel.statuses["wide"]) == ("updated", "needs_run")


@pytest.mark.parametrize("rebuild", ["explicit", "protected"])
def test_what_is_held_back_is_not_built(studio, rebuild):
    set_up(studio, OPEN | {"b": visual("sync", "src"), "kept": pivot("b", values=LISTED)})
    studio.update("wide", rebuild=rebuild)
    studio.update("b", rebuild=rebuild)
    studio.write("src.csv", MORE)
    panel = Panel(studio).accept()
    assert (panel.statuses["wide"], panel.report["jobs"]) == ("needs_run", [])
    assert panel.recipes["kept"]["remark"].startswith("Its list of values was kept. b is")


def test_a_failed_run_is_broken_while_other_branches_go_on(studio):
    set_up(studio, OPEN | {"few": pivot("a", recompute=True, max_values=2)})
    studio.write("src.csv", MORE)
    panel = Panel(studio).accept(build=True)
    assert (panel.statuses["few"], panel.statuses["z"]) == ("broken", "updated")
    assert "has 3 values" in panel.recipes["few"]["message"]
    assert [panel.recipes["few"]["fault"]["job"]] == panel.report["jobs"]


def test_too_many_values_break_a_kept_list_and_an_empty_one_is_filled(studio):
    recipes = {"few": pivot("src", values=LISTED, max_values=2), "new": pivot("src")}
    set_up(studio, recipes, built=False)
    studio.write("src.csv", MORE)
    panel = Panel(studio)
    assert panel.statuses == {"few": "ok", "new": "needs_run"}
    assert panel.accept().statuses == {"few": "broken", "new": "updated"}
    assert columns(studio, "new") == ["id", "Bern", "Oslo", "Rome"]


@pytest.mark.parametrize("recipes", [OPEN, KEPT])
@pytest.mark.parametrize(("spec", "day", "city"), [(None, 3, "Bern"), ("2020-11-02", 2, "Kyiv")])
def test_it_builds_the_named_partitions_or_the_latest(studio, recipes, spec, day, city):
    for number, name in enumerate(["Oslo", "Kyiv", "Bern"], 1):
        studio.write(f"days/2020-11-0{number}.csv", f"id,city,amount\n1,{name},5\n")
    daily = {"partitioning": {"dimensions": [{"name": "day", "period": "day"}]}}
    source = {"source": {"type": "files", "path": "days", "pattern": "%Y-%M-%D.csv"}}
    studio.apply(flow_file(recipes, src=source | daily, a=daily, wide=daily, z=daily))
    panel = Panel(studio, options={"partitions": spec}).accept(build=True)
    assert (panel.report["built"], columns(studio, "z")[-1]) == (True, city)
    jobs = [studio.job({"id": each}) for each in panel.report["jobs"]]
    assert {a["partition"] for job in jobs for a in job["activities"]} == {f"2020-11-0{day}"}


def test_a_refused_build_is_told(studio):
    set_up(studio, OPEN, built=False)
    studio.update("a", rebuild="explicit")
    panel = Panel(studio).accept()
    assert panel.statuses["wide"] == "needs_run"
    assert "a is not built" in panel.report["message"]


@pytest.fixture
def running(studio):
    set_up(studio, OPEN)
    studio.write("src.csv", "id,city,amount,n\n4,Bern,1,1\n")
    panel = Panel(studio)
    assert panel.post("accept")["state"] == "running"
    return panel


def test_stopping_aborts_its_job(studio, running):
    running.post("decisions", 409, recipe="make_z", decision="skip")
    report = running.post("stop")
    assert (report["state"], studio.job({"id": report["jobs"][0]})["state"]) == ("open", "aborted")
    assert running.accept().statuses["z"] == "updated"


def test_an_undo_meanwhile_ends_it(studio, running):
    studio.post("undo/")
    studio.broker.drain()
    assert running.look().report["message"] == "It was undone while it ran."
    assert "n" not in columns(studio, "src")


def test_it_goes_on_when_its_message_was_lost(studio, running, monkeypatch):
    with monkeypatch.context() as lossy:
        lossy.setattr(tasks.propagate, "delay", lambda number: None)
        job = studio.finish({"id": running.report["jobs"][0]})
    assert outcomes(job) == {"a": "done", "wide": "done"}
    tasks.dispatch_propagations()
    assert running.look().report["state"] == "running"
    Propagation.objects.update(sent_at=timezone.now() - timedelta(hours=1))
    tasks.dispatch_propagations()
    assert (running.look().report["state"], running.statuses["z"]) == ("open", "updated")
