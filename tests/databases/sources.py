"""Flows that read from the connection `warehouse`."""

import json

from flowstudio.projects.origins import answers


def apply_source(studio, source, *, dimensions=None, schema=None, copies=("copy",), **project):
    """The source `orders`, and a sync recipe for each of its copies."""
    split = {"partitioning": {"dimensions": dimensions}} if dimensions else {}
    orders = {"source": {"type": "sql", "connection": "warehouse", **source}, **split}
    recipes = {f"to_{n}": {"type": "sync", "inputs": ["orders"], "outputs": [n]} for n in copies}
    datasets = {"orders": orders | ({"schema": schema} if schema else {})}
    file = {"format": 1, "key": "shop", "datasets": datasets | dict.fromkeys(copies, split)}
    studio.apply(json.dumps(file | {"recipes": recipes} | project, ensure_ascii=False))


def types(studio):
    return {each["name"]: each["type"] for each in studio.nodes()["orders"]["schema"]}


def partitions(studio):
    found = studio.get("items/orders/partitions/")
    assert found["problem"] is None
    return {each["id"]: each["rows"] for each in found["partitions"]}


def keep_no_answers(monkeypatch):
    """As if each request came a while after the last, and had time to wait."""
    monkeypatch.setattr(answers, "KEPT_SECONDS", 0)
    monkeypatch.setattr(answers, "HURRIED_SECONDS", 60)
