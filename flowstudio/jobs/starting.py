"""From a build request to a job in the database."""

from django.db import transaction
from django.utils import timezone

from flowstudio.accounts.models import User
from flowstudio.core.changes import operations_between
from flowstudio.core.errors import Refused
from flowstudio.core.flow import Flow
from flowstudio.core.partitions import Slice
from flowstudio.core.planning.plan import BuildRequest, Plan, Problem
from flowstudio.core.planning.planner import make_plan
from flowstudio.jobs.models import ACTIVE, SUCCEEDED, Activity, Job, JobState, State
from flowstudio.jobs.reports import summarize
from flowstudio.jobs.snapshots import store_flow
from flowstudio.projects import events
from flowstudio.projects.editing import make_change
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.flows import Loaded, load
from flowstudio.projects.models import Project
from flowstudio.projects.schemas import with_first_schemas


def plan_build(
    project: Project,
    request: BuildRequest,
    loaded: Loaded | None = None,
    succeeded: frozenset[Slice] = frozenset(),
) -> Plan:
    flow = with_first_schemas(project, (loaded or load(project)).flow)
    return make_plan(flow, StoredFacts(project), request, succeeded)


def refusal(problems: tuple[Problem, ...]) -> Refused:
    lines = [problem.message for problem in problems[:10]]
    if len(problems) > len(lines):
        lines.append(f"And {len(problems) - len(lines)} more.")
    if any(problem.kind == "schema" for problem in problems):
        lines.append("To accept that, build with the option to update schemas (--update-schemas).")
    return Refused("\n".join(lines), node=problems[0].node)


def start_job(
    project: Project, author: User | None, request: BuildRequest, retry_of: Job | None = None
) -> tuple[Job, Plan]:
    """Writes the job. Whoever then dispatches it, or watches the database, gets it running."""
    loaded = load(project)
    plan = plan_build(project, request, loaded, _succeeded(retry_of))
    if plan.problems:
        raise refusal(plan.problems)
    if updates := operations_between(loaded.flow, plan.flow):
        make_change(project, author, "Update schemas for a build", updates, loaded.revision)
    with transaction.atomic():
        locked = events.lock(project.pk)
        job = Job.objects.create(
            project=locked,
            author=author,
            title=_title(plan.flow, request),
            request=_by_id(plan.flow, request).plain(),
            retry_of=retry_of,
            total=len(plan.steps),
            state=JobState.QUEUED if plan.steps else JobState.DONE,
            finished_at=None if plan.steps else timezone.now(),
        )
        store_flow(job, plan)
        Activity.objects.bulk_create(_activities(job, plan), batch_size=1000)
        events.announce(locked, {"type": "job", "job": summarize(job).plain(), "activities": None})
    return job, plan


def retry_job(job: Job, author: User | None) -> Job:
    if job.state in ACTIVE or job.state == JobState.DONE:
        raise Refused(f"Job {job.pk} is {job.state}. Only a failed or aborted job can be retried.")
    return start_job(job.project, author, BuildRequest(**job.request), retry_of=job)[0]


def _succeeded(job: Job | None) -> frozenset[Slice]:
    slices: set[Slice] = set()
    while job:
        slices.update(t for a in job.activities.filter(state__in=SUCCEEDED) for t in a.targets)
        job = job.retry_of
    return frozenset(slices)


def _by_id(flow: Flow, request: BuildRequest) -> BuildRequest:
    """So that a retry finds its targets after a rename."""
    return request.but(
        targets=tuple(flow.find(each).id for each in request.targets),
        zone=request.zone and flow.find_zone(request.zone).id,
    )


def _title(flow: Flow, request: BuildRequest) -> str:
    if request.all:
        return f"Build all in {flow.find_zone(request.zone).label}" if request.zone else "Build all"
    names = [flow.find(each).name for each in request.targets]
    listed = ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
    if request.mode in ("downstream", "outputs", "outputs-all"):
        return f"Build downstream of {listed}"
    return f"Build {listed}"


def _activities(job: Job, plan: Plan) -> list[Activity]:
    activities = [
        Activity(
            job=job,
            position=position,
            recipe=step.recipe,
            partition=step.partition,
            outputs=step.outputs,
            reads=step.reads,
            reason=step.why.reason,
            explanation=step.why.explanation,
            successors=[],
            pending=len(step.needs),
            state=State.WAITING if step.needs else State.QUEUED,
        )
        for position, step in enumerate(plan.steps)
    ]
    for position, step in enumerate(plan.steps):
        for needed in step.needs:
            activities[needed].successors.append(position)
    return activities
