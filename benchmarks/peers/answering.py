"""A peer's side of the conversation: a chain, and then one line for each run."""

import json
import os
import sys
import time
from collections.abc import Callable

import duckdb

DATABASE = "chain.duckdb"


def table(position: int) -> str:
    return f"t{position}"


def answer(prepare: Callable[[list[str]], Callable[[], None]]) -> None:
    """`prepare` takes the queries, and gives the function that is timed."""
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # Whatever the peer prints stays out of the answers.
    first, queries = json.loads(input())
    with duckdb.connect(DATABASE) as database:
        database.execute(f"CREATE TABLE {table(0)} AS {first}")
    run = prepare(queries)
    print(json.dumps("ready"), file=answers, flush=True)
    for _ in sys.stdin:
        with duckdb.connect(DATABASE) as database:
            start = time.perf_counter()
            run()
            seconds = time.perf_counter() - start
            last = database.table(table(len(queries)))
            rows = [dict(zip(last.columns, row, strict=True)) for row in last.fetchall()]
        print(json.dumps([seconds, rows], default=str), file=answers, flush=True)
