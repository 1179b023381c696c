"""Rewriting a recipe for renamed columns of its inputs."""

from collections.abc import Iterator, Mapping, Sequence

from flowstudio.core.errors import Broken, UserError
from flowstudio.core.flow import Flow
from flowstudio.core.names import new_id
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.propagation.rewrites import Rewrite
from flowstudio.core.schema import Renames, renamed, repeated
from flowstudio.engines.connections import Sandbox
from flowstudio.engines.inference import compile_recipe, context_in
from flowstudio.recipes import settings_of
from flowstudio.recipes.base import Settings
from flowstudio.recipes.export import ExportSettings
from flowstudio.recipes.following import Renaming, by_position, same_types
from flowstudio.recipes.forecasts import trainers
from flowstudio.recipes.mentions import mentions
from flowstudio.recipes.pivot import PivotSettings
from flowstudio.recipes.python import PythonSettings
from flowstudio.recipes.sql import SqlSettings
from flowstudio.recipes.sql_renaming import query_rewrites

_MOST_LINES = 10


def rewritten(
    sandbox: Sandbox, flow: Flow, recipe: Recipe, renames: Mapping[str, Renames]
) -> Rewrite | Broken:
    """`flow` has the inputs under their old names, and `renames` is by an input's id.

    `Broken` says why the recipe is left as it is: it does not fit the old names either, or no
    settings would give the same values. A column whose name another takes counts as removed.
    """
    settings = settings_of(recipe)
    renames = {each.id: _real(each, renames.get(each.id, {})) for each in flow.inputs(recipe)}
    if not any(renames.values()) or isinstance(settings, ExportSettings):
        return Rewrite(recipe, ({},) * len(recipe.outputs))
    if isinstance(settings, PythonSettings):
        return _pointed_out(recipe, settings.code, [*renames.values()])
    try:
        return _rewritten(sandbox, flow, recipe, renames)
    except Broken as error:
        return error
    except UserError as error:
        return Broken(error.message, field=error.field, line=error.line)


def _rewritten(
    sandbox: Sandbox, flow: Flow, recipe: Recipe, renames: Mapping[str, Renames]
) -> Rewrite | Broken:
    settings, outputs = settings_of(recipe), flow.outputs(recipe)
    inputs = {each.id: _without_displaced(each, renames[each.id]) for each in flow.inputs(recipe)}
    taught = _trainer_apart(flow, recipe)
    before = Flow.of(flow.settings, [*inputs.values(), *outputs, recipe, *taught])
    if isinstance(old := compile_recipe(sandbox, before, recipe), Broken):
        return old
    new_inputs = [
        each.but(columns=renamed(each.columns or (), renames[key])) for key, each in inputs.items()
    ]
    for each in new_inputs:
        if twice := repeated(column.name for column in each.columns or ()):
            return Broken(f'{each.name} would have two columns named "{twice}".', field="inputs")
    if settings.redispatches():  # The columns of its dimensions follow with the outputs' own.
        outputs = [each.but(partitioning=None) for each in outputs]
    after = Flow.of(flow.settings, [*new_inputs, *outputs, recipe, *taught])
    renaming = Renaming(
        context_in(sandbox, before, recipe),
        context_in(sandbox, after, recipe),
        old[0].references,
        [each.schema for each in old],
        flow.settings.variables,
    )
    problem = None
    for candidate in _candidates(settings, renaming):
        result = recipe
        if candidate != settings:
            result = recipe.but(settings=candidate.model_dump(mode="json", exclude_unset=True))
        if isinstance(new := compile_recipe(sandbox, after, result), Broken):
            problem = problem or new
            continue
        pairs = [(a.schema, b.schema) for a, b in zip(old, new, strict=True)]
        if not all(same_types(*pair) for pair in pairs):
            continue
        names = tuple(by_position(*pair) for pair in pairs)
        if isinstance(settings, PivotSettings) and settings.recompute:
            assert isinstance(candidate, PivotSettings)
            names = (settings.renames_in(outputs[0].columns, candidate, renaming),)
        return Rewrite(result, names, " ".join(renaming.remarks))
    return Broken(
        "It cannot be rewritten to give the same values under the new names. "
        f"{f'{problem.message} ' if problem else ''}Edit it by hand, or choose another name.",
        field=problem.field if problem else "settings",
        line=problem.line if problem else None,
    )


def _trainer_apart(flow: Flow, recipe: Recipe) -> list[Item | Recipe]:
    """Its model's recipe, on a copy of the training set that keeps the old names."""
    match trainers(flow, recipe):
        case [Item() as learnt, *_, Recipe() as train]:
            copy = learnt.but(id=new_id())
            return [copy, train.but(inputs=(train.inputs[0].but(item=copy.id),))]
    return []


def _candidates(settings: Settings, renaming: Renaming) -> Iterator[Settings]:
    """Each gives the same values, provided that it gives the same types."""
    if not isinstance(settings, SqlSettings):
        yield settings.renamed(renaming)
        return
    tables = {each.name: each.columns for each in renaming.before.tables}
    for query in query_rewrites(settings.query, tables, renaming.by_input):
        yield settings.but(query=query)


def _real(item: Item, renames: Renames) -> Renames:
    names = renames.keys() if item.columns is None else {each.name for each in item.columns}
    return {old: new for old, new in renames.items() if old != new and old in names}


def _without_displaced(item: Item, renames: Renames) -> Item:
    if item.columns is None:
        return item
    taken = {name.casefold() for name in renames.values()}
    staying = (c for c in item.columns if c.name in renames or c.name.casefold() not in taken)
    return item.but(columns=tuple(staying))


def _pointed_out(recipe: Recipe, code: str, renames: Sequence[Renames]) -> Rewrite:
    pairs = dict.fromkeys(pair for each in renames for pair in each.items())
    found = mentions(code, {old for old, _ in pairs})
    said = [_mentioned(found[old], old, new) for old, new in pairs if old in found]
    remark = " ".join([*said, "The code is left as it is."]) if said else ""
    first = min((lines[0] for lines in found.values()), default=None)
    return Rewrite(recipe, ({},) * len(recipe.outputs), remark, first)


def _mentioned(lines: Sequence[int], old: str, new: str) -> str:
    *others, last = map(str, lines[:_MOST_LINES])
    if len(lines) > _MOST_LINES:
        others, last = [*others, last], f"{len(lines) - _MOST_LINES:,} more"
    where = f"Lines {', '.join(others)} and {last} mention" if others else f"Line {last} mentions"
    return f'{where} "{old}", which is now "{new}".'
