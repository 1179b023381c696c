"""Reading an archive into a new store. Nothing in it is believed until it is checked."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, TypeVar

from flowstudio import __version__
from flowstudio.core.errors import Refused
from flowstudio.core.flow import Flow
from flowstudio.core.limits import size_text
from flowstudio.core.schema import repeated
from flowstudio.core.values import Value, refusing_invalid
from flowstudio.engines.control import Control
from flowstudio.projects import sources
from flowstudio.projects.archives import layout
from flowstudio.projects.archives.layout import (
    ArchivedFlow,
    ArchivedMemos,
    ArchivedPartition,
    Manifest,
    Snapshot,
)
from flowstudio.projects.archives.leaving import scratch_file
from flowstudio.projects.archives.members import Members, check_document, parse_json
from flowstudio.projects.archives.verifying import check_partition
from flowstudio.projects.editing import checked
from flowstudio.projects.models import Project
from flowstudio.storage.store import Store

V = TypeVar("V", bound=Value)


def _parsed(where: str, data: object, shape: type[V]) -> V:
    with refusing_invalid(where):
        return shape.model_validate(data)


def read_manifest(members: Members) -> Manifest:
    """Before all else, since a newer format may hold anything."""
    data = members.json(layout.MANIFEST) if layout.MANIFEST in members.sizes else None
    if not isinstance(data, dict) or data.get("archive") != "flowstudio":
        raise Refused("It is a zip file, but not the archive of a project.")
    if isinstance(number := data.get("format"), int) and number > layout.FORMAT:
        raise Refused(
            f"It has the format {number}, and Flow Studio {__version__} reads formats up to "
            f"{layout.FORMAT}. Upgrade this installation."
        )
    return _parsed(layout.MANIFEST, data, Manifest)


@contextmanager
def unpacked(members: Members, manifest: Manifest, project: Project) -> Iterator[Snapshot]:
    """With its files in the store of `project`, which is not saved yet."""
    members.check()
    flow = _flow(members, manifest)
    stored = {name: size for name, size in members.sizes.items() if name not in layout.DOCUMENTS}
    memos = ArchivedMemos()
    with scratch_file(project) as lines:
        _check_room(project, sum(members.sizes.values()))
        if manifest.data:
            memos = _parsed(layout.MEMOS, members.json(layout.MEMOS), ArchivedMemos)
            lines.writelines(members.chunks(layout.PARTITIONS))
        _check_lines(lines, flow, stored)
        for name in stored:
            _store(project.store, name, members.chunks(name))
        snapshot = Snapshot(manifest.key, flow, manifest.data, memos, lines, stored)
        with sources.workspace("UTC", Control()) as work:
            for each in snapshot.partitions():
                check_partition(work.cursor, project.store, flow.items[each.item], each)
        yield snapshot


def _flow(members: Members, manifest: Manifest) -> Flow:
    data = members.json(layout.FLOW)
    try:
        given = _parsed(layout.FLOW, data, ArchivedFlow)
        if twice := repeated(node.id for node in given.nodes):
            raise Refused(f"Two nodes have the id {twice}.")
        return checked(Flow.of(given.settings, given.nodes), restoring=True)
    except Refused as error:
        hint = f" It comes from Flow Studio {manifest.release}, and this is {__version__}."
        hint = "" if manifest.release == __version__ else hint
        raise Refused(f"Its Flow is not valid. {error.message}{hint}") from None


def _check_room(project: Project, size: int) -> None:
    if size > (free := shutil.disk_usage(project.sandbox.spill).free):
        raise Refused(f"It unpacks to {size_text(size)}, and the disk has {size_text(free)} free.")


def _check_lines(lines: IO[bytes], flow: Flow, stored: dict[str, int]) -> None:
    """They must name the archive's files: no others, and none left over."""
    lines.seek(0)
    places, used = set(), {file for _, _, file in layout.uploads_of(flow)}
    read = partial(lines.readline, layout.MAX_DOCUMENT_BYTES + 1)
    for number, line in enumerate(iter(read, b""), 1):
        where = f"{layout.PARTITIONS}, line {number}"
        check_document(where, len(line))
        parse_json(where, line)
        with refusing_invalid(where):
            each = ArchivedPartition.model_validate_json(line)
        if each.item not in flow.items:
            raise Refused(f"{where} is about the item {each.item}, which the Flow does not have.")
        if (place := (each.item, each.layout, each.partition)) in places:
            raise Refused(f"{where} repeats a partition of {flow.items[each.item].name}.")
        if number > layout.MAX_FILES:
            raise Refused(f"It has more than {layout.MAX_FILES:,} partitions, which is the limit.")
        if lost := next((file for file in each.stored_files if file not in stored), None):
            raise Refused(f"It lacks {lost}, a file of {flow.items[each.item].name}.")
        places.add(place)
        used.update(each.stored_files)
    if stray := min(stored.keys() - used, default=None):
        raise Refused(f"It holds {stray}, which nothing in the project uses.")


def _store(store: Store, name: str, chunks: Iterator[bytes]) -> None:
    (path := store.root / name).parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as file:
        file.writelines(chunks)
        file.flush()
        os.fsync(file.fileno())
