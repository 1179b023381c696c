"""Large Flows as flow files, with their sources' files. Importing this sets nothing up."""

import json
from pathlib import Path

COLUMNS = ("id", "region", "day", *(f"measure_{number}" for number in range(21)))
_RECIPES_OF_BRANCH, _BRANCHES_OF_ZONE = 9, 10
_NODES_OF_BRANCH = 2 + 2 * _RECIPES_OF_BRANCH

Entries = dict[str, dict[str, object]]


def write_source(path: Path, rows: int = 3) -> None:
    lines = [
        f"{row},north,2024-01-31,{','.join(str(row + n + 2) for n in range(len(COLUMNS) - 3))}"
        for row in range(1, rows + 1)
    ]
    path.write_text("\n".join([",".join(COLUMNS), *lines, ""]))


def write_wide(folder: Path, nodes: int, *, zones: bool = False, virtual: bool = False) -> Path:
    """Branches of 20 nodes: two sources of 24 columns, and nine recipes of as many types.

    Branch 7 runs from `orders_7` and `rates_7` to `report_7`, and also reads a dataset of branch 3,
    so all depend on `orders_0`. With `virtual`, five of its nine built datasets are. The project's
    key is the folder's name.
    """
    datasets: Entries = {}
    recipes: Entries = {}
    branches = range(max(1, nodes // _NODES_OF_BRANCH))
    for n in branches:
        zone: dict[str, object] = {"zone": f"zone_{n // _BRANCHES_OF_ZONE}"} if zones else {}
        for name in (f"orders_{n}", f"rates_{n}"):
            write_source(folder / f"{name}.csv")
            datasets[name] = {"source": {"type": "files", "path": f"{name}.csv"}, **zone}
        for place, (name, kind, inputs, settings) in enumerate(_branch(n)):
            datasets[name] = zone | ({"virtual": True} if virtual and place in _VIRTUAL else {})
            recipes[f"compute_{name}"] = _recipe(kind, inputs, name, settings)
    named: Entries = {f"zone_{n // _BRANCHES_OF_ZONE}": {} for n in branches if zones}
    return _write(folder, zones=named, datasets=datasets, recipes=recipes)


def write_chain(folder: Path, recipes: int) -> Path:
    """SQL recipes from the source `step_0` to `step_<recipes>`."""
    write_source(folder / "step_0.csv")
    datasets: Entries = {f"step_{n}": {} for n in range(recipes + 1)}
    datasets["step_0"] = {"source": {"type": "files", "path": "step_0.csv"}}
    steps = {
        f"compute_step_{n + 1}": _recipe(
            "sql", [f"step_{n}"], f"step_{n + 1}", {"query": f"select * from step_{n} where id > 0"}
        )
        for n in range(recipes)
    }
    return _write(folder, datasets=datasets, recipes=steps)


_VIRTUAL = (0, 1, 3, 5, 7)


def _branch(n: int) -> list[tuple[str, str, list[str], dict[str, object]]]:
    """No two branches have the same settings, so none finds another's work in a cache."""
    measure = COLUMNS[3 + n % (len(COLUMNS) - 3)]
    other = f"valid_{(n - 1) // 2}" if n else "rates_0"
    dropped = {"column": "id", "operator": "in", "values": [-n - 1]}
    formula = {"type": "formula", "formula": f"{measure} * {n + 2}", "output": f"amount_{n}"}
    join = {"conditions": [{"left": "id", "right": "id"}]}
    total = {"function": "sum", "column": f"amount_{n}", "name": "total"}
    query = f"select *, amount_{n} / 2 as half from joined_{n} where {measure} > 0"
    return [
        (f"valid_{n}", "filter", [f"orders_{n}"], {"action": "remove", "conditions": [dropped]}),
        (f"all_{n}", "stack", [f"valid_{n}", other], {}),
        (f"priced_{n}", "prepare", [f"all_{n}"], {"steps": [formula]}),
        (f"latest_{n}", "distinct", [f"rates_{n}"], {"keys": ["id"]}),
        (f"joined_{n}", "join", [f"priced_{n}", f"latest_{n}"], {"joins": [join]}),
        (f"sales_{n}", "sql", [f"joined_{n}"], {"query": query}),
        (f"ranked_{n}", "sort", [f"sales_{n}"], {"order": [{"column": "half"}]}),
        (f"totals_{n}", "group", [f"ranked_{n}"], {"keys": ["region"], "aggregates": [total]}),
        (f"report_{n}", "sync", [f"totals_{n}"], {}),
    ]


def _recipe(kind: str, inputs: list[str], output: str, settings: object) -> dict[str, object]:
    return {"type": kind, "inputs": inputs, "outputs": [output], "settings": settings}


def _write(folder: Path, **sections: Entries) -> Path:
    path = folder / "flow.yaml"
    path.write_text(json.dumps({"format": 1, "key": folder.name, **sections}, indent=1))
    return path
