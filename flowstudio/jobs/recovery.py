"""Recovering from dead workers and lost messages."""

from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from flowstudio.core.errors import NotFound
from flowstudio.jobs import transitions
from flowstudio.jobs.continuing import continue_jobs
from flowstudio.jobs.models import Activity, State


def sweep() -> None:
    now = timezone.now()
    silent = Activity.objects.filter(state=State.RUNNING, lease_until__lt=now)
    for activity in silent.select_related("job"):
        with suppress(NotFound):  # Its project was deleted meanwhile.
            transitions.expire(activity)
    continue_jobs()
    # The message may only be waiting for a free worker. A second one does no harm.
    long_ago = now - timedelta(seconds=settings.LEASE_SECONDS)
    if (unanswered := Activity.objects.filter(state=State.QUEUED, sent_at__lt=long_ago)).exists():
        unanswered.update(sent_at=None)
