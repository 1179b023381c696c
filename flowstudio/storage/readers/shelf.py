"""What one pass over a large file leaves for the next, which may run in another process.

Each entry is named after the exact state of its file, and losing one only costs time.
"""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

import duckdb

from flowstudio import __version__
from flowstudio.core.values import digest
from flowstudio.storage.readers.base import SourceFile, Workspace
from flowstudio.storage.readers.paths import scratch_file

LARGE_BYTES = 8_000_000
_KEPT_SECONDS = 3600


def place(file: SourceFile, work: Workspace, *about: object) -> Path | None:
    """Where a result for the file as it is now belongs. None if it is not worth keeping."""
    if file.first_rows:
        return None
    stat = file.path.stat()
    if not work.shelf or stat.st_size < LARGE_BYTES or file.path.parent == work.scratch:
        return None
    state = [stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino]
    entry = digest([state, about, __version__, duckdb.__version__])
    return work.shelf / f"{digest(os.fsencode(file.path).hex())}-{entry}"


def put(made: Path, entry: Path) -> None:
    """It takes the place of its file's other entries with the same suffix."""
    entry.parent.mkdir(exist_ok=True)
    for other in entry.parent.glob(f"{entry.name.partition('-')[0]}-*{entry.suffix}"):
        other.unlink(missing_ok=True)
    with made.open("rb") as file:
        os.fsync(file.fileno())
    made.replace(entry)


def take(entry: Path, target: Path, work: Workspace) -> bool:
    try:
        claimed = entry.rename(scratch_file(work))
    except FileNotFoundError:
        return False
    shutil.move(claimed, target)
    return True


def sweep(shelf: Path) -> None:
    for entry in shelf.glob("*"):
        with suppress(FileNotFoundError):
            if entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
                entry.unlink()
