"""The thread in `serve` and `worker` that watches the database for work that nobody has sent."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

from flowstudio.jobs import recovery
from flowstudio.jobs.tasks import dispatch, dispatch_propagations

logger = logging.getLogger(__name__)

_LOOK_EVERY, _SWEEP_EVERY = 0.2, 2.0


@contextmanager
def keeping(has_workers: bool) -> Iterator[None]:
    ended = threading.Event()
    if has_workers:
        recovery.report_alive()
    thread = threading.Thread(target=_keep, args=[ended, has_workers], name="keeper", daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join(5)
        recovery.report_gone()


def _keep(ended: threading.Event, has_workers: bool) -> None:
    swept = 0.0
    while not ended.wait(_LOOK_EVERY):
        try:
            if time.monotonic() - swept > _SWEEP_EVERY:
                swept = time.monotonic()
                if has_workers:
                    recovery.report_alive()
                recovery.sweep()
            dispatch()
            dispatch_propagations()
        except Exception:
            logger.exception("Cannot look for work, and will try again")
            connection.close()
            ended.wait(_SWEEP_EVERY)
    connection.close()
