"""A chain as dbt models, stored as tables. The project is parsed once, before any run."""

import json
from collections.abc import Callable
from pathlib import Path

from dbt.cli.main import dbtRunner

from benchmarks.peers.answering import DATABASE, answer, table

_PROJECT = {
    "name": "chain",
    "profile": "chain",
    "models": {"+materialized": "table"},
    "flags": {"send_anonymous_usage_stats": False},
}
# A chain has nothing to run side by side.
_OUTPUT = {"type": "duckdb", "path": DATABASE, "threads": 1}
_OPTIONS = [
    *("--profiles-dir", "."),
    *("--log-level", "error"),
    *("--log-level-file", "none"),
    "--no-write-json",
    "--no-version-check",
]


def prepare(queries: list[str]) -> Callable[[], None]:
    profiles = {"chain": {"target": "only", "outputs": {"only": _OUTPUT}}}
    Path("profiles.yml").write_text(json.dumps(profiles))
    Path("dbt_project.yml").write_text(json.dumps(_PROJECT))
    Path("models").mkdir()
    for before, query in enumerate(queries):
        source = f"{{{{ ref('{table(before)}') }}}}" if before else table(0)
        Path("models", f"{table(before + 1)}.sql").write_text(query.replace("{input}", source))
    parsed = dbtRunner().invoke(["parse", *_OPTIONS])
    assert parsed.success, parsed.exception
    runner = dbtRunner(manifest=parsed.result)

    def run() -> None:
        outcome = runner.invoke(["run", *_OPTIONS])
        assert outcome.success, outcome.exception
        assert len(outcome.result) == len(queries)

    return run


if __name__ == "__main__":
    answer(prepare)
