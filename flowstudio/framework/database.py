"""The studio's own database as a machine: it can be away, and it has the clock that hosts share."""

import sqlite3
import threading
import time
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection
from django.db.backends.signals import connection_created
from django.dispatch import receiver
from django.utils import timezone

from flowstudio.framework.tables import fetch

_PASSING = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
_COMPARE_EVERY, _PROMPT = 10.0, timedelta(seconds=0.5)

_compared: tuple[float, timedelta] | None = None
_thread = threading.local()


def is_outage(error: BaseException) -> bool:
    """Whether the same may succeed later. If it came from a commit, that may have taken effect."""
    if not isinstance(error, OperationalError | InterfaceError):
        return False
    if isinstance(cause := error.__cause__, sqlite3.Error):
        return getattr(cause, "sqlite_errorcode", 0) & 0xFF in _PASSING
    return True


def now() -> datetime:
    """By the database's clock, for times that one host writes and another judges."""
    global _compared
    if connection.vendor != "postgresql":
        return timezone.now()
    if _compared and time.monotonic() - _compared[0] < _COMPARE_EVERY:
        return timezone.now() + _compared[1]
    connection.ensure_connection()
    asked = timezone.now()
    theirs: datetime = fetch("SELECT clock_timestamp()")[0][0]
    if (answered := timezone.now()) - asked < _PROMPT:
        _compared = time.monotonic(), theirs - answered
    return theirs


def work_in_background() -> None:
    """Readies this thread's lasting connection, which a restart may have broken meanwhile.

    PostgreSQL will end a transaction that is silent for a whole lease. Otherwise a process that
    froze with a project's lock would hold up the project until it woke.
    """
    if not getattr(_thread, "in_background", False):
        _thread.in_background = True
        connection.close()
    elif connection.connection and not connection.is_usable():
        connection.close()


@receiver(connection_created)
def _limit_silence(connection: Any, **_: object) -> None:
    if connection.vendor == "postgresql" and getattr(_thread, "in_background", False):
        limit = f"{settings.LEASE_SECONDS}s"
        fetch("SELECT set_config('idle_in_transaction_session_timeout', %s, false)", limit)
