"""Every change of an activity's or a job's state. Each is one transaction and one event."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from flowstudio.jobs.models import ACTIVE, SUCCEEDED, UNFINISHED, Activity, Job, JobState, State
from flowstudio.jobs.reports import report_activity, summarize
from flowstudio.jobs.snapshots import flow_of, records_now
from flowstudio.projects import events, versions
from flowstudio.projects.models import Project

MAX_LOST_LEASES = 3
_MAX_IN_EVENT = 200
_CHUNK = 500


@dataclass
class _Transition:
    job: Job
    changed: list[Activity] = field(default_factory=list)

    def set(self, activities: Sequence[Activity], **fields: object) -> None:
        for start in range(0, len(activities), _CHUNK):
            keys = [each.pk for each in activities[start : start + _CHUNK]]
            Activity.objects.filter(pk__in=keys).update(**fields)
        for activity in activities:
            for name, value in fields.items():
                setattr(activity, name, value)
        self.changed += activities

    def end(self, activities: Sequence[Activity], state: State, **fields: object) -> None:
        self.set(activities, state=state, finished_at=timezone.now(), lease_until=None, **fields)
        self.job.ended += len(activities)


@contextmanager
def _transition(job: Job) -> Iterator[_Transition]:
    with transaction.atomic():
        locked = events.lock(job.project_id)
        current = Job.objects.select_related("author").get(pk=job.pk)
        current.project = locked
        step = _Transition(current)
        yield step
        if not step.changed:
            return
        if current.ended == current.total and current.state in ACTIVE:
            failed = current.activities.filter(state=State.FAILED).exists()
            current.state = JobState.FAILED if failed else JobState.DONE
        if current.state not in ACTIVE:
            current.finished_at = timezone.now()
        current.save(update_fields=["state", "message", "ended", "finished_at"])
        flow, reports = flow_of(current), None
        if len(step.changed) <= _MAX_IN_EVENT:
            reports = [report_activity(flow, each).plain() for each in step.changed]
        event = {"type": "job", "job": summarize(current).plain(), "activities": reports}
        events.announce(locked, event)


def lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)


def held(activity: Activity) -> QuerySet[Activity]:
    """The activity's row, as long as the worker that claimed it holds the lease."""
    return Activity.objects.filter(pk=activity.pk, state=State.RUNNING, attempt=activity.attempt)


def claim(number: int) -> Activity | None:
    """Take the lease on a queued activity. A second message for it finds nothing to take."""
    queued = Activity.objects.filter(pk=number, state=State.QUEUED)
    if (hint := queued.select_related("job").first()) is None:
        return None
    with _transition(hint.job) as step:
        if (activity := queued.first()) is None:
            return None
        activity.job = step.job
        if other := _building_the_same(activity):
            message = f"Waiting for job {other.job_id}, which is building it too"
            step.set([activity], behind=other, sent_at=None, message=message)
            return None
        step.job.state = JobState.RUNNING
        step.set(
            [activity],
            state=State.RUNNING,
            attempt=activity.attempt + 1,
            lease_until=lease_end(),
            started_at=timezone.now(),
            behind=None,
            message="",
        )
    return activity


def _building_the_same(activity: Activity) -> Activity | None:
    running = Activity.objects.filter(
        state=State.RUNNING, job__project=activity.job.project_id, partition=activity.partition
    )
    return next((each for each in running if set(each.outputs) & set(activity.outputs)), None)


def finish(
    activity: Activity, state: State, publish: Callable[[Project], None], **fields: object
) -> bool:
    """End an activity, publish its result and release its successors, all or nothing.

    False if its worker has lost the lease: then nothing happens.
    """
    with _transition(activity.job) as step:
        if not held(activity).exists():
            return False
        publish(step.job.project)
        _end(step, activity, state, **fields)
    return True


def _end(step: _Transition, activity: Activity, state: State, **fields: object) -> None:
    step.end([activity], state, **fields)
    if state not in SUCCEEDED:
        flow = flow_of(step.job)
        names = ", ".join(flow.items[output].name for output in activity.outputs)
        step.job.message = step.job.message or f"{names}: {activity.message}"
        step.end(_dependants(activity), State.BLOCKED, message=f"Needs {names}, which failed")
        return
    for start in range(0, len(activity.successors), _CHUNK):
        successors = step.job.activities.filter(
            position__in=activity.successors[start : start + _CHUNK]
        )
        successors.update(pending=F("pending") - 1)
        ready = [each for each in successors.filter(pending=0) if each.state == State.WAITING]
        step.set(ready, state=State.QUEUED)


def _dependants(activity: Activity) -> list[Activity]:
    waiting = Activity.objects.filter(job=activity.job_id, state=State.WAITING)
    by_position = {each.position: each for each in waiting} if activity.successors else {}
    stack, found = [*activity.successors], []
    while stack:
        if dependant := by_position.pop(stack.pop(), None):
            found.append(dependant)
            stack += dependant.successors
    return found


def hand_back(activity: Activity) -> None:
    """For a worker that is shutting down: another one starts the activity over."""
    with _transition(activity.job) as step:
        _requeue(step, [*held(activity)], "Its worker was stopped, so it starts again")


def expire(activity: Activity) -> None:
    """For an activity whose worker has gone silent."""
    with _transition(activity.job) as step:
        for lost in held(activity).filter(lease_until__lt=timezone.now()):
            if lost.lost_leases + 1 < MAX_LOST_LEASES:
                message = "Its worker stopped answering, so it starts again"
                _requeue(step, [lost], message, lost_leases=lost.lost_leases + 1)
            else:
                message = (
                    f"Its worker stopped answering {MAX_LOST_LEASES} times. It may be running out "
                    "of memory: lower FLOWSTUDIO_MEMORY_LIMIT, or use fewer workers."
                )
                for target, record in records_now(lost)[1].items():
                    versions.note_failure(step.job.project, target, lost.job_id, message, record)
                _end(step, lost, State.FAILED, message=message)


def _requeue(step: _Transition, activities: list[Activity], message: str, **fields: object) -> None:
    reset = dict.fromkeys(("sent_at", "lease_until", "percent", "started_at"))
    step.set(activities, state=State.QUEUED, message=message, **reset, **fields)


def abort(job: Job, by: str) -> None:
    """Takes effect at once. A worker that is still busy has lost its lease, and soon notices."""
    with _transition(job) as step:
        if step.job.state in ACTIVE:
            step.job.state, step.job.message = JobState.ABORTED, f"Aborted by {by}"
            unfinished = [*step.job.activities.filter(state__in=UNFINISHED)]
            step.end(unfinished, State.ABORTED, message="")
