"""The thread in `serve` and `worker` that watches the database for work that nobody has sent."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from django.conf import settings
from django.db import connection

from flowstudio.framework.database import is_outage, work_in_background
from flowstudio.jobs import recovery
from flowstudio.jobs.tasks import dispatch, dispatch_propagations
from flowstudio.projects.models import Project
from flowstudio.storage import passing

logger = logging.getLogger(__name__)

_LOOK_EVERY, _SWEEP_EVERY = 0.2, 2.0


class Duty(NamedTuple):
    """More for the keeper to do. It has one thread, so whatever can take long goes to a task."""

    do: Callable[[], object]
    every_seconds: float = 0
    """By default at each look, five times a second."""


@contextmanager
def keeping(duties: Sequence[Duty]) -> Iterator[None]:
    ended, duties = threading.Event(), [*duties, Duty(_drop_passing_files, 300)]
    thread = threading.Thread(target=_keep, args=[ended, duties], name="keeper", daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join(5)


def _drop_passing_files() -> None:
    for project in Project.objects.only("uid"):
        passing.sweep(project.store)


def _keep(ended: threading.Event, duties: Sequence[Duty]) -> None:
    swept, next_at = 0.0, dict.fromkeys(duties, 0.0)
    suspects, sweep_every = recovery.Suspects(), min(_SWEEP_EVERY, settings.LEASE_SECONDS / 10)
    work_in_background()
    while not ended.wait(_LOOK_EVERY):
        try:
            if time.monotonic() - swept > sweep_every:
                swept = time.monotonic()
                recovery.sweep(suspects)
            dispatch()
            dispatch_propagations()
        except Exception as error:
            _note(error)
            ended.wait(sweep_every)
            if is_outage(error):
                suspects.forget()
                continue
        for duty in duties:
            if time.monotonic() >= next_at[duty]:
                pause = _perform(duty)
                next_at[duty] = time.monotonic() + pause
    connection.close()


def _perform(duty: Duty) -> float:
    """The seconds until its next turn. One that fails holds up no other."""
    try:
        duty.do()
    except Exception as error:
        _note(error)
        return max(duty.every_seconds, _SWEEP_EVERY)
    return duty.every_seconds


def _note(error: Exception) -> None:
    if is_outage(error):
        logger.warning("Waiting for the database: %s", error)
    else:
        logger.error("Cannot look for work, and will try again", exc_info=error)
    connection.close()
