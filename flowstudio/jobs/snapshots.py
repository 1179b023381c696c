"""A job runs the Flow as it stood when it was planned, with the schemas that it has found."""

from functools import lru_cache
from uuid import UUID

from flowstudio.core.flow import Flow
from flowstudio.core.nodes import ProjectSettings
from flowstudio.core.partitions import WHOLE
from flowstudio.core.planning.folded_judging import judge_of
from flowstudio.core.planning.folding import behind, consulted_through, every_read, folded
from flowstudio.core.planning.outdated import Judge
from flowstudio.core.planning.plan import Plan
from flowstudio.engines.control import Control
from flowstudio.jobs.models import Activity, Job, JobFlow
from flowstudio.projects import flows
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.origins import Occasion
from flowstudio.recipes.forecasts import trainers


def store_flow(job: Job, plan: Plan) -> None:
    flow = plan.flow
    recipes = [flow.recipes[key] for key in dict.fromkeys(step.recipe for step in plan.steps)]
    items = {each.id: each for r in recipes for each in consulted_through(flow, r)}
    read = (*items.values(), *(each for r in recipes for each in flow.inputs(r)))
    recipes += [flow.parents[each.id] for each in folded(flow, read)]
    items |= {item.id: item for r in recipes for item in (*flow.inputs(r), *flow.outputs(r))}
    used = (*items.values(), *recipes, *(node for r in recipes for node in trainers(flow, r)))
    needed = flow.nodes if plan.deferred else {node.id: node for node in used}
    nodes = [node.plain() for node in needed.values()]
    JobFlow.objects.create(job=job, settings=flow.settings.plain(), nodes=nodes)


def flow_of(job: Job) -> Flow:
    return _load(job.project.uid, job.pk, job.schema_revision)


def forget_flows() -> None:
    """After a rollback, since the revisions that it had counted will stand for other Flows."""
    _load.cache_clear()
    flows.forget()


def judges_now(
    activity: Activity, control: Control | None = None
) -> tuple[StoredFacts, dict[str, Judge]]:
    """What an activity would read if it ran now, and a judge for each of its outputs.

    Without `control` it is not about to run, and no slow source is waited for.
    """
    flow = flow_of(activity.job)
    own = None if activity.partition == WHOLE else [activity.partition]
    read = {k: v for k, v in every_read(activity.reads).items() if k not in flow.virtuals}
    only = {**read, **dict.fromkeys(activity.outputs, own)}
    consulted = consulted_through(flow, flow.recipes[activity.recipe])
    only |= {each.id: None for each in behind(flow, consulted)}
    occasion = Occasion("hurried")
    if control:
        occasion = Occasion("fresh", control, activity.job_id, activity.reason == "forced")
    facts = StoredFacts(activity.job.project, only, occasion=occasion, measuring=True)
    return facts, {key: judge_of(flow, facts, flow.items[key]) for key in activity.outputs}


@lru_cache(maxsize=16)
def _load(project: UUID, job: int, revision: int) -> Flow:
    stored = JobFlow.objects.get(job=job, job__project__uid=project)
    found = {key: {"schema": schema} for key, schema in stored.schemas.items()}
    nodes = flows.NODES.validate_python([each | found.get(each["id"], {}) for each in stored.nodes])
    return Flow.of(ProjectSettings(**stored.settings), nodes)
