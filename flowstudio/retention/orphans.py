"""Finding the files and folders of the home that nothing names."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from django.conf import settings

from flowstudio.projects.models import Project
from flowstudio.retention.references import named_uploads, version_files
from flowstudio.storage import passing
from flowstudio.storage.store import Store

_GENERATED = re.compile(r"[0-9a-f]{32}")
_ITEM = re.compile(r"[a-z0-9]{1,32}")


def entries(folder: Path) -> list[Path]:
    try:
        return [*folder.iterdir()]
    except (FileNotFoundError, NotADirectoryError):
        return []


def _inside(folder: Path) -> list[Path]:
    """The studio makes no symbolic link there, so what lies behind one is not its own."""
    return [] if folder.is_symlink() else entries(folder)


def in_versions(project: Project, gone: Collection[int]) -> Iterator[Path]:
    """Files of no version, and the temporary folders of engines. An item's folder itself stays."""
    top = project.store.versions
    found = entries(project.store.root / "spark")
    for path in entries(top):
        if _ITEM.fullmatch(path.name):
            found += _inside(path)
        elif path.name != passing.FOLDER:
            found.append(path)
    named: set[str] = set()
    for file in version_files(project, gone):
        parts = file.split("/")
        named.update((f"{top}/{parts[0]}", f"{top}/{'/'.join(parts[:2])}"))
    return (path for path in found if str(path) not in named)


def in_uploads(project: Project) -> list[Path]:
    found = {each.name: each for each in entries(project.store.root / "uploads")}
    ours = {*filter(_GENERATED.fullmatch, found)}
    return [found[name] for name in ours - named_uploads(project, ours)]


def in_scratch() -> Iterator[Path]:
    """A spill folder stays, since an idle connection expects to find it again."""
    for path in entries(settings.HOME / "scratch"):
        if _GENERATED.fullmatch(path.name):
            yield from _inside(path)
        elif path.name.startswith("tmp"):
            yield path


def stores_without_project() -> list[Store]:
    found = entries(settings.HOME / "projects")
    known = {each.hex for each in Project.objects.values_list("uid", flat=True)}
    return [
        Store(each) for each in found if _GENERATED.fullmatch(each.name) and each.name not in known
    ]
