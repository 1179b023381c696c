"""A `flowstudio build` that has nothing to do: the whole process, with and without a server."""

import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks import flows
from tests.services import Studio

RUNS, NODES, GOAL_SECONDS = 5, 460, 1.5


def build(environment: dict[str, str], key: str) -> tuple[float, str]:
    command = [sys.executable, "-m", "flowstudio", "build", key, "--all"]
    start = perf_counter()
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    return perf_counter() - start, done.stdout


def measure(environment: dict[str, str], server: str) -> None:
    for key, name in (("example", "The example"), ("wide", "207 recipes")):
        build(environment, key)
        before = os.times()
        runs = [build(environment, key) for _ in range(RUNS)]
        cpu = (sum(os.times()[2:4]) - sum(before[2:4])) / RUNS
        assert {said for _, said in runs} == {"Nothing to build.\n"}, runs
        seconds = median(each for each, _ in runs)
        reached = "yes" if seconds < GOAL_SECONDS else "no"
        figures = f"{seconds:.2f} s | {cpu:.2f} s"
        print(f"| {name} | {server} | {figures} | {GOAL_SECONDS} s | {reached} |", flush=True)


def main() -> None:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print("| Flow | Server | Time | CPU | Target | Reached |\n|---|---|--:|--:|--:|---|")
    with TemporaryDirectory() as name, Studio(Path(name), DATABASE_URL="", REDIS_URL="") as studio:
        (folder := Path(name) / "wide").mkdir()
        studio.serve()
        applied = studio.run("apply", str(flows.write_wide(folder, NODES)))
        assert applied.returncode == 0, applied.stderr
        measure(studio.environment, "Running")
        studio.server.terminate()
        studio.server.wait()
        measure(studio.environment, "None")


if __name__ == "__main__":
    main()
