"""Scenarios in the flow file and the history, and what saving one refuses."""

import io

import pytest
from django.core.management import call_command

from flowstudio.core.errors import Refused
from tests.scenarios.runs import DAYS, assign, build, call

DAY = {"name": "day", "period": "PREVIOUS_DAY"}


def formula(text):
    return assign({"name": "x", "dataset": "visits", "formula": text})


@pytest.mark.parametrize(
    ("steps", "field", "problem"),
    [
        ([build("daily"), call("nightly")], "1.scenario", "cannot run itself: nightly → nightly."),
        ([build("daily", partitions="${day}"), assign(DAY)], "0.partitions", "day is not defined"),
        ([assign(DAY, enabled=False), formula("${day}")], "1.variables.0.formula", "not defined"),
        ([build("daily", partitions="PREVIOUS_DAYS")], "0.partitions", "like PREVIOUS_DAY"),
        ([build(all=True, partitions="2024-13-01")], "0.partitions", "calendar has no day"),
        ([assign(DAY | {"period": "previous_day"})], "0.variables.0.period", '"PREVIOUS_DAY"?'),
        ([formula("max(n")], "0.variables.0.formula", "does not parse"),
        ([formula("(select 1)")], "0.variables.0.formula", "cannot contain a query"),
        ([formula("current_setting('threads')")], "0.variables.0.formula", "is not allowed"),
    ],
)
def test_what_could_never_run_is_refused_at_its_field(runs, steps, field, problem):
    with pytest.raises(Refused) as refusal:
        runs.define(DAYS, nightly=steps)
    assert refusal.value.field == f"steps.{field}"
    assert problem in refusal.value.message


def test_a_longer_cycle_is_spelled_out(runs):
    with pytest.raises(Refused, match=r"a → b → c → a|b → c → a → b|c → a → b → c"):
        runs.define(a=[call("b")], b=[call("c")], c=[call("a")])


def test_a_variable_may_come_from_an_earlier_step_a_child_or_a_caller(runs, studio):
    use = build("daily", partitions="${day}")
    runs.define(DAYS, parent=[call("setter"), use, call("user")], setter=[assign(DAY)], user=[use])
    assert "no variable day" in runs.run("user", "failed")["message"]
    runs.run("parent", as_of="2024-05-03")
    assert studio.get("items/daily/rows/", partitions="2024-05-02")["rows"]


def test_what_a_step_needs_cannot_be_deleted(runs, studio):
    runs.define(nightly=[build("copy")])
    assert "Change nightly first" in studio.remove("compute_copy", "copy", status=400)["message"]


def test_a_dump_changes_nothing_and_a_rename_keeps_the_runs(runs, studio):
    steps = [
        build("daily", partitions="2024-05-01/CURRENT_DAY", mode="only", retries=2, when="always"),
        {"type": "check_flow", "nodes": ["compute_daily"], "slow": True},
        {"type": "propagate", "node": "visits"},
        {"type": "check_data", "datasets": ["daily"], "enabled": False},
        assign(DAY, {"name": "a", "value": 1.0}, {"name": "b", "value": "1"}, {"name": "c"}),
        formula("max(n)"),
        call("empty"),
    ]
    runs.define(DAYS, nightly={"steps": steps, "active": False}, empty=[])
    call_command("dump", "shop", stdout=(dumped := io.StringIO()))
    assert studio.id("daily") not in dumped.getvalue()
    assert studio.apply(dumped.getvalue()) is None

    run = runs.run("empty")
    runs.define(DAYS, blank={"renamed_from": "empty"})
    assert [each["id"] for each in runs.of("blank")] == [run["id"]]


def test_the_history_tells_steps_by_names(runs, studio):
    def last_fields():
        nodes = studio.get("history/")["changes"][0]["nodes"]
        [node] = [each for each in nodes if each["kind"] == "scenario"]
        return [tuple(each.values()) for each in node["fields"]]

    runs.define(nightly=[build("big")])
    assert last_fields() == [("steps", None, "type: build, targets: big")]
    runs.define(nightly={"steps": [build("copy", retries=1)], "active": False})
    assert last_fields() == [
        ("active", "true", "false"),
        ("steps / 1 / retries", "0", "1"),
        ("steps / 1 / targets", "big", "copy"),
    ]
