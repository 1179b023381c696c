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
    return _evident(flow, item) or _instability(sandbox, flow, item)


def _evident(flow: Flow, item: Item) -> str | None:
    """Without binding a query."""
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
    return _BY_REBUILD.get(item.rebuild)


def _instability(sandbox: Sandbox, flow: Flow, item: Item) -> str | None:
    recipe = flow.parents[item.id]
    outputs = compile_recipe(sandbox, flow, recipe)
    if isinstance(outputs, Broken) or not outputs:
        return None
    return why_unstable(flow, recipe, outputs[recipe.outputs.index(item.id)].query)


def why_unstable(flow: Flow, recipe: Recipe, query: str) -> str | None:
    columns = frozenset(fold(c.name) for each in flow.inputs(recipe) for c in each.columns or ())
    if found := unstable_part(query, columns):
        return f"Its recipe uses {found}, so each reader could get other values."
    return None


def check_foldable(flow: Flow, before: Flow | None) -> None:
    """What must hold of every stored Flow."""
    for item in flow.items.values():
        if item.virtual and (reason := _evident(flow, item)):
            raise _refusal(item, reason, before)


def check_stable(sandbox: Sandbox, flow: Flow, before: Flow) -> None:
    """For an edit, once its datasets have their first schemas."""
    for item in flow.items.values():
        edited = item.virtual and not _is_untouched(flow, before, item)
        if edited and (reason := _instability(sandbox, flow, item)):
            raise _refusal(item, reason, before)


def _refusal(item: Item, reason: str, before: Flow | None) -> Refused:
    message = f"{item.name} cannot be virtual. {reason}"
    if before and item.id in before.virtuals:
        message = f"{item.name} is virtual, and could not be after this edit. {reason}"
        message += " Make it a stored dataset first."
    return Refused(message, node=item.id, field="virtual")


def _is_untouched(flow: Flow, before: Flow, item: Item) -> bool:
    recipe = flow.parents[item.id]
    nodes: list[Item | Recipe] = [item, recipe, *flow.inputs(recipe)]
    return all(before.nodes.get(each.id) is each for each in nodes)
