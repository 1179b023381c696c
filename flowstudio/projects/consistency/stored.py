"""A built dataset's declared schema against those of its current versions."""

from collections import defaultdict
from typing import NamedTuple

from django.db.models import Count, Max, Q, TextField
from django.db.models.functions import Cast
from pydantic_core import from_json

from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item
from flowstudio.core.partitions.dimensions import layout_of
from flowstudio.core.partitions.specs import listed
from flowstudio.core.schema import Schema, evolution
from flowstudio.projects.consistency.reports import CheckFinding, finding
from flowstudio.projects.models import Project, Version
from flowstudio.projects.versions import schema_of
from flowstudio.recipes import settings_of


class Alike(NamedTuple):
    """The partitions of one dataset that are stored under one schema."""

    schema: Schema
    partitions: int
    filled: int
    """How many of them have rows."""
    last: str


def stored_schemas(project: Project, flow: Flow) -> dict[str, list[Alike]]:
    """By dataset, for those that are built. The latest partition's comes first."""
    groups = (
        project.partitions.filter(version__isnull=False)
        .values_list("item", "layout", Cast("version__schema", TextField()))
        .annotate(
            count=Count("pk"),
            filled=Count("pk", filter=Q(version__rows__gt=0)),
            last=Max("partition"),
        )
        .order_by("-last")
    )
    found = defaultdict(list)
    for key, layout, text, count, filled, last in groups:
        item = None if key in flow.virtuals else flow.items.get(key)
        if item and item.columns and not item.source and layout == layout_of(item.dimensions):
            found[key].append(
                Alike(schema_of(Version(schema=from_json(text))), count, filled, last)
            )
    return dict(found)


def check_stored(flow: Flow, item: Item, groups: list[Alike]) -> CheckFinding | None:
    parent = flow.parents.get(item.id)
    declared = tuple(each.but(optional=False) for each in item.columns or ())
    # A run without rows may not tell its columns, and its partition fits those found later.
    lenient = item.dimensions and parent and settings_of(parent).has_runtime_schema()
    behind = [
        (each, found)
        for each in groups
        if (each.filled or not lenient) and (found := evolution(each.schema, declared))
    ]
    if not behind:
        return None
    latest, difference = behind[0]
    subject = "The data was"
    if item.dimensions:
        more = sum(each.filled if lenient else each.partitions for each, _ in behind) - 1
        name = listed([latest.last], item.dimensions)
        subject = f"The partition {name} {f'and {more:,} more were' if more else 'was'}"
    message = f"{subject} stored under another schema. The declared one {difference}."
    if parent is None:
        advice = "No recipe builds it: change the schema back, or write the data again."
    elif item.rebuild == "protected":
        advice = "It is write-protected: change its rebuild behaviour to build it again."
    else:
        return finding(item, "definition_data", f"{message} Build it again.", "build")
    return finding(item, "definition_data", f"{message} {advice}", "open")
