"""Giving new datasets their first schema."""

from collections.abc import Container
from contextlib import suppress

from flowstudio.core.errors import Broken, DataError
from flowstudio.core.flow import Flow
from flowstudio.engines.inference import compile_recipe
from flowstudio.projects.models import Project
from flowstudio.projects.origins import Occasion, origin_of
from flowstudio.projects.origins.base import Haste
from flowstudio.recipes import settings_of


def with_first_schemas(
    project: Project, flow: Flow, sources: Container[str] | None = None, haste: Haste = "fresh"
) -> Flow:
    """Datasets without a schema take the detected or inferred one, where there is one.

    `sources` limits whose files are read. A schema that is declared never changes here.
    """
    bare = [item for item in flow.items.values() if item.kind == "dataset" and not item.columns]
    if not bare:
        return flow
    # Filled in place, since a copy of the Flow for each dataset would take quadratic time.
    draft = flow.with_nodes([])
    for item in bare:
        if item.source and (sources is None or item.id in sources):
            with suppress(DataError):
                found = origin_of(project, item, flow.settings, Occasion(haste)).detect()
                draft.items[item.id] = item.but(columns=found.schema)
    for recipe in flow.order:
        lacks = any(item.kind == "dataset" and not item.columns for item in draft.outputs(recipe))
        if lacks and not settings_of(recipe).has_runtime_schema():
            compiled = compile_recipe(project.sandbox, draft, recipe)
            if not isinstance(compiled, Broken):
                for item, each in zip(draft.outputs(recipe), compiled, strict=True):
                    draft.items[item.id] = item.but(columns=item.columns or each.schema)
    return flow.with_nodes(draft.items[item.id] for item in bare)
