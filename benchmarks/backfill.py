"""A Flow of daily files and a chain of recipes, all partitioned by day."""

from datetime import date, timedelta
from pathlib import Path

import yaml

FIRST_DAY = date(2010, 1, 1)
_DEPENDENCIES = {
    3: {"function": "since_month_start"},
    6: {"function": "time_range", "from": "6 days", "to": "0 days"},
}


def file_of(folder: Path, day: date) -> Path:
    return folder / "days" / f"{day.year}" / f"{day:%m-%d}.csv"


def spec(days: int) -> str:
    return f"{FIRST_DAY}/{FIRST_DAY + timedelta(days - 1)}"


def write_flow(folder: Path, days: int, recipes: int) -> Path:
    """`step0` is the source, and has the month before the first day too, for windows to reach."""
    for offset in range(-31, days):
        path = file_of(folder, FIRST_DAY + timedelta(offset))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"n\n{offset}\n")
    by_day = {"partitioning": {"dimensions": [{"name": "day", "period": "day"}]}}
    source = {"type": "files", "path": "days", "pattern": "%Y/%M-%D.csv"}
    flow = {
        "format": 1,
        "key": folder.name,
        "datasets": {"step0": {"source": source, **by_day}}
        | {f"step{n}": by_day for n in range(1, recipes + 1)},
        "recipes": {f"compute_step{n}": _recipe(n) for n in range(1, recipes + 1)},
    }
    (path := folder / "flow.yaml").write_text(yaml.safe_dump(flow))
    return path


def _recipe(number: int) -> dict[str, object]:
    before = f"step{number - 1}"
    dependency = _DEPENDENCIES.get(number, {"function": "equals"})
    return {
        "type": "sql",
        "inputs": [before],
        "outputs": [f"step{number}"],
        "dependencies": {before: {"day": dependency}},
        "settings": {"query": f"select max(n) as n from {before}"},
    }
