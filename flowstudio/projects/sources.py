"""Reading a source's files: detecting their schema, and making a typed copy for recipes."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from django.conf import settings
from django.db import transaction

from flowstudio.core.errors import DataError
from flowstudio.core.nodes import Item
from flowstudio.core.planning.outdated import settings_digest
from flowstudio.core.sources import Source
from flowstudio.core.values import digest
from flowstudio.engines.connections import open_cursor
from flowstudio.engines.control import Control
from flowstudio.engines.errors import reporting_data_errors
from flowstudio.projects import events
from flowstudio.projects.models import Project, Version, sandbox_for
from flowstudio.projects.versions import writing_version
from flowstudio.storage import readers
from flowstudio.storage.listing import SourceListing, list_source


def files_of(project: Project, source: Source) -> SourceListing:
    return list_source(source, project.store, private=settings.HOME)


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


def detect(project: Project, source: Source, timezone: str) -> readers.Detection:
    found = _detect(files_of(project, source), source, timezone)
    if isinstance(found, str):
        raise DataError(found)
    return found


@lru_cache(maxsize=256)
def _detect(listing: SourceListing, source: Source, timezone: str) -> readers.Detection | str:
    """Failures are kept too: the badge of an unreadable source must not read it every time."""
    try:
        with workspace(timezone, Control()) as work:
            return readers.detect(listing.files, source, work)
    except DataError as error:
        return error.message


def import_key(item: Item, listing: SourceListing, timezone: str) -> str:
    names = [file.name for file in listing.files]
    return digest([listing.identity, names, settings_digest(item), timezone])


def imported(
    project: Project, item: Item, listing: SourceListing, timezone: str, control: Control
) -> Version:
    """The source's files under its declared schema. They are read once for each state of them."""
    assert item.source and item.columns
    key = import_key(item, listing, timezone)
    if version := project.versions.filter(item=item.id, imported_from=key).last():
        return version
    with (
        workspace(timezone, control) as work,
        writing_version(project, item, work.cursor) as (version, target),
    ):
        version.imported_from = key
        version.warnings = [*readers.read(listing.files, item.source, item.columns, target, work)]
    with transaction.atomic():
        events.lock(project.pk)  # Against deleting the project at the same moment.
        version.save()
    return version
