"""A job runs the Flow as it stood when it was planned."""

from functools import lru_cache
from uuid import UUID

from flowstudio.core.flow import Flow
from flowstudio.core.nodes import ProjectSettings
from flowstudio.core.partitions import Slice
from flowstudio.core.planning.facts import BuildRecord
from flowstudio.core.planning.outdated import record_now
from flowstudio.core.planning.plan import Plan
from flowstudio.jobs.models import Activity, Job, JobFlow
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.flows import NODES


def store_flow(job: Job, plan: Plan) -> None:
    flow = plan.flow
    recipes = [flow.recipes[key] for key in dict.fromkeys(step.recipe for step in plan.steps)]
    items = {item.id: item for r in recipes for item in (*flow.inputs(r), *flow.outputs(r))}
    nodes = [node.plain() for node in (*items.values(), *recipes)]
    JobFlow.objects.create(job=job, settings=flow.settings.plain(), nodes=nodes)


def flow_of(job: Job) -> Flow:
    return _load(job.project.uid, job.pk)


def records_now(activity: Activity) -> tuple[StoredFacts, dict[Slice, BuildRecord]]:
    """What an activity would read if it ran now, and the record that each output would get."""
    flow, reads = flow_of(activity.job), activity.slices_read
    facts = StoredFacts(activity.job.project, [*activity.outputs, *(read.item for read in reads)])
    recipe = flow.recipes[activity.recipe]
    return facts, {
        target: record_now(flow, facts, recipe, flow.items[target.item], reads)
        for target in activity.targets
    }


@lru_cache(maxsize=16)
def _load(project: UUID, job: int) -> Flow:
    stored = JobFlow.objects.get(job=job, job__project__uid=project)
    return Flow.of(ProjectSettings(**stored.settings), NODES.validate_python(stored.nodes))
