"""The Celery task that looks at sources, and handing looks to it."""

import logging
import threading
from contextlib import suppress
from datetime import datetime, timedelta

from celery import shared_task
from django.conf import settings
from django.db import DatabaseError, connection, connections
from django.db.models import Q
from django.utils import timezone

from flowstudio.core.errors import NotFound
from flowstudio.jobs.watcher import shutting_down
from flowstudio.scenarios.triggers import looking
from flowstudio.scenarios.triggers.models import SourceWatch

logger = logging.getLogger(__name__)

PATIENCE_SECONDS = 1.0
# Servers' clocks may differ by this much before one takes its own to have been set back.
_SKEW = timedelta(minutes=5)


@shared_task(name="flowstudio.look_at_sources")  # type: ignore[untyped-decorator]
def look_at_sources(number: int, turn: int) -> None:
    """A slow look ends on its own thread, so that it keeps no worker from runs and builds."""
    try:
        watch = None if shutting_down.is_set() else looking.claim(number, turn, timezone.now())
    except DatabaseError:
        connection.close()  # The next task connects afresh, and the keeper sends this one again.
        raise
    if watch:
        thread = threading.Thread(target=_look, args=[watch], name="look", daemon=True)
        thread.start()
        thread.join(PATIENCE_SECONDS)


def _look(watch: SourceWatch) -> None:
    try:
        with suppress(NotFound):  # Its project was deleted meanwhile.
            listings = looking.look(watch)
            looking.record(watch, listings, timezone.now())
    except Exception:
        logger.exception("Cannot look at sources, and will try again")
    finally:
        connections.close_all()


def dispatch_looks(now: datetime | None = None) -> None:
    """Send those that are due to the broker. With none, it is one query."""
    now = now or timezone.now()
    due = SourceWatch.objects.filter(Q(look_at__lte=now) | Q(planned_at__gt=now + _SKEW))
    again = now + timedelta(seconds=settings.LEASE_SECONDS)
    for number, turn in due.order_by("look_at").values_list("id", "turn"):
        if due.filter(pk=number, turn=turn).update(look_at=again, planned_at=now):
            try:
                look_at_sources.delay(number, turn)
            except Exception as error:
                logger.warning("Cannot reach the broker, and will try again: %s", error)
                return
