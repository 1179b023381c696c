"""Workers, the queue and the disk, as the Status page and the metrics tell them."""

import shutil
from collections import Counter
from contextlib import suppress
from datetime import datetime

from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist
from django.db import connection
from django.db.models import Count

from flowstudio.core.partitions import WHOLE
from flowstudio.core.values import Value
from flowstudio.framework.tables import fetch
from flowstudio.jobs import runners
from flowstudio.jobs.models import ACTIVE, UNFINISHED, Activity, Job, State
from flowstudio.jobs.snapshots import flow_of
from flowstudio.projects.models import Project
from flowstudio.scenarios.queueing import active_runs
from flowstudio.site.status import disk

MOST_JOBS = 100


class RunningActivity(Value):
    project: str
    job: int
    outputs: list[str]
    partition: str | None
    percent: int | None
    started_at: datetime | None


class WorkerStatus(Value):
    name: str
    host: str
    slots: int
    """How many activities it can run at once."""
    alive: bool
    seen_at: datetime
    running: list[RunningActivity]


class QueuedJob(Value):
    project: str
    id: int
    title: str
    author: str | None
    created_at: datetime
    total: int
    running: int
    queued: int
    """Activities that could start."""
    waiting: int
    """Activities that need others first."""


class QueueStatus(Value):
    jobs: list[QueuedJob]
    """The oldest 100 that have not ended."""
    total: int
    running: int
    queued: int
    waiting: int
    scenario_runs: int
    """Those that have not ended."""
    job_concurrency: int
    total_concurrency: int | None


class ProjectDiskUse(Value):
    project: str
    size: int | None
    """Null until it has been measured."""


class DiskStatus(Value):
    """Of the home's file system. Sizes are in bytes."""

    size: int
    free: int
    database: int
    scratch: int | None
    projects: list[ProjectDiskUse]
    """The largest first."""
    measured_at: datetime | None
    """When `projects` and `scratch` were."""


class StudioStatus(Value):
    now: datetime
    workers: list[WorkerStatus]
    """With those that went silent within the last hour."""
    elsewhere: list[RunningActivity]
    """What no listed worker runs: `flowstudio build` does, while none is alive."""
    queue: QueueStatus
    disk: DiskStatus


def report_workers() -> tuple[list[WorkerStatus], list[RunningActivity]]:
    by_runner: dict[str, list[RunningActivity]] = {}
    running = Activity.objects.filter(state=State.RUNNING).select_related("job__project")
    for each in running.defer("log", "reads", "successors").order_by("started_at"):
        with suppress(ObjectDoesNotExist):  # Its project was deleted meanwhile.
            by_runner.setdefault(each.runner, []).append(_describe(each))
    alive = set(runners.alive().values_list("name", flat=True))
    workers = [
        WorkerStatus(
            name=each.name,
            host=each.host,
            slots=each.slots,
            alive=each.name in alive,
            seen_at=each.seen_at,
            running=by_runner.pop(each.name, []),
        )
        for each in runners.recent().order_by("name")
    ]
    workers.sort(key=lambda each: not each.alive)
    return workers, [each for rest in by_runner.values() for each in rest]


def _describe(activity: Activity) -> RunningActivity:
    items = flow_of(activity.job).items
    return RunningActivity(
        project=activity.job.project.key,
        job=activity.job_id,
        outputs=[items[each].name for each in activity.outputs],
        partition=None if activity.partition == WHOLE else activity.partition,
        percent=activity.percent,
        started_at=activity.started_at,
    )


def report_queue() -> QueueStatus:
    unfinished = Activity.objects.filter(state__in=UNFINISHED).values_list("job", "state")
    counts = Counter({(job, state): n for job, state, n in unfinished.annotate(Count("id"))})
    active = Job.objects.filter(state__in=ACTIVE)
    jobs = [
        QueuedJob(
            project=job.project.key,
            id=job.pk,
            title=job.title,
            author=job.author.username if job.author else None,
            created_at=job.created_at,
            total=job.total,
            **{state.value: counts[job.pk, state.value] for state in UNFINISHED},
        )
        for job in active.select_related("project", "author").order_by("id")[:MOST_JOBS]
    ]
    return QueueStatus(
        jobs=jobs,
        total=active.count(),
        scenario_runs=active_runs().count(),
        job_concurrency=settings.JOB_CONCURRENCY,
        total_concurrency=settings.TOTAL_CONCURRENCY,
        **{
            state.value: sum(n for (_, each), n in counts.items() if each == state)
            for state in UNFINISHED
        },
    )


def report_disk() -> DiskStatus:
    measured, usage = disk.gauge.read(), shutil.disk_usage(settings.HOME)
    projects = []
    for project in Project.objects.only("key", "uid", "created_at").order_by("key"):
        size = None
        if measured and project.created_at <= measured.at:
            size = measured.stores.get(project.store.root.name, 0)
        projects.append(ProjectDiskUse(project=project.key, size=size))
    return DiskStatus(
        size=usage.total,
        free=usage.free,
        database=_database_size(),
        scratch=measured.scratch if measured else None,
        projects=sorted(projects, key=lambda each: -(each.size or 0)),
        measured_at=measured.at if measured else None,
    )


def _database_size() -> int:
    if connection.vendor == "postgresql":
        query = "SELECT pg_database_size(current_database())"
    else:
        query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    return int(fetch(query)[0][0])
