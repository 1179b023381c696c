"""States and plans of large Flows, from the request to the bytes of its JSON.

Usage: python -m benchmarks.large_flows [NODES [SHAPE...]], of the shapes wide, virtual and chain.
"""

import json
import multiprocessing
import sys
from collections import Counter
from collections.abc import Callable
from itertools import count
from statistics import median
from time import perf_counter, process_time
from typing import Any

from benchmarks.home import FOLDER  # isort: split

from django.core.management import call_command
from django.db import connection, connections
from django.test import Client

from benchmarks import flows
from benchmarks.planning import record_as_built
from flowstudio.accounts.models import User
from flowstudio.core.planning.plan import BuildRequest
from flowstudio.projects.flows import load
from flowstudio.projects.models import find_project
from flowstudio.site.celery import use_broker

RUNS, GOAL_NODES, GOAL_MS = 5, 2000, 300


class Bench:
    def __init__(self, shape: str, nodes: int) -> None:
        self.shape, self.nodes, self.folder = shape, nodes, FOLDER / shape
        self.client = Client(headers={"host": "localhost"})
        user = User.objects.get_or_create(username="benchmark")[0]
        find_project(shape).members.create(user=user, role="editor")
        self.client.force_login(user)
        self.client.get("/api/v1/projects/")  # Imports the views, as a server does at its start.
        self._numbers = count(4)

    def call(self, route: str, body: object = None) -> bytes:
        path = f"/api/v1/projects/{self.shape}/{route}"
        if body is None:
            response = self.client.get(path)
        else:
            response = self.client.post(path, body, content_type="application/json")
        assert response.status_code < 300, response.content
        return response.content

    def measure(
        self,
        case: str,
        route: str,
        body: object = None,
        before: Callable[[], object] = lambda: None,
        runs: int = RUNS,
        has_goal: bool = False,
    ) -> Any:
        times: list[float] = []
        cpu, queries = [], Counter[int]()

        def counting(execute: Callable[..., Any], *arguments: Any) -> Any:
            queries[len(times)] += 1
            return execute(*arguments)

        for _ in range(runs):
            before()
            with connection.execute_wrapper(counting):
                start, used = perf_counter(), process_time()
                content = self.call(route, body() if callable(body) else body)
                times.append((perf_counter() - start) * 1000)
                cpu.append((process_time() - used) * 1000)
        goal = GOAL_MS * max(1, self.nodes / GOAL_NODES)
        verdict = f"{goal:,.0f} | {'yes' if median(times) < goal else 'no'}" if has_goal else " | "
        figures = f"{median(times):,.0f} | {median(cpu):,.0f} | {queries[runs - 1]} | {verdict}"
        print(f"| {self.shape} | {case} | {figures} |", flush=True)
        return json.loads(content)

    def both(self, case: str, before: Callable[[], object] = lambda: None) -> int:
        """Gives how many activities are planned, which the states must agree with."""
        states = self.measure(f"States, {case}", "states/", None, before, has_goal=True)["states"]
        plan = self.measure(f"Plan, {case}", "plan/", {"all": True}, before, has_goal=True)
        assert not plan["problems"], plan["problems"]
        due = sum(each["state"] in ("never_built", "outdated") for each in states.values())
        assert due == plan["total"], (due, plan["total"])
        return due

    def edit(self) -> object:
        """A change of the first recipe, on which nearly all others depend."""
        first = "compute_step_1" if self.shape == "chain" else "compute_valid_0"
        recipe: Any = load(find_project(self.shape)).flow.find(first)
        number, settings = next(self._numbers), json.loads(json.dumps(recipe.settings))
        if self.shape == "chain":
            settings["query"] = f"select * from step_0 where id > {number}"
        else:
            settings["conditions"][0]["values"] = [number]
        return {"operations": [{"op": "update", "id": recipe.id, "fields": {"settings": settings}}]}

    def run(self) -> None:
        self.measure("States, first request of a process", "states/", runs=1)
        assert self.both("never built") > 0
        record_as_built(find_project(self.shape), BuildRequest(all=True))
        assert self.both("up to date") == 0
        source = "step_0.csv" if self.shape == "chain" else "orders_0.csv"
        flows.write_source(self.folder / source, rows=4)
        assert self.both("one source changed") > 0
        self.both("just after an edit", lambda: self.call("changes/", self.edit()))
        self.measure("The Flow", "flow/")
        self.measure("One edit", "changes/", self.edit)
        self.measure("Starting a job", "jobs/", {"all": True}, runs=1)


def apply(shape: str, nodes: int) -> None:
    (folder := FOLDER / shape).mkdir()
    if shape == "chain":
        file = flows.write_chain(folder, nodes // 2)
    else:
        file = flows.write_wide(folder, nodes, virtual=shape == "virtual")
    start, used = perf_counter(), process_time()
    with (folder / "log").open("w") as log:
        call_command("apply", str(file), stdout=log, stderr=log)
    took, cpu = (perf_counter() - start) * 1000, (process_time() - used) * 1000
    print(f"| {shape} | `apply` | {took:,.0f} | {cpu:,.0f} | | | |", flush=True)


def apart(work: Callable[[], None]) -> None:
    """In a fork, which leaves this process's caches empty."""
    connections.close_all()
    process = multiprocessing.get_context("fork").Process(target=work)
    process.start()
    process.join()
    if process.exitcode:
        sys.exit(process.exitcode)


def measure(shape: str, nodes: int) -> None:
    use_broker(None)  # In this process's memory, where no worker takes the job that is started.
    apart(lambda: apply(shape, nodes))
    apart(lambda: Bench(shape, nodes).run())


def main() -> None:
    nodes = int(sys.argv[1]) if sys.argv[1:] else GOAL_NODES
    print(f"| Flow of {nodes:,} nodes | Request | ms | CPU ms | Queries | Target | Reached |")
    print("|---|---|--:|--:|--:|--:|---|", flush=True)
    for shape in sys.argv[2:] or ("wide", "virtual", "chain"):
        measure(shape, nodes)


if __name__ == "__main__":
    main()
