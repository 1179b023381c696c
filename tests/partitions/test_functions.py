"""Dependencies written in Python."""

import os

import pytest

from flowstudio.engines import functions
from tests.partitions.flows import D1, D2, D3, D4, activities, partitions, plan


def depend(studio, *lines):
    dependency = {"function": "python", "code": "\n".join(lines)}
    studio.update("compute_running", dependencies={studio.id("sales"): {"day": dependency}})


def reads(studio, spec):
    preview = plan(studio, "running", partitions=spec)
    assert preview["problems"] == []
    return [each["inputs"]["sales"] for each in preview["activities"]]


@pytest.mark.parametrize(
    ("returned", "expected"),
    [
        ("partition['day']", [D2]),
        (f"['{D3}', '{D1}', '{D3}']", [D1, D3]),
        ("(date(2024, 2, n) for n in (1, 2))", [D1, D2]),
        ("print('chatter') or []", []),
    ],
)
def test_what_a_function_may_return(daily, returned, expected):
    depend(daily, "from datetime import date", f"def reads(partition): return {returned}")
    assert reads(daily, D2) == [expected]


def test_it_runs_in_one_other_process_for_a_plan_and_never_for_a_badge(daily):
    log = daily.write("processes", "")
    depend(
        daily,
        "import os",
        f"with open({str(log)!r}, 'a') as log: print(os.getpid(), file=log)",
        f"def reads(partition): return ['{D1}', partition['day']]",
    )
    assert daily.state("running")["state"] == "never_built"
    assert log.read_text() == ""
    daily.build()
    assert (daily.rows("total"), daily.outdated()) == ([["9"]], {})
    daily.write(f"in/{D2}.csv", "n\n20\n")
    assert partitions(daily, "running") == {D1: "up_to_date", D2: "outdated", D3: "up_to_date"}
    (process,) = map(int, log.read_text().split())
    assert process != os.getpid()
    with pytest.raises(ProcessLookupError):
        os.kill(process, 0)


def test_a_badge_goes_by_the_last_result(daily):
    wanted = daily.write("wanted", D1)
    depend(daily, f"def reads(partition): return open({str(wanted)!r}).read()")
    daily.build()
    daily.write("wanted", D2)
    assert daily.outdated() == {}
    assert reads(daily, D3) == [[D2]]
    assert partitions(daily, "running") == {D1: "up_to_date", D2: "up_to_date", D3: "outdated"}


def test_a_day_that_it_was_never_asked_about_is_not_built(daily):
    depend(daily, "def reads(partition): return partition['day']")
    daily.build()
    daily.write(f"in/{D4}.csv", "n\n8\n")
    assert daily.outdated() == {"running": "never_built", "total": "input_changed"}


def test_a_variable_that_it_names_outdates_its_recipe(daily):
    daily.configure(variables={"base": D1, "other": 1})
    depend(daily, f"def reads(partition): return variables.get('base', '{D3}')")
    daily.build()
    daily.configure(variables={"base": D1, "other": 2})
    assert daily.outdated() == {}
    for variables, total in (({"base": D2}, "6"), ({}, "12")):
        daily.configure(variables=variables)
        assert daily.outdated()["running"] == "variable_changed"
        assert activities(daily.build())["total"] == "done"
        assert daily.rows("total") == [[total]]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return 1 / 0", f"failed for {D2} at line 3: ZeroDivisionError"),
        ("pass", "reads returned nothing"),
        ("return {'day': 1}", "reads returned a dict"),
        ("return '2024-02-30'", "returned a bad value: the calendar has no day 2024-02-30"),
        (f"return '{D1}/{D2}'", "returned a bad value"),
        ("return 'a\\0'", "returned a bad value"),
        ("raise SystemExit(0)", "at line 3: SystemExit"),
        ("os._exit(0)", "ended its process without returning"),
    ],
)
def test_a_function_that_fails_refuses_the_build(daily, body, words):
    depend(daily, "import os", "def reads(partition):", f"    {body}")
    refusal = str(daily.start("running", partitions=D2, status=400))
    assert "The Python function for day of sales" in refusal
    assert words in refusal
    assert daily.state("running")["state"] == "never_built"


def test_a_bad_result_does_not_outlast_its_cause(daily):
    wanted = daily.write("wanted", "nonsense")
    depend(daily, f"def reads(partition): return open({str(wanted)!r}).read()")
    daily.start("running", partitions=D3, status=400)
    daily.write("wanted", D1)
    daily.build("running", partitions=D1)
    assert daily.state("compute_running")["state"] == "ok"


def test_a_function_is_stopped_at_the_time_limit(daily, monkeypatch):
    monkeypatch.setattr(functions, "SECONDS", 0.2)
    depend(daily, "def reads(partition):", "    while True: pass")
    assert "was stopped after 0.2 seconds" in str(daily.start(status=400))
