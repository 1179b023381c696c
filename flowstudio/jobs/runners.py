"""Knowing whether anyone runs jobs, and who."""

import logging
import os
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db import DatabaseError, connection
from django.db.models import Q, QuerySet

from flowstudio.framework import database
from flowstudio.jobs.models import ACTIVE, Job, Runner

logger = logging.getLogger(__name__)

REPORT_SECONDS = 2.0
TIMEOUT = timedelta(seconds=10)
_FORGOTTEN_AFTER = timedelta(hours=1)
_SERVED_FOR = timedelta(seconds=3)
NAME_VARIABLE = "_FLOWSTUDIO_RUNNER"
"""Tells a worker's processes whose they are."""


def own_name() -> str:
    return os.environ.get(NAME_VARIABLE) or f"{socket.gethostname()}:{os.getpid()}"


def report_alive(slots: int = 1) -> None:
    now = {"seen_at": database.now(), "slots": slots}
    if not Runner.objects.filter(name=own_name()).update(**now):
        Runner.objects.create(name=own_name(), host=socket.gethostname(), **now)


def report_gone() -> None:
    Runner.objects.filter(name=own_name()).delete()


def alive() -> QuerySet[Runner]:
    return Runner.objects.filter(seen_at__gt=database.now() - TIMEOUT)


def any_runner_alive() -> bool:
    return alive().exists()


def report_serving(job: Job) -> None:
    """For a command that runs a job itself, once a second. It takes no work but its own."""
    Job.objects.filter(pk=job.pk).update(served_at=database.now())


def served() -> QuerySet[Job]:
    return Job.objects.filter(served_at__gte=database.now() - _SERVED_FOR)


def unserved() -> QuerySet[Job]:
    """The jobs that stand still if no worker is alive."""
    long_ago = Q(served_at=None) | Q(served_at__lt=database.now() - _SERVED_FOR)
    return Job.objects.filter(long_ago, state__in=ACTIVE)


def lacks_worker(job: Job) -> bool:
    return job.state in ACTIVE and not any_runner_alive() and unserved().contains(job)


def recent() -> QuerySet[Runner]:
    """With those that went silent a short while ago. One that was stopped leaves no row."""
    return Runner.objects.filter(seen_at__gt=database.now() - _FORGOTTEN_AFTER)


@contextmanager
def reporting(slots: int, answering: Callable[[], int]) -> Iterator[None]:
    """Reports for as long as any of the slots is `answering`. They have `TIMEOUT` to start."""
    ended = threading.Event()

    def report() -> None:
        while not ended.wait(REPORT_SECONDS):
            try:
                if count := answering():
                    report_alive(count)
            except Exception as error:
                logger.warning("Cannot report this worker, and will try again: %s", error)
                connection.close()
        connection.close()

    Runner.objects.exclude(pk__in=recent()).delete()
    report_alive(slots)
    thread = threading.Thread(target=report, name="runner", daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join(5)
        with suppress(DatabaseError):
            connection.close()  # It has been idle since the start, and may be broken.
            report_gone()
