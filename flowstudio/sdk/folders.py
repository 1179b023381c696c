"""Folders as code sees them. It is given no path into the store, so it cannot change a version."""

import os
import shutil
import tempfile
from collections.abc import Mapping
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path, PurePath
from typing import IO, Any
from weakref import WeakSet

from flowstudio.core.entries import check_path, is_within
from flowstudio.core.errors import DataError, Refused, suggestion

Place = str | PurePath
Located = Mapping[str, Mapping[str, str]]
"""By partition and path: where the bytes are."""
Paths = list[str]


class NoSuchFile(DataError, FileNotFoundError):
    pass


def _text(path: Place) -> str:
    return path.as_posix() if isinstance(path, PurePath) else path


def _encoding(mode: str, encoding: str | None) -> str | None:
    return encoding or (None if "b" in mode else "utf-8")


class FolderReader:
    def __init__(
        self, name: str, located: Located, scratch: Path | None = None, hold: object = None
    ) -> None:
        """`hold` keeps the files in the store for as long as something refers to it."""
        self.name, self._located, self._scratch, self._hold = name, located, scratch, hold

    @cached_property
    def _files(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for files in self._located.values():
            if twice := found.keys() & files.keys():
                raise DataError(
                    f'Several partitions of {self.name} have a file "{min(twice)}". Read one at a '
                    "time: for each in folder.partitions(), use folder.partition(each)."
                )
            found |= files
        return found

    def partitions(self) -> Paths:
        """The ids of those that it reads."""
        return [*filter(None, self._located)]

    def partition(self, partition: str) -> "FolderReader":
        """Just the files of one of them."""
        if partition not in self._located:
            hint = suggestion(partition, self._located)
            raise DataError(f'"{partition}" is not among the partitions of {self.name}.{hint}')
        located = {partition: self._located[partition]}
        return FolderReader(self.name, located, self._scratch, self._hold)

    def list(self, pattern: str = "*") -> Paths:
        """The paths of its files at any depth, in order. In the pattern, * also matches /."""
        return sorted(each for each in self._files if fnmatchcase(each, pattern))

    def open(
        self, path: Place, mode: str = "rb", encoding: str | None = None, **options: Any
    ) -> IO[Any]:
        """As Python's `open`, for reading. Text is UTF-8 by default."""
        if set(mode) - set("rbt"):
            raise Refused(f'{self.name} can only be read here, with the mode "rb" or "r".')
        if (stored := self._files.get(path := _text(path))) is None:
            raise self._lacks(path)
        try:
            descriptor = os.open(stored, os.O_RDONLY)
        except FileNotFoundError:
            raise DataError(f'The store has lost "{path}". Build or upload it again.') from None
        return os.fdopen(descriptor, mode, encoding=_encoding(mode, encoding), **options)

    def _lacks(self, path: str) -> NoSuchFile:
        return NoSuchFile(f'{self.name} has no file "{path}".{suggestion(path, self._files)}')

    def read_bytes(self, path: Place) -> bytes:
        with self.open(path) as file:
            return bytes(file.read())

    def read_text(self, path: Place, encoding: str = "utf-8") -> str:
        with self.open(path, "r", encoding) as file:
            return str(file.read())

    def path(self, path: Place = "") -> Path:
        """A local copy of a file, a subfolder or all, for libraries that need a path."""
        place = _text(path).removesuffix("/")
        wanted = (
            [place] if place in self._files else [e for e in self._files if is_within(e, place)]
        )
        if place and not wanted:
            raise self._lacks(place)
        for each in wanted:
            if not (copy := self._copies / each).exists():
                copy.parent.mkdir(parents=True, exist_ok=True)
                with self.open(each) as source, copy.open("xb") as target:
                    shutil.copyfileobj(source, target, 1 << 20)
        return self._copies / place

    @cached_property
    def _copies(self) -> Path:
        if self._scratch:
            return Path(tempfile.mkdtemp(dir=self._scratch))
        return Path(_lasting().name)

    def __repr__(self) -> str:
        return f"<folder {self.name}>"


_directories: list[tempfile.TemporaryDirectory[str]] = []


def _lasting() -> tempfile.TemporaryDirectory[str]:
    """Until the program ends, since a path may outlive the reader that gave it."""
    _directories.append(tempfile.TemporaryDirectory(prefix="flowstudio-"))
    return _directories[-1]


class FolderWriter:
    """It starts empty. What lies in its directory at the end is the new version."""

    def __init__(self, name: str, directory: Path) -> None:
        self.name, self._directory = name, directory
        self._opened: WeakSet[IO[Any]] = WeakSet()
        directory.mkdir(parents=True, exist_ok=True)

    def path(self, path: Place = "") -> Path:
        """Where to write that file or, without one, the directory itself."""
        if not (path := _text(path)):
            return self._directory
        target = self._directory / check_path(path)
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
        except (FileExistsError, NotADirectoryError):
            raise Refused(f'"{path}" would lie below a file of {self.name}. Rename one.') from None
        return target

    def open(
        self, path: Place, mode: str = "wb", encoding: str | None = None, **options: Any
    ) -> IO[Any]:
        """As Python's `open`. Text is UTF-8 by default."""
        if (target := self.path(check_path(_text(path)))).is_dir():
            raise Refused(f'"{path}" would be both a file and a subfolder of {self.name}.')
        self._opened.add(file := target.open(mode, encoding=_encoding(mode, encoding), **options))
        return file

    def write_bytes(self, path: Place, data: bytes) -> None:
        with self.open(path) as file:
            file.write(data)

    def write_text(self, path: Place, text: str, encoding: str = "utf-8") -> None:
        with self.open(path, "w", encoding) as file:
            file.write(text)

    def write(self, data: object) -> None:
        raise Refused(
            f"{self.name} is a folder, so it takes files: use write_bytes, write_text, open or "
            f'path, as in frame.to_csv(outputs["{self.name}"].path("rows.csv")).'
        )

    def _finish(self) -> list[Path]:
        """Closes the files that were left open, so that they are whole."""
        for file in [*self._opened]:
            file.close()
        return [self._directory]

    def __repr__(self) -> str:
        return f"<output folder {self.name}>"
