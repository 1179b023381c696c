"""Defining and running scenarios, with the test in the place of the keeper and the workers."""

import yaml

from flowstudio.jobs.tasks import dispatch, dispatch_propagations
from flowstudio.scenarios.tasks import dispatch_runs
from tests.studio import ORDERS, SHOP

# visits → daily, both by day.
DAYS = """
format: 1
key: shop
timezone: Asia/Tokyo
datasets:
  visits:
    source: {type: files, path: visits, pattern: "%Y-%M-%D.csv"}
    partitioning: &by_day {dimensions: [{name: day, period: day}]}
  daily: {partitioning: *by_day}
recipes:
  compute_daily: {type: sync, inputs: [visits], outputs: [daily]}
"""


def build(*targets, **more):
    return {"type": "build", "targets": [*targets], **more}


def call(scenario, **more):
    return {"type": "run_scenario", "scenario": scenario, **more}


def assign(*variables, **more):
    return {"type": "set_variables", "variables": [*variables], **more}


def states(run):
    return [each["state"] for each in run["steps"]]


class Runs:
    def __init__(self, studio, broker):
        self.studio, self.broker = studio, broker
        studio.write("orders.csv", ORDERS)
        for day in (1, 2, 3):
            studio.write(f"visits/2024-05-0{day}.csv", f"n\n{day}\n")

    def define(self, flow=SHOP, /, **scenarios):
        """Each is a list of steps, or a whole entry of the flow file."""
        entries = {k: {"steps": v} if isinstance(v, list) else v for k, v in scenarios.items()}
        return self.studio.apply(yaml.safe_dump(yaml.safe_load(flow) | {"scenarios": entries}))

    def node(self, name):
        return next(each for each in self.studio.get("flow/")["scenarios"] if each["name"] == name)

    def start(self, scenario, status=201, **body):
        return self.studio.post(f"scenarios/{scenario}/runs/", body, status)

    def get(self, run):
        return self.studio.get(f"scenario-runs/{run['id']}/")

    def of(self, scenario):
        """Oldest first."""
        return self.studio.get(f"scenarios/{scenario}/runs/")["runs"][::-1]

    def abort(self, run):
        return self.studio.post(f"scenario-runs/{run['id']}/abort/")

    def advance(self):
        """Until every run waits. No activity runs."""
        dispatch_runs()
        self.broker.drain()

    def drain(self):
        """Until nothing is left to do, but for pauses."""
        while True:
            dispatch()
            dispatch_propagations()
            dispatch_runs()
            if not self.broker.messages and not self.studio.broker.messages:
                return
            self.broker.drain()
            self.studio.broker.drain()

    def finish(self, run):
        self.drain()
        return self.get(run)

    def run(self, scenario, ending="done", **body):
        run = self.finish(self.start(scenario, **body))
        assert run["state"] == ending, run["message"]
        return run
