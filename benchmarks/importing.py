"""Detecting and importing a clean CSV, against DuckDB's own copy of it to Parquet.

Each measurement has a process of its own, so that its peak memory is its own.
"""

import resource
import sys
from argparse import ArgumentParser
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from io import StringIO
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, process_time
from typing import NamedTuple

import duckdb

from flowstudio.core.quoting import quote_text

GOAL_RATIO, GOAL_MEGABYTES = 2.5, 1500
ROWS_PER_MEGABYTE = 11_700
COLUMNS = {
    "id": ("integer", "n"),
    "customer": ("integer", "hash(n, 1) % 100000"),
    "region": ("string", "['north', 'south', 'east', 'west'][1 + (hash(n, 2) % 4)::INT]"),
    "day": ("date", "DATE '2015-01-01' + (hash(n, 3) % 3650)::INT"),
    "sent": ("timestamp", "TIMESTAMP '2015-01-01' + to_seconds(hash(n, 4) % 315360000)"),
    "amount": ("float", "hash(n, 5) % 1000000 / 100"),
    "quantity": ("integer", "nullif(hash(n, 6) % 20, 0)"),
    "paid": ("boolean", "hash(n, 7) % 2 = 0"),
    "zip": ("string", "lpad((hash(n, 8) % 100000)::VARCHAR, 5, '0')"),
    "note": ("string", "if(n % 10 = 0, 'Müller, ', '') || left(md5(n::VARCHAR), 12)"),
}
FLOW = "{format: 1, key: sales, datasets: {orders: {source: {type: files, path: orders.csv}}}}"


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def cost_of(work: Callable[[], object]) -> Cost:
    start, cpu = perf_counter(), process_time()
    work()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Cost(perf_counter() - start, process_time() - cpu, megabytes)


def connect() -> duckdb.DuckDBPyConnection:
    return duckdb.connect().execute("SET enable_progress_bar = false")


def write_csv(path: Path, rows: int) -> Cost:
    values = ", ".join(f"{value} AS {name}" for name, (_, value) in COLUMNS.items())
    query = f"COPY (SELECT {values} FROM range({rows}) AS t(n)) TO {quote_text(str(path))}"
    return cost_of(lambda: connect().execute(query))


def plain_copy(path: Path, rows: int) -> Cost:
    source, target = (quote_text(str(each)) for each in (path, path.with_suffix(".parquet")))
    connection = connect()
    return cost_of(lambda: connection.execute(f"COPY (FROM read_csv({source})) TO {target}"))


def our_import(path: Path, rows: int) -> Cost:
    """`apply` detects the schema, and the first read stores the typed copy with its digests."""
    from benchmarks.home import remove_home  # isort: split

    from django.core.management import call_command

    from flowstudio.framework.home import migrate_if_needed
    from flowstudio.projects.models import find_project
    from flowstudio.projects.reading import flow_to_read, read_named

    def work() -> None:
        call_command("apply", str(flow_file), stderr=StringIO())
        flow = flow_to_read(project := find_project("sales"))
        reading = read_named(project, flow, flow.find_dataset("orders"), None)
        assert (reading.rows, reading.warnings) == (rows, ())
        assert [each.type for each in reading.schema] == [kind for kind, _ in COLUMNS.values()]

    (flow_file := path.with_name("flow.yaml")).write_text(FLOW)
    migrate_if_needed()
    try:
        return cost_of(work)
    finally:
        remove_home()


def apart(work: Callable[[Path, int], Cost], path: Path, rows: int) -> Cost:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, path, rows).result()


def compare(megabytes: int, runs: int) -> tuple[float, float]:
    """Our time as a multiple of DuckDB's, and our peak memory."""
    with TemporaryDirectory() as folder:
        path, rows = Path(folder, "orders.csv"), megabytes * ROWS_PER_MEGABYTE
        apart(write_csv, path, rows)
        size = path.stat().st_size
        pairs = [
            (apart(plain_copy, path, rows), apart(our_import, path, rows)) for _ in range(runs)
        ]
    plain, ours = (
        Cost(median(seconds), median(cpu), max(peaks))
        for seconds, cpu, peaks in (zip(*costs, strict=True) for costs in zip(*pairs, strict=True))
    )
    for name, cost in (("DuckDB's copy", plain), ("Detect and import", ours)):
        print(
            f"{size / 1e6:>6,.0f} MB  {name:<20}{cost.seconds:>7.2f} s"
            f"{cost.seconds / plain.seconds:>6.2f} times{cost.cpu_seconds:>8.2f} s of CPU"
            f"{cost.megabytes:>7,.0f} MB at the peak"
        )
    return ours.seconds / plain.seconds, ours.megabytes


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("megabytes", nargs="*", type=int, default=[100, 1000])
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    results = [compare(size, options.runs) for size in sorted(options.megabytes)]
    ratio, peak = results[-1]
    if ratio > GOAL_RATIO or peak >= GOAL_MEGABYTES:
        sys.exit(f"The goal is {GOAL_RATIO} times DuckDB's time, in under {GOAL_MEGABYTES:,} MB.")


if __name__ == "__main__":
    main()
