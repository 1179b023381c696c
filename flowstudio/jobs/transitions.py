"""Every change of an activity's or a job's state. Each is one transaction and one event."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from django.conf import settings
from django.db import Error, transaction
from django.db.models import QuerySet
from django.utils import timezone

from flowstudio.core.errors import NotFound
from flowstudio.core.partitions import WHOLE
from flowstudio.framework import database
from flowstudio.framework.tables import Table, execute, fetch, slots
from flowstudio.jobs import limits, runners
from flowstudio.jobs.models import ACTIVE, SUCCEEDED, UNFINISHED, Activity, Job, JobState, State
from flowstudio.jobs.reports import report_activity, summarize
from flowstudio.jobs.snapshots import flow_of, judges_now
from flowstudio.projects import events, versions
from flowstudio.projects.models import in_chunks

MAX_LOST_LEASES = 3
_MAX_IN_EVENT = 200
_JOBS, _ACTIVITIES = Table(Job), Table(Activity)


@dataclass
class _Transition:
    job: Job
    changed: dict[int, Activity] = field(default_factory=dict)
    """By position."""
    replanned: bool = False
    """Whether the job itself changed, so that pages must load it again."""

    def set(self, activities: Sequence[Activity], **fields: object) -> None:
        for chunk in in_chunks(activities):
            _ACTIVITIES.update(chunk, **fields)
        self.changed |= {each.position: each for each in activities}

    def end(self, activities: Sequence[Activity], state: State, **fields: object) -> None:
        self.set(activities, state=state, finished_at=timezone.now(), lease_until=None, **fields)
        self.job.ended += len(activities)


@contextmanager
def _transition(job: Job) -> Iterator[_Transition]:
    with transaction.atomic():
        locked = events.lock(job.project_id)
        if not (found := _JOBS.select("id = %s", job.pk)):
            raise NotFound("The job was deleted.")
        [current] = found
        current.project = locked
        if current.author_id == job.author_id:
            current.author = job.author
        step = _Transition(current)
        yield step
        if not step.changed and not step.replanned:
            return
        if current.ended == current.total and current.state in ACTIVE and not current.deferred:
            failed = current.activities.filter(state=State.FAILED).exists()
            current.state = JobState.FAILED if failed else JobState.DONE
        if current.state not in ACTIVE:
            current.finished_at = timezone.now()
        fields = ["state", "message", "ended", "served_at", "finished_at"]
        fields += ["total", "deferred", "warnings"] * step.replanned
        _JOBS.update([current], **{name: getattr(current, name) for name in fields})
        flow, reports = flow_of(current), None
        if len(step.changed) <= _MAX_IN_EVENT and not step.replanned:
            reports = [report_activity(flow, each).plain() for each in step.changed.values()]
        event = {"type": "job", "job": summarize(current).plain(), "activities": reports}
        events.announce(locked, event)
        if current.finished_at:
            transaction.on_commit(events.hurry)


def lease_end() -> datetime:
    return database.now() + timedelta(seconds=settings.LEASE_SECONDS)


def held(activity: Activity) -> QuerySet[Activity]:
    """The activity's row, as long as the worker that claimed it holds the lease."""
    return Activity.objects.filter(pk=activity.pk, state=State.RUNNING, attempt=activity.attempt)


def claim(number: int) -> Activity | None:
    """Take the lease on a queued activity, within the limits. A second message finds nothing."""
    queued = "id = %s AND state = 'queued'"
    jobs = _JOBS.select(f"id = (SELECT job_id FROM jobs_activity WHERE {queued})", number)
    if not jobs:
        return None
    with _transition(jobs[0]) as step:
        if found := _ACTIVITIES.select(f"{queued} AND {limits.room_in(step.job)}", number):
            return _start(step, found[0])
        limits.put_back(number)
        return None


def _start(step: _Transition, activity: Activity) -> Activity | None:
    activity.job = step.job
    if other := _building_the_same(activity):
        message = f"Waiting for job {other.job_id}, which is building it too"
        step.set([activity], behind=other, sent_at=None, message=message)
        return None
    step.job.state, step.job.served_at = JobState.RUNNING, database.now()
    step.set(
        [activity],
        state=State.RUNNING,
        attempt=activity.attempt + 1,
        runner=runners.own_name(),
        lease_until=lease_end(),
        started_at=timezone.now(),
        behind=None,
        message="",
    )
    return activity


def _building_the_same(activity: Activity) -> Activity | None:
    others = _ACTIVITIES.select(
        "state = 'running' AND job_id <> %s "
        "AND EXISTS (SELECT 1 FROM jobs_job WHERE id = job_id AND project_id = %s)",
        *(activity.job_id, activity.job.project_id),
    )
    for other in others:
        partitions = {activity.partition, other.partition}
        overlap = len(partitions) == 1 or WHOLE in partitions  # A redispatch builds all of them.
        if overlap and set(other.outputs) & set(activity.outputs):
            return other
    return None


class Finished(NamedTuple):
    held: bool
    """If its worker had lost the lease, nothing has happened."""
    following: Activity | None = None
    """The next activity of the job, on which that worker now holds the lease."""


class Unconfirmed(Exception):
    """The database went away after publishing had begun."""

    def __init__(self, intended: Finished | None) -> None:
        self.intended = intended
        """If it came as far as the commit, which may then have taken effect."""


def finish(
    activity: Activity,
    publish: Callable[[Job], tuple[State, dict[str, object]]],
    *,
    go_on: bool = False,
) -> Finished:
    """End an activity, publish its result and release its successors, all or nothing.

    `publish` gets the job with its project locked, and tells the activity's state and fields.
    With `go_on` it claims another, unless there is new work to share out or another job waits.
    """
    own = "SELECT 1 FROM jobs_activity WHERE id = %s AND state = 'running' AND attempt = %s"
    begun, finished = False, None
    try:
        with _transition(activity.job) as step:
            if not fetch(own, activity.pk, activity.attempt):
                return Finished(held=False)
            begun = True
            state, fields = publish(step.job)
            released = _end(step, activity, state, **fields)
            finished = Finished(True, _following(step) if go_on and released <= 1 else None)
    except Error as error:
        if begun and database.is_outage(error):
            raise Unconfirmed(finished) from error
        raise
    return finished


def took_effect(activity: Activity) -> bool:
    """Whether an unconfirmed `finish` did. The lock waits for a commit that is still under way."""
    with _transition(activity.job):
        own = Activity.objects.filter(pk=activity.pk, attempt=activity.attempt)
        return own.filter(state=activity.state, finished_at=activity.finished_at).exists()


def _following(step: _Transition) -> Activity | None:
    if _another_waits(step.job):
        return None
    unsent = _ACTIVITIES.select(
        "state = 'queued' AND job_id = %s AND sent_at IS NULL AND behind_id IS NULL "
        "ORDER BY position LIMIT 1",
        step.job.pk,
    )
    return _start(step, unsent[0]) if unsent else None


def _another_waits(job: Job) -> bool:
    return bool(
        fetch(
            f"SELECT 1 FROM jobs_job AS job WHERE state IN {slots(ACTIVE)} AND id <> %s AND EXISTS "
            "(SELECT 1 FROM jobs_activity WHERE state = 'queued' AND job_id = job.id) LIMIT 1",
            *(each.value for each in ACTIVE),
            job.pk,
        )
    )


def _end(step: _Transition, activity: Activity, state: State, **fields: object) -> int:
    """Gives the number of activities that can start now."""
    step.end([activity], state, **fields)
    if state not in SUCCEEDED:
        flow = flow_of(step.job)
        names = ", ".join(flow.items[output].name for output in activity.outputs)
        names += f" {activity.partition}" if activity.partition else ""
        step.job.message = step.job.message or f"{names}: {activity.message}"
        step.end(_dependants(activity), State.BLOCKED, message=f"Needs {names}, which failed")
        return 0
    ready = []
    for positions in in_chunks(activity.successors):
        among, values = f"job_id = %s AND position IN {slots(positions)}", (step.job.pk, *positions)
        execute(f"UPDATE jobs_activity SET pending = pending - 1 WHERE {among}", *values)
        free = _ACTIVITIES.select(f"{among} AND pending = 0", *values)
        ready += [each for each in free if each.state == State.WAITING]
    step.set(ready, state=State.QUEUED)
    return len(ready)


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


def hand_back(activity: Activity, why: str) -> None:
    """For a worker that cannot go on, through no fault of the activity."""
    with _transition(activity.job) as step:
        _requeue(step, [*held(activity)], f"{why}, so it starts again")


def expire(activity: Activity) -> None:
    """For an activity whose worker has gone silent."""
    with _transition(activity.job) as step:
        for lost in held(activity).filter(lease_until__lt=database.now()):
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
