"""Rows of virtual datasets, kept for a while in the one folder that users' SQL can reach."""

import json
import os
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from flowstudio.storage.holds import held
from flowstudio.storage.store import Store

FOLDER = "_passing"
"""No item has this id."""
_KEPT = "kept-"
_KEPT_SECONDS = 15 * 60
"""Since it was last asked for."""
_LEFT_SECONDS = 7 * 24 * 3600
"""Any other file is deleted by whoever wrote it, unless that process died."""


class Computed(NamedTuple):
    file: str
    """It has a last column of its own, after the dataset's."""
    sizes: Sequence[int]
    """The rows of each partition, in the order of the file."""
    warnings: Sequence[str]


def new_file(store: Store) -> str:
    return store.new_version_file(FOLDER)


def recall(store: Store, stamp: str) -> Computed | None:
    file = f"{FOLDER}/{_KEPT}{stamp}.parquet"
    path = store.versions / file
    try:
        os.utime(path)
        os.utime(about := path.with_suffix(".json"))
        return Computed(file, *json.loads(about.read_text()))
    except (OSError, ValueError):
        return None


def keep(store: Store, stamp: str, written: Computed) -> Computed:
    """Takes the file over. Where two compute the same at once, both go on with the first's."""
    sweep(store)
    file = f"{FOLDER}/{_KEPT}{stamp}.parquet"
    store.flush(written.file)
    with suppress(FileExistsError):
        (store.versions / file).hardlink_to(store.versions / written.file)
    (store.versions / file).with_suffix(".json").write_text(json.dumps(written[1:]))
    return written._replace(file=file)


def sweep(store: Store) -> None:
    """A file stays until all work that was under way when it was last asked for has ended."""
    now = time.time()
    with suppress(FileNotFoundError):
        paths, under_way = [*(store.versions / FOLDER).iterdir()], held(store.home)
        for path in paths:
            lifetime = _KEPT_SECONDS if path.name.startswith(_KEPT) else _LEFT_SECONDS
            with suppress(FileNotFoundError):
                if path.stat().st_mtime < under_way.horizon(now - lifetime):
                    path.unlink()
