"""Recipe types. Each is one module: its settings, and the query that they mean."""

from collections.abc import Callable, Mapping
from functools import lru_cache

from flowstudio.core.derived import Derived
from flowstudio.core.errors import Broken, Refused, Unknown, suggestion
from flowstudio.core.flow import Flow
from flowstudio.core.names import Scalar
from flowstudio.core.nodes import Recipe
from flowstudio.core.partitions import WHOLE, ids
from flowstudio.core.partitions.dependencies import variables_named
from flowstudio.core.partitions.mapping import chosen_dependencies
from flowstudio.core.partitions.periods import EXAMPLES
from flowstudio.core.partitions.specs import variables_in
from flowstudio.core.planning.facts import Logic
from flowstudio.core.schema import Schema
from flowstudio.core.values import canonical, digest, refusing_invalid
from flowstudio.core.variables import PARTITION, StandIn
from flowstudio.recipes.base import Context, Settings, Table
from flowstudio.recipes.distinct import DistinctSettings
from flowstudio.recipes.export import ExportSettings
from flowstudio.recipes.filter import FilterSettings
from flowstudio.recipes.forecasts import dataset_and_model, forecast_of
from flowstudio.recipes.fuzzy_join import FuzzyJoinSettings
from flowstudio.recipes.group import GroupSettings
from flowstudio.recipes.join import JoinSettings
from flowstudio.recipes.pivot import PivotSettings
from flowstudio.recipes.prepare import PrepareSettings
from flowstudio.recipes.python import PythonSettings
from flowstudio.recipes.score import EvaluateSettings, ModelUse, ScoreSettings
from flowstudio.recipes.sort import SortSettings
from flowstudio.recipes.split import SplitSettings
from flowstudio.recipes.sql import SqlSettings
from flowstudio.recipes.stack import StackSettings
from flowstudio.recipes.sync import SyncSettings
from flowstudio.recipes.top_n import TopNSettings
from flowstudio.recipes.train import TrainSettings
from flowstudio.recipes.window import WindowSettings
from flowstudio.recipes.write_table import WriteTableSettings

TYPES: Mapping[str, type[Settings]] = {
    "distinct": DistinctSettings,
    "evaluate": EvaluateSettings,
    "export": ExportSettings,
    "filter": FilterSettings,
    "fuzzy_join": FuzzyJoinSettings,
    "group": GroupSettings,
    "join": JoinSettings,
    "pivot": PivotSettings,
    "prepare": PrepareSettings,
    "python": PythonSettings,
    "score": ScoreSettings,
    "sort": SortSettings,
    "split": SplitSettings,
    "sql": SqlSettings,
    "stack": StackSettings,
    "sync": SyncSettings,
    "top_n": TopNSettings,
    "train": TrainSettings,
    "window": WindowSettings,
    "write_table": WriteTableSettings,
}

# Raise this only when stored results are wrong: it outdates everything that was ever built.
FINGERPRINT_FORMAT = 1

_settings: Derived[Settings] = Derived()
_logic: Derived[Logic] = Derived()


def settings_of(recipe: Recipe) -> Settings:
    return _settings.of(recipe, lambda: _validated(recipe))


def _validated(recipe: Recipe) -> Settings:
    if recipe.type not in TYPES:
        raise Refused(
            f'Recipe {recipe.name} has the unknown type "{recipe.type}".'
            f"{suggestion(recipe.type, TYPES)} The types are {', '.join(TYPES)}.",
            node=recipe.id,
            field="type",
        )
    with refusing_invalid(f"Recipe {recipe.name}", node=recipe.id, at="settings"):
        return _parsed(recipe.type, canonical(recipe.settings))


@lru_cache(maxsize=20_000)
def _parsed(kind: str, settings: str) -> Settings:
    return TYPES[kind].model_validate_json(settings)


def check_recipe(recipe: Recipe, variables: Mapping[str, Scalar]) -> None:
    """Refuse what could not run on any columns. A mere misfit is `Broken`, and is kept."""
    settings = settings_of(recipe)
    try:
        for field, count, (least, most) in (
            ("inputs", len(recipe.inputs), settings.input_count),
            ("outputs", len(recipe.outputs), settings.output_count),
        ):
            if count < least or (most is not None and count > most):
                wanted = f"at least {least}" if most is None else f"{least} or {most}"
                wanted = f"exactly {least}" if least == most else wanted
                problem = f"A {recipe.type} recipe's {field} must number {wanted}, not {count}."
                raise Refused(problem, field=field)
        variables = {**variables, **_stand_ins(settings)}
        if undefined := sorted(_variables_used(recipe) - variables.keys()):
            raise Refused(
                f"It uses the variable {undefined[0]}, which the project does not define."
                f"{suggestion(undefined[0], variables) or ' Add it to the variables first.'}",
                field="settings",
            )
        settings.check(tuple(each.alias for each in recipe.inputs), variables)
    except Refused as error:
        message = f"Recipe {recipe.name}: {error.message}"
        raise Refused(message, node=recipe.id, field=error.field, line=error.line) from None


def _stand_ins(settings: Settings) -> dict[str, Scalar]:
    return {name: StandIn("0") for name in settings.variables() if name.startswith(PARTITION)}


def _variables_used(recipe: Recipe) -> frozenset[str]:
    """The project's, in its settings and in its dependencies."""
    specs = (each.values or "" for given in recipe.dependencies.values() for each in given.values())
    settings = settings_of(recipe)
    return settings.variables().difference(_stand_ins(settings)).union(*map(variables_in, specs))


def logic_of(flow: Flow, recipe: Recipe) -> Logic:
    return _logic.of(recipe, lambda: _logic_of(flow, recipe), flow.around(recipe))


def _logic_of(flow: Flow, recipe: Recipe) -> Logic:
    settings = settings_of(recipe)
    inputs: list[object] = [each.item for each in recipe.inputs]
    if settings.names_its_inputs:
        inputs = [*sorted((each.alias, each.item) for each in recipe.inputs)]
    elif isinstance(settings, ExportSettings):  # They name its files, and order its sheets.
        inputs = [(each.alias, each.item) for each in recipe.inputs]
    chosen = [(*place, each.brief()) for *place, each in chosen_dependencies(flow, recipe)]
    # A badge calls no function, so it could not otherwise tell that one would now answer anew.
    codes = (each.code for given in recipe.dependencies.values() for each in given.values())
    looked_up = {name for code in codes if code for name in variables_named(code)}
    essence = settings.essence(flow.outputs(recipe))
    return Logic(
        fingerprint=digest([FINGERPRINT_FORMAT, recipe.type, essence, inputs, *chosen]),
        variables=_variables_used(recipe) | (looked_up & flow.settings.variables.keys()),
        redispatch=settings.redispatches(),
        dimensions=frozenset(name.removeprefix(PARTITION) for name in _stand_ins(settings)),
        runtime_schema=settings.has_runtime_schema(),
        picks_variables=isinstance(settings, PythonSettings),
    )


def with_names_kept(before: Flow, after: Flow) -> Flow:
    """Code keeps its name for an output that is renamed, as it does for an input."""
    new_names = {
        key: item.name
        for key, item in after.items.items()
        if key in before.items and before.items[key].name != item.name
    }
    recipes = []
    for recipe in after.recipes.values() if new_names else ():
        if recipe.type == "python" and not new_names.keys().isdisjoint(recipe.outputs):
            settings = settings_of(recipe)
            assert isinstance(settings, PythonSettings)
            known = before.items.keys() & recipe.outputs
            outputs = [before.items[key] for key in recipe.outputs if key in known]
            recipes.append(recipe.but(settings=settings.after_renames(outputs, new_names).plain()))
    return after.with_nodes(recipes) if recipes else after


def check_kinds(flow: Flow, recipe: Recipe) -> None:
    settings = settings_of(recipe)
    for verb, items, kinds in (
        ("reads", flow.inputs(recipe), settings.input_kinds),
        ("writes", flow.outputs(recipe), settings.output_kinds),
    ):
        for item in items:
            if item.kind not in kinds:
                taken = " and ".join(f"{each}s" for each in kinds)
                raise Broken(f"It {verb} {taken} only, and {item.name} is a {item.kind}.")


def context_of(
    flow: Flow, recipe: Recipe, schema_of: Callable[[str, Table], Schema], partition: str = WHOLE
) -> Context:
    """With the variables that it uses. Without a partition, samples stand in for its values."""
    check_kinds(flow, recipe)
    tables = []
    for each in recipe.inputs:
        item = flow.items[each.item]
        if item.kind == "model":
            continue
        if item.columns is None:
            raise Unknown(f"Its input {item.name} has no schema yet.", field="inputs")
        tables.append(Table(each.alias, item.columns))
    settings, dimensions = settings_of(recipe), flow.outputs(recipe)[0].dimensions
    values = {each.name: EXAMPLES[each.period] for each in dimensions if each.period}
    target = values | ids.values_of(partition, [each.name for each in dimensions])
    known = flow.settings.variables | _stand_ins(settings)
    known |= {PARTITION + name: value for name, value in target.items()}
    used = {name: known[name] for name in settings.variables()}
    forecast = None
    if isinstance(settings, ModelUse):
        parent = flow.parents.get(dataset_and_model(flow, recipe)[1].id)
        train = settings_of(parent) if parent else None
        train = train if isinstance(train, TrainSettings) else None
        forecast = forecast_of(flow, recipe, settings, train)
    return Context(tuple(tables), used, len(recipe.outputs), schema_of, forecast)
