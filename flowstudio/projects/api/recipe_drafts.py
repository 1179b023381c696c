"""A recipe that is being edited, and the Flow as it would be with it."""

import re
from typing import Annotated, Any

from pydantic import Field, JsonValue

from flowstudio.core.errors import (
    DataError,
    NotFound,
    Refused,
)
from flowstudio.core.flow import Flow
from flowstudio.core.names import Id, new_id
from flowstudio.core.nodes import Engine, Input, Item, ItemKind, Recipe
from flowstudio.core.partitions import ids
from flowstudio.core.partitions.dependencies import Dependency
from flowstudio.core.partitions.dimensions import Partitioning
from flowstudio.core.partitions.periods import containing, text_of
from flowstudio.core.partitions.specs import parse_spec
from flowstudio.core.planning.catalogue import Catalogue
from flowstudio.core.planning.reach import Reach
from flowstudio.core.schema import Text
from flowstudio.core.values import Number, Value, refusing_invalid
from flowstudio.projects.editing import checked


class RecipeDraft(Value):
    id: Id | None = None
    """The recipe that is being edited, or null for a new one."""
    type: str
    inputs: tuple[Input, ...]
    settings: dict[str, JsonValue]
    engine: Engine | None = None
    """A preview runs on DuckDB, and tells what Spark could not run. Left out, it is not asked."""
    dependencies: dict[str, dict[str, JsonValue]] = Field(default_factory=dict)
    """As in a recipe. A fault in one is told as a `problem`."""
    outputs: Annotated[tuple[Id | None, ...], Field(min_length=1, max_length=1000)] | None = None
    """Null among them is a new dataset. By default the recipe's own, or one new dataset."""
    output_kinds: tuple[ItemKind, ...] = ()
    """By position: what the new outputs are, where they are no datasets."""
    shown: Number = 0
    """The position of the output whose columns and rows to give."""
    partitioning: Partitioning | None = None
    """For the outputs. Left out, they keep their own."""
    partition: str | None = None
    """The target to try, as a spec for one partition. By default the last that can be built."""
    rows: bool = True
    """False checks the settings, the schema and the dependencies, and computes no rows."""
    values_of: Text | None = None
    """In place of rows: the values of this column of the first output, from all of the input."""


def _dependencies(draft: RecipeDraft) -> dict[str, dict[str, Dependency]]:
    parsed: dict[str, dict[str, Dependency]] = {}
    for item, given in draft.dependencies.items():
        for name, each in given.items():
            try:
                with refusing_invalid():
                    parsed.setdefault(item, {})[name] = Dependency.model_validate(each)
            except Refused as error:
                said = error.message.removeprefix(f"{error.field}: ")
                line = re.match(r"line (\d+): ", said)
                subject = "The code " if error.field == "code" and not line else ""
                raise Refused(
                    subject + said if subject else said[0].upper() + said[1:],
                    field=".".join(filter(None, ("dependencies", item, name, error.field))),
                    line=int(line[1]) if line else None,
                ) from None
    return parsed


def with_draft(flow: Flow, draft: RecipeDraft) -> tuple[Flow, Recipe]:
    fields: dict[str, Any] = {"type": draft.type, "inputs": draft.inputs}
    fields["settings"] = draft.settings
    fields["dependencies"] = _dependencies(draft)
    fields["engine"] = draft.engine if "engine" in draft.model_fields_set else "duckdb"
    if draft.id is not None and draft.id not in flow.recipes:
        raise NotFound("This recipe was deleted.", node=draft.id)
    given = draft.outputs or (flow.recipes[draft.id].outputs if draft.id else (None,))
    if draft.shown >= len(given):
        raise Refused(f"The recipe has no output at position {draft.shown}.", field="shown")
    fields["outputs"] = keys = tuple(each or new_id() for each in given)
    # A recipe lies in the zone of its outputs, and they are partitioned alike.
    first = flow.items.get(next(filter(None, given), ""))
    shared = {"zone": first.zone, "partitioning": first.partitioning} if first else {}
    kinds = dict(zip(keys, draft.output_kinds, strict=False))
    flow = flow.with_nodes(
        Item(kind=kinds.get(key, "dataset"), id=key, name=key, **shared)
        for key in keys
        if key not in given
    )
    if draft.id is None:
        recipe = Recipe(kind="recipe", id=(key := new_id()), name=key, **fields)
    else:
        recipe = flow.recipes[draft.id].but(**fields)
    outputs = [flow.items[key] for key in recipe.outputs if key in flow.items]
    if "partitioning" in draft.model_fields_set:
        outputs = [each.but(partitioning=draft.partitioning) for each in outputs]
    try:
        return checked(flow.with_nodes([recipe, *outputs]), flow), recipe
    except Refused as error:
        error.message = error.message.removeprefix(f"Recipe {recipe.name}: ")
        error.message = error.message.replace(f"Recipe {recipe.name}", "The recipe")
        raise


def target_to_try(reach: Reach, output: Item, spec: str | None, possible: list[str]) -> str:
    if spec:
        try:
            selections = parse_spec(
                spec, output.dimensions, reach.flow.settings.variables, reach.clock
            )
            named = Catalogue(lambda: possible).expand_all(selections)
        except Refused as error:
            raise DataError(error.message, field="partition") from None
        if len(named) != 1 or ids.is_vague(named[0]):
            raise DataError("Name one partition to try.", field="partition")
        return named[0]
    if possible:
        return max(possible, key=lambda each: (ids.NULL not in ids.split(each), each))
    if len(output.dimensions) == 1 and (period := output.dimensions[0].period):
        return text_of(period, containing(period, reach.clock.hour))
    raise DataError("Name a partition to try.", field="partition")
