"""Pages of Explore and previews of recipes on a large table, through HTTP."""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import duckdb
import yaml

from benchmarks.serving import Server, serving

PAGE = 200
"""What the browser asks for."""
REPEATS = 3
_ORDERS = """
    SELECT
        i AS id,
        (hash(i, 1) % 100000)::BIGINT AS customer_id,
        (hash(i, 2) % 2000)::BIGINT AS product_id,
        (1 + hash(i, 3) % 50)::BIGINT AS quantity,
        (hash(i, 4) % 10000000 / 100)::DECIMAL(12, 2) AS amount,
        (hash(i, 5) % 11 / 100)::DECIMAL(4, 2) AS discount,
        hash(i, 6) % 1000000 / 7 AS weight,
        if(i % 9 = 0, NULL, hash(i, 7) % 50 / 10) AS rating,
        DATE '2020-01-01' + (hash(i, 8) % 2000)::INTEGER AS day,
        TIMESTAMP '2020-01-01' + to_seconds(i * 20) AS placed_at,
        hash(i, 9) % 4 = 0 AS gift,
        ['open', 'paid', 'shipped', 'returned'][1 + (hash(i, 10) % 4)::INTEGER] AS status,
        'Country ' || hash(i, 11) % 40 AS country,
        'City ' || hash(i, 12) % 5000 AS city,
        'user' || hash(i, 13) % 3000000 || '@example.com' AS email,
        if(i % 3 = 0, NULL, 'Leave at door ' || hash(i, 14) % 100000) AS note
    FROM range({rows}) AS numbers(i)
"""
_CUSTOMERS = "SELECT i AS customer_id, 'Customer ' || i AS customer FROM range(100000) AS t(i)"
_LARGE = {"conditions": [{"column": "quantity", "operator": "in", "values": ["49", "50"]}]}


class Case(NamedTuple):
    name: str
    target: float
    """In seconds."""
    route: str
    body: dict[str, Any]
    expected: str
    """A query whose first column the answer's first column must equal."""
    ordered: bool = True
    """If not, the answer may be any 100 of that query's rows."""


def pages(dataset: str, kind: str, rows: int) -> Iterator[Case]:
    def page(name: str, target: float, clauses: str, offset: int = 0, **body: object) -> Case:
        expected = f"SELECT id FROM orders {clauses} LIMIT {PAGE} OFFSET {offset}"
        body |= {"limit": PAGE, "offset": offset}
        return Case(f"{kind}: {name}", target, f"items/{dataset}/search/", body, expected)

    yield page("first page", 0.3, "")
    yield page("middle page", 0.3, "", rows // 2)
    yield page("last page", 0.3, "", rows - PAGE)
    yield page("sorted by a number", 1, "ORDER BY amount DESC, id", sort="amount", descending=True)
    yield page("sorted by text", 1, "ORDER BY email, id", sort="email")
    yield page("sorted by text with 4 values", 1, "ORDER BY status, id", sort="status")
    yield page("filtered", 1, "WHERE quantity >= 49", filter=_LARGE)


def searches() -> Iterator[Case]:
    for name, text, cell in (
        ("letters", "user4242", "email"),
        ("digits", "4242", "concat_ws(' ', *COLUMNS(*))"),
    ):
        expected = f"SELECT id FROM orders WHERE contains({cell}, '{text}') LIMIT {PAGE}"
        body = {"search": text, "limit": PAGE}
        yield Case(f"Search of all columns: {name}", 1, "items/built/search/", body, expected)


def previews() -> Iterator[Case]:
    def preview(name: str, kind: str, expected: str, *others: str, **settings: object) -> Case:
        body = {"type": kind, "inputs": ["built", *others], "settings": settings}
        return Case(f"Preview: {name}", 0.3, "recipe-preview/", body, f"{expected} LIMIT 100")

    first, sample = "SELECT id FROM orders", "(FROM orders LIMIT 100000)"
    large = f"{first} WHERE quantity >= 49"
    yield preview(
        "SQL", "sql", large, query="select *, amount * quantity from built where quantity > 48"
    )
    steps = [{"type": "formula", "output": "net", "formula": "amount * (1 - discount)"}]
    yield preview("Prepare", "prepare", first, steps=steps)
    yield preview("filter", "filter", large, **_LARGE)
    total = {"function": "sum", "column": "amount"}
    cities = f"SELECT DISTINCT city FROM {sample} ORDER BY city"
    yield preview("group", "group", cities, keys=["city"], aggregates=[total])
    joins = [{"conditions": [{"left": "customer_id", "right": "customer_id"}]}]
    joined = preview("join", "join", first, "customers", joins=joins)
    yield joined._replace(expected=f"SELECT id FROM {sample}", ordered=False)
    by_amount = f"SELECT id FROM {sample} ORDER BY amount, id"
    yield preview("sort", "sort", by_amount, order=[{"column": "amount"}])
    running = [total | {"frame": {"type": "running"}}]
    yield preview(
        "window", "window", first, group_by=["country"], order=[{"column": "day"}], columns=running
    )


def make_project(server: Server, database: duckdb.DuckDBPyConnection, rows: int) -> str:
    folder: Path = server.studio.folder
    for name, query in {"orders": _ORDERS.format(rows=rows), "customers": _CUSTOMERS}.items():
        database.execute(f"COPY ({query}) TO '{folder / name}.parquet'")
        database.execute(f"CREATE VIEW {name} AS FROM '{folder / name}.parquet'")
    sources = {
        name: {"source": {"type": "files", "path": f"{name}.parquet"}}
        for name in ("orders", "customers")
    }
    recipes = {"copy": {"type": "sync", "inputs": ["orders"], "outputs": ["built"]}}
    flow = {"format": 1, "key": "large", "datasets": sources | {"built": {}}, "recipes": recipes}
    (folder / "flow.yaml").write_text(yaml.safe_dump(flow))
    key = server.apply(folder / "flow.yaml")
    server.build(key, "built")
    server.studio.api("POST", f"projects/{key}/items/customers/search/", {})
    return key


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="?", default=6_000_000)
    rows = parser.parse_args().rows
    with serving(redis=False) as server, duckdb.connect() as database:
        key = make_project(server, database, rows)
        items = server.studio.api("GET", f"projects/{key}/flow/")["items"]
        ids = {each["name"]: each["id"] for each in items}
        print(f"| On {rows:,} rows | First | Median | Target | Reached |\n|---|--:|--:|--:|---|")
        explored = (*pages("built", "Built", rows), *pages("orders", "Source", rows))
        for case in (*explored, *previews(), *searches()):
            body = dict(case.body)
            if names := body.get("inputs"):
                body["inputs"] = [{"item": ids[name], "alias": name} for name in names]
            expected = [str(row[0]) for row in database.execute(case.expected).fetchall()]
            times = []
            for _ in range(REPEATS):
                start = time.perf_counter()
                answer = server.studio.api("POST", f"projects/{key}/{case.route}", body)
                times.append(time.perf_counter() - start)
                assert not answer["problem"], (case.name, answer["problem"])
                found = [row[0] for row in answer["rows"]]
                right = found == expected if case.ordered else len({*found} & {*expected}) == 100
                assert right, case.name
            figures = (f"{each * 1000:,.0f} ms" for each in (times[0], median(times), case.target))
            reached = "yes" if max(times[0], median(times)) < case.target else "no"
            print(f"| {' | '.join((case.name, *figures, reached))} |", flush=True)


if __name__ == "__main__":
    main()
