"""Finding the files of each partition of a source that has a pattern."""

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from flowstudio.core.errors import DataError
from flowstudio.core.partitions.patterns import Pattern, Segment, Tokens
from flowstudio.core.sources import FileSource, FilesSource
from flowstudio.core.storable import legible
from flowstudio.storage.confinement import Confinement, real_path
from flowstudio.storage.listing import (
    SourceListing,
    listing_of,
    reporting_os_errors,
    uploaded_files,
)
from flowstudio.storage.readers.base import SourceFile
from flowstudio.storage.store import Store
from flowstudio.storage.walking import NOT_DATA, below, is_folder

_MOST_PER_STRAY_FOLDER = 100


@dataclass(frozen=True)
class PatternListing:
    partitions: Mapping[str, SourceListing]
    unmatched: tuple[str, ...]


def list_partitions(
    source: FileSource,
    pattern: Pattern,
    store: Store,
    confinement: Confinement,
    only: Collection[str] | None,
) -> PatternListing:
    """With `only`, folders that cannot hold those partitions are not opened."""
    groups: dict[str, list[SourceFile]] = {}
    with reporting_os_errors():
        if isinstance(source, FilesSource):
            walk = _Walk(pattern, confinement, None if only is None else pattern.tokens_for(only))
            files, unmatched = [*walk.files(source.path)], walk.unmatched
        else:
            files, unmatched = uploaded_files(source, store), []
        for file in sorted(files, key=lambda each: each.name.split("/")):
            partition = pattern.partition_of(file.name) if legible(file.name) == file.name else None
            if partition is None:
                unmatched.append(file.name)
            elif only is None or partition in only:
                groups.setdefault(partition, []).append(file)
        markers, not_data = {}, set()
        if isinstance(source, FilesSource) and source.marker:
            markers = {each: pattern.filled(source.marker, each) for each in groups}
            for marker in {*filter(None, markers.values())}:
                confinement.check(marker)
            not_data = {os.path.relpath(each, source.path) for each in markers.values() if each}
        partitions = {
            partition: listing_of(source, data, markers.get(partition))
            for partition, found in sorted(groups.items())
            if (data := [file for file in found if file.name not in not_data])
        }
    return PatternListing(partitions, tuple(sorted(map(legible, {*unmatched} - not_data))))


@dataclass
class _Walk:
    pattern: Pattern
    confinement: Confinement
    allowed: Tokens | None
    unmatched: list[str] = field(default_factory=list)

    def files(self, root: str) -> Iterator[SourceFile]:
        stack = [(root, self.confinement.check(root), "", 0)]
        if not Path(root).is_dir():
            raise DataError(f"There is no folder at {root}. A pattern names the files below one.")
        while stack:
            folder, real_folder, prefix, depth = stack.pop()
            segment, last = self.pattern.segments[depth], depth == len(self.pattern.segments) - 1
            with os.scandir(folder) as entries:
                for entry in entries:
                    fits = segment.admits(entry.name, self.allowed or {})
                    if _is_clutter(entry.name, segment, fits) or not (fits or self.allowed is None):
                        continue
                    real = real_path(entry, real_folder)
                    if fits and (entry.is_symlink() or is_folder(entry) != last):
                        self.confinement.check_real(entry.path, real)
                    if not fits or not (entry.is_file() if last else entry.is_dir()):
                        self._note(entry, real, prefix)
                    elif last:
                        yield SourceFile(Path(entry.path), prefix + entry.name)
                    else:
                        stack.append((entry.path, real, f"{prefix}{entry.name}/", depth + 1))

    def _note(self, entry: os.DirEntry[str], real: str, prefix: str) -> None:
        if self.allowed is not None or self.confinement.is_private(real):
            return
        if not (self.confinement.permits(real) and is_folder(entry)):
            self.unmatched.append(prefix + entry.name)
            return
        folder = Path(entry.path)
        inside = below(folder, self.confinement, lenient=True)
        with suppress(OSError):
            self.unmatched += (
                f"{prefix}{path.relative_to(folder.parent)}"
                for path in islice(inside, _MOST_PER_STRAY_FOLDER)
            )


def _is_clutter(name: str, segment: Segment, fits: bool) -> bool:
    """A pattern finds such a name only by spelling its start, or as a value that starts with _."""
    if not name.startswith(NOT_DATA):
        return False
    spelled = segment.text[0] == name[0] or (name[0] == "_" and segment.text.startswith("%{"))
    return not (fits and spelled)
