"""A plan as the API and `build --dry-run` tell it."""

from collections import Counter
from itertools import groupby
from typing import Literal

from flowstudio.core.partitions.dimensions import Dimension, layout_of
from flowstudio.core.partitions.specs import compact
from flowstudio.core.planning.folding import folded_into
from flowstudio.core.planning.outdated import Reason
from flowstudio.core.planning.plan import Plan, Problem
from flowstudio.core.schema import Column
from flowstudio.core.values import Number, Value
from flowstudio.jobs.reports import ActivityReport, names_of
from flowstudio.projects import memos
from flowstudio.projects.models import Project

PROVISIONAL = (
    "The job runs the redispatch first, and then plans what follows it. "
    "This preview goes by the present partitions."
)
_MOST_RANGES = 100


class PlanQuery(Value):
    recipe: str | None = None
    """A recipe's id, to list only its activities."""
    offset: Number = 0
    limit: Number | None = None
    """How many activities to list. By default all. The rest of the answer is about all of them."""


class ActivityGroup(Value):
    """The activities of one recipe."""

    recipe: str
    recipe_id: str
    outputs: list[str]
    output_ids: list[str]
    folded: list[str] = []
    """The virtual datasets whose recipes are part of their queries, the earliest first."""
    count: int
    partitions: list[str] | None
    """As specs with ranges, the first 100. Null if unpartitioned, or for a redispatch."""
    reasons: dict[Reason, int]
    explanation: str
    """That of the first activity."""
    provisional: bool
    """Whether it follows a redispatch, and so is planned again once that has run."""


class SpecNeed(Value):
    """Items with the same dimensions, whose partitions the request names."""

    items: list[str]
    dimensions: tuple[Dimension, ...]
    spec: str | None
    last_spec: str | None
    """What was last asked of the first of them."""


class NodeNote(Value):
    node: str
    name: str
    explanation: str


class SchemaNote(NodeNote):
    columns: tuple[Column, ...]
    """The schema that the dataset gets."""


class PlanReport(Value):
    id: None = None
    state: Literal["planned"] = "planned"
    activities: list[ActivityReport]
    total: int
    groups: list[ActivityGroup]
    partitionings: list[SpecNeed]
    warnings: list[str]
    provisional: str | None
    """Says so, if the job will plan again after a redispatch."""
    held_back: list[NodeNote]
    schema_updates: list[SchemaNote]
    problems: list[Problem]
    """With any of these, a job would be refused."""


def report_plan(project: Project, plan: Plan, wanted: PlanQuery) -> PlanReport:
    items = plan.flow.items
    steps = [each for each in enumerate(plan.steps) if wanted.recipe in (None, each[1].recipe)]
    activities = [
        ActivityReport.model_validate(
            names_of(plan.flow, step.recipe, step.outputs, step.partition, step.reads)
            | {"position": position, **step.why._asdict()}
        )
        for position, step in steps[wanted.offset :][: wanted.limit]
    ]
    return PlanReport(
        activities=activities,
        total=len(plan.steps),
        groups=_groups(plan),
        partitionings=_needs(project, plan),
        warnings=[*plan.warnings],
        provisional=PROVISIONAL if plan.deferred else None,
        held_back=[
            NodeNote(node=key, name=items[key].name, explanation=why)
            for key, why in plan.held_back.items()
        ],
        schema_updates=[
            SchemaNote(
                node=key,
                name=items[key].name,
                explanation=str(found),
                columns=items[key].columns or (),
            )
            for key, found in plan.schema_updates.items()
        ],
        problems=[*plan.problems],
    )


def _groups(plan: Plan) -> list[ActivityGroup]:
    flow, groups = plan.flow, []
    planned = {key: [*steps] for key, steps in groupby(plan.steps, lambda step: step.recipe)}
    for recipe in flow.order:
        steps = planned.get(recipe.id, [])
        if not steps and recipe.id not in plan.deferred:
            continue
        outputs = [flow.items[key] for key in (steps[0].outputs if steps else recipe.outputs)]
        partitions = [step.partition for step in steps if step.partition]
        groups.append(
            ActivityGroup(
                recipe=recipe.name,
                recipe_id=recipe.id,
                outputs=[each.name for each in outputs],
                output_ids=[each.id for each in outputs],
                folded=[each.name for each in folded_into(flow, recipe)],
                count=len(steps),
                partitions=compact(partitions, outputs[0].dimensions)[:_MOST_RANGES] or None,
                reasons=Counter(step.why.reason for step in steps),
                explanation=steps[0].why.explanation if steps else "Planned after the redispatch",
                provisional=recipe.id in plan.deferred,
            )
        )
    return groups


def _needs(project: Project, plan: Plan) -> list[SpecNeed]:
    alike: dict[str, list[str]] = {}
    for key in plan.specs:
        alike.setdefault(layout_of(plan.flow.items[key].dimensions), []).append(key)
    last = memos.last_specs(project, [keys[0] for keys in alike.values()])
    return [
        SpecNeed(
            items=keys,
            dimensions=plan.flow.items[keys[0]].dimensions,
            spec=plan.specs[keys[0]],
            last_spec=last.get(keys[0]),
        )
        for keys in alike.values()
    ]
