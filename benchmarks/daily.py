"""A backfill on a real server: a year of daily files through three partitioned recipes."""

import argparse
from datetime import timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import yaml

from benchmarks.backfill import FIRST_DAY, file_of, spec
from benchmarks.serving import Server, serving

TARGET_MS, ROWS = 12, 100
QUERIES = {
    "kept": ("orders", "select * from orders where amount > 10"),
    "priced": ("kept", "select id, city, amount * 2 as price from kept"),
    "totals": ("priced", "select city, sum(price)::bigint as total from priced group by city"),
}
CASES = {"Never built": "upstream", "Forced": "upstream-all"}


def amounts(day: int) -> list[int]:
    return [(day + 7 * row) % 100 for row in range(ROWS)]


def write_files(folder: Path, days: int) -> None:
    for day in range(days):
        path = file_of(folder, FIRST_DAY + timedelta(day))
        path.parent.mkdir(parents=True, exist_ok=True)
        lines = (f"{n},city {n % 5},{amount}\n" for n, amount in enumerate(amounts(day)))
        path.write_text(f"id,city,amount\n{''.join(lines)}")


def write_flow(folder: Path, key: str) -> Path:
    by_day = {"partitioning": {"dimensions": [{"name": "day", "period": "day"}]}}
    source = {"type": "files", "path": "days", "pattern": "%Y/%M-%D.csv"}
    recipes = {
        f"compute_{name}": {
            "type": "sql",
            "inputs": [read],
            "outputs": [name],
            "settings": {"query": query},
        }
        for name, (read, query) in QUERIES.items()
    }
    datasets = {"orders": {"source": source, **by_day}} | dict.fromkeys(QUERIES, by_day)
    flow = {"format": 1, "key": key, "datasets": datasets, "recipes": recipes}
    (path := folder / f"{key}.yaml").write_text(yaml.safe_dump(flow))
    return path


def measure(server: Server, folder: Path, days: int, runs: int) -> dict[str, float]:
    """Seconds by case. Each run has a new project, so its first build imports every file."""
    expected = sum(2 * each for day in range(days) for each in amounts(day) if each > 10)
    seconds: dict[str, list[float]] = {case: [] for case in CASES}
    server.build("example", "by_month")
    for run in range(runs):
        key = server.apply(write_flow(folder, f"run{run}"))
        for case, mode in CASES.items():
            timed = server.build(key, "totals", partitions=spec(days), mode=mode)
            assert [each["state"] for each in timed.job["activities"]] == ["done"] * 3 * days
            assert sum(row["total"] for row in server.rows(key, "totals")) == expected
            seconds[case].append(timed.seconds)
    return {case: median(each) for case, each in seconds.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=365)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    activities = len(QUERIES) * options.days
    print(f"| {activities:,} activities | Time | For each | Under {TARGET_MS} ms |")
    print("|---|--:|--:|---|")
    with TemporaryDirectory() as name:
        write_files(Path(name), options.days)
        for way, redis in {"with Redis": True, "without Redis": False}.items():
            with serving(redis=redis) as server:
                found = measure(server, Path(name), options.days, options.runs)
            for case, seconds in found.items():
                each = 1000 * seconds / activities
                reached = "yes" if each < TARGET_MS else "no"
                print(f"| {case}, {way} | {seconds:.2f} s | {each:.1f} ms | {reached} |")


if __name__ == "__main__":
    main()
