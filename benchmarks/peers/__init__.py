"""dbt and Dagster, each alive in a process of its own, running a chain of SQL queries.

They are installed in an environment of their own, which `make bench` makes.
"""

import json
import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

PEERS = {
    "dbt": ["benchmarks.peers.dbt_chain"],
    "Dagster": ["benchmarks.peers.dagster_chain", "disk"],
    "Dagster, keeping no history": ["benchmarks.peers.dagster_chain", "memory"],
}
"""By name: a module, and its arguments."""

_HERE = Path(__file__).parent
_OFFLINE = {
    "DO_NOT_TRACK": "1",
    "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
    "DBT_VERSION_CHECK": "false",
    "DAGSTER_DISABLE_TELEMETRY": "1",
}


def program(name: str) -> Path:
    """One of the programs in the peers' environment."""
    path = _HERE / ".venv" / "bin" / name
    if not path.exists():
        raise SystemExit(f"{path} is missing. Install it: make peers")
    return path


class Run(NamedTuple):
    seconds: float
    rows: list[dict[str, Any]]
    """Of the last table, in order. What JSON has no type for is text."""


@dataclass
class Peer:
    name: str
    process: subprocess.Popen[str]

    def run(self) -> Run:
        """Makes every table of the chain again."""
        return Run(*self.ask("run"))

    def ask(self, message: object) -> Any:
        assert self.process.stdin
        assert self.process.stdout
        print(json.dumps(message), file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        assert answer, f"{self.name} failed."
        return json.loads(answer)


@contextmanager
def peer(name: str, first: str, queries: Sequence[str]) -> Iterator[Peer]:
    """`first` is a SELECT that gives the first table, which is stored before any run.

    Each query reads the table before it as `{input}`. Leave the first run out of any measurement.
    """
    with (
        TemporaryDirectory() as folder,
        subprocess.Popen(
            [program("python"), "-m", *PEERS[name]],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            cwd=folder,
            env=os.environ | _OFFLINE | {"PYTHONPATH": str(_HERE.parent.parent.resolve())},
        ) as process,
    ):
        started = Peer(name, process)
        started.ask([first, list(queries)])
        yield started
