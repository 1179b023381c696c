"""Stands beside a running activity: reports its progress, keeps its lease, and stops it."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, Self

from django.conf import settings
from django.db import Error, connection
from django.utils import timezone

from flowstudio.core.remedies import Remedy
from flowstudio.core.storable import legible
from flowstudio.engines.control import Control
from flowstudio.jobs.models import Activity
from flowstudio.jobs.reports import DataCheckLink, LogLine
from flowstudio.jobs.transitions import held, lease_end
from flowstudio.projects import events

logger = logging.getLogger(__name__)

TICK = 0.15
shutting_down = threading.Event()
"""Set when this process is about to end: its activities stop, and are handed back."""


class Watcher:
    """An activity that ends within one tick costs it no query and no event."""

    def __init__(self, activity: Activity) -> None:
        self.control = Control()
        self.lines = [*activity.log]
        self._activity = activity
        self._span = (0.0, 100.0)
        self.percent = 0
        self._reported = (-1, len(self.lines))
        self._renewed = time.monotonic()
        self._cut_off = False

    def log(
        self,
        text: str,
        level: Literal["info", "warning", "error"] = "info",
        remedy: Remedy | None = None,
        data_check: DataCheckLink | None = None,
    ) -> None:
        line = LogLine(
            at=timezone.now(),
            level=level,
            text=storable(text),
            remedy=remedy,
            data_check=data_check,
        )
        self.lines.append(line.brief())

    def stage(self, start: float, end: float) -> None:
        """The next query's progress fills this part of the activity's."""
        self._span = (start, end)

    def look(self) -> None:
        try:
            if shutting_down.is_set() or not self._report():
                self.control.stop()
            self._cut_off = False
        except Error as error:
            if not self._cut_off:
                logger.warning("Cannot renew the lease of %s: %s", self._activity, error)
            self._cut_off = True
            connection.close()

    def _report(self) -> bool:
        """Whether the lease is still held."""
        start, end = self._span
        within = min(self.control.percent() or 0, 100) / 100
        self.percent = max(self.percent, int(start + (end - start) * within))
        lines, activity = self.lines[:], self._activity
        news = (self.percent, len(lines)) != self._reported
        if not news and time.monotonic() - self._renewed < settings.LEASE_SECONDS / 5:
            return held(activity).exists()
        if not held(activity).update(percent=self.percent, log=lines, lease_until=lease_end()):
            return False
        if news:
            event = {
                "type": "progress",
                "job": activity.job_id,
                "position": activity.position,
                "percent": self.percent,
                "log_offset": self._reported[1],
                "log": lines[self._reported[1] :],
            }
            events.send(activity.job.project, event)
        self._reported, self._renewed = (self.percent, len(lines)), time.monotonic()
        return True


class Lookout:
    """The thread on which the watchers of a worker's turn look, one after the other."""

    def __init__(self) -> None:
        self._watcher: Watcher | None = None
        self._due = 0.0
        self._lock, self._ended = threading.Lock(), threading.Event()
        self._thread = threading.Thread(target=self._watch, name="watcher", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._ended.set()
        self._thread.join()

    @contextmanager
    def keeping(self, watcher: Watcher) -> Iterator[None]:
        """It looks once a tick, and never after the block."""
        with self._lock:
            self._watcher, self._due = watcher, time.monotonic() + TICK
        try:
            yield
        finally:
            with self._lock:
                self._watcher = None

    def _watch(self) -> None:
        pause = TICK
        try:
            while not self._ended.wait(pause):
                with self._lock:
                    pause = self._due - time.monotonic()
                    if pause <= 0:
                        pause = TICK
                        if self._watcher:
                            self._watcher.look()
        finally:
            connection.close()


def storable(text: str) -> str:
    """Messages quote users' data, which may be huge or hold what PostgreSQL refuses."""
    text = legible(text)
    return text if len(text) <= 4000 else f"{text[:4000]}…"
