"""How many activities run at once, of one job and in all, and whose turn it is.

Dispatchers take no lock, so they may send a message too many. The claim is what holds the limits.
"""

from django.conf import settings
from django.db import connection
from django.db.models import Count, F, Q

from flowstudio.framework.tables import fetch
from flowstudio.jobs.models import ACTIVE, Activity, Job, State

_RUNNING = "SELECT count(*) FROM jobs_activity WHERE state = 'running'"
_LOCK = 0x466C6F77
_UNDER_WAY = Q(state=State.RUNNING) | Q(state=State.QUEUED, sent_at__isnull=False)


def room_in(job: Job) -> str:
    """A condition in SQL: one more may start. Ask with its project locked, and lock no other.

    A worker that ends one activity and starts the next in the same transaction need not ask.
    """
    condition = f"({_RUNNING} AND job_id = {job.pk:d}) < {settings.JOB_CONCURRENCY:d}"
    if settings.TOTAL_CONCURRENCY is None:
        return condition
    if connection.vendor == "postgresql":  # In SQLite, a transaction has the whole database.
        fetch("SELECT pg_advisory_xact_lock(%s)", _LOCK)
    return f"{condition} AND ({_RUNNING}) < {settings.TOTAL_CONCURRENCY:d}"


def next_to_send(project: int | None) -> list[int]:
    """The job with the fewest under way goes first, and then the one that has waited longest."""
    each, total = settings.JOB_CONCURRENCY, settings.TOTAL_CONCURRENCY
    active = Job.objects.filter(state__in=ACTIVE)
    if project and total is None:  # Otherwise the room that it has left may be another's turn.
        active = active.filter(project=project)
    by_wait = active.order_by(F("served_at").asc(nulls_first=True), "id")
    if not (jobs := [*by_wait.values_list("id", flat=True)]):
        return []
    counted = Activity.objects.filter(_UNDER_WAY, job__in=active).values_list("job")
    busy: dict[int, int] = dict(counted.annotate(Count("id")))
    room = each * len(jobs) if total is None else total - sum(busy.values())
    turns = sorted(
        (place, rank, number)
        for rank, job in enumerate(jobs)
        for place, number in enumerate(
            _ready(job, min(room, each - busy.get(job, 0))), start=busy.get(job, 0)
        )
    )
    return [number for _, _, number in turns[:room]]


def _ready(job: int, most: int) -> list[int]:
    if most <= 0:
        return []
    unsent = Activity.objects.filter(job=job, state=State.QUEUED, sent_at=None)
    ready = unsent.exclude(behind__state=State.RUNNING).order_by("position")
    return [*ready.values_list("id", flat=True)[:most]]


def newcomer_before(number: int) -> int | None:
    """An activity of a job that has not started, if this one's job has.

    Its message may be behind many in the broker, or with a worker that is busy.
    """
    found = fetch(
        "SELECT head.id FROM jobs_job AS job JOIN jobs_activity AS head ON head.job_id = job.id "
        "WHERE job.state = 'queued' AND head.state = 'queued' AND head.sent_at IS NOT NULL "
        "AND EXISTS (SELECT 1 FROM jobs_activity AS own JOIN jobs_job AS its "
        "ON its.id = own.job_id WHERE own.id = %s AND own.state = 'queued' "
        "AND its.state = 'running') ORDER BY job.id, head.position LIMIT 1",
        number,
    )
    return found[0][0] if found else None


def put_back(number: int) -> None:
    """Its message is used up, so it needs another."""
    Activity.objects.filter(pk=number, state=State.QUEUED).update(sent_at=None)
