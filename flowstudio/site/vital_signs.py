"""How `serve` and `worker` know that their Celery processes are neither dead nor frozen.

Each touches a file of its own. The one that takes messages does so from its event loop, which
also stands still while the broker cannot be reached.
"""

import os
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from celery import bootsteps

FOLDER_VARIABLE = "_FLOWSTUDIO_VITAL_SIGNS"
_CONSUMER = "consumer"
_EVERY_SECONDS, _STALE_SECONDS = 1.0, 4.0


def answering(folder: Path, slots: int) -> int:
    """How many of the slots could take an activity, or are running one."""
    fresh = set()
    with suppress(OSError):
        for path in folder.iterdir():
            if time.time() - path.stat().st_mtime < _STALE_SECONDS:
                fresh.add(path.name)
            else:
                path.unlink()
    return min(slots, len(fresh) - 1) if _CONSUMER in fresh else 0


def _touch(name: str) -> None:
    folder = Path(os.environ[FOLDER_VARIABLE])
    with suppress(OSError):
        (folder / name).touch()


class ConsumerSign(bootsteps.StartStopStep):  # type: ignore[misc]
    requires = ("celery.worker.consumer.tasks:Tasks",)
    _repeating: Any = None

    def start(self, consumer: Any) -> None:
        if FOLDER_VARIABLE in os.environ:
            _touch(_CONSUMER)
            self._repeating = consumer.timer.call_repeatedly(_EVERY_SECONDS, _touch, [_CONSUMER])

    def stop(self, consumer: Any) -> None:
        if self._repeating:
            self._repeating.cancel()

    shutdown = stop


def start_slot_sign(**signal: object) -> None:
    def repeat() -> None:
        while True:
            _touch(str(os.getpid()))
            time.sleep(_EVERY_SECONDS)

    if FOLDER_VARIABLE in os.environ:
        threading.Thread(target=repeat, name="vital signs", daemon=True).start()
