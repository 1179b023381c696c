"""Telling what kind of file something is, and opening it with that format's module."""

import gzip
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath

import duckdb

from flowstudio.core import limits
from flowstudio.core.errors import DataError
from flowstudio.core.sources import ReadSettings
from flowstudio.storage.readers import shelf
from flowstudio.storage.readers.base import SourceFile, Workspace
from flowstudio.storage.readers.delimited import open_delimited
from flowstudio.storage.readers.delimited.encoding import first_text
from flowstudio.storage.readers.json_records import open_json
from flowstudio.storage.readers.parquet import open_parquet
from flowstudio.storage.readers.paths import scratch_file
from flowstudio.storage.readers.table import Table
from flowstudio.storage.readers.workbook import open_xls, open_xlsx

_TEXT, _PARQUET, _JSON, _ZIP, _OFFICE = "text", "Parquet", "JSON", "zip", "Office"
_OPENERS: dict[str, Callable[[SourceFile, ReadSettings, Workspace], Table]] = {
    _TEXT: open_delimited,
    _PARQUET: open_parquet,
    _JSON: open_json,
    _ZIP: open_xlsx,
    _OFFICE: open_xls,
}
_SIGNATURES = (
    # A header can begin with PAR1 too, but does not go on with a control character.
    (rb"PAR1[\x00-\x08\x0e-\x1f]", _PARQUET),
    (rb"PK(\x03\x04|\x05\x06)", _ZIP),
    (rb"\xd0\xcf\x11\xe0", _OFFICE),
    (rb"%PDF-", "a PDF document"),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP", "an image"),
    (rb"BZh\d1AY&SY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a|\x1f\x8b", "an archive"),
    (rb".{257}ustar[\x00 ][0 ]", "a tar archive"),
    (rb"SQLite format 3\x00", "a SQLite database"),
)
_OPENINGS = (
    (r'(\[\s*)*\{\s*("[^\n]*"\s*:|\})|\[\s*[\[\r\n]|\[\s*\]\s*\Z', _JSON),
    (r'\[\s*("[^"\n]*"|-?[\d.]+|true|false|null)\s*(,|\]\s*\Z)', _JSON),
    (r"(?i)<(\?xml|!doctype|html|table)\b", "XML or HTML"),
)
_SUFFIXES = {
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), _JSON),
    ".xml": "XML or HTML",
    ".parquet": _PARQUET,
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_HEAD_BYTES = 8192


def open_table(file: SourceFile, settings: ReadSettings, work: Workspace) -> Table:
    work.check()
    with blaming(file):
        place = shelf.place(file, work, settings.but(ignored_columns=()).overrides())
        head = _head(file.path)
        packed = head.startswith(b"\x1f\x8b")
        if packed:
            file = replace(file, path=_unpacked(file, work))
            head = _head(file.path)
        kind = _kind(head, file.name, settings)
        if kind not in _OPENERS:
            raise DataError(
                f"{file.name} is {kind}, which cannot be read. "
                "Save its data as CSV, Excel, JSON or Parquet."
            )
        table = _OPENERS[kind](file, settings, work)
    table.place = place
    if packed:
        table.found = {**table.found, "format": f"{table.found['format']} (gzip)"}
    return table


def is_delimited(head: bytes, name: str, settings: ReadSettings) -> bool:
    """By a file's first bytes, once unpacked."""
    return _kind(head[:_HEAD_BYTES], name, settings) == _TEXT


def is_parquet(head: bytes, name: str, settings: ReadSettings) -> bool:
    return _kind(head[:_HEAD_BYTES], name, settings) == _PARQUET


@contextmanager
def blaming(file: SourceFile) -> Iterator[None]:
    """Name the file in what the system or DuckDB says against it."""
    try:
        yield
    except OSError as error:
        limits.check_disk(file.name, error)
        raise DataError(f"{file.name} could not be read: {error.strerror or error}.") from error
    except (duckdb.InterruptException, duckdb.OutOfMemoryException):
        raise
    except (duckdb.Error, UnicodeDecodeError) as error:
        if isinstance(error, duckdb.IOException):
            limits.check_disk(file.name, error)
        # DuckDB's message fails to decode when it quotes the bytes of a damaged file.
        reason = str(error).partition("\n")[0].replace(str(file.path), file.name)
        raise DataError(
            f"{file.name} could not be read ({reason}). "
            "If it is damaged or incomplete, save or upload it again."
        ) from error


def _head(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(_HEAD_BYTES)


def _unpacked(file: SourceFile, work: Workspace) -> Path:
    path = scratch_file(work)
    try:
        with gzip.open(file.path) as packed, path.open("wb") as plain:
            chunks = iter(lambda: packed.read(1 << 20), b"")
            for chunk in limits.unpacking(file.name, chunks, file.path.stat().st_size):
                work.check()
                plain.write(chunk)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise DataError(
            f"{file.name} is a damaged or incomplete gzip file. Save or upload it again."
        ) from None
    return path


def _kind(head: bytes, name: str, settings: ReadSettings) -> str:
    for signature, kind in _SIGNATURES:
        if re.match(signature, head, re.DOTALL):
            return kind
    if named := _SUFFIXES.get(PurePosixPath(name.lower().removesuffix(".gz")).suffix):
        return named
    text = first_text(head, settings.encoding)
    for opening, kind in _OPENINGS:
        if re.match(opening, text.lstrip()):
            return kind
    # Real text has the odd control character, such as a NUL left by a fixed-width export.
    controls = len(_CONTROL.findall(text.replace(settings.separator or ",", ",")))
    return "a binary file" if controls > 2 + len(text) // 25 else _TEXT
