"""Looking into a folder: one level at a time, a file's beginning, and what a version changed."""

import codecs
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

from flowstudio.core.entries import Entry, is_within
from flowstudio.core.values import Value

PREVIEW_BYTES = 100_000
_MOST_IMAGE_BYTES = 30_000_000
_MOST_NAMED = 8
# PNG, JPEG, GIF and WebP, which hold no script. SVG is shown as the text that it is.
_IMAGE = re.compile(rb"\x89PNG\r\n\x1a\n|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP", re.DOTALL)
_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x19]")


class FolderEntry(Value):
    path: str
    kind: Literal["file", "subfolder"]
    size: int
    """In bytes."""
    files: int
    """For a subfolder: how many it holds, at any depth."""
    sha256: str | None


class FilePreview(Value):
    kind: Literal["text", "image", "none"]
    """By its first bytes, whatever its name. An image is fetched from `files/content/`."""
    size: int
    text: str = ""
    truncated: bool = False


class ChangedPaths(Value):
    count: int
    paths: tuple[str, ...]
    """The first few."""


class FilesChange(Value):
    added: ChangedPaths
    changed: ChangedPaths
    removed: ChangedPaths


def listing(
    entries: Iterable[Entry], under: str, search: str, span: slice
) -> tuple[list[FolderEntry], int]:
    """A page of a subfolder's own subfolders and files, and how many there are.

    A search gives the files at any depth below it.
    """
    start, sought = len(under) + 1 if under else 0, search.casefold()
    files: list[Entry] = []
    subfolders: dict[str, list[int]] = {}
    for each in entries:
        if is_within(each.path, under) and sought in each.path[start:].casefold():
            if not search and (end := each.path.find("/", start)) >= 0:
                subfolders.setdefault(each.path[:end], []).append(each.size)
            else:
                files.append(each)
    found = [
        *sorted(((p, s, None) for p, s in subfolders.items()), key=lambda e: _natural(e[0])),
        *sorted(((e.path, [e.size], e.hash) for e in files), key=lambda e: _natural(e[0])),
    ]
    page = [
        FolderEntry(
            path=path,
            kind="file" if hashed else "subfolder",
            size=sum(sizes),
            files=len(sizes),
            sha256=hashed,
        )
        for path, sizes, hashed in found[span]
    ]
    return page, len(found)


def _natural(path: str) -> str:
    """So that page2 stands before page10."""
    return re.sub(r"[0-9]+", lambda match: match[0].zfill(20), path.casefold())


def preview_of(file: Path, size: int) -> FilePreview:
    with file.open("rb") as opened:
        data = opened.read(PREVIEW_BYTES)
    if _IMAGE.match(data):
        return FilePreview(kind="image" if size <= _MOST_IMAGE_BYTES else "none", size=size)
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ("utf-16",) if wide else ("utf-8-sig", "cp1252"):
        try:
            text = codecs.getincrementaldecoder(encoding)().decode(data, size == len(data))
        except UnicodeDecodeError:
            continue
        if not _NOT_TEXT.search(text) and not text.startswith("%PDF-"):
            return FilePreview(kind="text", size=size, text=text, truncated=size > len(data))
    return FilePreview(kind="none", size=size)


def files_change(before: Sequence[Sequence[str]], after: Sequence[Sequence[str]]) -> FilesChange:
    """Between the entries of two versions, as they are stored."""
    old, new = ({path: hashed for path, _, hashed, _ in each} for each in (before, after))

    def named(paths: Iterable[str]) -> ChangedPaths:
        found = sorted(paths)
        return ChangedPaths(count=len(found), paths=tuple(found[:_MOST_NAMED]))

    return FilesChange(
        added=named(new.keys() - old.keys()),
        changed=named(path for path in new.keys() & old.keys() if old[path] != new[path]),
        removed=named(old.keys() - new.keys()),
    )
