"""Previewing a propagation through 500 recipes of 50 columns: from the request to its JSON."""

import json
import sys
from statistics import median
from time import perf_counter

from benchmarks.home import FOLDER  # isort: split

from django.core.management import call_command

from flowstudio.core.propagation.choices import PropagationOptions
from flowstudio.jobs.propagating import actions
from flowstudio.jobs.propagating.reports import report
from flowstudio.projects.models import Project, find_project

RECIPES, COLUMNS, RUNS, GOAL_SECONDS = 500, 50, 5, 2
NAMES = [f"column_{number}" for number in range(COLUMNS)]


def recipe(number: int, source: str, types: int) -> dict[str, object]:
    """So many types in turn. Each passes all columns on, so that every one of them is affected."""
    column = NAMES[number % COLUMNS]
    step = {"type": "formula", "formula": f"{column} + {number}", "output": column}
    kinds: list[tuple[str, dict[str, object]]] = [
        ("sql", {"query": f"select * from {source} where {column} > {number}"}),
        ("prepare", {"steps": [step]}),
        ("sort", {"order": [{"column": column}]}),
        ("distinct", {"keys": [column]}),
        ("sync", {}),
    ]
    kind, settings = kinds[number % types]
    return {"type": kind, "inputs": [source], "outputs": [f"d{number}"], "settings": settings}


def write_source(names: list[str]) -> None:
    (FOLDER / "source.csv").write_text(f"{','.join(names)}\n{','.join('7' * len(names))}\n")


def project_of(types: int) -> Project:
    write_source(NAMES)
    datasets: dict[str, object] = {f"d{number}": None for number in range(RECIPES + 1)}
    datasets["d0"] = {"source": {"type": "files", "path": "source.csv"}}
    recipes = {f"r{n}": recipe(n, f"d{n - 1}", types) for n in range(1, RECIPES + 1)}
    key, file = f"of_{types}_types", FOLDER / "flow.yaml"
    file.write_text(json.dumps({"format": 1, "key": key, "datasets": datasets, "recipes": recipes}))
    call_command("apply", str(file))
    return find_project(key)


def measure(case: str, types: int) -> float:
    """Each run has another header, so that none finds the inferred schemas of an earlier one."""
    project, seconds = project_of(types), []
    for run in range(RUNS):
        write_source([*NAMES, f"new_{run}"])
        start = perf_counter()
        result = report(actions.draft(project, None, "d0", PropagationOptions()))
        json.dumps(result.plain())
        seconds.append(perf_counter() - start)
        assert [each.status for each in result.recipes] == ["needs_update"] * RECIPES
    print(f"{case:<34}{median(seconds):>7.2f} s")
    return median(seconds)


def main() -> None:
    if max(measure("SQL recipes", 1), measure("Five types in turn", 5)) >= GOAL_SECONDS:
        sys.exit(f"The goal is under {GOAL_SECONDS} s.")


if __name__ == "__main__":
    main()
