"""`run` and `scenarios`, with no server alive."""

import json
import os
import signal

from flowstudio.jobs.models import Activity, Job
from flowstudio.projects.flows import load
from flowstudio.scenarios.runs import request_run
from tests.studio import SHOP, in_background, wait_until

SCENARIOS = """
scenarios:
  nightly:
    steps:
      - {type: propagate, node: big, build: true}
      - {type: run_scenario, scenario: part}
  part: {steps: [{type: build, targets: [copy]}]}
  faulty:
    steps:
      - type: set_variables
        variables: [{name: x, dataset: copy, formula: max(id)}]
        retries: 1
        retry_seconds: 0
      - {type: check_flow}
"""


def test_run_does_the_work_itself_and_that_of_a_run_left_behind(run, shop):
    shop.apply(SHOP + SCENARIOS)
    left = request_run(shop.project, load(shop.project).flow.find_scenario("part"), trigger="api")
    result = run("run shop nightly")
    assert (result.status, result.out.splitlines()) == (
        0,
        [
            "done     Propagate schema from big: Built all final items downstream.",
            f"done     Run part: Run {left.pk + 2} of part succeeded.",
        ],
    )
    assert len(shop.rows("copy")) == 3
    listed = [line.split() for line in run("scenarios shop part").out.splitlines()]
    assert [(each[1], each[4]) for each in listed] == [("done", "scenario"), ("done", "api")]
    names = [line.split()[:2] for line in run("scenarios shop").out.splitlines()]
    assert names == [["faulty", "never"], ["nightly", "done"], ["part", "done"]]


def test_the_exit_status_tells_a_failure_from_a_refusal(run, shop):
    shop.apply(SHOP + SCENARIOS)
    result = run("run shop faulty --as-of 2024-05-02T06:00+02:00 --json")
    report = json.loads(result.out)
    assert (result.status, report["state"], report["trigger"]) == (1, "failed", "command")
    assert report["scheduled_at"] == "2024-05-02T04:00:00Z"
    assert "Set x: x: copy is not built" in result.err
    for line in ("run shop nighty --json", "run shop part --as-of noon", "scenarios shop x"):
        assert run(line)[:2] == (2, "")
    assert json.loads(run("scenarios shop faulty --json").out)["total"] == 1
    assert "command, as of 2024-05-02 04:00" in run("scenarios shop faulty").out


def test_ctrl_c_aborts_the_run_and_its_job(run, shop):
    shop.apply(SHOP.replace("${floor}", "1 and (select sleep_ms(600000)) is null") + SCENARIOS)

    def interrupt():
        wait_until(Activity.objects.filter(state="running").exists)
        os.kill(os.getpid(), signal.SIGINT)

    with in_background(interrupt):
        result = run("run shop nightly")
    assert result.status == 1
    assert "Aborted by the command line" in result.err
    assert Job.objects.get().state == "aborted"
