"""Which datasets can be virtual, and why the others cannot."""

from flowstudio.core.errors import Broken, Refused
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.engines.connections import Sandbox
from flowstudio.engines.inference import compile_recipe
from flowstudio.engines.stability import unstable_part
from flowstudio.recipes import settings_of
from flowstudio.recipes.sql_guard import fold

_BY_TYPE = {
    "python": "Its recipe is Python, which cannot be part of a query.",
    "write_table": "Its recipe writes a table, which would then never happen.",
    "score": "Its recipe applies a model, which cannot be part of a query.",
    "evaluate": "Its recipe applies a model, which cannot be part of a query.",
}
_BY_REBUILD = {
    "explicit": "It is built only on explicit request, which takes stored data.",
    "protected": "It is write-protected, which takes stored data.",
}


def obstacle(sandbox: Sandbox, flow: Flow, item: Item) -> str | None:
    """Why it cannot be virtual. A recipe that is merely broken is no obstacle."""
    if item.kind != "dataset":
        return f"It is a {item.kind}, and only datasets can be virtual."
    if (recipe := flow.parents.get(item.id)) is None:
        return "It is a source: no recipe builds it." if item.source else "No recipe builds it."
    if recipe.type in _BY_TYPE:
        return _BY_TYPE[recipe.type]
    settings = settings_of(recipe)
    if settings.has_runtime_schema():
        return "Its columns are known only when its recipe runs."
    if settings.redispatches():
        return "Its recipe redispatches: its partitions are known only when that runs."
    if item.is_checked:
        return "It has data checks, which run on stored data."
    if item.rebuild in _BY_REBUILD:
        return _BY_REBUILD[item.rebuild]
    return _instability(sandbox, flow, recipe, item)


def _instability(sandbox: Sandbox, flow: Flow, recipe: Recipe, item: Item) -> str | None:
    outputs = compile_recipe(sandbox, flow, recipe)
    if isinstance(outputs, Broken) or not outputs:
        return None
    columns = frozenset(fold(c.name) for each in flow.inputs(recipe) for c in each.columns or ())
    if found := unstable_part(outputs[recipe.outputs.index(item.id)].query, columns):
        return f"Its recipe uses {found}, so each reader could get other values."
    return None


def check_virtual(sandbox: Sandbox, flow: Flow, before: Flow | None) -> None:
    for item in flow.items.values():
        if not item.virtual or (before and _is_untouched(flow, before, item)):
            continue
        if reason := obstacle(sandbox, flow, item):
            message = f"{item.name} cannot be virtual. {reason}"
            if before and (old := before.items.get(item.id)) and old.virtual:
                message = f"{item.name} is virtual, and could not be after this edit. {reason}"
                message += " Make it a stored dataset first."
            raise Refused(message, node=item.id, field="virtual")


def _is_untouched(flow: Flow, before: Flow, item: Item) -> bool:
    recipe = flow.parents.get(item.id)
    return (
        recipe is not None
        and before.settings is flow.settings
        and all(before.nodes.get(each.id) is each for each in (item, recipe, *flow.inputs(recipe)))
    )
