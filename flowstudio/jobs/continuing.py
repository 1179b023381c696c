"""Planning the rest of a job, once a redispatch has told which partitions there are."""

import logging
from contextlib import suppress

from django.core.exceptions import ObjectDoesNotExist
from django.db import DatabaseError
from django.db.models import F
from django.utils import timezone

from flowstudio.core.errors import NotFound, UserError
from flowstudio.core.planning.plan import BuildRequest, Plan
from flowstudio.core.storable import legible
from flowstudio.jobs import transitions
from flowstudio.jobs.models import ACTIVE, SUCCEEDED, Activity, Job, State
from flowstudio.jobs.snapshots import flow_of
from flowstudio.jobs.starting import activities_for, plan_on, refusal

logger = logging.getLogger(__name__)


def continue_jobs(number: int | None = None) -> None:
    """For the jobs, or the one job, whose activities so far have all ended."""
    waiting = Job.objects.filter(state__in=ACTIVE, deferred=True, ended=F("total"))
    for job in (waiting.filter(pk=number) if number else waiting).select_related("project"):
        with suppress(NotFound, ObjectDoesNotExist):  # Its project was deleted meanwhile.
            try:
                _continue(job)
            except UserError as error:
                transitions.give_up(job, error.message)
            except (DatabaseError, ObjectDoesNotExist):
                raise
            except Exception as error:
                logger.exception("Cannot plan the rest of %s", job)
                transitions.give_up(job, f"Cannot plan the rest: {legible(repr(error))}")


def _continue(job: Job) -> None:
    earlier = [*job.activities.only("recipe", "partition", "outputs", "state", "job")]
    settled = {target for each in earlier if each.state in SUCCEEDED for target in each.targets}
    request = BuildRequest(**job.request)
    plan = plan_on(job.project, flow_of(job), request, job.as_of, job.retry_of, settled)
    # A mismatch can only have come up within this job, and is then for its activity to deal with.
    if problems := tuple(each for each in plan.problems if each.kind != "schema"):
        raise refusal(problems)
    failed = {(each.recipe, each.partition) for each in earlier if each.state not in SUCCEEDED}
    blocked = _blocked(plan, failed)
    fresh = {
        position: step
        for position, step in enumerate(plan.steps)
        if (step.recipe, step.partition) not in failed
        and (position in blocked or step.recipe not in plan.deferred)
    }
    activities = activities_for(fresh, first=job.total)
    for position, activity in zip(fresh, activities, strict=True):
        activity.job = job
        if position in blocked:
            _block(activity)
    runnable = len(fresh.keys() - blocked)
    transitions.extend(job, activities, plan.warnings, deferred=bool(plan.deferred and runnable))


def _blocked(plan: Plan, failed: set[tuple[str, str]]) -> set[int]:
    """The positions of the steps that have failed in this job, or that depend on one."""
    blocked: set[int] = set()
    for position, step in enumerate(plan.steps):
        if (step.recipe, step.partition) in failed or not blocked.isdisjoint(step.needs):
            blocked.add(position)
    return blocked


def _block(activity: Activity) -> None:
    activity.state, activity.finished_at = State.BLOCKED, timezone.now()
    activity.message = "Needs something that failed earlier in this job"
