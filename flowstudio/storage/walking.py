"""Going through the server's folders without ever opening one outside the confinement."""

import os
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from flowstudio.storage.confinement import Confinement, real_path

# What editors, spreadsheets and other writers leave beside the data: .DS_Store, _SUCCESS, ~$a.xlsx
NOT_DATA = (".", "_", "~$")


def below(folder: Path, confinement: Confinement, *, lenient: bool = False) -> Iterator[Path]:
    """The files. A link that leads out is an error, unless `lenient` leaves it out."""
    stack, visited = [(str(folder), os.path.realpath(folder))], set()
    while stack:
        parent, real_parent = stack.pop()
        if real_parent in visited:
            continue
        visited.add(real_parent)
        folders = []
        for entry in _entries(parent):
            real = real_path(entry, real_parent)
            if entry.name.startswith(NOT_DATA) or (lenient and not confinement.permits(real)):
                continue
            confinement.check_real(entry.path, real)
            if is_folder(entry):
                folders.append((entry.path, real))
            else:
                yield Path(entry.path)
        stack += reversed(folders)


def matching(root: Path, segments: Sequence[str], confinement: Confinement) -> Iterator[Path]:
    """What a shell's glob finds, with `**` for any folders. A link that leads out is an error."""
    segments = [*segments, "*"] if segments[-1] == "**" else segments
    stack: list[tuple[str, str, int, frozenset[str]]] = [
        (str(root), os.path.realpath(root), 0, frozenset())
    ]
    while stack:
        folder, real_folder, depth, above = stack.pop()
        segment, last = segments[depth], depth == len(segments) - 1
        if segment == "**":
            if real_folder in above:  # A link has led in a circle.
                continue
            stack.append((folder, real_folder, depth + 1, frozenset()))
        try:
            entries = _entries(folder)
        except (PermissionError, NotADirectoryError):
            continue
        for entry in entries:
            hidden = entry.name.startswith(NOT_DATA if last else ".")
            if (hidden and (last or segment[0] != ".")) or not fnmatchcase(entry.name, segment):
                continue
            real = real_path(entry, real_folder)
            if confinement.is_private(real) or not (last or is_folder(entry)):
                continue
            confinement.check_real(entry.path, real)
            if last:
                yield Path(entry.path)
            elif segment == "**":
                stack.append((entry.path, real, depth, above | {real_folder}))
            else:
                stack.append((entry.path, real, depth + 1, frozenset()))


def contents(folder: str, confinement: Confinement) -> list[os.DirEntry[str]]:
    """What a source could be made of."""
    real = confinement.check(folder)
    return [
        entry
        for entry in _entries(folder)
        if not entry.name.startswith(NOT_DATA) and confinement.permits(real_path(entry, real))
    ]


def is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # A link to itself, or into a folder that is closed.
        return False


def _entries(folder: str) -> list[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        return sorted(entries, key=lambda each: each.name)
