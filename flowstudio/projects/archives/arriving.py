"""Making a new project from an archive or from another project, whole or not at all."""

import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from django.db import transaction

from flowstudio.accounts.models import User
from flowstudio.core.errors import DataError, Forbidden, Refused
from flowstudio.core.flow import Flow
from flowstudio.core.names import Key, ProjectName
from flowstudio.core.storable import legible
from flowstudio.core.values import Value
from flowstudio.projects import memos
from flowstudio.projects.access import edits
from flowstudio.projects.archives.disarming import Disarmed
from flowstudio.projects.archives.layout import Snapshot
from flowstudio.projects.archives.leaving import snapshot_of
from flowstudio.projects.archives.members import Members
from flowstudio.projects.archives.notices import CopyNotice, notices_for
from flowstudio.projects.archives.unpacking import read_manifest, unpacked
from flowstudio.projects.editing import KeyTaken, save_new, store_change
from flowstudio.projects.models import Change, Partition, Project, Version, in_chunks
from flowstudio.projects.python_permission import code_in


class ImportOptions(Value):
    key: Key | None = None
    """By default the one in the archive."""
    name: ProjectName | None = None
    """By default the original's, with the key after it if a project here has that name."""


class DuplicateOptions(ImportOptions):
    key: Key
    data: bool = True


class ProjectCopy(Value):
    key: str
    name: str
    data: bool
    notices: list[CopyNotice]


def import_project(
    file: IO[bytes], called: str, options: ImportOptions, author: User | None
) -> ProjectCopy:
    called = legible(called)
    try:
        members = Members(file)
        manifest = read_manifest(members)
        with (
            _new_project(options.key or manifest.key) as project,
            unpacked(members, manifest, project) as snapshot,
        ):
            return _save(project, snapshot, options.name, author, f"Import {called}")
    except KeyTaken:
        raise
    except Refused as error:
        raise Refused(f"{called} was not imported. {error.message}", field="file") from None
    except Forbidden as error:
        raise Forbidden(f"{called} was not imported. {error.message}", field="file") from None


def duplicate_project(
    original: Project, options: DuplicateOptions, author: User | None
) -> ProjectCopy:
    with _new_project(options.key) as project, snapshot_of(original, options.data) as snapshot:
        if author is None or author.is_superuser:  # The copy outlasts a role in the original.
            project.flow_folders = original.flow_folders
        # An editor can run the original's code on any input already. A viewer cannot.
        runs_it = author is not None and edits(author, original.key)
        vouched = [each.text for each in code_in(snapshot.flow)] if runs_it else []
        for file in snapshot.files:
            _share(original.store.root / file, project.store.root / file)
        return _save(project, snapshot, options.name, author, f"Duplicate {original.key}", vouched)


@contextmanager
def _new_project(key: str) -> Iterator[Project]:
    """Not saved, so that nobody sees it while its store fills."""
    if Project.objects.filter(key=key).exists():
        raise KeyTaken(key)
    project = Project(key=key)
    project.store.mark_disposable()
    try:
        yield project
    except OSError as error:
        raise DataError(f"The files of {key} could not be stored: {error.strerror}.") from None
    finally:
        if Project.objects.filter(uid=project.uid).exists():
            project.store.disposal.unlink(missing_ok=True)
        else:
            project.store.remove()


def _share(source: Path, target: Path) -> None:
    """Stored files never change, so two projects can have one file under a name each."""
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        target.hardlink_to(source)
    except OSError:
        shutil.copyfile(source, target)
        with target.open("rb") as file:
            os.fsync(file.fileno())


def _save(
    project: Project,
    snapshot: Snapshot,
    name: str | None,
    author: User | None,
    summary: str,
    vouched: Collection[str] = (),
) -> ProjectCopy:
    disarmed = Disarmed(snapshot.flow)
    name = name or _free_name(snapshot.flow.settings.name, project.key)
    flow = Flow(disarmed.flow.settings.but(name=name), disarmed.flow.nodes)
    notices = notices_for(project, disarmed)
    project.settings = flow.settings.plain()
    with transaction.atomic():
        save_new(project, author)
        empty = Flow(flow.settings, {})
        store_change(project, author, summary, empty, flow, Change.Status.FINAL, vouched=vouched)
        _save_partitions(project, snapshot, disarmed, author)
        for kind, each in snapshot.memos.plain().items():
            memos.remember(project, {f"{kind} {key}": value for key, value in each.items()})
    return ProjectCopy(key=project.key, name=name, data=snapshot.data, notices=notices)


def _free_name(name: str, key: str) -> str:
    taken = Project.objects.filter(settings__name=name).exists()
    return f"{name[:140]} ({key})" if taken else name


def _save_partitions(
    project: Project, snapshot: Snapshot, disarmed: Disarmed, author: User | None
) -> None:
    for chunk in in_chunks(snapshot.partitions()):
        rows = []
        for each in chunk:
            place = {"project": project, "item": each.item, "partition": each.partition}
            fields = each.version.model_dump() if each.version else None
            version = Version(**place, author=author, **fields) if fields else None
            record = each.record and disarmed.record(each.item, each.record).brief()
            rows.append(Partition(**place, layout=each.layout, version=version, record=record))
        versions = [row.version for row in rows if row.version]
        built_at = [each.created_at for each in versions]
        Version.objects.bulk_create(versions)  # This sets each `created_at` to now.
        for saved, moment in zip(versions, built_at, strict=True):
            saved.created_at = moment
        Version.objects.bulk_update(versions, ["created_at"])
        Partition.objects.bulk_create(rows)
