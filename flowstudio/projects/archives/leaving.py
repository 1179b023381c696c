"""Taking a snapshot of a stored project, while edits and jobs go on."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from django.db.models import F

from flowstudio.core.errors import DataError
from flowstudio.core.flow import Flow
from flowstudio.projects.archives.layout import (
    VERSION_FIELDS,
    ArchivedMemos,
    ArchivedPartition,
    Snapshot,
    uploads_of,
)
from flowstudio.projects.flows import load
from flowstudio.projects.models import Project


def scratch_file(project: Project) -> IO[bytes]:
    (folder := project.sandbox.spill).mkdir(parents=True, exist_ok=True)
    return tempfile.TemporaryFile(dir=folder)


@contextmanager
def snapshot_of(project: Project, data: bool) -> Iterator[Snapshot]:
    with scratch_file(project) as lines:
        while True:
            flow, revision = load(project)
            files = _write_partitions(project, flow, lines) if data else {}
            # A job declares a schema along with the data that has it.
            if load(project).revision == revision:
                break
        for _, _, file in uploads_of(flow) if data else ():
            # One that is missing here is missing there too, and its source says so.
            with suppress(FileNotFoundError):
                files[file] = (project.store.root / file).stat().st_size
        memos = _memos(project) if data else ArchivedMemos()
        yield Snapshot(project.key, flow, data, memos, lines, files)


def _write_partitions(project: Project, flow: Flow, lines: IO[bytes]) -> dict[str, int]:
    lines.seek(0)
    lines.truncate()
    files: dict[str, int] = {}
    root = project.store.root
    for each in _partitions(project, flow):
        lines.write(each.model_dump_json().encode() + b"\n")
        try:
            files |= {file: (root / file).stat().st_size for file in each.stored_files}
        except FileNotFoundError:
            raise DataError(
                f"A stored file of {flow.items[each.item].name} is missing. Clear its data or "
                "build it again, or leave the project's data out.",
                node=each.item,
            ) from None
    return files


def _partitions(project: Project, flow: Flow) -> Iterator[ArchivedPartition]:
    """Oldest version first. One statement sees one moment, so no lock has to hold jobs up."""
    rows = project.partitions.select_related("version").order_by(F("version").asc(nulls_first=True))
    for row in rows.iterator(chunk_size=100):
        if row.item in flow.items and (row.version or row.record):
            version = row.version and {name: getattr(row.version, name) for name in VERSION_FIELDS}
            fields = {name: getattr(row, name) for name in ArchivedPartition.model_fields}
            yield ArchivedPartition.model_validate(fields | {"version": version})


def _memos(project: Project) -> ArchivedMemos:
    def of(kind: str) -> dict[str, object]:
        rows = project.memos.filter(key__startswith=f"{kind} ").values_list("key", "value")
        return {key.removeprefix(f"{kind} "): value for key, value in rows}

    return ArchivedMemos.model_validate({kind: of(kind) for kind in ArchivedMemos.model_fields})
