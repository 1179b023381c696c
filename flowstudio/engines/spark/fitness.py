"""Which recipes run on Spark, and why one cannot."""

from collections.abc import Iterator
from functools import lru_cache

from flowstudio.core.errors import Broken, Refused
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Recipe
from flowstudio.core.schema import Schema
from flowstudio.engines.binding import with_empty_tables
from flowstudio.engines.connections import Sandbox
from flowstudio.engines.inference import compile_recipe
from flowstudio.engines.spark.terms import Unfit
from flowstudio.engines.spark.translating import translate
from flowstudio.recipes import settings_of
from flowstudio.recipes.prepare import PrepareSettings

WITHOUT_QUERY = ("python", "export", "train", "score", "evaluate", "write_table")
_ADVICE = "Change that, or set this recipe's engine to DuckDB."
_MOST_NAMED = 5


def runs_on_spark(flow: Flow, recipe: Recipe) -> bool:
    """A recipe whose outputs are all virtual never runs: its readers compute them."""
    chosen = (recipe.engine or flow.settings.engine) == "spark"
    return chosen and recipe.type not in WITHOUT_QUERY and not {*recipe.outputs} <= flow.virtuals


def why_unfit(sandbox: Sandbox, flow: Flow, recipe: Recipe) -> Broken | None:
    """Nothing for a recipe that runs elsewhere, or is broken anyway."""
    if not runs_on_spark(flow, recipe) or not (what := _obstacle(sandbox, flow, recipe)):
        return None
    return unfit(what, *_place(sandbox, flow, recipe, what))


def unfit(what: str, field: str = "engine", where: str = "") -> Broken:
    return Broken(f"{where}Spark cannot run {what} as DuckDB does. {_ADVICE}", field=field)


def check_engines(sandbox: Sandbox, flow: Flow, before: Flow) -> None:
    """An edit of a recipe or of its engine must fit. One of a schema may leave it broken."""
    found = []
    for recipe in flow.recipes.values():
        if recipe.engine == "spark" and recipe.type in WITHOUT_QUERY:
            problem = f"Recipe {recipe.name}: A {recipe.type} recipe has no query for Spark to run."
            raise Refused(problem, node=recipe.id, field="engine")
        edited = runs_on_spark(flow, recipe) and not _is_as_before(recipe, before)
        if edited and (error := why_unfit(sandbox, flow, recipe)):
            found.append((recipe, error))
    if found:
        (recipe, error), others = found[0], [each.name for each, _ in found[1:]]
        message = f"Recipe {recipe.name}: {error.message}"
        if others:
            rest = len(others) - _MOST_NAMED
            message += f" Nor can it run {', '.join(others[:_MOST_NAMED])}"
            message += f" and {rest:,} more." if rest > 0 else "."
        raise Refused(message, node=recipe.id, field=error.field)


def _is_as_before(recipe: Recipe, before: Flow) -> bool:
    old = before.recipes.get(recipe.id)
    if old is None or not runs_on_spark(before, old):
        return False
    return old is recipe or (old.inputs, settings_of(old)) == (recipe.inputs, settings_of(recipe))


def _obstacle(sandbox: Sandbox, flow: Flow, recipe: Recipe) -> str | None:
    settings = settings_of(recipe)
    if settings.redispatches():
        return "a redispatch"
    if settings.has_runtime_schema():
        return "a pivot that finds its values on each run"
    outputs = compile_recipe(sandbox, flow, recipe)
    if isinstance(outputs, Broken):
        return None
    tables = tuple((each.alias, flow.items[each.item].columns or ()) for each in recipe.inputs)
    return next(filter(None, (_in_query(sandbox, each.query, tables) for each in outputs)), None)


@lru_cache(maxsize=5_000)
def _in_query(sandbox: Sandbox, query: str, tables: tuple[tuple[str, Schema], ...]) -> str | None:
    with with_empty_tables(sandbox, dict(tables)) as cursor:
        try:
            translate(cursor, query)
        except Unfit as error:
            return str(error)
    return None


def _place(sandbox: Sandbox, flow: Flow, recipe: Recipe, what: str) -> tuple[str, str]:
    """The field of the first part of the settings that has this obstacle, and words for it."""
    if recipe.type == "sql":
        return "settings.query", ""
    if what == "a redispatch" or _obstacle(sandbox, flow, _cut(recipe, 0)) == what:
        return "engine", ""
    for count, (field, where) in enumerate(_parts(recipe), 1):
        if _obstacle(sandbox, flow, _cut(recipe, count)) == what:
            return field, where
    return "engine", ""


_LISTS = {
    "prepare": ("steps", "Step"),
    "filter": ("conditions", "Condition"),
    "group": ("aggregates", "Aggregate"),
    "window": ("columns", "Column"),
}


def _parts(recipe: Recipe) -> Iterator[tuple[str, str]]:
    key, word = _LISTS.get(recipe.type, ("", ""))
    settings = settings_of(recipe)
    for index, part in enumerate(getattr(settings, key, ())):
        formula = getattr(part, "formula", "")
        field = f"settings.{key}.{index}{'.formula' if formula else ''}"
        # Only these have a place of their own in the editor.
        shown = formula or isinstance(settings, PrepareSettings)
        yield field if shown else "engine", f"{word} {index + 1}: "


def _cut(recipe: Recipe, count: int) -> Recipe:
    """With only the first of its parts."""
    if recipe.type not in _LISTS:
        return recipe
    key, settings = _LISTS[recipe.type][0], settings_of(recipe).plain()
    return recipe.but(settings={**settings, key: settings[key][:count]})
