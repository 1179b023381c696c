"""A chain as Dagster assets, each of which stores a table. The job is resolved before any run.

It has the in-process executor and one open connection, and logs only errors. With the argument
`disk` it keeps its runs in SQLite, as its default instance does. With `memory` it keeps none.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import dagster
import duckdb

from benchmarks.peers.answering import DATABASE, answer, table

_QUIET = {"loggers": {"console": {"config": {"log_level": "ERROR"}}}}
_OFFLINE = {"telemetry": {"enabled": False}}


def prepare(queries: list[str]) -> Callable[[], None]:
    database = duckdb.connect(DATABASE)

    def asset(before: int, query: str) -> Any:
        name = table(before + 1)
        statement = f"CREATE OR REPLACE TABLE {name} AS {query.replace('{input}', table(before))}"

        def store() -> None:
            database.execute(statement)

        # With `deps` and no value returned, no I/O manager has anything to do.
        deps = [table(before)] if before else []
        return dagster.asset(name=name, deps=deps, dagster_type=dagster.Nothing)(store)

    job = dagster.Definitions(
        assets=[asset(before, query) for before, query in enumerate(queries)],
        jobs=[dagster.define_asset_job("chain", executor_def=dagster.in_process_executor)],
    ).resolve_job_def("chain")

    def run_on(instance: dagster.DagsterInstance) -> None:
        assert job.execute_in_process(run_config=_QUIET, instance=instance).success

    def run_in_memory() -> None:
        with dagster.DagsterInstance.ephemeral(settings=_OFFLINE) as instance:
            run_on(instance)

    if sys.argv[1] == "memory":
        return run_in_memory
    (home := Path("instance").resolve()).mkdir()
    lasting = dagster.DagsterInstance.local_temp(str(home), overrides=_OFFLINE)
    return lambda: run_on(lasting)


if __name__ == "__main__":
    answer(prepare)
