"""A recipe's queries and their schemas, from its inputs' declared schemas alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from duckdb import DuckDBPyConnection

from flowstudio.core.derived import Derived
from flowstudio.core.errors import Broken, Unknown, UserError
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Recipe
from flowstudio.core.partitions import WHOLE
from flowstudio.core.schema import Schema, bare
from flowstudio.core.values import canonical
from flowstudio.core.variables import PARTITION
from flowstudio.engines.binding import schemas_of
from flowstudio.engines.connections import Sandbox
from flowstudio.engines.notes import ask
from flowstudio.engines.queries import typed
from flowstudio.engines.splitting import keys_of
from flowstudio.recipes import check_kinds, context_of, settings_of
from flowstudio.recipes.base import Context, Note, Reference, Settings, Table
from flowstudio.recipes.export import ExportSettings
from flowstudio.recipes.python import PythonSettings
from flowstudio.recipes.train import TrainSettings


@dataclass(frozen=True)
class Compiled:
    query: str
    """Reads each input under its alias, and gives exactly `schema`."""
    schema: Schema
    references: tuple[Reference, ...] = ()
    """Those of the whole recipe. The columns in SQL or Python code are not among them."""


@dataclass(frozen=True)
class _Key:
    """Compares by `text`, since 1 equals true in Python but not in SQL."""

    text: str
    settings: Settings
    context: Context

    def __hash__(self) -> int:
        return hash(self.text)


_compiled: Derived[dict[Sandbox, tuple[Compiled, ...]]] = Derived()


def compile_recipe(
    sandbox: Sandbox, flow: Flow, recipe: Recipe, partition: str = WHOLE
) -> tuple[Compiled, ...] | Broken:
    """One for each output. The schemas are the same for every partition.

    Python has no query, and a folder or a model has an empty one, without columns.
    """
    # What a model predicts depends on more of the Flow than lies around the recipe.
    if partition != WHOLE or any(each.kind == "model" for each in flow.inputs(recipe)):
        return _compile_recipe(sandbox, flow, recipe, partition)
    known = _compiled.of(recipe, dict, flow.around(recipe))
    if (outputs := known.get(sandbox)) is not None:
        return outputs
    found = _compile_recipe(sandbox, flow, recipe, partition)
    if not isinstance(found, Broken):
        known[sandbox] = found
    return found


def _compile_recipe(
    sandbox: Sandbox, flow: Flow, recipe: Recipe, partition: str
) -> tuple[Compiled, ...] | Broken:
    try:
        if isinstance(code := settings_of(recipe), PythonSettings):
            check_kinds(flow, recipe)
            return code.misfit(flow.outputs(recipe)) or ()
        context, settings = context_in(sandbox, flow, recipe), settings_of(recipe)
        if isinstance(settings, ExportSettings):
            settings.files(context)
            return (Compiled("", ()),)
        if isinstance(settings, TrainSettings):
            settings.queries(context)
            return (Compiled("", (), _references(context)),)
        outputs = _compile(sandbox, _key(recipe, context))
        if isinstance(outputs, Broken):
            return outputs
        if settings.redispatches():
            for item, each in zip(flow.outputs(recipe), outputs, strict=True):
                keys_of(item.dimensions, each.schema)
        if partition == WHOLE or not any(each.startswith(PARTITION) for each in context.variables):
            return outputs
        queries = settings.queries(context_in(sandbox, flow, recipe, partition))
    except UserError as error:
        kind = Unknown if isinstance(error, Unknown) else Broken
        return kind(error.message, field=error.field, line=error.line)
    return tuple(
        Compiled(typed(query, each.schema), each.schema, each.references)
        for query, each in zip(queries, outputs, strict=True)
    )


def refreshed(
    sandbox: Sandbox, flow: Flow, recipe: Recipe, partition: str, cursor: DuckDBPyConnection
) -> Recipe:
    """The recipe as it is to be compiled for a run on the inputs that `cursor` has."""
    if not (settings := settings_of(recipe)).has_runtime_schema():
        return recipe
    fresh = settings.refreshed(context_in(sandbox, flow, recipe, partition), partial(ask, cursor))
    return recipe.but(settings=fresh.plain())


def notes_of(sandbox: Sandbox, flow: Flow, recipe: Recipe, partition: str) -> Sequence[Note]:
    """For a recipe that compiles."""
    return settings_of(recipe).notes(context_in(sandbox, flow, recipe, partition))


def warnings_of(sandbox: Sandbox, flow: Flow, recipe: Recipe, partition: str) -> Sequence[Note]:
    """The notes that a build asks. Remembered, since writing a join's takes 4 ms for each input."""
    context = context_in(sandbox, flow, recipe, partition)
    return _warnings(_key(recipe, context), partition == WHOLE)


@lru_cache(maxsize=2_000)
def _warnings(key: _Key, has_stand_ins: bool) -> tuple[Note, ...]:
    """A stand-in has the same text as the value that it looks like."""
    return tuple(each for each in key.settings.notes(key.context) if each.level == "warning")


def context_in(sandbox: Sandbox, flow: Flow, recipe: Recipe, partition: str = WHOLE) -> Context:
    return context_of(flow, recipe, binder(sandbox), partition)


def binder(sandbox: Sandbox) -> Callable[[str, Table], Schema]:
    return lambda query, table: _schema_of(sandbox, query, table.name, table.columns)


@lru_cache(maxsize=5_000)
def _schema_of(sandbox: Sandbox, query: str, name: str, columns: Schema) -> Schema:
    return schemas_of(sandbox, [query], {name: columns}, "settings")[0]


def _references(context: Context) -> tuple[Reference, ...]:
    return tuple(dict.fromkeys(r for each in context.tables for r in each.references))


def _key(recipe: Recipe, context: Context) -> _Key:
    tables = [*map(_signature, context.tables), context.forecast]
    text = canonical([recipe.type, recipe.settings, context.variables, tables, len(recipe.outputs)])
    return _Key(text, settings_of(recipe), context)


def _signature(table: Table) -> list[str]:
    return [table.name, *(f"{each.name} {each.type}" for each in table.columns)]


@lru_cache(maxsize=20_000)
def _compile(sandbox: Sandbox, key: _Key) -> tuple[Compiled, ...] | Broken:
    written_in = "settings.query" if key.settings.names_its_inputs else None
    try:
        queries = key.settings.queries(key.context)
        tables = {each.name: each.columns for each in key.context.tables}
        if key.settings.keeps_columns():
            schemas = [bare(key.context.tables[0].columns)] * len(queries)
        else:
            schemas = schemas_of(sandbox, queries, tables, written_in)
    except UserError as error:
        return Broken(error.message, field=error.field, line=error.line)
    references = _references(key.context)
    return tuple(
        Compiled(typed(query, schema), schema, references)
        for query, schema in zip(queries, schemas, strict=True)
    )
