"""Datasets that have no schema until a recipe with a run-time schema has run."""

from collections.abc import Callable

from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe


def schema_inputs(flow: Flow, recipe: Recipe) -> list[Item]:
    """The datasets whose schemas decide its own: its inputs, and those that its model learns."""
    inputs = flow.inputs(recipe)
    models = (each.id for each in inputs if each.kind == "model" and each.id in flow.parents)
    learnt = (each for key in models for each in flow.inputs(flow.parents[key]))
    return [each for each in (*inputs, *learnt) if each.kind == "dataset"]


def awaited(flow: Flow, has_runtime_schema: Callable[[Recipe], bool]) -> dict[str, Recipe]:
    """By dataset: a recipe that must run before its columns are known."""
    found: dict[str, Recipe] = {}
    for recipe in flow.order:
        if bare := [key for key in recipe.outputs if flow.items[key].columns is None]:
            behind = (found[each.item] for each in recipe.inputs if each.item in found)
            if cause := recipe if has_runtime_schema(recipe) else next(behind, None):
                found |= dict.fromkeys(bare, cause)
    return found


def why_unknown(flow: Flow, recipe: Recipe, causes: dict[str, Recipe]) -> str | None:
    """For a recipe that reads such a dataset."""
    for item in flow.inputs(recipe):
        if cause := causes.get(item.id):
            if item.kind == "model":
                return f"What {item.name} predicts is known once {cause.name} has run."
            return f"The columns of {item.name} are known once {cause.name} has run."
    return None
