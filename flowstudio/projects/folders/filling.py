"""Changing a folder by hand, or from a notebook."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

from django.db import transaction
from pydantic import Field

from flowstudio.accounts.models import User
from flowstudio.core.entries import Entry, check_count, check_path, is_within, moved
from flowstudio.core.errors import Conflict, NotFound, Refused
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item
from flowstudio.core.planning.outdated import WRITTEN
from flowstudio.core.values import Value
from flowstudio.projects import events, versions
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.flows import load
from flowstudio.projects.folders.reading import read_folder
from flowstudio.projects.folders.writing import keeping, recent_versions, version_of, write_files
from flowstudio.projects.models import Project
from flowstudio.projects.outside import one_partition
from flowstudio.projects.version_writing import discard_after


class PutFile(Value):
    path: str
    upload: Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]
    """The `id` that `uploads/` gave."""


class MovedFile(Value):
    path: str
    """Of a file or a subfolder."""
    to: str


class FolderEdit(Value):
    """It removes, then moves, then puts. All of it makes one version."""

    partitions: str | None = None
    """For a partitioned folder: a spec for one partition, which need not exist yet."""
    remove: tuple[str, ...] = ()
    """The paths of files or subfolders."""
    move: tuple[MovedFile, ...] = ()
    put: tuple[PutFile, ...] = ()
    """Each replaces the file that has its path."""


class FolderEdited(Value):
    version: int
    """The current one. An edit that changes nothing makes none."""
    replaced: int
    """How many of the files that were put took the place of other bytes."""


def edit_folder(project: Project, reference: str, edit: FolderEdit, author: User) -> FolderEdited:
    flow = load(project).flow
    item = flow.find_folder(reference)
    _check_fillable(flow, item)
    if (partition := one_partition(project, flow, item, edit.partitions)) is None:
        problem = f"{item.name} is filled one partition at a time. Name one."
        raise Refused(problem, node=item.id, field="partitions")
    uploads = _uploads(project, item, edit)
    with keeping(project, item, recent_versions(project, item, partition)) as keeper:
        put = {path: keeper.keep(path, upload, link=True) for path, upload in uploads.items()}
        # What it holds is read under the lock, so that two edits at once both count.
        with transaction.atomic():
            locked, flow = _locked(project, item)
            _check_fillable(flow, flow.items[item.id])
            facts = StoredFacts(locked, {item.id: [partition]})
            current = facts.current(item).get(partition)
            held = read_folder(facts, flow, item, [partition])[partition] if current else []
            entries = _rearranged(item, {each.path: each for each in held}, edit)
            version = version_of(locked, item, partition, (entries | put).values())
            if current and current.content == version.content and not keeper.fresh:
                return FolderEdited(version=current.version, replaced=0)
            version.author = author
            versions.publish(locked, item, version, None)
            events.announce(locked, {"type": "data"})
    replaced = sum(entries[path].hash != put[path].hash for path in put.keys() & entries.keys())
    return FolderEdited(version=version.pk, replaced=replaced)


def _check_fillable(flow: Flow, item: Item) -> None:
    if item.kind != "folder":
        raise Refused(f"{item.name} is a {item.kind}. Only its recipe writes it.", node=item.id)
    if parent := flow.parents.get(item.id):
        raise Refused(
            f"{item.name} is built by {parent.name}, which replaces all its files. "
            "Put your own in a folder that has no recipe.",
            node=item.id,
        )
    if item.rebuild == "protected":
        raise Refused(
            f"{item.name} is write-protected, so its files stay as they are.", node=item.id
        )


def _uploads(project: Project, item: Item, edit: FolderEdit) -> dict[str, Path]:
    check_count(item.name, len(edit.put))
    found: dict[str, Path] = {}
    for each in edit.put:
        if check_path(each.path, "put") in found:
            raise Refused(f'Two files have the path "{each.path}". Rename one.', field="put")
        found[each.path] = project.store.upload_path(each.upload)
        if not found[each.path].is_file():
            raise Refused(f'The upload for "{each.path}" is not there. Send it again.', field="put")
    return found


def _rearranged(item: Item, entries: dict[str, Entry], edit: FolderEdit) -> dict[str, Entry]:
    def within(place: str, field: str) -> list[str]:
        if check_path(place, field) in entries:
            return [place]
        if found := [path for path in entries if is_within(path, place)]:
            return found
        raise NotFound(f'{item.name} has no "{place}".', node=item.id, field=field)

    for path in {path for place in edit.remove for path in within(place, "remove")}:
        del entries[path]
    for each in edit.move:
        within(each.path, "move")
        entries = moved(entries, each.path, check_path(each.to, "move"))
    return entries


def _locked(project: Project, seen: Item) -> tuple[Project, Flow]:
    locked = events.lock(project.pk)
    flow = load(locked).flow
    if seen.id not in flow.items or flow.items[seen.id].dimensions != seen.dimensions:
        raise Conflict(f"Nothing was written: {seen.name} was changed or deleted meanwhile.")
    return locked, flow


def store_files(project: Project, item: Item, partition: str, files: Mapping[str, Path]) -> None:
    """From a notebook: these files take the place of all that it holds."""
    written = write_files(project, item, partition, files)
    try:
        with transaction.atomic():
            locked, _ = _locked(project, item)
            versions.publish(locked, item, written.new[0], WRITTEN)
            events.announce(locked, {"type": "data"})
    except BaseException as error:
        discard_after(error, project, written.fresh)
        raise
