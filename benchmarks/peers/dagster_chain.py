"""A chain as Dagster assets, each of which stores a table. The job is resolved before any run.

It has the in-process executor and an ephemeral instance, whose history stays in memory, and logs
only errors. That is Dagster at its fastest: a deployment would also write each event to disk.
"""

from collections.abc import Callable
from typing import Any

import dagster
import duckdb

from benchmarks.peers.answering import DATABASE, answer, table

_QUIET = {"loggers": {"console": {"config": {"log_level": "ERROR"}}}}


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

    def run() -> None:
        with dagster.DagsterInstance.ephemeral(
            settings={"telemetry": {"enabled": False}}
        ) as instance:
            assert job.execute_in_process(run_config=_QUIET, instance=instance).success

    return run


if __name__ == "__main__":
    answer(prepare)
