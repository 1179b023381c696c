"""The XML parts of a zipped workbook, read as streams."""

import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import unquote
from xml.parsers import expat

from flowstudio.core import limits
from flowstudio.core.errors import DataError
from flowstudio.storage.readers.base import SourceFile, Workspace
from flowstudio.storage.readers.workbook.book import damaged, encrypted

_CHUNK_BYTES = 1 << 16
_LONGEST_TAG = 4_000_000
# Unlike a gzipped file, a sheet numbers its rows and cells, so it never packs very well.
_ALWAYS_UNPACKED_BYTES = 50_000_000
_MOST_ELEMENTS = 1_000_000


class LocalNames(dict[str, str]):
    """Writers differ in their prefixes, and strict workbooks in their namespaces."""

    def __missing__(self, name: str) -> str:
        self[name] = name.rpartition(":")[2]
        return self[name]


class Package:
    def __init__(self, file: SourceFile, work: Workspace) -> None:
        self.file, self._work = file, work
        with self.blaming():
            self._zip = zipfile.ZipFile(file.path)
        entries = self._zip.infolist()
        self._parts = {
            each.filename.replace("\\", "/").lstrip("/").lower(): each for each in entries
        }

    def __contains__(self, part: str) -> bool:
        return part.lower() in self._parts

    def close(self) -> None:
        self._zip.close()

    @contextmanager
    def blaming(self) -> Iterator[None]:
        try:
            yield
        except (
            *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, expat.ExpatError),
            *(LookupError, ValueError, OverflowError),
        ) as error:
            raise damaged(self.file) from error

    def chunks(self, part: str, most_bytes: int | None = None) -> Iterator[bytes]:
        """No more comes out of a part than it declares, so that size can be trusted."""
        entry = self._parts[part.lower()]
        if entry.flag_bits & 1:
            raise encrypted(self.file)
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise damaged(self.file)
        packed = min(entry.compress_size, self.file.path.stat().st_size)
        most = max(_ALWAYS_UNPACKED_BYTES, limits.MAX_INFLATION * packed)
        most = min(most, most_bytes or limits.MAX_UNPACKED_BYTES)
        if entry.file_size > most:
            raise DataError(
                f"{self.file.name} has a part that unpacks to {limits.size_text(entry.file_size)}, "
                f"and the limit for it is {limits.size_text(most)}. Save the sheet as CSV."
            )
        with self._zip.open(entry) as stream:
            while chunk := stream.read(_CHUNK_BYTES):
                self._work.check()
                yield chunk

    def feed(
        self, parser: expat.XMLParserType, part: str, most_bytes: int | None = None
    ) -> Iterator[None]:
        """Pauses after each chunk, for the caller to take what the parser's handlers gathered."""

        def refuse(*_: object) -> None:
            raise damaged(self.file)

        # No workbook has a document type, and its entities could expand without end.
        parser.StartDoctypeDeclHandler, parser.buffer_text = refuse, True
        fed = 0
        for chunk in self.chunks(part, most_bytes):
            parser.Parse(chunk)
            fed += len(chunk)
            if fed - parser.CurrentByteIndex > _LONGEST_TAG:
                refuse()
            yield
        parser.Parse(b"", True)
        yield

    def elements(self, part: str, *paths: str) -> list[tuple[str, dict[str, str]]]:
        """Those elements of a small part that a path names, as `parent/element`."""
        parser, local = expat.ParserCreate(), LocalNames()
        above, found = [""], []

        def start(name: str, attributes: dict[str, str]) -> None:
            above.append(local[name])
            if f"{above[-2]}/{above[-1]}" in paths:
                found.append((above[-1], {local[key]: text for key, text in attributes.items()}))

        parser.StartElementHandler, parser.EndElementHandler = start, lambda _: above.pop()
        for _ in self.feed(parser, part):
            if len(found) + len(above) > _MOST_ELEMENTS:
                raise damaged(self.file)
        return found

    def related(self, part: str) -> dict[str, tuple[str, str]]:
        """By the id of each of a part's relationships: its kind, and the part that it leads to."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        found = self.elements(listing, "Relationships/Relationship") if listing in self else []
        return {
            each["Id"]: (
                each["Type"].rpartition("/")[2],
                posixpath.normpath(posixpath.join(folder, unquote(each["Target"]))).lstrip("/"),
            )
            for _, each in found
        }
