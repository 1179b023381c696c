"""Small partitioned Flows, and looking at what became of them."""

import json

from tests.core.world import dimensions_of

D1, D2, D3, D4 = (f"2024-02-{day:02}" for day in range(1, 5))


def by(*dimensions, **more):
    """A dataset's entry. A dimension is a name, which may be that of its period, or in full."""
    given = [dimensions_of(e)[0].brief() if isinstance(e, str) else e for e in dimensions]
    return {"partitioning": {"dimensions": given, **more}}


def files(path, **more):
    return {"source": {"type": "files", "path": path, **more}}


def sql(query, *inputs, **dependencies):
    links = {"inputs": inputs, "dependencies": dependencies}
    return {"recipe": {"type": "sql", "settings": {"query": query}, **links}}


def redispatch(item):
    return {"recipe": {"type": "sync", "inputs": [item], "settings": {"redispatch": True}}}


def flow(project=None, **datasets):
    """A flow file, from datasets that have their `recipe` in their entry."""
    recipes = {
        f"compute_{name}": {**entry["recipe"], "outputs": [name]}
        for name, entry in datasets.items()
        if "recipe" in entry
    }
    plain = {n: {k: v for k, v in e.items() if k != "recipe"} for n, e in datasets.items()}
    file = {"format": 1, "key": "shop", "datasets": plain, "recipes": recipes, **(project or {})}
    return json.dumps(file, ensure_ascii=False)


def activities(job, field="state"):
    return {
        " ".join(filter(None, [*each["outputs"], each["partition"]])): each[field]
        for each in job["activities"]
    }


def partitions(studio, item, field="state"):
    return {
        each["id"]: each[field] for each in studio.get(f"items/{item}/partitions/")["partitions"]
    }


def plan(studio, *targets, **options):
    return studio.post("plan/", {"targets": targets, **options})
