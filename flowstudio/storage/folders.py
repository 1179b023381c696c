"""The bytes of folders: finding files, taking them into the store, and packing them as a zip."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from flowstudio.core.entries import Entry, check_count, check_path
from flowstudio.core.errors import DataError
from flowstudio.core.storable import legible
from flowstudio.storage.store import Store
from flowstudio.storage.zipping import zip_stream

_CHUNK = 1 << 20


def files_below(name: str, top: Path) -> dict[str, Path]:
    """By path: what code has left in a directory for the item `name`."""
    found: dict[str, Path] = {}
    pending = [top]
    while pending:
        here = pending.pop()
        path = here.relative_to(top).as_posix()
        if here != top:
            check_path(path)
        what = name if here == top else f'"{path}" in {name}'
        try:
            if here.is_symlink():
                raise DataError(f"{what} is a symbolic link. Write a copy of the file instead.")
            if here.is_dir():
                pending += here.iterdir()
            elif here.is_file() and here != top:
                found[path] = here
                check_count(name, len(found))
            elif here.exists():
                raise DataError(f"{what} is a special file, such as a pipe. Remove it.")
        except OSError as error:
            raise DataError(legible(f"Cannot read {what}: {error.strerror}.")) from None
    return found


class Keeper:
    """Takes files into the store, but not those whose bytes it has there already."""

    def __init__(
        self, store: Store, item: str, known: Iterable[Entry], check: Callable[[], None]
    ) -> None:
        self._store, self._item, self._check = store, item, check
        self._known = {each.hash: each for each in known}
        self.fresh: list[str] = []
        """The files that it has added. No other version has them."""

    def keep(self, path: str, source: Path, *, link: bool = False) -> Entry:
        """`link` spares the copy, for a source that nothing will ever change."""
        hashed, size = hashlib.sha256(), 0
        for chunk in self._chunks(source):
            hashed.update(chunk)
            size += len(chunk)
        known = self._known.get(key := hashed.hexdigest())
        if known is None or not self.holds(known):
            self._known[key] = known = Entry(path, size, key, self._add(source, link))
        return known._replace(path=path)

    def holds(self, entry: Entry) -> bool:
        """So that building again mends a store that has lost a file."""
        stored = self._store.versions / entry.file
        return stored.is_file() and stored.stat().st_size == entry.size

    def _add(self, source: Path, link: bool) -> str:
        self.fresh.append(file := self._store.new_version_file(self._item, ending=""))
        target = self._store.versions / file
        if link:
            with suppress(OSError):  # Not every file system has hard links.
                os.link(source, target)
        if not target.exists():
            with target.open("xb") as copy:
                copy.writelines(self._chunks(source))
        self._store.flush(file)
        return file

    def _chunks(self, source: Path) -> Iterator[bytes]:
        with source.open("rb") as file:
            while True:
                self._check()
                if not (chunk := file.read(_CHUNK)):
                    return
                yield chunk


def zipped(store: Store, entries: Iterable[Entry]) -> Iterator[bytes]:
    return zip_stream((each.path, (store.versions / each.file).open("rb")) for each in entries)
