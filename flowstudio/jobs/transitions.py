"""Every change of an activity's or a job's state. Each is one transaction and one event."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from flowstudio.core.partitions import WHOLE
from flowstudio.jobs.models import ACTIVE, SUCCEEDED, UNFINISHED, Activity, Job, JobState, State
from flowstudio.jobs.reports import report_activity, summarize
from flowstudio.jobs.snapshots import flow_of, judges_now
from flowstudio.projects import events, versions
from flowstudio.projects.models import in_chunks

MAX_LOST_LEASES = 3
_MAX_IN_EVENT = 200


@dataclass
class _Transition:
    job: Job
    changed: list[Activity] = field(default_factory=list)
    replanned: bool = False
    """Whether the job itself changed, so that pages must load it again."""

    def set(self, activities: Sequence[Activity], **fields: object) -> None:
        for keys in in_chunks(each.pk for each in activities):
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
        if not step.changed and not step.replanned:
            return
        if current.ended == current.total and current.state in ACTIVE and not current.deferred:
            failed = current.activities.filter(state=State.FAILED).exists()
            current.state = JobState.FAILED if failed else JobState.DONE
        if current.state not in ACTIVE:
            current.finished_at = timezone.now()
        fields = ["state", "message", "ended", "finished_at"]
        current.save(update_fields=fields + ["total", "deferred", "warnings"] * step.replanned)
        flow, reports = flow_of(current), None
        if len(step.changed) <= _MAX_IN_EVENT and not step.replanned:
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
    running = Activity.objects.filter(state=State.RUNNING, job__project=activity.job.project_id)
    if activity.partition != WHOLE:  # A redispatch builds all partitions.
        running = running.filter(partition__in=[activity.partition, WHOLE])
    others = running.exclude(job=activity.job_id)
    return next((each for each in others if set(each.outputs) & set(activity.outputs)), None)


def finish(activity: Activity, publish: Callable[[Job], tuple[State, dict[str, object]]]) -> bool:
    """End an activity, publish its result and release its successors, all or nothing.

    `publish` gets the job with its project locked, and tells the activity's state and fields.
    False if its worker has lost the lease: then nothing happens.
    """
    with _transition(activity.job) as step:
        if not held(activity).exists():
            return False
        state, fields = publish(step.job)
        _end(step, activity, state, **fields)
    return True


def _end(step: _Transition, activity: Activity, state: State, **fields: object) -> None:
    step.end([activity], state, **fields)
    if state not in SUCCEEDED:
        flow = flow_of(step.job)
        names = ", ".join(flow.items[output].name for output in activity.outputs)
        names += f" {activity.partition}" if activity.partition else ""
        step.job.message = step.job.message or f"{names}: {activity.message}"
        step.end(_dependants(activity), State.BLOCKED, message=f"Needs {names}, which failed")
        return
    for positions in in_chunks(activity.successors):
        successors = step.job.activities.filter(position__in=positions)
        successors.update(pending=F("pending") - 1)
        ready = [each for each in successors.filter(pending=0) if each.state == State.WAITING]
        step.set(ready, state=State.QUEUED)


def _dependants(activity: Activity) -> list[Activity]:
    waiting = Activity.objects.filter(job=activity.job_id, state=State.WAITING)
    found: dict[int, Activity] = {}
    positions = set(activity.successors)
    while positions:
        new = [
            each for chunk in in_chunks(positions) for each in waiting.filter(position__in=chunk)
        ]
        found |= {each.position: each for each in new}
        positions = {position for each in new for position in each.successors} - found.keys()
    return [*found.values()]


def extend(
    job: Job, activities: Sequence[Activity], warnings: Sequence[str], *, deferred: bool
) -> None:
    """Add the activities that were planned after a redispatch, unless someone was quicker."""
    with _transition(job) as step:
        if _awaits_plan(step, job):
            Activity.objects.bulk_create(activities, batch_size=1000)
            step.job.total += len(activities)
            step.job.ended += sum(each.state == State.BLOCKED for each in activities)
            step.job.warnings = [*dict.fromkeys((*step.job.warnings, *warnings))]
            step.job.deferred, step.replanned = deferred, True


def give_up(job: Job, message: str) -> None:
    """For a job whose rest cannot be planned."""
    with _transition(job) as step:
        if _awaits_plan(step, job):
            step.job.state, step.job.message = JobState.FAILED, step.job.message or message
            step.job.deferred, step.replanned = False, True


def _awaits_plan(step: _Transition, seen: Job) -> bool:
    return step.job.deferred and step.job.state in ACTIVE and step.job.total == seen.total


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
                for key, judge in judges_now(lost)[1].items():
                    where = (step.job.project, flow_of(step.job).items[key], lost.partition)
                    versions.note_failure(*where, lost.job_id, message, judge.record(lost.reads))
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
            step.replanned, step.job.deferred = step.job.deferred, False
