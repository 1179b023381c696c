"""Schemas that a job finds as it runs: run-time ones, first ones, and updates that it may make."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from flowstudio.core.errors import Broken
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.schema import Schema, difference, shape, updated
from flowstudio.engines.inference import compile_recipe
from flowstudio.jobs.models import Activity, Job, JobFlow, scenario_of
from flowstudio.jobs.snapshots import flow_of
from flowstudio.projects import versions
from flowstudio.projects.editing import declare_schemas
from flowstudio.projects.flows import load
from flowstudio.projects.models import Project
from flowstudio.recipes import settings_of


class Found(NamedTuple):
    schema: Schema
    empty: bool


@dataclass
class Settled:
    items: dict[str, Item] = field(default_factory=dict)
    """The outputs, with the schemas that they have from now on."""
    news: list[str] = field(default_factory=list)


def is_open(recipe: Recipe, item: Item) -> bool:
    """Whether a run sets the output's schema unasked."""
    return item.columns is None or settings_of(recipe).has_runtime_schema()


def check_fit(job: Job, recipe: Recipe, item: Item, schema: Schema) -> None:
    accepted = is_open(recipe, item) or job.request["update_schemas"]
    if not accepted and (found := difference(item.columns or (), schema)):
        raise Broken(
            f"It no longer matches the schema of {item.name}: it {found}. "
            "To accept that, build with the option to update schemas (--update-schemas)."
        )


def as_declared_now(project: Project, flow: Flow, recipe: Recipe) -> Flow:
    """The job's Flow, with the schemas that other jobs have given this recipe's outputs since."""
    if not (outputs := [each for each in flow.outputs(recipe) if is_open(recipe, each)]):
        return flow
    live = load(project).flow.items
    moved = [
        each.but(columns=live[each.id].columns)
        for each in outputs
        if each.id in live and live[each.id].columns not in (None, each.columns)
    ]
    return flow.with_nodes(moved) if moved else flow


def adopt(job: Job, items: list[Item]) -> list[str]:
    """For the rest of the job, whichever process runs it. The project is locked.

    Gives the news of the virtual datasets whose schemas follow.
    """
    flow, news = flow_of(job), []
    if changed := [each for each in items if each.columns != flow.items[each.id].columns]:
        for recipe, item in _following(job, flow, changed):
            changed.append(item)
            news += _declare(job, flow, recipe, {item.id: item})
        stored = JobFlow.objects.only("schemas").get(job=job)
        stored.schemas |= {each.id: each.plain()["schema"] for each in changed}
        stored.save(update_fields=["schemas"])
        job.schema_revision += 1
        job.save(update_fields=["schema_revision"])
    return news


def _following(job: Job, flow: Flow, changed: list[Item]) -> list[tuple[Recipe, Item]]:
    """A virtual dataset has no activity in which to find its schema, so it takes it from these."""
    if not flow.virtuals:
        return []
    draft, moved, found = flow.with_nodes(changed), {each.id for each in changed}, []
    for recipe in flow.order:
        outputs = [(n, item) for n, item in enumerate(flow.outputs(recipe)) if item.virtual]
        if not outputs or moved.isdisjoint(each.item for each in recipe.inputs):
            continue
        if isinstance(compiled := compile_recipe(job.project.sandbox, draft, recipe), Broken):
            continue
        for position, item in outputs:
            schema = compiled[position].schema
            accepted = item.columns is None or job.request["update_schemas"]
            if accepted and difference(item.columns or (), schema):
                draft.items[item.id] = item.but(columns=updated(item.columns, schema))
                moved.add(item.id)
                found.append((recipe, draft.items[item.id]))
    return found


def settle(job: Job, activity: Activity, found: Mapping[str, Found]) -> Settled:
    """Declare what an activity found, in the job's Flow and the project's, which is locked.

    Raises `Broken`, before it changes anything, if another partition of this job disagrees.
    """
    flow, settled = flow_of(job), Settled()
    changed = []
    for key, (schema, empty) in found.items():
        item = flow.items[key]
        # Without rows, code and pivots cannot tell their columns as they do for other partitions.
        yields = empty and activity.partition and item.columns
        if not yields and (change := difference(item.columns or (), schema)):
            if other := _built_with_rows(job, activity, item):
                raise Broken(
                    f"All partitions of {item.name} need the same columns. Compared with {other}, "
                    f"which this job has built, this one {change}."
                )
            item = item.but(columns=updated(item.columns, schema))
            changed.append(item)
            if activity.partition:
                versions.restate_empty(job.project, item, job.pk)
        settled.items[key] = item
    settled.news = _declare(job, flow, flow.recipes[activity.recipe], settled.items)
    settled.news += adopt(job, changed)
    return settled


def _built_with_rows(job: Job, activity: Activity, item: Item) -> str | None:
    if not activity.partition:
        return None
    built = job.project.versions.filter(item=item.id, job=job.pk, rows__gt=0)
    return built.order_by("pk").values_list("partition", flat=True).first()


def _declare(job: Job, frozen: Flow, recipe: Recipe, items: Mapping[str, Item]) -> list[str]:
    """What was edited since the job was planned stays as it is, and leaves the result outdated."""
    live, news, changed = load(job.project).flow, [], []
    for key, item in items.items():
        parent = live.parents.get(key)
        if parent is None or parent.id != recipe.id or item.columns is None:
            continue
        declared = live.items[key].columns
        untouched = shape(declared or ()) == shape(frozen.items[key].columns or ())
        runtime = all(settings_of(each).has_runtime_schema() for each in (recipe, parent))
        if (untouched or runtime) and (change := difference(declared or (), item.columns)):
            changed.append(live.items[key].but(columns=updated(declared, item.columns)))
            names = ", ".join(each.name for each in item.columns)
            news.append(
                f"Updated the schema of {item.name}: its recipe {change}."
                if declared
                else f"Set the schema of {item.name}: {names}."
            )
    if changed:
        scenario = scenario_of(job.scenario_run)
        declare_schemas(job.project, job.author, changed, job.pk, job.propagation_id, scenario)
    return news
