"""A recipe against the declared schemas of its inputs and outputs."""

from collections.abc import Container

from flowstudio.core.errors import Broken
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Recipe
from flowstudio.core.partitions.periods import Clock
from flowstudio.core.planning.awaiting import schema_inputs
from flowstudio.core.planning.links import links_of
from flowstudio.core.schema import difference, shape
from flowstudio.engines.connections import Sandbox
from flowstudio.engines.inference import compile_recipe
from flowstudio.engines.spark.fitness import runs_on_spark, why_unfit
from flowstudio.projects.consistency.keeping import Kept, Verdict
from flowstudio.projects.consistency.reports import CheckFinding, fault, finding
from flowstudio.recipes import logic_of, settings_of
from flowstudio.recipes.forecasts import trainers


def check_recipe(
    sandbox: Sandbox, flow: Flow, recipe: Recipe, clock: Clock, kept: Kept
) -> tuple[CheckFinding, ...]:
    try:
        links_of(flow, recipe, logic_of(flow, recipe), clock)
    except Broken as error:
        return (fault(recipe, error),)
    if awaits(flow, recipe):
        return ()
    grounds = grounds_of(flow, recipe)
    return kept.verdict(
        recipe.id, grounds, lambda: Verdict(findings=_judge(sandbox, flow, recipe))
    ).findings


def awaits(flow: Flow, recipe: Recipe) -> list[Recipe]:
    """The recipes that have yet to give its inputs a schema. Python code needs none."""
    if recipe.type == "python":
        return []
    bare = (item for item in schema_inputs(flow, recipe) if not item.columns)
    return [flow.parents[item.id] for item in bare if item.id in flow.parents]


def check_waiting(flow: Flow, recipe: Recipe, checked: Container[str]) -> tuple[CheckFinding, ...]:
    """A note, unless the cause is checked too, and so is told where it lies."""
    for parent in awaits(flow, recipe):
        if parent.id not in checked:
            message = f"It cannot be checked until {parent.name} has given its input a schema."
            return (finding(recipe, "unchecked", message, "run"),)
    return ()


def grounds_of(flow: Flow, recipe: Recipe) -> object:
    """All that compiling it depends on, and the names that messages use."""
    items = [
        [each.name, each.kind, shape(each.columns or ()), [d.brief() for d in each.dimensions]]
        for each in (*flow.inputs(recipe), *flow.outputs(recipe))
    ]
    variables = {k: flow.settings.variables.get(k) for k in settings_of(recipe).variables()}
    taught = [each.but(position=None).brief() for each in trainers(flow, recipe)]
    engine = "spark" if runs_on_spark(flow, recipe) else None
    recipe = recipe.but(position=None, description="", tags=(), engine=engine)
    return [recipe.brief(), items, variables, *taught]


def _judge(sandbox: Sandbox, flow: Flow, recipe: Recipe) -> tuple[CheckFinding, ...]:
    compiled = compile_recipe(sandbox, flow, recipe)
    if isinstance(compiled, Broken):
        return (fault(recipe, compiled),)
    if unfit := why_unfit(sandbox, flow, recipe):
        return (fault(recipe, unfit),)
    if all(each.kind != "dataset" for each in flow.outputs(recipe)):
        return ()
    if settings_of(recipe).has_runtime_schema():
        return (finding(recipe, "unchecked", "Its schema is known only by running it.", "run"),)
    said = [
        f"It no longer matches the schema of {item.name}: it {found}."
        for item, each in zip(flow.outputs(recipe), compiled, strict=True)
        if (found := difference(item.columns or (), each.schema))
    ]
    return (finding(recipe, "recipe_schema", " ".join(said), "propagate"),) if said else ()
