"""Opening a zip that anyone may have made."""

import json
import os
import stat
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from flowstudio.core.errors import Refused
from flowstudio.core.limits import most_unpacked, size_text
from flowstudio.core.storable import check_storable, legible
from flowstudio.projects.archives import layout

_DAMAGE = (BadZipFile, zlib.error, struct.error, EOFError, OverflowError, ValueError, OSError)
_INDEX_BYTES_PER_FILE = 160


def _too_many() -> Refused:
    return Refused(f"It holds more than {layout.MAX_FILES:,} files, which is the limit.")


class _Bounded:
    """`ZipFile` reads its whole index at once, before the files in it can be counted."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def read(self, size: int = -1) -> bytes:
        if size > max(layout.MAX_FILES * _INDEX_BYTES_PER_FILE, 1 << 24):
            raise _too_many()
        return self._file.read(size)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)


@contextmanager
def _reading(problem: str) -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, NotImplementedError):
        raise Refused(f"{problem} Export or copy the archive again.") from None


class Members:
    """The files of a zip. None gives more bytes than `sizes` says, and each has a checksum."""

    def __init__(self, file: IO[bytes]) -> None:
        self._packed = file.seek(0, os.SEEK_END)
        with _reading("It is not a zip file, or its end is cut off."):
            self._zip = ZipFile(cast(IO[bytes], _Bounded(file)))
        self._infos = self._zip.infolist()
        self.sizes = {
            each.filename: each.file_size for each in self._infos if each.filename[-1:] != "/"
        }

    def check(self) -> None:
        """That it holds only what an archive does, within the limits."""
        if len(self.sizes) > layout.MAX_FILES + len(layout.DOCUMENTS):
            raise _too_many()
        seen = set()
        for each in self._infos:
            name, shown = each.orig_filename, legible(each.orig_filename[:200])
            if name.startswith("/") or "\\" in name or ".." in name.split("/"):
                raise Refused(f'The path "{shown}" leads out of the archive.')
            if stat.S_IFMT(each.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR):
                raise Refused(f'"{shown}" is a link or a device, not a file.')
            if name in seen:
                raise Refused(f'It holds "{shown}" twice.')
            seen.add(name)
            known = name in layout.DOCUMENTS or layout.STORED_FILE.fullmatch(name)
            if not known and each.filename in self.sizes:
                raise Refused(f'It holds "{shown}", which is no part of an archive.')
        if sum(self.sizes.values()) > (most := most_unpacked(self._packed)):
            raise Refused(
                f"It unpacks to more than {size_text(most)}, which is the limit for an archive of "
                f"{size_text(self._packed)}."
            )

    def chunks(self, name: str) -> Iterator[bytes]:
        if name not in self.sizes:
            raise Refused(f"It lacks {name}.")
        info = self._zip.getinfo(name)
        # Python bounds what it unpacks at once only for deflate.
        if info.flag_bits & 1 or info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise Refused(f"{name} is encrypted, or packed by another method than deflate.")
        with _reading(f"{name} is damaged."), self._zip.open(info) as member:
            size = 0
            while chunk := member.read(1 << 20):
                size += len(chunk)
                yield chunk
            if size != info.file_size:
                raise EOFError

    def json(self, name: str) -> object:
        check_document(name, self.sizes.get(name, 0))
        return parse_json(name, b"".join(self.chunks(name)))


def check_document(where: str, size: int) -> None:
    if size > layout.MAX_DOCUMENT_BYTES:
        limit = size_text(layout.MAX_DOCUMENT_BYTES)
        raise Refused(f"{where} is larger than {limit}, which is the limit.")


def parse_json(where: str, text: bytes) -> object:
    try:
        data = json.loads(text.decode())
    except (ValueError, RecursionError):
        raise Refused(f"{where} is not JSON.") from None
    check_storable(data, where)
    return data
