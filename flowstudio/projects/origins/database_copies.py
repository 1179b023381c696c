"""Typed copies of a database's rows. A job reads one copy throughout, and Explore the latest."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.db import transaction
from django.db.models import Max, QuerySet
from filelock import FileLock, Timeout

from flowstudio.core.errors import DataError
from flowstudio.core.partitions import ids
from flowstudio.core.quoting import quote_text
from flowstudio.core.values import digest
from flowstudio.engines.queries import empty_table, write_parquet
from flowstudio.engines.splitting import keys_of, split
from flowstudio.projects import events
from flowstudio.projects.models import Project, Version, in_chunks
from flowstudio.projects.origins.base import Occasion
from flowstudio.projects.origins.inquiry import Inquiry
from flowstudio.projects.version_writing import writing_version

if TYPE_CHECKING:
    from flowstudio.storage.databases.reading.slices import Slicer

DROPPED = "dropped"
"""In place of the key of a copy that is not to be read again."""
_AT_ONCE = 200
_LOCKS = 256


def copies_of(project: Project, item: str) -> QuerySet[Version]:
    """Not what is left from a time when the item was built, or split from files."""
    versions = project.versions.filter(item=item, parts__isnull=True)
    return versions.exclude(imported_from__in=("", "part"))


def latest_copies(project: Project, items: Sequence[str]) -> QuerySet[Version]:
    """One for each item and partition."""
    copies = project.versions.filter(item__in=items).exclude(imported_from="")
    newest = copies.values("item", "partition").annotate(last=Max("pk")).values("last")
    return Version.objects.filter(pk__in=newest).defer("digests")


def copy_keys(inquiry: Inquiry, stamps: Mapping[str, str | None]) -> dict[str, str]:
    grounds = inquiry.grounds
    return {partition: digest([grounds, partition, stamp]) for partition, stamp in stamps.items()}


@dataclass(frozen=True)
class DatabaseCopier:
    project: Project
    inquiry: Inquiry
    occasion: Occasion

    def copies(self, stamps: Mapping[str, str | None], *, are_all: bool) -> list[Version]:
        """One for each partition, whose stamp was taken before. `are_all` if there is no other."""
        keys = copy_keys(self.inquiry, stamps)
        if len(found := self._usable(keys)) < len(keys):
            with self._alone(keys):
                found = self._usable(keys)
                if lacking := {each: key for each, key in keys.items() if each not in found}:
                    found |= self._copy(lacking, are_all and len(lacking) > len(found))
        return [found[each] for each in keys]

    def _usable(self, keys: Mapping[str, str]) -> dict[str, Version]:
        job, item = self.occasion.job, self.inquiry.item.id
        # Only a probe can vouch for a copy from before the job.
        earlier_serve = job is None or (self.inquiry.source.probe and not self.occasion.forced)
        found: dict[str, Version] = {}
        for chunk in in_chunks(keys):
            copies = copies_of(self.project, item).filter(partition__in=chunk).defer("digests")
            latest = copies.values("partition").annotate(last=Max("pk")).values("last")
            chosen = [*copies.filter(pk__in=latest)] if earlier_serve else []
            chosen += copies.filter(job=job) if job else []
            found |= {v.partition: v for v in chosen if v.imported_from == keys[v.partition]}
        return found

    @contextmanager
    def _alone(self, keys: Mapping[str, str]) -> Iterator[None]:
        """Activities of one job, or requests of one page, wait for one read and share it."""
        folder = self.project.sandbox.spill / "locks"
        folder.mkdir(parents=True, exist_ok=True)
        name = digest([self.project.uid.hex, self.inquiry.item.id, min(keys)])
        lock = FileLock(folder / f"copy-{zlib.crc32(name.encode()) % _LOCKS}")
        while not lock.is_locked:
            self.occasion.control.check()
            with suppress(Timeout):
                lock.acquire(timeout=0.1)
        try:
            yield
        finally:
            lock.release()

    def _copy(self, keys: Mapping[str, str], are_all: bool) -> dict[str, Version]:
        inquiry, control, item = self.inquiry, self.occasion.control, self.inquiry.item
        written: list[Version] = []
        try:
            with inquiry.opened(control) as matching, inquiry.slicing(matching, control) as slicer:
                cursor, warnings = slicer.work.cursor, matching.warnings()
                for partition, query in self._queries(slicer, [*keys], are_all):
                    control.check()
                    writing = writing_version(self.project, item, cursor, partition)
                    with writing as (version, target):
                        write_parquet(cursor, query, target)
                    version.imported_from, version.warnings = keys[partition], warnings
                    version.job = self.occasion.job
                    written.append(version)
        except BaseException as error:
            self.project.store.discard(file for each in written for file in each.files)
            if isinstance(error, DataError) and error.remedy:
                error.remedy = error.remedy.but(item=item.id)
            raise
        return self._save(written)

    def _queries(
        self, slicer: "Slicer", partitions: Sequence[str], are_all: bool
    ) -> Iterator[tuple[str, str]]:
        """Each with a query for its rows. Many are read at once: a table may have no index."""
        item = self.inquiry.item
        assert item.columns
        if len(partitions) == 1:
            yield partitions[0], self._narrowed(slicer.rows(partitions), partitions[0])
            return
        size = len(partitions) if are_all else _AT_ONCE
        for start in range(0, len(partitions), size):
            some = partitions[start : start + size]
            rows = slicer.rows(() if are_all else some)
            parts = split(slicer.work.cursor, rows, item.columns, item.dimensions)
            queries = {each.partition: each.query for each in parts}
            yield from ((each, queries.get(each) or empty_table(item.columns)) for each in some)

    def _narrowed(self, query: str, partition: str) -> str:
        """The database's test may be coarser than ours, as under a collation that ignores case."""
        item = self.inquiry.item
        if not item.dimensions:
            return query
        values = map(ids.unescape, ids.split(partition))
        tests = (
            f"{key} IS NULL" if value is None else f"{key} = {quote_text(value)}"
            for key, value in zip(keys_of(item.dimensions, item.columns or ()), values, strict=True)
        )
        return f"SELECT * FROM ({query}) WHERE {' AND '.join(tests)}"

    def _save(self, written: Sequence[Version]) -> dict[str, Version]:
        """A copy that equals the one before shares its file."""
        new = {each.partition: each for each in written}
        spare: set[str] = set()
        with transaction.atomic():
            events.lock(self.project.pk)
            for chunk in in_chunks(new):
                copies = copies_of(self.project, self.inquiry.item.id).filter(partition__in=chunk)
                latest = copies.values("partition").annotate(last=Max("pk")).values("last")
                for last in copies.filter(pk__in=latest).defer("digests"):
                    version = new[last.partition]
                    schema = [*map(list, version.schema)]
                    if (last.content, last.schema) == (version.content, schema):
                        spare.update(version.files)
                        version.files = last.files
            Version.objects.bulk_create(written, batch_size=500)
        self.project.store.discard(spare)
        return new
