"""Telling every host that work is under way, so that no file it may need is deleted.

A hold is a locked file in the home, named after the moment it began. The system releases the lock
when its process dies and keeps it while that is only frozen, so a hold needs no heartbeat.
"""

import fcntl
import os
import time
import weakref
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self
from uuid import uuid4

MARGIN_SECONDS = 300.0
"""By how much the clocks of hosts may differ."""
_FOLDER = "holds"
_WORK, _FILES = ".work", ".files"


class Hold:
    """Lasts until `release`, or until nothing refers to it."""

    def __init__(self, home: Path, files: Iterable[str] | None = None) -> None:
        """It covers all that exists now or is written from now on, or else just these paths."""
        ending = _WORK if files is None else _FILES
        path = home / _FOLDER / f"{time.time_ns()}-{uuid4().hex}{ending}"
        descriptor = None
        # On a full disk, work goes on without one: it may be the work that makes room.
        with suppress(OSError):
            if not path.parent.is_dir():
                path.parent.mkdir(exist_ok=True)
            descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o644)
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            if files is not None:
                with os.fdopen(descriptor, "wb", closefd=False) as file:
                    # Another host may have the home at another path.
                    file.write(b"\0".join(os.fsencode(e.removeprefix(f"{home}/")) for e in files))
                os.fsync(descriptor)  # For other hosts.
        self.release = weakref.finalize(self, _release, path, descriptor, os.getpid())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.release()


def _release(path: Path, descriptor: int | None, process: int) -> None:
    if descriptor is not None and process == os.getpid():  # A fork leaves it to its parent.
        with suppress(OSError):
            path.unlink()
        os.close(descriptor)


class Held(NamedTuple):
    since: float | None
    """When the oldest work that is still under way began."""
    files: frozenset[str]

    def horizon(self, latest: float) -> float:
        """Nobody needs what was already out of use at this time, which is `latest` at most."""
        return latest if self.since is None else min(latest, self.since - MARGIN_SECONDS)


def held(home: Path) -> Held:
    """It also clears away the holds of dead processes."""
    starts: list[float] = []
    files: set[str] = set()
    for path in (home / _FOLDER).iterdir() if (home / _FOLDER).exists() else ():
        if not (stamp := path.name.partition("-")[0]).isdecimal():
            continue
        began = int(stamp) / 1e9
        with suppress(FileNotFoundError), path.open("rb") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                if path.suffix == _FILES:
                    files.update(f"{home}/{os.fsdecode(e)}" for e in file.read().split(b"\0"))
                else:
                    starts.append(began)
            else:
                if began < time.time() - 3600:  # A hold is made a moment before it is locked.
                    path.unlink()
    return Held(min(starts, default=None), frozenset(files))
