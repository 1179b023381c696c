"""Waiting for the database to come back."""

import logging
from collections.abc import Callable
from typing import TypeVar

from django.db import Error, connection

from flowstudio.framework.database import is_outage
from flowstudio.jobs.watcher import TICK, shutting_down

logger = logging.getLogger(__name__)

T = TypeVar("T")


def patiently(do: Callable[[], T]) -> T:
    """Tries until the database answers, or this process ends. `do` must be safe to repeat."""
    told = False
    while True:
        try:
            return do()
        except Error as error:
            connection.close()
            if not is_outage(error) or shutting_down.wait(TICK):
                raise
            if not told:
                logger.warning("Waiting for the database: %s", error)
                told = True
