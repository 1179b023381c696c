"""Column lineage: where a column comes from, and all that uses it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from flowstudio.core.errors import DataError, NotFound, suggestion
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.values import Value

Making = Literal["copied", "computed"]
Role = Literal["filter", "join", "group", "unnest", "order", "partition"]
"""How a column decides a recipe's rows."""
How = Literal[Making, "generated", Role, "rows", "unknown", "broken"]
MODEL = ""
"""In place of a column's name: all that a model has learnt."""


class InputColumn(NamedTuple):
    input: str
    """The recipe's name for it."""
    column: str


Origins = Mapping[InputColumn, Making]


@dataclass(frozen=True)
class Derivation:
    """How a recipe makes one output. A column depends on its origins and on `rows` alone."""

    columns: Mapping[str, Origins]
    rows: frozenset[tuple[InputColumn, Role]]
    inputs: frozenset[str]
    """Those whose rows it reads, if only to count them."""
    runtime_columns: Origins | None = None
    """For all columns that only a run can name."""

    @property
    def reads(self) -> frozenset[InputColumn]:
        """No other input column has any effect on the output."""
        deciding = frozenset(column for column, _ in self.rows)
        return deciding.union(*self.columns.values(), self.runtime_columns or ())


class Opaque(NamedTuple):
    """Why a recipe's derivations cannot be told."""

    how: Literal["unknown", "broken"]
    message: str


Derive = Callable[[Recipe], tuple[Derivation, ...] | Opaque]


class LineagePlace(Value):
    dataset: str
    dataset_id: str
    column: str | None
    """Null for a model, or a dataset as a whole: its rows, or columns that cannot be named."""


class LineageLink(Value):
    recipe: str
    recipe_id: str
    input: LineagePlace | None
    """Null where the recipe makes the column from no other."""
    output: LineagePlace
    how: How
    message: str = ""
    """Why it is unknown or broken, or why the trace ends here."""


class Lineage(LineagePlace):
    column: str
    comes_from: tuple[LineageLink, ...]
    """Against the order of the Flow, so that each link follows the one that led to it."""
    used_by: tuple[LineageLink, ...]
    """In the order of the Flow."""


def trace(flow: Flow, item: Item, column: str, derive: Derive) -> Lineage:
    """`derive` is asked only about the recipes that the column leads to."""
    if item.columns is None:
        raise DataError(f"{item.name} has no schema yet, so it has no column to trace.")
    if column not in (names := _declared(item)):
        message = f'{item.name} has no column "{column}".{suggestion(column, names)}'
        raise NotFound(message, node=item.id, field="column")
    return Lineage(
        dataset=item.name,
        dataset_id=item.id,
        column=column,
        comes_from=tuple(dict.fromkeys(_upstream(flow, item, column, derive))),
        used_by=tuple(dict.fromkeys(_downstream(flow, item, column, derive))),
    )


_Place = tuple[Item, str | None]


def _link(
    recipe: Recipe, start: _Place | None, end: _Place, how: How, message: str = ""
) -> LineageLink:
    def place(item: Item, column: str | None) -> LineagePlace:
        return LineagePlace(dataset=item.name, dataset_id=item.id, column=column or None)

    return LineageLink(
        recipe=recipe.name,
        recipe_id=recipe.id,
        input=place(*start) if start else None,
        output=place(*end),
        how=how,
        message=message,
    )


def _declared(item: Item) -> list[str]:
    return [MODEL] if item.kind == "model" else [each.name for each in item.columns or ()]


def _inputs(flow: Flow, recipe: Recipe) -> dict[str, Item]:
    return {each.alias: flow.items[each.item] for each in recipe.inputs}


def _upstream(flow: Flow, item: Item, column: str, derive: Derive) -> Iterator[LineageLink]:
    """Follows values. Columns that decide the rows on their way are named, and not followed."""
    traced: defaultdict[str, dict[str, None]] = defaultdict(dict, {item.id: {column: None}})
    unknown: set[str] = set()
    for recipe in reversed(flow.upstream(item.id)):
        inputs = _inputs(flow, recipe)
        for index, output in enumerate(flow.outputs(recipe)):
            gaps: list[tuple[str | None, Opaque]] = []
            if output.id in unknown:
                gaps.append((None, Opaque("unknown", "")))
            derived = derive(recipe) if traced[output.id] else ()
            if isinstance(derived, Opaque):
                gaps = [(name, derived) for name in traced[output.id]]
            elif derived:
                made = derived[index]
                for name in traced[output.id]:
                    origins = made.columns.get(name, made.runtime_columns)
                    if origins is None:
                        said = f'It no longer gives "{name}". Update the schema of {output.name}.'
                        gaps.append((name, Opaque("unknown", said)))
                    elif not origins:
                        yield _link(recipe, None, (output, name), "generated")
                    for (alias, origin), how in (origins or {}).items():
                        traced[inputs[alias].id][origin] = None
                        yield _link(recipe, (inputs[alias], origin), (output, name), how)
                for (alias, origin), role in sorted(made.rows):
                    yield _link(recipe, (inputs[alias], origin), (output, None), role)
            for gap, opaque in gaps:
                unknown.update(each.id for each in inputs.values())
                starts: list[_Place | None] = [(each, None) for each in inputs.values()]
                for start in starts or ([None] if gap else []):
                    yield _link(recipe, start, (output, gap), *opaque)


def _downstream(flow: Flow, item: Item, column: str, derive: Derive) -> Iterator[LineageLink]:
    traced: defaultdict[str, dict[str, None]] = defaultdict(dict, {item.id: {column: None}})
    decided: set[str] = set()  # The datasets whose rows depend on the column.
    unknown: set[str] = set()
    for recipe in flow.downstream([item.id]):
        inputs = _inputs(flow, recipe)
        reached = [each for each in inputs.values() if traced[each.id] or each.id in decided]
        derived = derive(recipe) if reached else ()
        for index, output in enumerate(flow.outputs(recipe)):
            whole = (output, None)
            if isinstance(derived, Opaque):
                unknown.add(output.id)
                for each in reached:
                    names: list[str | None] = [*traced[each.id]]
                    for name in names or [None]:
                        yield _link(recipe, (each, name), whole, *derived)
                continue
            read = inputs
            if derived:
                made = derived[index]
                read = {alias: each for alias, each in inputs.items() if alias in made.inputs}
                links = [*_uses(recipe, made, inputs, output, traced)]
                for link in links:
                    if link.how not in ("copied", "computed"):
                        decided.add(output.id)
                    elif output.kind == "model":
                        traced[output.id][MODEL] = None
                    elif link.output.column is None:
                        unknown.add(output.id)
                    elif link.output.column in _declared(output):
                        traced[output.id][link.output.column] = None
                yield from links
                for each in read.values():
                    if each.id in decided:
                        decided.add(output.id)
                        if not links:
                            yield _link(recipe, (each, None), whole, "rows")
            for each in read.values():
                if each.id in unknown:
                    unknown.add(output.id)
                    yield _link(recipe, (each, None), whole, "unknown")


def _uses(
    recipe: Recipe,
    made: Derivation,
    inputs: Mapping[str, Item],
    output: Item,
    traced: Mapping[str, Mapping[str, None]],
) -> Iterator[LineageLink]:
    """Of the traced columns, by one output."""
    declared = set(_declared(output))
    columns: list[tuple[str | None, Origins]] = [*made.columns.items()]
    if made.runtime_columns is not None:
        names: list[str | None] = [each for each in _declared(output) if each not in made.columns]
        columns += [(name, made.runtime_columns) for name in names or [None]]
    for name, origins in columns:
        for (alias, origin), how in origins.items():
            if origin in traced[inputs[alias].id]:
                said = "" if name in declared else f"The schema of {output.name} lacks it so far."
                if name is None:
                    said = "Its columns are known once it has run."
                yield _link(recipe, (inputs[alias], origin), (output, name), how, said)
    for (alias, origin), role in sorted(made.rows):
        if origin in traced[inputs[alias].id]:
            yield _link(recipe, (inputs[alias], origin), (output, None), role)
