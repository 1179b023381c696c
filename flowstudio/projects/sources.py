"""Finding a source's files, and detecting their schema."""

import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from flowstudio.core.errors import DataError
from flowstudio.core.nodes import Item
from flowstudio.core.partitions import WHOLE
from flowstudio.core.partitions.patterns import pattern_of
from flowstudio.core.schema import Column, Schema, updated
from flowstudio.core.sources import FileSource
from flowstudio.engines.connections import open_cursor
from flowstudio.engines.control import Control
from flowstudio.engines.errors import reporting_data_errors
from flowstudio.projects.allowed_folders import confinement_of
from flowstudio.projects.models import Project, sandbox_for
from flowstudio.storage import readers
from flowstudio.storage.confinement import Confinement
from flowstudio.storage.listing import SourceListing, list_source
from flowstudio.storage.pattern_listing import PatternListing, list_partitions
from flowstudio.storage.readers import glancing, shelf
from flowstudio.storage.readers.names import as_matched, file_columns, trimmed


def file_source(item: Item) -> FileSource:
    assert isinstance(item.source, FileSource)
    return item.source


def files_of(
    project: Project,
    item: Item,
    only: Collection[str] | None = None,
    *,
    lenient: bool = False,
    confinement: Confinement | None = None,
) -> PatternListing:
    """Without a pattern, all files are under `WHOLE`. `only` may leave other partitions out.

    Unless it is `lenient`, a pattern that matches nothing is an error.
    """
    source = file_source(item)
    confinement = confinement or confinement_of(project)
    if source.pattern is None:
        return PatternListing({WHOLE: list_source(source, project.store, confinement)}, ())
    pattern = pattern_of(source.pattern, item.dimensions)
    found = list_partitions(source, pattern, project.store, confinement, only)
    if only is None and not lenient and not found.partitions:
        example = f" There is {found.unmatched[0]}, for one." if found.unmatched else ""
        raise DataError(f'No file matches the pattern "{source.pattern}".{example}')
    return found


@contextmanager
def workspace(timezone: str, control: Control) -> Iterator[readers.Workspace]:
    """On the connection that may touch any file, and so never runs a user's SQL."""
    sandbox = sandbox_for(None)
    shelf.sweep(kept := sandbox.spill / "shelf")
    with (
        open_cursor(sandbox, timezone) as cursor,
        tempfile.TemporaryDirectory(dir=sandbox.spill) as scratch,
        control.watching(cursor),
        reporting_data_errors(),
    ):
        yield readers.Workspace(cursor, Path(scratch), control.check, kept)


def detect(
    project: Project, item: Item, timezone: str, *, sample: bool = False
) -> readers.Detection:
    """What the files hold. A column that is declared goes by its declared name, aliases and all.

    A `sample` is quick, and no ground for a schema: it has only the first rows of some files.
    """
    assert item.source
    declared = {as_matched(each.name): each for each in item.columns or ()}
    # Only what bears on the result, so that describing a column does not read the files again.
    aliased = tuple(
        Column(name=each.name, type="string", aliases=aliases)
        for each in declared.values()
        if (aliases := tuple(name for name in each.aliases if as_matched(name) not in declared))
    )
    listings = tuple(files_of(project, item).partitions.values())
    _check_file_column(item)
    found = _detect(listings, file_source(item).but(ignored_columns=()), timezone, aliased, sample)
    if isinstance(found, tuple):
        raise DataError(found[0], field=found[1])

    def named(name: str) -> str:
        known = declared.get(as_matched(name))
        return known.name if known else name

    ignored = {*map(as_matched, item.source.ignored_columns)} - declared.keys()
    wanted = (each for each in found.schema if as_matched(each.name) not in ignored)
    in_files = tuple(each.but(name=named(each.name)) for each in wanted)
    if not in_files:
        raise DataError("The files have only columns that are among `ignored_columns`.")
    schema = with_pattern_columns(item, in_files)
    from_paths = [each.name for each in schema[len(in_files) :]]
    return replace(
        found,
        schema=(*in_files, *(Column(name=named(name), type="string") for name in from_paths)),
        empty=frozenset(map(named, [*found.empty, *from_paths])),
    )


def redetected(item: Item, found: readers.Detection) -> Schema:
    """The schema that a source takes from a detection. What was set by hand stays."""
    declared = {each.name: each for each in item.columns or ()}
    present = {each.name: each for each in found.schema}
    # Files are read by name, so the declared order holds. A new column follows its neighbour.
    following: dict[str | None, list[Column]] = {}
    neighbour = None
    for column in found.schema:
        if column.name in declared:
            neighbour = column.name
        else:
            following.setdefault(neighbour, []).append(column)
    columns = following.get(None, [])
    for name, old in declared.items():
        if new := present.get(name):
            columns.append(new.but(type=old.type) if old.keep_type or name in found.empty else new)
        elif old.optional:
            columns.append(old)
        columns += following.get(name, [])
    return updated(item.columns, tuple(columns))


def with_pattern_columns(item: Item, schema: Schema) -> Schema:
    """With a string column for each dimension that only the files' paths tell."""
    if item.source is None or item.source.pattern is None:
        return schema
    taken = {column.name.casefold() for column in schema}
    lacking = (each.name for each in item.dimensions if each.name.casefold() not in taken)
    return (*schema, *(Column(name=name, type="string") for name in lacking))


def with_file_column(item: Item, schema: Schema) -> Schema:
    source = item.source
    if not isinstance(source, FileSource) or not source.file_column or file_columns(schema, source):
        return schema
    return (*schema, Column(name=trimmed(source.file_column), type="string"))


def expected_in_files(item: Item) -> Schema:
    """The declared columns, of which those that a file's path fills are optional."""
    assert item.source and item.columns
    given = {each.name.casefold() for each in item.dimensions if item.source.pattern}
    given |= {name.casefold() for name in file_columns(item.columns, file_source(item))}
    return tuple(c.but(optional=True) if c.name.casefold() in given else c for c in item.columns)


def _check_file_column(item: Item) -> None:
    name = item.source and item.source.pattern and file_source(item).file_column
    if name and as_matched(name) in (as_matched(each.name) for each in item.dimensions):
        raise DataError(
            f'The pattern fills the column "{name}" already. Set file_column to another name.',
            field="source.file_column",
        )


@lru_cache(maxsize=256)
def _detect(
    listings: tuple[SourceListing, ...],
    source: FileSource,
    timezone: str,
    aliased: Schema,
    sample: bool,
) -> readers.Detection | tuple[str, str | None]:
    """Failures are kept too: the badge of an unreadable source must not read it every time."""
    try:
        with workspace(timezone, Control()) as work:
            files = [file for each in listings for file in each.files]
            if sample:
                files = [glancing.shortened(f, source, work) for f in glancing.sample_of(files)]
            return readers.detect(files, source, work, aliased)
    except DataError as error:
        return error.message, error.field
