"""Comparing a source's files with a schema, in a time that does not depend on their size."""

import gzip
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

from flowstudio.core.errors import DataError
from flowstudio.core.remedies import MissingColumn
from flowstudio.core.schema import Schema
from flowstudio.core.sources import ReadSettings
from flowstudio.storage.readers.base import SourceFile, Workspace
from flowstudio.storage.readers.delimited.beginning import beginning
from flowstudio.storage.readers.formats import blaming, is_delimited, is_parquet, open_table
from flowstudio.storage.readers.names import (
    check_file_column,
    extra_names,
    match_columns,
    missing_from,
)
from flowstudio.storage.readers.paths import scratch_file
from flowstudio.storage.readers.reading import read

SAMPLE_BYTES = 1 << 18
SAMPLE_FILES = 16
SAMPLE_ROWS = 10_000
_LINE_BYTES = 1 << 14


@dataclass(frozen=True)
class Header:
    """How one file's columns differ from a schema's."""

    file: SourceFile
    extra: tuple[str, ...]
    """Without those that are ignored on purpose."""
    missing: tuple[MissingColumn, ...]
    """Without the optional ones."""


def headers(
    files: Sequence[SourceFile], settings: ReadSettings, schema: Schema, work: Workspace
) -> Iterator[Header]:
    """One for each file. Those that begin with the same header line are opened only once."""
    lenient = tuple(each.but(optional=True) for each in schema)
    known: dict[bytes, Header] = {}
    for file in files:
        work.check()
        line = next(iter(_head(file, _LINE_BYTES).splitlines(keepends=True)), b"")
        if same := known.get(line):
            yield Header(file, same.extra, same.missing)
            continue
        table = open_table(shortened(file, settings, work), settings, work)
        check_file_column(table, settings)
        places = match_columns(table, lenient)
        header = Header(
            file,
            extra_names(table, places, settings.ignored_columns),
            missing_from(table, schema),
        )
        is_whole = line.endswith((b"\n", b"\r")) and line.count(b'"') % 2 == 0
        is_text = table.found["format"].startswith("csv")
        if is_text and is_whole and table.found["header_row"] == "1":
            known[line] = header
        yield header


def is_small(file: SourceFile) -> bool:
    """Whether its sample would be all of it."""
    return len(_head(file, SAMPLE_BYTES + 1)) <= SAMPLE_BYTES


def can_be_shortened(file: SourceFile, settings: ReadSettings) -> bool:
    head = _head(file, SAMPLE_BYTES + 1)
    return len(head) > SAMPLE_BYTES and not is_parquet(head, file.name, settings)


def sample_of(files: Sequence[SourceFile]) -> list[SourceFile]:
    """The first and the last files, since a change of type mostly comes with time."""
    half = SAMPLE_FILES // 2
    return [*dict.fromkeys([*files[:half], *files[-half:]])]


def try_first_rows(
    file: SourceFile,
    settings: ReadSettings,
    schema: Schema,
    work: Workspace,
    defaults: Mapping[str, str],
) -> None:
    """Raises what reading would, if the first rows do not fit however the rest are written.

    Later rows or other files may prove a date order or a decimal mark, so each is tried.
    """
    short, errors = shortened(file, settings, work), []
    orders = [settings.date_order] if settings.date_order else [None, "dmy", "mdy"]
    marks = [settings.decimal_mark] if settings.decimal_mark else [None, ".", ","]
    for order, mark in product(orders, marks):
        trial = settings.but(date_order=order, decimal_mark=mark)
        try:
            read([short], trial, schema, scratch_file(work), work, defaults, SAMPLE_ROWS)
        except DataError as error:
            errors.append(error)
        else:
            return
    raise max(errors, key=lambda error: error.line or 0)


def shortened(file: SourceFile, settings: ReadSettings, work: Workspace) -> SourceFile:
    """Opening a file reads all of it, unless it is Parquet."""
    if not can_be_shortened(file, settings):
        return file
    head = _head(file, SAMPLE_BYTES + 1)
    if not is_delimited(head, file.name, settings):
        return replace(file, first_rows=SAMPLE_ROWS)
    with blaming(file):
        return beginning(file, head, settings, work) or file


def _head(file: SourceFile, size: int) -> bytes:
    """Unpacked. Of a damaged file it is empty, and opening that tells what is wrong."""
    with blaming(file), file.path.open("rb") as stream:
        if not stream.peek(2).startswith(b"\x1f\x8b"):
            return stream.read(size)
        try:
            return gzip.GzipFile(fileobj=stream).read(size)
        except (gzip.BadGzipFile, EOFError, zlib.error):
            return b""
