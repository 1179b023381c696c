"""The Celery task that advances a run, and handing runs to it."""

import logging
from datetime import timedelta

from celery import shared_task
from django.conf import settings
from django.db import DatabaseError, connection
from django.db.models import Q
from django.utils import timezone

from flowstudio.jobs.tasks import dispatch
from flowstudio.jobs.watcher import shutting_down
from flowstudio.scenarios import driving
from flowstudio.scenarios.models import ScenarioRun
from flowstudio.scenarios.queueing import active_runs, movable

logger = logging.getLogger(__name__)


@shared_task(name="flowstudio.advance_scenario_run")  # type: ignore[untyped-decorator]
def advance(number: int) -> None:
    try:
        if not shutting_down.is_set() and (run := driving.advance(number)):
            dispatch(run.project_id)
            dispatch_runs()
    except DatabaseError:
        connection.close()  # The next task connects afresh, and the keeper sends this one again.
        raise


def dispatch_runs() -> None:
    """Send those that can go on to the broker. With no run under way, it is one query."""
    if shutting_down.is_set() or not active_runs().exists():
        return
    # The message may only be waiting for a free worker. A second one does no harm.
    long_ago = timezone.now() - timedelta(seconds=settings.LEASE_SECONDS)
    unsent = Q(sent_at=None) | Q(sent_at__lt=long_ago)
    for number, turn in movable().filter(unsent).order_by("id").values_list("id", "turn"):
        if ScenarioRun.objects.filter(unsent, pk=number, turn=turn).update(sent_at=timezone.now()):
            try:
                advance.delay(number)
            except Exception as error:
                logger.warning("Cannot reach the broker, and will try again: %s", error)
                return
