"""Carrying confirmed renames through all recipes and declared schemas downstream."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from flowstudio.core.errors import Broken
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.propagation.data_checks import with_checks_renamed
from flowstudio.core.propagation.knowledge import Knowledge
from flowstudio.core.schema import Column, Renames, Schema, renamed, renames_between


class Remark(NamedTuple):
    text: str
    line: int | None = None


@dataclass
class Renaming:
    flow: Flow
    rewritten: list[str] = field(default_factory=list)
    """The recipes whose settings change."""
    remarks: dict[str, Remark] = field(default_factory=dict)
    """By recipe."""


def rename_downstream(flow: Flow, known: Knowledge, origins: Mapping[str, Renames]) -> Renaming:
    """`origins` is by dataset. Any schema on the way may have the new names already."""
    # Filled in place, since a copy of the Flow for each dataset would take quadratic time.
    past, result = flow.with_nodes([]), Renaming(flow)
    changed: list[Item | Recipe] = []
    carried: dict[str, Renames] = {}

    def carry(item: Item, renames: Renames) -> None:
        earlier = known.earlier(item.id) if renames else ()
        columns, fitting = under_old_names(item.columns or (), renames, earlier)
        if fitting:
            carried[item.id] = fitting
            past.items[item.id] = item.but(columns=with_lost(columns, earlier, fitting))
            if (new := _renamed_item(flow, item, columns, fitting)) != item:
                changed.append(new)

    recipes = flow.downstream(origins)
    for key in origins.keys() - {output for each in recipes for output in each.outputs}:
        carry(flow.items[key], origins[key])
    for recipe in recipes:
        outputs: tuple[Renames, ...] = ({},) * len(recipe.outputs)
        if renames := {i.item: carried[i.item] for i in recipe.inputs if i.item in carried}:
            rewrite = known.rewritten(past, recipe, renames)
            if not isinstance(rewrite, Broken):
                outputs = rewrite.outputs
                if rewrite.recipe.settings != recipe.settings:
                    changed.append(rewrite.recipe)
                    result.rewritten.append(recipe.id)
                if rewrite.remark:
                    result.remarks[recipe.id] = Remark(rewrite.remark, rewrite.line)
            elif not isinstance(known.inferred(past, recipe), Broken):
                result.remarks[recipe.id] = Remark(f"It was not rewritten. {rewrite.message}")
        for item, following in zip(flow.outputs(recipe), outputs, strict=True):
            carry(item, {**following, **origins.get(item.id, {})})
    renamed_flow = flow.with_nodes(changed) if changed else flow
    result.flow = with_checks_renamed(renamed_flow, past, known, carried)
    return result


def under_old_names(declared: Schema, renames: Renames, earlier: Schema) -> tuple[Schema, Renames]:
    """The schema as it was before these renames, and those of them that apply to it."""
    names = {each.name for each in declared}
    if names >= renames.keys() and (names - renames.keys()).isdisjoint(renames.values()):
        return declared, renames
    if not names.issuperset(renames.values()) or (names - {*renames.values()}) & renames.keys():
        renames = {old: new for old, new in renames.items() if (old in names) != (new in names)}
        back = {new: old for old, new in renames.items() if new in names}
    else:
        back = {new: old for old, new in renames.items()}
    was = {each.name: each for each in earlier}

    def as_before(column: Column, name: str) -> Column:
        old = was.get(name)
        return column.but(
            name=name,
            stored_as=column.stored_as or (old.stored_as if old else ""),
            description=column.description or (old.description if old else ""),
        )

    return tuple(as_before(c, back[c.name]) if c.name in back else c for c in declared), renames


def before_losses(declared: Schema, past: Iterable[Schema]) -> Schema:
    """The newest of the `past` schemas, with the old names of columns renamed in the others."""
    names, older = {each.name for each in declared}, iter(past)
    found = next(older, ())
    for schema in older if any(each.stored_as for each in found) else ():
        taken = names | {each.name for each in found}
        renames = renames_between(schema, found).items()
        found = renamed(
            found, {new: old for old, new in renames if new in names and old not in taken}
        )
    return found


def with_lost(columns: Schema, earlier: Schema, renames: Renames) -> Schema:
    """So that a recipe which also needs a column that is gone can still be rewritten."""
    taken = {name.casefold() for name in (*(each.name for each in columns), *renames.values())}
    return (*columns, *(each for each in earlier if each.name.casefold() not in taken))


def _renamed_item(flow: Flow, item: Item, columns: Schema, renames: Renames) -> Item:
    if item.source:  # Files that still have the old name stay readable.
        columns = tuple(
            _with_alias(c, renames[c.name]) if c.name in renames else c for c in columns
        )
    item = item.but(columns=renamed(columns, renames))
    parent = flow.parents.get(item.id)
    by_column = item.split_by_columns or (parent and parent.settings.get("redispatch"))
    if not (item.partitioning and by_column):
        return item
    dimensions = tuple(
        each.but(column=renames.get(each.column or each.name, each.column))
        for each in item.dimensions
    )
    return item.but(partitioning=item.partitioning.but(dimensions=dimensions))


def _with_alias(column: Column, new_name: str) -> Column:
    aliases = dict.fromkeys((*column.aliases, column.name))
    return column.but(aliases=tuple(each for each in aliases if each != new_name))
