"""Which partitions a training tests on, and which model scores which partitions."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from flowstudio.core.errors import DataError, Refused
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.partitions import WHOLE, ids
from flowstudio.core.partitions.mapping import counterpart, default_dependency
from flowstudio.core.partitions.periods import Clock, Hours, ordinal_of, text_of
from flowstudio.core.partitions.specs import listed, parse_spec
from flowstudio.core.planning.catalogue import Catalogue
from flowstudio.core.planning.facts import Reads
from flowstudio.recipes.base import Context
from flowstudio.recipes.forecasts import dataset_and_model

_FIELD = "settings.test_partitions"


def held_out(
    item: Item, read: Sequence[str], spec: str, context: Context, clock: Clock
) -> tuple[list[str], list[str]]:
    """Of the partitions that are read: those to learn from, and those that the spec names."""
    if not item.dimensions:
        raise DataError(f"{item.name} has no partitions to test on.", field=_FIELD)
    if keyword := re.search(r"(CURRENT|PREVIOUS)_(HOUR|DAY|MONTH|YEAR)", context.text(spec)):
        raise DataError(
            f"{keyword[0]} would change the test set without outdating the model. "
            "Name the partitions, or use latest or a variable.",
            field=_FIELD,
        )
    try:
        selections = parse_spec(spec, item.dimensions, context.variables, clock)
        named = {*Catalogue(lambda: read).expand_all(selections)}
    except Refused as error:
        raise DataError(error.message, field=_FIELD) from None
    train, test = [p for p in read if p not in named], [p for p in read if p in named]
    if not (train and test):
        raise DataError(
            f"The test partitions are {'all' if test else 'none'} of those that it reads of "
            f"{item.name}: {listed(read, item.dimensions) or 'it reads none'}.",
            field=_FIELD,
        )
    return train, test


class Route(NamedTuple):
    model: str
    partitions: list[str]
    """The dataset's."""


def routes_of(flow: Flow, recipe: Recipe, reads: Reads) -> list[Route]:
    """In the order of the dataset's partitions. A model is never picked by chance."""
    dataset, model = dataset_and_model(flow, recipe)
    models, partitions = reads[model.id], [*reads[dataset.id]]
    if not model.dimensions:
        return [Route(WHOLE, partitions)]
    if len(models) == 1 and _is_chosen(flow, recipe, model):
        return [Route(models[0], partitions)]
    routes: list[Route] = []
    for partition in partitions:
        matching = _matching(dataset, model, partition)
        if matching not in models:
            raise DataError(
                f"No model scores {listed([partition], dataset.dimensions)} of {dataset.name}: "
                f"{listed([matching], model.dimensions)} of {model.name} is not trained, or the "
                "recipe's dependencies leave it out."
            )
        if not routes or routes[-1].model != matching:
            routes.append(Route(matching, []))
        routes[-1].partitions.append(partition)
    return routes


def _is_chosen(flow: Flow, recipe: Recipe, model: Item) -> bool:
    """Whether the dependencies name the model's partitions, and do not just take what exists."""
    given, output = recipe.dependencies.get(model.id, {}), flow.outputs(recipe)[0].dimensions
    used = (given.get(each.name) or default_dependency(each, output) for each in model.dimensions)
    return all(
        each.function != "all_available" and (each.values or "").strip() != ids.ANY for each in used
    )


def _matching(dataset: Item, model: Item, partition: str) -> str:
    parts = []
    for each in model.dimensions:
        place = counterpart(each, dataset.dimensions)
        found = [] if place is None else [ids.split(partition)[place]]
        if place is not None and each.period and found != [ids.NULL]:
            own = dataset.dimensions[place].period or each.period
            hours = Hours.of(own, ordinal_of(own, found[0]))
            found = [text_of(each.period, n) for n in hours.ordinals(each.period)]
        if len(found) != 1:
            raise DataError(
                f"{model.name} has one model for each {each.name}, and nothing tells which is to "
                f"score a row. Partition {dataset.name} by {each.name} too, or choose one model "
                "in the recipe's dependencies."
            )
        parts += found
    return "|".join(parts)
