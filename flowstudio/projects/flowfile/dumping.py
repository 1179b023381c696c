"""From a Flow to its flow file: sorted by name, and without default values."""

from typing import Any

from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Described, Item, Node, Recipe, Routine, Scenario, default_rebuild
from flowstudio.core.references import repointed
from flowstudio.projects.flowfile.text import to_yaml
from flowstudio.recipes import settings_of


def dump(key: str, flow: Flow) -> str:
    data = {"format": 1, "key": key, **flow.settings.brief()}
    if "variables" in data:
        data["variables"] = dict(sorted(data["variables"].items()))
    nodes = sorted(flow.nodes.values(), key=lambda node: node.name.casefold())
    for kind in ("zone", "dataset", "folder", "model", "recipe", "scenario"):
        if section := {node.name: _entry(flow, node) for node in nodes if node.kind == kind}:
            data[f"{kind}s"] = section
    return to_yaml(data)


def _dependencies(flow: Flow, recipe: Recipe) -> dict[str, Any]:
    return {
        item.name: {name: given[name].brief() for name in sorted(given)}
        for item in flow.inputs(recipe)
        if (given := recipe.dependencies.get(item.id))
    }


def _entry(flow: Flow, node: Node) -> dict[str, Any]:
    if isinstance(node, Scenario):
        routine = repointed(node, lambda each: flow.nodes[each.node].name).brief()
        for part in (*routine.get("triggers", ()), *routine.get("steps", ())):
            part |= {key: part.pop(key) for key in [*part] if key != "type"}
        return {key: each for key, each in routine.items() if key in Routine.model_fields}
    brief = node.brief()
    if isinstance(node, Item):
        entry = {
            "zone": node.zone and flow.zones[node.zone].name,
            "rebuild": node.rebuild if node.rebuild != default_rebuild(node.kind) else None,
            "virtual": node.virtual or None,
            "source": node.source and {"type": node.source.type, **brief["source"]},
            "partitioning": brief.get("partitioning"),
            "schema": brief.get("schema"),
            "checks": [
                {"type": each.type, **repointed(each, lambda to: flow.nodes[to.node].name).brief()}
                for each in node.checks
            ]
            or None,
        }
    elif isinstance(node, Recipe):
        named = [(flow.items[each.item].name, each.alias) for each in node.inputs]
        entry = {
            "type": node.type,
            "engine": node.engine,
            "inputs": [a if a == alias else {"item": a, "as": alias} for a, alias in named],
            "outputs": [item.name for item in flow.outputs(node)],
            "dependencies": _dependencies(flow, node) or None,
            "settings": settings_of(node).brief() or None,
        }
    else:
        entry = {"name": node.title or None}
    entry |= {field: brief.get(field) for field in Described.model_fields}
    return {field: value for field, value in entry.items() if value is not None}
