"""Cleaning up once an hour, however many servers and workers share the home."""

import logging
import time
from contextlib import suppress
from pathlib import Path

from celery import shared_task
from django.conf import settings
from django.db import DatabaseError, connection
from filelock import Timeout

from flowstudio.core.errors import Interrupted
from flowstudio.retention.cleaning import clean_up, cleanup_lock

logger = logging.getLogger(__name__)

EVERY_SECONDS = 3600


def _stamp() -> Path:
    return Path(settings.HOME, "cleaned")


def _is_due() -> bool:
    try:
        return abs(time.time() - _stamp().stat().st_mtime) >= EVERY_SECONDS
    except FileNotFoundError:  # So a server that has just been set up or upgraded starts lightly.
        _stamp().touch()
        return False


@shared_task(name="flowstudio.clean_up")  # type: ignore[untyped-decorator]
def clean() -> None:
    """Of several messages, the first does the work."""
    try:
        with suppress(Timeout, Interrupted), cleanup_lock().acquire(timeout=0):
            if _is_due():
                _stamp().touch()
                for error in clean_up().errors:
                    logger.error("%s", error)
    except DatabaseError:
        connection.close()
        raise


def dispatch_cleanup() -> None:
    if _is_due():
        try:
            clean.delay()
        except Exception as error:
            logger.warning("Cannot reach the broker, and will try again: %s", error)
