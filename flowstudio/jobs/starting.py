"""From a build request to a job in the database."""

from collections.abc import Callable, Container, Mapping
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from flowstudio.accounts.models import User
from flowstudio.core.changes import operations_between
from flowstudio.core.errors import Refused
from flowstudio.core.flow import Flow
from flowstudio.core.partitions import Slice
from flowstudio.core.planning.plan import BuildRequest, Plan, Problem, Step
from flowstudio.core.planning.planner import make_plan
from flowstudio.jobs.models import (
    ACTIVE,
    SUCCEEDED,
    Activity,
    Job,
    JobState,
    State,
    find_job,
    scenario_of,
)
from flowstudio.jobs.reports import summarize
from flowstudio.jobs.snapshots import store_flow
from flowstudio.projects import events, memos
from flowstudio.projects.dependency_calls import calling
from flowstudio.projects.editing import make_change
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.flows import load
from flowstudio.projects.models import Project
from flowstudio.projects.origins import Occasion
from flowstudio.projects.reading import flow_to_read
from flowstudio.projects.schemas import with_first_schemas


def plan_build(project: Project, request: BuildRequest) -> Plan:
    return plan_on(project, flow_to_read(project), request, timezone.now())


def plan_on(
    project: Project,
    flow: Flow,
    request: BuildRequest,
    now: datetime,
    retry_of: Job | None = None,
    settled: Container[Slice] = (),
) -> Plan:
    with calling(project) as calls:
        facts = StoredFacts(project, now=now, calls=calls, occasion=Occasion("fresh"))
        return make_plan(flow, facts, request, _succeeded(retry_of), settled)


def refusal(problems: tuple[Problem, ...], *, of_step: bool = False) -> Refused:
    lines = [problem.message for problem in problems[:10]]
    if len(problems) > len(lines):
        lines.append(f"And {len(problems) - len(lines)} more.")
    updating, skipping = (
        ("a setting of the step", 'the step\'s "Leave out partitions whose inputs have gaps"')
        if of_step
        else ("--update-schemas", "--skip-missing")
    )
    if any(problem.kind == "schema" for problem in problems):
        lines.append(f"To accept that, build with the option to update schemas ({updating}).")
    if any(problem.kind == "gap" for problem in problems):
        lines.append(f"To build the others, skip those with missing inputs ({skipping}).")
    return Refused("\n".join(lines), node=problems[0].node)


def start_job(
    project: Project,
    author: User | None,
    request: BuildRequest,
    retry_of: Job | None = None,
    along: Callable[[Job], None] | None = None,
    *,
    as_of: datetime | None = None,
    scenario_run: Mapping[str, object] | None = None,
) -> tuple[Job, Plan]:
    """Writes the job. Whoever then dispatches it, or watches the database, gets it running.

    `along` is called in the transaction that writes it. Keywords count from `as_of`, or from now.
    """
    loaded, now = load(project), retry_of.as_of if retry_of else as_of or timezone.now()
    plan = plan_on(project, with_first_schemas(project, loaded.flow), request, now, retry_of)
    if plan.problems:
        raise refusal(plan.problems, of_step=scenario_run is not None)
    if updates := operations_between(loaded.flow, plan.flow):
        summary, scenario = "Update schemas for a build", scenario_of(scenario_run)
        make_change(project, author, summary, updates, loaded.revision, scenario)
    certain = {n: step for n, step in enumerate(plan.steps) if step.recipe not in plan.deferred}
    activities = activities_for(certain, first=0)
    with transaction.atomic():
        locked = events.lock(project.pk)
        if retry_of:
            find_job(locked, retry_of.pk)  # A cleanup may have removed it meanwhile.
        job = Job.objects.create(
            project=locked,
            author=author,
            title=_title(plan.flow, request),
            request=_by_id(plan.flow, request).plain(),
            retry_of=retry_of,
            scenario_run=scenario_run,
            warnings=plan.warnings,
            as_of=now,
            deferred=bool(plan.deferred),
            total=len(activities),
            state=JobState.QUEUED if activities else JobState.DONE,
            finished_at=None if activities else timezone.now(),
        )
        store_flow(job, plan)
        for activity in activities:
            activity.job = job
        Activity.objects.bulk_create(activities, batch_size=1000)
        memos.remember_specs(locked, plan.specs)
        events.announce(locked, {"type": "job", "job": summarize(job).plain(), "activities": None})
        if along:
            along(job)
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
        partitions_by_item={flow.find(k).id: v for k, v in request.partitions_by_item.items()},
    )


def _title(flow: Flow, request: BuildRequest) -> str:
    if request.all:
        return f"Build all in {flow.find_zone(request.zone).label}" if request.zone else "Build all"
    names = [flow.find(each).name for each in request.targets]
    listed = ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
    specs = {request.partitions, *request.partitions_by_item.values()} - {None, "*"}
    if len(specs) == 1 and len(spec := str(specs.pop())) <= 40:
        listed += f" for {spec}"
    if request.mode in ("downstream", "outputs", "outputs-all"):
        return f"Build downstream of {listed}"
    return f"Build {listed}"


def activities_for(steps: Mapping[int, Step], first: int) -> list[Activity]:
    """`steps` are by their position in the plan. They wait for none that is not among them."""
    activities: dict[int, Activity] = {}
    for position, (key, step) in enumerate(steps.items(), first):
        needs = [activities[each] for each in step.needs if each in activities]
        for needed in needs:
            needed.successors.append(position)
        activities[key] = Activity(
            position=position,
            recipe=step.recipe,
            partition=step.partition,
            outputs=step.outputs,
            reads=step.reads,
            reason=step.why.reason,
            explanation=step.why.explanation,
            successors=[],
            pending=len(needs),
            state=State.WAITING if needs else State.QUEUED,
        )
    return [*activities.values()]
