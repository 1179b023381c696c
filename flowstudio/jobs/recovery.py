"""Recovering from dead workers and lost messages."""

import time
from contextlib import suppress
from datetime import datetime, timedelta

from django.conf import settings

from flowstudio.core.errors import NotFound
from flowstudio.framework import database
from flowstudio.jobs import transitions
from flowstudio.jobs.continuing import continue_jobs
from flowstudio.jobs.models import Activity, State

_LEAST_GRACE_SECONDS = 2.0


class Suspects:
    """The leases that one sweeper has seen running out, and since when.

    While the database is away, or the computer sleeps, no worker can renew a lease. So a sweeper
    takes one only after it has itself seen it go unrenewed for longer than a live worker needs.
    """

    def __init__(self) -> None:
        self.grace = max(settings.LEASE_SECONDS / 4, _LEAST_GRACE_SECONDS)
        self._since: dict[tuple[int, datetime | None], float] = {}

    def confirmed(self, seen: list[Activity]) -> list[Activity]:
        now, leases = time.monotonic(), {(each.pk, each.lease_until): each for each in seen}
        self._since = {key: self._since.get(key, now) for key in leases}
        return [each for key, each in leases.items() if now - self._since[key] >= self.grace]

    def forget(self) -> None:
        """When the database did not answer."""
        self._since = {}


def sweep(suspects: Suspects | None = None) -> None:
    """Without `suspects`, it takes every lease that has run out."""
    now = database.now()
    # Suspicion starts before a lease ends, so that it costs a dead worker's activity no time.
    soon = now + timedelta(seconds=suspects.grace if suspects else 0)
    running = Activity.objects.filter(state=State.RUNNING).select_related("job")
    silent = [*running.filter(lease_until__lt=soon)]
    for activity in suspects.confirmed(silent) if suspects else silent:
        if activity.lease_until and activity.lease_until < now:
            with suppress(NotFound):  # Its project was deleted meanwhile.
                transitions.expire(activity)
    continue_jobs()
    # The message may only be waiting for a free worker. A second one does no harm.
    long_ago = now - timedelta(seconds=settings.LEASE_SECONDS)
    if (unanswered := Activity.objects.filter(state=State.QUEUED, sent_at__lt=long_ago)).exists():
        unanswered.update(sent_at=None)
