"""What takes up the home. A thread measures it now and then, so no request walks a large store."""

import os
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from django.conf import settings
from django.utils import timezone

FRESH_SECONDS = 60
_REST_FACTOR = 20
"""After a slow walk it rests this many times as long."""
_PATIENCE_SECONDS = 0.5


@dataclass(frozen=True)
class Measurement:
    at: datetime
    stores: dict[str, int]
    """Bytes, by the name of each project's folder."""
    scratch: int


def _listing(folder: Path | str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return [*entries]
    except OSError:
        return []


def _size(folder: Path | str) -> int:
    """Files may come and go meanwhile. Links are not followed."""
    total, rest = 0, [folder]
    while rest:
        for entry in _listing(rest.pop()):
            with suppress(OSError):
                if entry.is_dir(follow_symlinks=False):
                    rest.append(entry.path)
                else:
                    total += entry.stat(follow_symlinks=False).st_size
    return total


class Gauge:
    def __init__(self) -> None:
        self._last: Measurement | None = None
        self._due = 0.0
        self._busy = threading.Lock()

    def read(self) -> Measurement | None:
        """The last measurement. If that is old, another begins, and a quick one is waited for."""
        if time.monotonic() >= self._due and self._busy.acquire(blocking=False):
            thread = threading.Thread(target=self._measure, name="disk use", daemon=True)
            thread.start()
            thread.join(_PATIENCE_SECONDS)
        return self._last

    def _measure(self) -> None:
        try:
            at, start = timezone.now(), time.monotonic()
            stores = {each.name: _size(each.path) for each in _listing(settings.HOME / "projects")}
            self._last = Measurement(at, stores, _size(settings.HOME / "scratch"))
            end = time.monotonic()
            self._due = end + max(FRESH_SECONDS, _REST_FACTOR * (end - start))
        finally:
            self._busy.release()


gauge = Gauge()
