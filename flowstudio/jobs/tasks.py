"""The Celery tasks, and handing work to them."""

import logging

from celery import shared_task
from django.conf import settings
from django.db import DatabaseError, connection
from django.db.models import Q
from django.utils import timezone

from flowstudio.jobs.models import ACTIVE, Activity, Job, Propagation, State
from flowstudio.jobs.propagating import driving
from flowstudio.jobs.running import run_activity
from flowstudio.jobs.watcher import shutting_down

logger = logging.getLogger(__name__)


@shared_task(name="flowstudio.run_activity")  # type: ignore[untyped-decorator]
def run(activity: int) -> None:
    try:
        if not shutting_down.is_set() and (ran := run_activity(activity)):
            dispatch(ran.job.project_id)
            if ran.job.propagation_id:
                dispatch_propagations()
    except DatabaseError:
        connection.close()  # The next task connects afresh, and the sweep recovers this one.
        raise


@shared_task(name="flowstudio.advance_propagation")  # type: ignore[untyped-decorator]
def propagate(number: int) -> None:
    try:
        if row := Propagation.objects.select_related("project", "author").filter(pk=number).first():
            driving.advance(row)
            dispatch(row.project_id)
    except DatabaseError:
        connection.close()
        raise


def dispatch_propagations() -> None:
    """Send those that can go on to the broker."""
    for number in driving.due().values_list("id", flat=True):
        if driving.due().filter(pk=number).update(sent_at=timezone.now()):
            propagate.delay(number)


def dispatch(project: int | None = None) -> None:
    """Send queued activities to the broker: a few of each job, so that none starves another."""
    jobs = Job.objects.filter(state__in=ACTIVE).order_by("id")
    for job in (jobs.filter(project=project) if project else jobs).values_list("id", flat=True):
        activities = Activity.objects.filter(job=job)
        unsent = activities.filter(state=State.QUEUED, sent_at=None).order_by("position")
        ready = unsent.exclude(behind__state=State.RUNNING).values_list("id", flat=True)
        if not (numbers := [*ready[: settings.JOB_CONCURRENCY]]):
            continue
        under_way = Q(state=State.RUNNING) | Q(state=State.QUEUED, sent_at__isnull=False)
        room = settings.JOB_CONCURRENCY - activities.filter(under_way).count()
        for number in numbers[: max(room, 0)]:
            if not shutting_down.is_set() and not _send(number):
                return


def _send(number: int) -> bool:
    """Whether the broker can be reached."""
    row = Activity.objects.filter(pk=number, state=State.QUEUED)
    if row.filter(sent_at=None).update(sent_at=timezone.now()):
        try:
            run.delay(number)
        except Exception as error:
            logger.warning("Cannot reach the broker, and will try again: %s", error)
            return False
    return True
