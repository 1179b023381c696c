"""Stands beside a worker that is busy with a step: keeps its lease, and stops it."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import DatabaseError, connection

from flowstudio.engines.control import Control
from flowstudio.jobs.transitions import lease_end
from flowstudio.jobs.watcher import TICK, shutting_down
from flowstudio.scenarios.models import ScenarioRun

logger = logging.getLogger(__name__)


@contextmanager
def holding(run: ScenarioRun) -> Iterator[Control]:
    """The lease lasts until the run's next save, whoever makes it."""
    control, ended = Control(), threading.Event()
    arguments = [run.pk, run.turn, control, ended]
    thread = threading.Thread(target=_watch, args=arguments, name="lease", daemon=True)
    thread.start()
    try:
        yield control
    finally:
        ended.set()
        thread.join()


def _watch(number: int, turn: int, control: Control, ended: threading.Event) -> None:
    held, renewed = ScenarioRun.objects.filter(pk=number, turn=turn), time.monotonic()
    try:
        while not ended.wait(TICK):
            try:
                if shutting_down.is_set() or not held.exists():
                    control.stop()
                elif time.monotonic() - renewed > settings.LEASE_SECONDS / 5:
                    held.update(lease_until=lease_end())
                    renewed = time.monotonic()
            except DatabaseError as error:
                logger.warning("Cannot renew the lease of run %s: %s", number, error)
                connection.close()
    finally:
        connection.close()
