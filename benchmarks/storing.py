"""One stored recipe over TPC-H's six million line items, against DuckDB's own COPY."""

import argparse
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import duckdb

from benchmarks.large import checksum, checksum_of, recipe, time_copy, tpch_tables, write_flow
from benchmarks.serving import serving

TARGET = 1.5
QUERY = "select *, l_extendedprice * (1 - l_discount) as revenue from lineitem"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    source = tpch_tables(options.scale)["lineitem"]
    recipes = {
        "priced": recipe("sql", "lineitem", query=QUERY),
        "proof": recipe("sql", "priced", query=checksum("priced")),
    }
    with TemporaryDirectory() as name, serving() as server, duckdb.connect() as database:
        copy = Path(name, "copy.parquet")
        database.read_parquet(str(source)).create_view("lineitem")
        key = server.apply(write_flow(Path(name), {"lineitem": source}, recipes))
        server.build(key, "priced")
        times = [
            (time_copy(database, QUERY, copy), server.build(key, "priced", mode="only").seconds)
            for _ in range(options.runs)
        ]
        server.build(key, "proof")
        expected = checksum_of(database, copy)
        assert server.rows(key, "proof") == expected
    theirs, ours = map(median, zip(*times, strict=True))
    print(f"| Rows | DuckDB's `COPY` | Our job | Ratio | Within {TARGET} times |")
    print("|--:|--:|--:|--:|---|")
    figures = f"{expected[0]['n']:,} | {theirs:.2f} s | {ours:.2f} s | {ours / theirs:.2f}"
    print(f"| {figures} | {'yes' if ours <= TARGET * theirs else 'no'} |")


if __name__ == "__main__":
    main()
