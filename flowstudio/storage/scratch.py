"""Passing folders that do not pile up when their processes are killed."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

_LOCK = "lock"
# A folder is made a moment before it is locked.
_GRACE_SECONDS = 60


@contextmanager
def scratch_folder(parent: Path, prefix: str) -> Iterator[Path]:
    """First removes those with this prefix whose process has died."""
    parent.mkdir(parents=True, exist_ok=True)
    for other in parent.glob(f"{prefix}*"):
        with suppress(Timeout, OSError):
            if other.stat().st_mtime < time.time() - _GRACE_SECONDS:
                with FileLock(other / _LOCK, timeout=0):
                    shutil.rmtree(other)
    with (
        tempfile.TemporaryDirectory(prefix=prefix, dir=parent) as folder,
        FileLock(Path(folder, _LOCK)),
    ):
        yield Path(folder)
