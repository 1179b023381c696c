"""What a version of a folder or a model holds: files, each under a path that people see."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from flowstudio.core.errors import Refused
from flowstudio.core.limits import MAX_FOLDER_FILES, MAX_NAME_BYTES, MAX_PATH_BYTES, size_text
from flowstudio.core.storable import legible
from flowstudio.core.values import digest

UNFIT_IN_A_NAME = re.compile(r"[/\\\x00-\x1f\x7f]")


class Entry(NamedTuple):
    path: str
    size: int
    hash: str
    """The SHA-256 of its bytes."""
    file: str
    """In the store. Entries with one hash may share it, across versions too."""


def check_path(path: str, field: str | None = None) -> str:
    if problem := _problem(path):
        shown = re.sub(r"[\x00-\x1f\x7f]", lambda match: ascii(match[0])[1:-1], legible(path))
        shown = shown if len(shown) <= 80 else f"{shown[:80]}…"
        raise Refused(f'"{shown}" cannot be a path in a folder: {problem}.', field=field)
    return path


def _problem(path: str) -> str | None:
    names = path.split("/")
    if not path:
        return "it is empty"
    if re.match(r"([A-Za-z]:)?/", path):
        return "it is absolute. Write it from the folder's top, like reports/may.csv"
    if "\\" in path:
        return "it has a backslash. Put / after a subfolder"
    if legible(path) != path or any(map(UNFIT_IN_A_NAME.search, names)):
        return "it has a control character, or is not valid Unicode"
    if "" in names:
        return "a name in it is empty"
    if "." in names or ".." in names:
        return 'a name cannot be "." or ".."'
    if any(len(name.encode()) > MAX_NAME_BYTES for name in names):
        return f"a name has at most {MAX_NAME_BYTES} bytes"
    if len(path.encode()) > MAX_PATH_BYTES:
        return f"a path has at most {MAX_PATH_BYTES:,} bytes"
    return None


def subfolders_of(path: str) -> Iterator[str]:
    """Those that it lies in, from the top."""
    return (path[: match.start()] for match in re.finditer("/", path))


def is_within(path: str, place: str) -> bool:
    """Whether it is that file, or lies in that subfolder. The top is the empty path."""
    return not place or path == place or path.startswith(f"{place}/")


def check_count(where: str, count: int) -> None:
    if count > MAX_FOLDER_FILES:
        raise Refused(
            f"{where} would hold more than {MAX_FOLDER_FILES:,} files, which is the limit. "
            "Partition it, or pack the files."
        )


def check_together(where: str, paths: Collection[str]) -> None:
    check_count(where, len(paths))
    if both := {each for path in paths for each in subfolders_of(path)}.intersection(paths):
        raise Refused(f'"{min(both)}" would be both a file and a subfolder of {where}. Rename one.')


def content_digest(entries: Iterable[Entry]) -> str:
    return digest(sorted((each.path, each.hash) for each in entries))


def moved(entries: Mapping[str, Entry], old: str, new: str) -> dict[str, Entry]:
    """With a file or a subfolder under another path. It replaces nothing."""
    result = {path: each for path, each in entries.items() if not is_within(path, old)}
    for path in sorted(entries.keys() - result.keys()):
        if (target := check_path(new + path.removeprefix(old), "move")) in result:
            raise Refused(f'There is a file "{target}" already. Choose another name.', field="move")
        result[target] = entries[path]._replace(path=target)
    return result


def files_text(count: int, size: int) -> str:
    return f"{'1 file' if count == 1 else f'{count:,} files'} ({size_text(size)})"
