"""Since when each orphan has been one, and deleting those that have been for long enough."""

import json
import os
import shutil
import stat
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from flowstudio.retention.tally import Tally


class Ledger:
    """It lives in a file of the home. Losing that only makes orphans wait anew."""

    def __init__(self, home: Path, tally: Tally, dry_run: bool) -> None:
        self._path, self._tally, self._dry_run = home / "orphans.json", tally, dry_run
        self._before: dict[str, tuple[float, int]] = {}
        self._now: dict[str, tuple[float, int]] = {}
        """By path: when it was first found, and when it was last modified."""
        self._links: Counter[tuple[int, int]] = Counter()
        with suppress(OSError, ValueError, TypeError, AttributeError):
            stored = json.loads(self._path.read_text())
            self._now = {path: (float(at), int(stamp)) for path, (at, stamp) in stored.items()}
        if not dry_run:
            # A cleanup that dies may have seen a file in use again, so it must leave no marks.
            self._path.unlink(missing_ok=True)

    def begin_round(self) -> None:
        """An orphan keeps its mark only if every round finds it."""
        self._before, self._now = self._now, {}

    def forget(self, paths: Iterable[Path]) -> None:
        for path in paths:
            self._before.pop(self._key(path), None)

    def save(self) -> None:
        if not self._dry_run:
            with suppress(OSError):
                self._path.write_text(json.dumps(self._now))

    def collect(self, orphans: Iterable[Path], horizon: float) -> None:
        """Deletes those that were orphans before `horizon`, and marks the others."""
        orphans, now = [*orphans], time.time()
        for path in orphans:
            try:
                stamp = path.lstat().st_mtime_ns
                since, then = self._before.get(self._key(path), (now, stamp))
                since = since if then == stamp else now  # A name can be used again.
                if since < horizon:
                    self._delete(path)
                else:
                    self._now[self._key(path)] = (since, stamp)
                    self._tally.waiting += 1
            except FileNotFoundError:
                continue
            except OSError as error:
                self._tally.errors.append(f"Cannot remove {path}: {error.strerror}.")

    def _key(self, path: Path) -> str:
        """The next cleanup may run on a host that has the home at another path."""
        return str(path).removeprefix(f"{self._path.parent}/")

    def _delete(self, path: Path) -> None:
        files = size = 0
        for each in _files_of(path):
            files += 1
            # In a dry run no link has gone, so all that it has counted are still there.
            self._links[each.st_dev, each.st_ino] += 1
            size += each.st_size * (self._links[each.st_dev, each.st_ino] == each.st_nlink)
        if not self._dry_run:
            self._links.clear()
            if stat.S_ISDIR(path.lstat().st_mode):
                shutil.rmtree(path)
            else:
                path.unlink()
        self._tally.files += files
        self._tally.size += size


def _files_of(path: Path) -> Iterator[os.stat_result]:
    if not stat.S_ISDIR((own := path.lstat()).st_mode):
        yield own
        return
    for folder, _, names in os.walk(path):
        yield from (Path(folder, name).lstat() for name in names)
