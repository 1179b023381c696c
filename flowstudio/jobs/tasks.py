"""The Celery tasks, and handing work to them."""

import logging

from celery import shared_task
from django.db import DatabaseError, connection
from django.utils import timezone

from flowstudio.framework import database
from flowstudio.jobs import limits
from flowstudio.jobs.models import Activity, Propagation, State
from flowstudio.jobs.propagating import driving
from flowstudio.jobs.running import run_activity
from flowstudio.jobs.watcher import shutting_down

logger = logging.getLogger(__name__)


@shared_task(name="flowstudio.run_activity")  # type: ignore[untyped-decorator]
def run(activity: int) -> None:
    try:
        if shutting_down.is_set():
            return
        if newcomer := limits.newcomer_before(activity):
            limits.put_back(activity)
        if ran := run_activity(newcomer or activity):
            dispatch(None if newcomer else ran.job.project_id)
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
    for number in limits.next_to_send(project):
        if shutting_down.is_set() or not _send(number):
            return


def _send(number: int) -> bool:
    """Whether the broker can be reached."""
    row = Activity.objects.filter(pk=number, state=State.QUEUED)
    if row.filter(sent_at=None).update(sent_at=database.now()):
        try:
            run.delay(number)
        except Exception as error:
            logger.warning("Cannot reach the broker, and will try again: %s", error)
            return False
    return True
