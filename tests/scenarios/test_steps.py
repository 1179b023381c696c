"""What each type of step does, and which steps run."""

import pytest

from flowstudio.jobs.models import Propagation
from flowstudio.scenarios.models import ScenarioRun
from tests.scenarios.runs import DAYS, assign, build, call, states
from tests.schemas.propagating import SOURCE, flow_file, pivot
from tests.studio import ORDERS, SHOP, outcomes
from tests.test_docs import example

# In Tokyo, it is 3 May by then.
LATE = "2024-05-02T20:00:00Z"
FAILING = SHOP.replace("amount > ${floor}", "if(amount = 89 + ${floor}, error('too much'), true)")


def job_of(studio, step, number=-1):
    return studio.get(f"jobs/{step['tries'][number]['jobs'][0]}/")


def built_days(studio):
    return [
        *studio.project.partitions.filter(version__isnull=False).values_list("partition", flat=True)
    ]


def test_a_build_names_its_run_and_every_transition_is_told(runs, studio, sent_events):
    runs.define(nightly=[build("totals"), build("totals", title="Again")])
    run = runs.run("nightly")
    assert (run["trigger"], run["author"], run["total"], run["ended"]) == ("manual", "ada", 2, 2)
    assert [(each["title"], each["message"]) for each in run["steps"]] == [
        ("Build totals", "Ran 2 activities."),
        ("Again", "Nothing to build."),
    ]
    assert sorted(studio.rows("totals")) == [["Oslo", "30"], ["Rome", "20"]]
    starter = {"id": run["id"], "scenario": "nightly", "scenario_id": run["scenario_id"]}
    assert job_of(studio, run["steps"][0])["scenario_run"] == starter
    told = [(e["run"]["state"], e["run"]["ended"]) for e in sent_events if e["type"] == "scenario"]
    assert [*dict.fromkeys(told)] == [
        ("queued", 0),
        *(("running", n) for n in range(3)),
        ("done", 2),
    ]
    [status] = studio.get("scenarios/")["scenarios"]
    assert (status["current"], status["last"]["id"], len(status["recent"])) == (None, run["id"], 1)


def test_keywords_count_from_the_scheduled_time_in_a_child_too(runs, studio):
    runs.define(DAYS, parent=[call("child")], child=[build("daily", partitions="PREVIOUS_DAY")])
    parent = runs.run("parent", as_of=LATE)
    [child] = runs.of("child")
    assert (child["trigger"], child["parent"]) == ("scenario", parent["id"])
    assert parent["steps"][0]["tries"][0]["run"] == child["id"]
    assert built_days(studio) == ["2024-05-02"]
    assert runs.run("child", as_of="2024-05-02T00:30")["scheduled_at"] == "2024-05-01T15:30:00Z"
    assert sorted(built_days(studio)) == ["2024-05-01", "2024-05-02"]
    assert runs.start("child", 400, as_of="0001-01-01T00:00")["field"] == "as_of"


def test_later_steps_depend_on_whether_one_failed(runs, studio):
    studio.write("orders.csv", f"{ORDERS}4,Bern,99\n")
    steps = [
        build("copy", when="failure"),
        build("big"),
        build("copy"),
        build("copy", when="always", enabled=False),
        build("copy", when="failure"),
        build("copy", when="always"),
    ]
    runs.define(FAILING, nightly=steps, parent=[call("nightly")])
    parent = runs.run("parent", "failed")
    run = runs.get(runs.of("nightly")[0])
    assert states(run) == ["skipped", "failed", "skipped", "skipped", "done", "done"]
    assert run["state"] == "failed"
    assert run["message"].startswith("Build big: big: ")
    assert "too much" in parent["message"]


def test_a_retry_pauses_and_then_runs_only_what_did_not_succeed(runs, studio):
    studio.write("orders.csv", f"{ORDERS}4,Bern,99\n")
    runs.define(FAILING, nightly=[build("copy", "totals", mode="upstream-all", retries=3)])
    run = runs.finish(runs.start("nightly"))
    assert (run["state"], states(run), run["message"]) == ("running", ["pausing"], "")
    assert run["steps"][0]["retry_at"] > run["steps"][0]["tries"][0]["finished_at"]
    studio.configure(variables={"floor": 0})
    ScenarioRun.objects.update(wake_at=run["started_at"])
    [step] = runs.finish(run)["steps"]
    assert [each["state"] for each in step["tries"]] == ["failed", "done"]
    assert outcomes(job_of(studio, step)) == {"big": "done", "totals": "done"}


def test_a_refused_plan_fails_the_step_and_is_planned_again(runs, studio):
    runs.define(DAYS, nightly=[build("daily", partitions="2024-05-04", retries=1, retry_seconds=0)])
    [step] = runs.run("nightly", "failed")["steps"]
    assert [each["jobs"] for each in step["tries"]] == [[], []]
    assert "2024-05-04" in step["message"]
    runs.define(DAYS, nightly=[build("daily", partitions="2024-05-04", retries=1)])
    run = runs.finish(runs.start("nightly"))
    studio.write("visits/2024-05-04.csv", "n\n4\n")
    ScenarioRun.objects.filter(pk=run["id"]).update(wake_at=run["started_at"])
    assert runs.finish(run)["state"] == "done"


def test_the_warnings_of_a_build_are_kept(runs):
    spec = "2024-05-03/2024-05-04"
    runs.define(DAYS, nightly=[build("daily", partitions=spec, skip_missing=True)])
    run = runs.run("nightly")
    assert run["warnings"] == 1
    assert "2024-05-04" in run["steps"][0]["warnings"][0]


def test_a_changed_source_fails_the_check_until_it_is_propagated(runs, studio):
    check = {"type": "check_flow"}
    propagate = {"type": "propagate", "node": "orders", "build": True}
    runs.define(check=[check, build("copy")], mend=[propagate, check])
    studio.write("orders.csv", "id,city,amount,note\n1,Oslo,50,x\n")
    run = runs.run("check", "failed")
    assert states(run) == ["failed", "skipped"]
    assert "note" in run["message"]
    mine = studio.post("propagations/", {"node": "orders"}, 201)
    step = runs.run("mend")["steps"][0]
    assert studio.rows("copy") == [["1", "Oslo", "50", "x"]]
    assert job_of(studio, step)["scenario_run"]["scenario"] == "mend"
    assert [*Propagation.objects.exclude(state="closed").values_list("id")] == [(mine["id"],)]

    studio.write("orders.csv", "id,amount,note\n1,50,x\n")
    assert "Recipe compute_totals is broken" in runs.run("mend", "failed")["message"]


@pytest.mark.parametrize(
    "step",
    [{"type": "propagate", "node": "orders"}, build("big", update_schemas=True)],
    ids=["propagate", "build"],
)
def test_what_a_run_changes_goes_by_its_scenario_and_is_nobodys_to_undo(runs, studio, step):
    runs.define(mend=[step, assign({"name": "mended", "value": True})])
    studio.update("compute_big", settings={"query": "select *, 1 as one from orders"})
    before = studio.get("flow/")
    runs.run("mend")
    after = studio.get("flow/")
    made = studio.get("history/")["changes"][: after["revision"] - before["revision"]]
    assert len(made) > 1
    assert {each["scenario"] for each in made} == {"mend"}
    big = studio.nodes()["big"]["id"]
    assert [each["edits"][big]["scenario"] for each in (before, after)] == [None, "mend"]
    assert after["undo"] == before["undo"]

    studio.post(f"history/{made[1]['revision']}/revert/")
    assert studio.get("history/")["changes"][0]["scenario"] is None


def test_a_propagation_warns_of_a_recipe_that_it_leaves_to_run(runs, studio):
    step = {"type": "propagate", "node": "src", "rebuild_runtime": False}
    flow = flow_file({"wide": pivot("src", recompute=True)})
    studio.write("src.csv", SOURCE)
    runs.define(flow, mend=[step])
    [warning] = runs.run("mend")["steps"][0]["warnings"]
    assert warning == "make_wide: Only running it tells its schema."
    assert not studio.get("jobs/")["jobs"]


def test_a_propagation_builds_as_of_the_scheduled_time(runs, studio):
    step = {"type": "propagate", "node": "visits", "build": True, "partitions": "PREVIOUS_DAY"}
    runs.define(DAYS, nightly=[step])
    runs.run("nightly", as_of=LATE)
    assert built_days(studio) == ["2024-05-02"]


def test_data_checks_fail_on_an_error_and_on_a_warning_if_asked(runs):
    checks = "[{type: range, column: n, max: 2}, {type: range, column: n, max: 1, level: warning}]"
    step = {"type": "check_data", "partitions": "PREVIOUS_DAY"}
    flow = DAYS.replace("  visits:\n", f"  visits:\n    checks: {checks}\n")
    runs.define(flow, mild=[step], strict=[step | {"fail_on_warning": True}])
    [mild] = runs.run("mild", as_of=LATE)["steps"]
    [warning] = mild["warnings"]
    assert mild["message"] == "1 of 2 checks passed."
    assert warning.startswith("visits 2024-05-02: ")
    assert runs.run("strict", "failed", as_of=LATE)["steps"][0]["message"] == warning
    assert "visits 2024-05-03: " in runs.run("mild", "failed", as_of="2024-05-04")["message"]


def computed(name, formula):
    return {"name": name, "dataset": "orders", "formula": formula}


def test_variables_keep_their_types_and_stay_out_of_the_undo_history(runs, studio):
    step = assign(
        {"name": "least", "value": 20},
        {"name": "month", "period": "CURRENT_MONTH-2"},
        computed("floor", "min(amount) filter (amount >= ${least})"),
        computed("mean", "avg(id)"),
        computed("price", "max(1.50)"),
        computed("any", "bool_or(city = 'Rome')"),
        computed("day", "date '2024-01-01' + max(id)::int"),
        computed("none", "max(city) filter (false)"),
    )
    runs.define(nightly=[step, build("big")])
    studio.configure(description="Mine")
    studio.post("undo/")
    run = runs.run("nightly", as_of=LATE)
    found = studio.project.settings["variables"]
    expected = {"least": 20, "month": "2024-03", "floor": 20, "mean": 2.0, "price": 1.5}
    expected |= {"any": True, "day": "2024-01-04", "none": None, "unused": 1}
    assert {k: repr(v) for k, v in found.items()} == {k: repr(v) for k, v in expected.items()}
    assert studio.rows("big") == [["3", "Oslo", "30"]]
    change = studio.get("history/")["changes"][0]
    assert change["summary"].endswith(f"in run {run['id']} of the scenario nightly")
    studio.post("redo/")
    studio.post("undo/")
    assert studio.project.settings["variables"] == found


@pytest.mark.parametrize(
    ("formula", "problem"),
    [
        ("amount", "one value for all rows"),
        ("max(amuont)", 'Did you mean "amount"'),
        ("list(id)", "list(integer), which a variable cannot hold"),
        ("max(id) / 0", "inf, which a variable cannot hold"),
        ("max(city::int)", "Oslo"),
    ],
)
def test_a_formula_that_gives_no_value_sets_nothing(runs, studio, formula, problem):
    runs.define(nightly=[assign({"name": "floor", "value": 0}, computed("x", formula))])
    assert problem in runs.run("nightly", "failed")["message"]
    assert studio.project.settings["variables"] == {"floor": 10, "unused": 1}


def test_the_example_of_the_manual_runs(runs, studio):
    studio.apply(example("scenarios.md", "yaml"))
    runs.run("nightly", as_of=example("scenarios.md", "sh").split()[-1])
    assert studio.project.settings["variables"] == {"last_day": "2024-05-02"}
