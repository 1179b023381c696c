"""The server's folders that sources may read: those for all projects, and each project's own."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import transaction

from flowstudio.administration.models import AllowedFolder
from flowstudio.administration.own_data import own_paths
from flowstudio.core.errors import NotFound, Refused
from flowstudio.core.storable import legible
from flowstudio.core.values import Value
from flowstudio.projects import events
from flowstudio.projects.models import Project, find_project
from flowstudio.storage.confinement import Confinement, lies_in


class FolderGrant(Value):
    path: str
    project: str | None
    """The one project that may read it. Null: all projects may read it."""
    exists: bool


def confinement_of(project: Project) -> Confinement:
    paths = {*AllowedFolder.objects.values_list("path", flat=True), *project.flow_folders}
    return Confinement(tuple(map(Path, sorted(paths))), own_paths())


def grants() -> list[FolderGrant]:
    shared = AllowedFolder.objects.order_by("path").values_list("path", flat=True)
    own = Project.objects.order_by("key").values_list("key", "flow_folders")
    return [
        *(_grant(path, None) for path in shared),
        *(_grant(path, key) for key, paths in own for path in paths),
    ]


def allow(given: str, key: str | None = None) -> FolderGrant:
    """For all projects, or for one. It is stored with its links resolved."""
    project = None if key is None else find_project(key)
    if not given.startswith("/"):
        raise Refused("Give the folder's full path, such as /srv/data.", field="path")
    real = os.path.realpath(given)
    if legible(real) != real:
        raise Refused(f"The name of {legible(real)} is not UTF-8.", field="path")
    if not _grant(real, None).exists:
        raise Refused(f"There is no folder {given} on the server.", field="path")
    if lies_in(Path(real), own_paths()):
        raise Refused("This is Flow Studio's own home, which no source may read.", field="path")
    if project:
        _set_flow_folder(project, real, granted=True)
    else:
        AllowedFolder.objects.get_or_create(path=real)
    announce_access(project)
    return _grant(real, key)


def revoke(given: str, key: str | None) -> None:
    project = None if key is None else find_project(key)
    held = {each.path for each in grants() if each.project == key}
    path = given if given in held else os.path.realpath(given)
    if path not in held:
        whom = "all projects" if key is None else key
        raise NotFound(f"{legible(given)} is not among the folders allowed for {whom}.")
    if project:
        _set_flow_folder(project, path, granted=False)
    else:
        AllowedFolder.objects.filter(path=path).delete()
    announce_access(project)


@contextmanager
def granting(project: Project, folder: Path | None) -> Iterator[None]:
    """Lets the project read its flow file's folder from now on, unless the block fails."""
    real = folder and os.path.realpath(folder)
    if not real or real in project.flow_folders or legible(real) != real:
        yield
        return
    _set_flow_folder(project, real, granted=True)
    try:
        yield
    except BaseException:
        _set_flow_folder(project, real, granted=False)
        raise
    announce_access(project)


def _set_flow_folder(project: Project, path: str, *, granted: bool) -> None:
    with transaction.atomic():
        held = {*events.lock(project.pk).flow_folders}
        project.flow_folders = sorted(held | {path} if granted else held - {path})
        Project.objects.filter(pk=project.pk).update(flow_folders=project.flow_folders)


def _grant(path: str, project: str | None) -> FolderGrant:
    # Unlike Path.is_dir, this does not raise for a name that is too long or out of reach.
    return FolderGrant(path=path, project=project, exists=os.path.isdir(path))  # noqa: PTH112


def announce_access(project: Project | None) -> None:
    """Open pages then show which sources can be read."""
    for pk in [project.pk] if project else Project.objects.values_list("pk", flat=True):
        with transaction.atomic():
            events.announce(events.lock(pk), {"type": "data"})
