"""A forced chain of small stored SQL recipes: ours on a real server, dbt's and Dagster's."""

import argparse
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import duckdb
import yaml

from benchmarks.peers import PEERS, Run, peer
from benchmarks.serving import Server, serving
from flowstudio.core.quoting import quote_text

TARGET, ROWS = 5, 1000
FIRST = f"select range as id, range % 100 as n, 'group ' || range % 13 as label from range({ROWS})"
QUERY = "select id, n + 1 as n, label from {input}"
WAYS = {"Flow Studio, with Redis": True, "Flow Studio, without Redis": False}

Runner = Callable[[], Run]


def write_flow(folder: Path, length: int) -> Path:
    duckdb.execute(f"COPY ({FIRST}) TO {quote_text(str(folder / 'first.csv'))}")
    steps = range(1, length + 1)
    recipes = {
        f"compute_step{n}": {
            "type": "sql",
            "inputs": [f"step{n - 1}"],
            "outputs": [f"step{n}"],
            "settings": {"query": QUERY.format(input=f"step{n - 1}")},
        }
        for n in steps
    }
    source: dict[str, object] = {"source": {"type": "files", "path": "first.csv"}}
    datasets = {f"step{n}": {} if n else source for n in (0, *steps)}
    flow = {"format": 1, "key": f"chain{length}", "datasets": datasets, "recipes": recipes}
    (path := folder / f"chain{length}.yaml").write_text(yaml.safe_dump(flow))
    return path


def ours(server: Server, folder: Path, length: int) -> Runner:
    key, last = server.apply(write_flow(folder, length)), f"step{length}"

    def run() -> Run:
        timed = server.build(key, last, mode="upstream-all")
        assert [each["state"] for each in timed.job["activities"]] == ["done"] * length
        return Run(timed.seconds, server.rows(key, last))

    return run


def measure(runners: Mapping[str, Runner], length: int, runs: int) -> dict[str, float]:
    """Median seconds. They take turns, and the first round only warms them up."""
    expected = [{"id": n, "n": n % 100 + length, "label": f"group {n % 13}"} for n in range(ROWS)]
    seconds: dict[str, list[float]] = {name: [] for name in runners}
    for _ in range(1 + runs):
        for name, run in runners.items():
            result = run()
            assert result.rows == expected, f"{name} gave other rows."
            seconds[name].append(result.seconds)
    return {name: median(each[1:]) for name, each in seconds.items()}


def report(seconds: Mapping[str, float], length: int) -> None:
    own = seconds[next(iter(WAYS))]
    print(f"| {length:,} recipes | Time | For each | Times ours with Redis | At least {TARGET} |")
    print("|---|--:|--:|--:|---|")
    for name, taken in seconds.items():
        against = " | "
        if name in PEERS:
            against = f"{taken / own:.1f} | {'yes' if taken / own >= TARGET else 'no'}"
        print(f"| {name} | {taken:.2f} s | {1000 * taken / length:.1f} ms | {against} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--length", type=int, default=200)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--alone", action="store_true", help="only ours, with Redis")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder, runners = Path(stack.enter_context(TemporaryDirectory())), {}
        for way, redis in WAYS.items():
            if redis or not options.alone:
                server = stack.enter_context(serving(redis=redis))
                runners[way] = ours(server, folder, options.length)
        for name in () if options.alone else PEERS:
            runners[name] = stack.enter_context(peer(name, FIRST, [QUERY] * options.length)).run
        report(measure(runners, options.length, options.runs), options.length)


if __name__ == "__main__":
    main()
