"""Typed copies of a source's files, for recipes to read. Each state of the files is read once."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from django.db import transaction

from flowstudio.core.errors import Broken, DataError, NoRoom
from flowstudio.core.nodes import Item
from flowstudio.core.partitions import ids
from flowstudio.core.planning.columns import settings_digest
from flowstudio.core.schema import shape
from flowstudio.core.values import digest
from flowstudio.engines.control import Control
from flowstudio.engines.splitting import keys_of, split
from flowstudio.framework.tables import Table, slots
from flowstudio.projects import events, sources
from flowstudio.projects.models import Project, Version, in_chunks
from flowstudio.projects.version_writing import Current, writing_parts, writing_version
from flowstudio.storage import readers
from flowstudio.storage.holds import Hold
from flowstudio.storage.listing import SourceListing
from flowstudio.storage.readers.paths import sql_path
from flowstudio.storage.readers.warnings import kept

_VERSIONS = Table(Version)
_REMEMBERED = 64
# By project and key. Failures too: the badge of an unreadable source must not read it every time.
_splits: dict[tuple[object, str], Mapping[str, Current] | str] = {}


def import_keys(item: Item, listings: Mapping[str, SourceListing], timezone: str) -> dict[str, str]:
    """By partition: a digest of all that its copy depends on."""
    settings = settings_digest(item)
    return {
        partition: digest([each.identity, [file.name for file in each.files], settings, timezone])
        for partition, each in listings.items()
    }


def path_values(item: Item, partition: str) -> dict[str, str]:
    """By column: what a partition's path tells, for a file that lacks the column."""
    values = ids.values_of(partition, [each.name.casefold() for each in item.dimensions])
    columns = item.columns or ()
    return {each.name: text for each in columns if (text := values.get(each.name.casefold()))}


class Copier(NamedTuple):
    project: Project
    item: Item
    timezone: str
    control: Control

    def copies(self, listings: Mapping[str, SourceListing]) -> list[Version]:
        """One version for each partition's files."""
        keys = import_keys(self.item, listings, self.timezone)
        among = "project_id = %s AND item = %s AND imported_from IN "
        found = {
            each.imported_from: each
            for chunk in in_chunks(keys.values())
            for each in _VERSIONS.select(
                among + slots(chunk), self.project.pk, self.item.id, *chunk
            )
        }
        return [
            found.get(key) or self._copy(each, listings[each], key) for each, key in keys.items()
        ]

    def parts(self, listing: SourceListing) -> Mapping[str, Current]:
        """The partitions of a source that is split by columns."""
        key = import_keys(self.item, {ids.WHOLE: listing}, self.timezone)[ids.WHOLE]
        if (parts := _splits.get(name := (self.project.uid, self.item.id + key))) is None:
            try:
                index = self.project.versions.filter(item=self.item.id, imported_from=key).last()
                found = (index or self._split(listing, key)).parts or {}
                parts = {partition: Current(*each) for partition, each in found.items()}
            except NoRoom:
                raise
            except (DataError, Broken) as error:
                parts = error.message
            if len(_splits) >= _REMEMBERED:
                _splits.clear()
            _splits[name] = parts
        if isinstance(parts, str):
            raise DataError(parts)
        return parts

    def forget_lost_parts(self) -> None:
        """A cleanup removes parts that were long out of use, which an undo can ask for again."""
        _splits.clear()
        with transaction.atomic():
            own = events.lock(self.project.pk).versions.filter(item=self.item.id)
            there = {*own.values_list("pk", flat=True)}
            for key, parts in own.filter(parts__isnull=False).values_list("pk", "parts"):
                if any(Current(*each).version not in there for each in (parts or {}).values()):
                    own.filter(pk=key).delete()

    def _copy(self, partition: str, listing: SourceListing, key: str) -> Version:
        with (
            sources.workspace(self.timezone, self.control) as work,
            writing_version(self.project, self.item, work.cursor, partition) as (version, target),
        ):
            version.imported_from = key
            version.warnings = kept(self.read(partition, listing, target, work))
        with transaction.atomic():
            events.lock(self.project.pk)  # Against deleting the project at the same moment.
            _VERSIONS.insert(version)
        return version

    def read(
        self, partition: str, listing: SourceListing, target: Path, work: readers.Workspace
    ) -> Sequence[str]:
        try:
            return self._read(partition, listing, target, work)
        except DataError as error:
            error.remedy = error.remedy and error.remedy.but(item=self.item.id)
            raise

    def _read(
        self, partition: str, listing: SourceListing, target: Path, work: readers.Workspace
    ) -> Sequence[str]:
        source, schema = sources.file_source(self.item), self.item.columns
        assert schema
        defaults = path_values(self.item, partition)
        try:
            return readers.read(listing.files, source, schema, target, work, defaults)
        except DataError:
            # One day's file may not show whether 01/02 is in January, while the others do.
            proven: dict[str, object] = {}
            with suppress(DataError):
                is_part = partition != ids.WHOLE
                found = (
                    sources.detect(self.project, self.item, self.timezone).found if is_part else {}
                )
                unset = (
                    name for name in ("date_order", "decimal_mark") if not getattr(source, name)
                )
                proven = {name: found[name] for name in unset if name in found}
            if not proven:
                raise
            return readers.read(listing.files, source.but(**proven), schema, target, work, defaults)

    def _split(self, listing: SourceListing, key: str) -> Version:
        """Gives a version without files, which lists the parts. Unchanged ones are kept."""
        project, item = self.project, self.item
        assert item.columns
        keys_of(item.dimensions, item.columns)
        last = project.versions.filter(item=item.id, parts__isnull=False).last()
        before = {k: Current(*each) for k, each in ((last and last.parts) or {}).items()}
        # Even a listing can come here, from a thread that has no hold of its own.
        with Hold(project.store.home), sources.workspace(self.timezone, self.control) as work:
            warnings = kept(self.read(ids.WHOLE, listing, whole := work.scratch / "whole", work))
            rows = f"FROM read_parquet({sql_path(whole, work)}, hive_partitioning = false)"
            if warnings != (last and last.warnings):
                before = {}  # Each part carries them.
            found = split(work.cursor, rows, item.columns, item.dimensions)
            with (
                writing_parts(project, item, work.cursor, found, before, work.check) as written,
                transaction.atomic(),
            ):
                events.lock(project.pk)
                for version in written.new:
                    version.imported_from, version.warnings = "part", warnings
                parts = written.save()
                return project.versions.create(
                    item=item.id,
                    files=[],
                    schema=shape(item.columns),
                    rows=sum(each.rows for each in parts.values()),
                    digests={},
                    imported_from=key,
                    warnings=warnings,
                    parts=parts,
                )
