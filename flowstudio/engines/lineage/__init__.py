"""Which input columns each output of a recipe depends on, from DuckDB's plan of its query.

The plan is bound but not optimized. So DuckDB itself has resolved every name, star and
subquery, and one analysis serves all recipe types.
"""

from dataclasses import replace
from functools import lru_cache

from flowstudio.core.errors import Broken, Unknown
from flowstudio.core.flow import Flow
from flowstudio.core.lineage import Derivation, InputColumn, Making, Opaque, Origins
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.quoting import quote_name
from flowstudio.engines.connections import Sandbox, open_cursor
from flowstudio.engines.inference import compile_recipe, context_in
from flowstudio.engines.lineage.learnt import trained, with_model
from flowstudio.engines.lineage.operators import Analysis
from flowstudio.engines.lineage.plans import Unclear, plan_of
from flowstudio.engines.lineage.relations import Cell
from flowstudio.engines.queries import empty_table
from flowstudio.recipes import settings_of
from flowstudio.recipes.export import ExportSettings
from flowstudio.recipes.pivot import PivotSettings
from flowstudio.recipes.train import TrainSettings

_PYTHON = Opaque("unknown", "Python code may use any column of its inputs.")
_EXPORT = Opaque("unknown", "It writes every column to a file, where none can be traced.")
_UNCLEAR = Opaque("unknown", "Its query has a part that cannot be traced.")


def derive(sandbox: Sandbox, flow: Flow, recipe: Recipe) -> tuple[Derivation, ...] | Opaque:
    """One for each output, with the inferred columns."""
    settings = settings_of(recipe)
    recomputes = isinstance(settings, PivotSettings) and settings.recompute
    if recomputes:  # One value stands for those that a run will find.
        recipe = recipe.but(settings={**recipe.settings, "values": [None]})
    compiled = compile_recipe(sandbox, flow, recipe)
    if isinstance(compiled, Broken):
        return Opaque("unknown" if isinstance(compiled, Unknown) else "broken", compiled.message)
    if not compiled:
        return _PYTHON
    if isinstance(settings, ExportSettings):
        return _EXPORT
    if isinstance(settings, TrainSettings):
        return (trained(settings, context_in(sandbox, flow, recipe)),)
    inputs = {each.alias: flow.items[each.item] for each in recipe.inputs}
    tables = tuple((alias, empty_table(e.columns)) for alias, e in inputs.items() if e.columns)
    derived = []
    for output, each in zip(flow.outputs(recipe), compiled, strict=True):
        found = _analyse(sandbox, each.query, tables, tuple(c.name for c in each.schema))
        if found is None:
            return _UNCLEAR
        if isinstance(settings, PivotSettings) and recomputes:
            found = _with_any_values(found, settings)
        for alias in (alias for alias, item in inputs.items() if item.kind == "model"):
            found = with_model(found, alias)
        derived.append(_redispatched(found, output) if settings.redispatches() else found)
    return tuple(derived)


@lru_cache(maxsize=5_000)
def _analyse(
    sandbox: Sandbox, query: str, tables: tuple[tuple[str, str], ...], names: tuple[str, ...]
) -> Derivation | None:
    analysis = Analysis()
    with open_cursor(sandbox) as cursor:
        for name, empty in tables:  # A view would leave no trace of its name in the plan.
            cursor.execute(f"CREATE TEMP TABLE {quote_name(name)} AS {empty}")
        try:
            result = analysis.of(plan_of(cursor, query))
        except (Unclear, RecursionError):
            return None
    columns = dict(zip(names, map(_origins, result.cells), strict=True))
    return Derivation(columns, result.rows, frozenset(analysis.inputs))


def _origins(cell: Cell) -> Origins:
    found: dict[InputColumn, Making] = dict.fromkeys(cell.copied, "copied")
    found |= dict.fromkeys(cell.computed, "computed")
    return dict(sorted(found.items()))


def _with_any_values(made: Derivation, pivot: PivotSettings) -> Derivation:
    keys = {name: origins for name, origins in made.columns.items() if name in pivot.keys}
    cells = (origins for name, origins in made.columns.items() if name not in keys)
    others: Origins = {column: "computed" for origins in cells for column in origins}
    return replace(made, columns=keys, runtime_columns=others)


def _redispatched(made: Derivation, output: Item) -> Derivation:
    names = (each.column or each.name for each in output.dimensions)
    keys = (column for name in names for column in made.columns[name])
    return replace(made, rows=made.rows.union((column, "partition") for column in keys))
