"""Finding a source's files, and detecting their schema."""

import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from django.conf import settings

from flowstudio.core.errors import DataError
from flowstudio.core.nodes import Item
from flowstudio.core.partitions import WHOLE
from flowstudio.core.partitions.patterns import pattern_of
from flowstudio.core.schema import Column, Schema, updated
from flowstudio.core.sources import Source
from flowstudio.engines.connections import open_cursor
from flowstudio.engines.control import Control
from flowstudio.engines.errors import reporting_data_errors
from flowstudio.projects.models import Project, sandbox_for
from flowstudio.storage import readers
from flowstudio.storage.listing import SourceListing, list_source
from flowstudio.storage.pattern_listing import PatternListing, list_partitions


def files_of(
    project: Project, item: Item, only: Collection[str] | None = None, *, lenient: bool = False
) -> PatternListing:
    """Without a pattern, all files are under `WHOLE`. `only` may leave other partitions out.

    Unless it is `lenient`, a pattern that matches nothing is an error.
    """
    assert item.source
    if item.source.pattern is None:
        return PatternListing({WHOLE: list_source(item.source, project.store, settings.HOME)}, ())
    pattern = pattern_of(item.source.pattern, item.dimensions)
    found = list_partitions(item.source, pattern, project.store, settings.HOME, only)
    if only is None and not lenient and not found.partitions:
        example = f" There is {found.unmatched[0]}, for one." if found.unmatched else ""
        raise DataError(f'No file matches the pattern "{item.source.pattern}".{example}')
    return found


@contextmanager
def workspace(timezone: str, control: Control) -> Iterator[readers.Workspace]:
    """On the connection that may touch any file, and so never runs a user's SQL."""
    sandbox = sandbox_for(None)
    with (
        open_cursor(sandbox, timezone) as cursor,
        tempfile.TemporaryDirectory(dir=sandbox.spill) as scratch,
        control.watching(cursor),
        reporting_data_errors(),
    ):
        yield readers.Workspace(cursor, Path(scratch), control.check)


def detect(project: Project, item: Item, timezone: str) -> readers.Detection:
    assert item.source
    found = _detect(tuple(files_of(project, item).partitions.values()), item.source, timezone)
    if isinstance(found, str):
        raise DataError(found)
    return replace(found, schema=with_pattern_columns(item, found.schema))


def redetected(project: Project, item: Item, timezone: str) -> Schema:
    """The schema that a source would take if it were detected again."""
    return updated(item.columns, detect(project, item, timezone).schema)


def with_pattern_columns(item: Item, schema: Schema) -> Schema:
    """With a string column for each dimension that only the files' paths tell."""
    if item.source is None or item.source.pattern is None:
        return schema
    taken = {column.name.casefold() for column in schema}
    lacking = (each.name for each in item.dimensions if each.name.casefold() not in taken)
    return (*schema, *(Column(name=name, type="string") for name in lacking))


@lru_cache(maxsize=256)
def _detect(
    listings: tuple[SourceListing, ...], source: Source, timezone: str
) -> readers.Detection | str:
    """Failures are kept too: the badge of an unreadable source must not read it every time."""
    try:
        with workspace(timezone, Control()) as work:
            return readers.detect([file for each in listings for file in each.files], source, work)
    except DataError as error:
        return error.message
