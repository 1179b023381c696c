"""Writing a zip as a stream."""

import os
import zipfile
from collections.abc import Iterable, Iterator
from typing import IO

_CHUNK = 1 << 20


class _Outlet:
    """A file that cannot seek, so that zipfile never goes back to what was sent."""

    def __init__(self) -> None:
        self._held = bytearray()

    def write(self, data: bytes) -> int:
        self._held += data
        return len(data)

    def flush(self) -> None:
        pass

    def close(self) -> None:
        pass

    def taken(self, least: int = 1) -> Iterator[bytes]:
        if len(self._held) >= least:
            yield bytes(self._held)
            self._held.clear()


def zip_stream(files: Iterable[tuple[str, IO[bytes]]]) -> Iterator[bytes]:
    """Of these files under these names. It closes each, and gives no empty chunk."""
    outlet = _Outlet()
    # The quickest level also packs nothing beyond `MAX_INFLATION`.
    with zipfile.ZipFile(outlet, "w", compresslevel=1) as archive:
        for name, file in files:
            packed = name.endswith(".parquet")
            archive.compression = zipfile.ZIP_STORED if packed else zipfile.ZIP_DEFLATED
            large = file.seek(0, os.SEEK_END) > zipfile.ZIP64_LIMIT // 2
            file.seek(0)
            with file, archive.open(name, "w", force_zip64=large) as target:
                while chunk := file.read(_CHUNK):
                    target.write(chunk)
                    yield from outlet.taken(_CHUNK)
    yield from outlet.taken()
