"""TPC-H queries as visual recipes with virtual intermediates, against one DuckDB query each."""

import argparse
import time
from decimal import Decimal
from math import isclose
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import duckdb

from benchmarks.large import tpch_tables, write_flow
from benchmarks.serving import Server, serving
from benchmarks.tpch_queries import QUERIES

FACTOR, ALLOWANCE_MS = 1.3, 50


def agree(ours: object, theirs: object) -> bool:
    if isinstance(theirs, float | Decimal):
        return isclose(float(str(ours)), theirs, rel_tol=1e-12)
    return str(ours) == str(theirs)


def measure(
    server: Server, key: str, database: duckdb.DuckDBPyConnection, number: int
) -> tuple[float, float]:
    """Milliseconds by hand, and for our job."""
    start = time.perf_counter()
    expected = database.execute(QUERIES[number].by_hand).fetchall()
    seconds = time.perf_counter() - start
    timed = server.build(key, f"q{number}", mode="only")
    assert len(timed.job["activities"]) == 1
    for ours, theirs in zip(server.rows(key, f"q{number}"), expected, strict=True):
        assert all(agree(*pair) for pair in zip(ours.values(), theirs, strict=True)), (ours, theirs)
    return 1000 * seconds, 1000 * timed.seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--runs", type=int, default=9)
    options = parser.parse_args()
    files = {k: v for k, v in tpch_tables(options.scale).items() if not k.startswith("part")}
    recipes = {name: each for query in QUERIES.values() for name, each in query.recipes.items()}
    results = [f"q{number}" for number in QUERIES]
    virtual = [name for name in recipes if name not in results]
    print(f"| Query | Recipes | By hand | Our job | {FACTOR} times + {ALLOWANCE_MS} ms | Reached |")
    print("|---|--:|--:|--:|--:|---|")
    with TemporaryDirectory() as name, serving() as server, duckdb.connect() as database:
        for table, file in files.items():
            database.read_parquet(str(file)).create_view(table)
        key = server.apply(write_flow(Path(name), files, recipes, virtual))
        server.build(key, *results)
        for number, query in QUERIES.items():
            times = [measure(server, key, database, number) for _ in range(options.runs)]
            theirs, ours = map(median, zip(*times, strict=True))
            most = FACTOR * theirs + ALLOWANCE_MS
            figures = " | ".join(f"{each:.0f} ms" for each in (theirs, ours, most))
            reached = "yes" if ours <= most else "no"
            print(f"| {number} | {len(query.recipes)} | {figures} | {reached} |", flush=True)


if __name__ == "__main__":
    main()
