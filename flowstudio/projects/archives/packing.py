"""Writing an archive as a stream."""

import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from django.utils import timezone

from flowstudio import __version__
from flowstudio.core.errors import DataError
from flowstudio.core.limits import MAX_UNPACKED_BYTES, size_text
from flowstudio.core.values import Value
from flowstudio.projects.archives import layout
from flowstudio.projects.archives.layout import ArchivedFlow, Manifest, Snapshot
from flowstudio.projects.archives.leaving import snapshot_of
from flowstudio.projects.flowfile.dumping import dump
from flowstudio.projects.models import Project
from flowstudio.storage.store import Store
from flowstudio.storage.zipping import zip_stream


def file_name(key: str) -> str:
    return f"{key}.flowstudio.zip"


@contextmanager
def packable(project: Project, data: bool) -> Iterator[Snapshot]:
    """An archive that no installation would take is refused before any of it is written."""
    with snapshot_of(project, data) as snapshot:
        size = sum(snapshot.files.values())
        if size > MAX_UNPACKED_BYTES or len(snapshot.files) > layout.MAX_FILES:
            raise DataError(
                f"The project has {size_text(size)} in {len(snapshot.files):,} files, and an "
                f"archive holds at most {size_text(MAX_UNPACKED_BYTES)} in {layout.MAX_FILES:,}. "
                "Clear some data, or leave all of it out."
            )
        yield snapshot


def packed(snapshot: Snapshot, store: Store) -> Iterator[bytes]:
    """It does not use the database, so any thread may ask for the next chunk."""
    return zip_stream(_members(snapshot, store))


def _members(snapshot: Snapshot, store: Store) -> Iterator[tuple[str, IO[bytes]]]:
    flow = snapshot.flow
    manifest = Manifest(
        archive="flowstudio",
        format=1,
        release=__version__,
        created_at=timezone.now(),
        key=snapshot.key,
        data=snapshot.data,
    )
    yield layout.MANIFEST, _json(manifest)
    yield layout.FLOW_FILE, io.BytesIO(dump(snapshot.key, flow).encode())
    yield layout.FLOW, _json(ArchivedFlow(settings=flow.settings, nodes=[*flow.nodes.values()]))
    if snapshot.data:
        yield layout.MEMOS, _json(snapshot.memos)
        yield layout.PARTITIONS, snapshot.lines
    for name in snapshot.files:
        try:
            file = (store.root / name).open("rb")
        except FileNotFoundError:
            raise DataError("The project was deleted while it was being exported.") from None
        yield name, file


def _json(value: Value) -> IO[bytes]:
    return io.BytesIO(json.dumps(value.plain(), ensure_ascii=False).encode())
