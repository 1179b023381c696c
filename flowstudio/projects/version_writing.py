"""Writing the files of new versions. Nothing here makes one current."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from flowstudio.core.errors import DataError
from flowstudio.core.nodes import Item
from flowstudio.core.partitions import WHOLE
from flowstudio.core.schema import difference
from flowstudio.core.values import digest
from flowstudio.engines.queries import Content, bind, measure, measure_file, write_parquet
from flowstudio.engines.splitting import Part
from flowstudio.framework.database import is_outage
from flowstudio.projects.models import Project, Version


class Current(NamedTuple):
    """What is known of a partition's version without loading it."""

    version: int
    content: str
    rows: int
    """Of a folder: how many files it holds."""
    size: int | None = None
    """Of a folder: their bytes."""


def _digest(content: Content) -> str:
    return digest([*content.digests.items()])


def _new_version(project: Project, item: Item, partition: str) -> Version:
    """Unsaved, with the name of a file that is yet to be written."""
    assert item.columns
    files = [project.store.new_version_file(item.id)]
    schema = [(each.name, each.type, each.stored_as) for each in item.columns]
    return Version(project=project, item=item.id, partition=partition, files=files, schema=schema)


def _describe(version: Version, content: Content) -> None:
    version.rows, version.digests, version.content = content.rows, content.digests, _digest(content)


@contextmanager
def writing_version(
    project: Project, item: Item, cursor: DuckDBPyConnection, partition: str = WHOLE
) -> Iterator[tuple[Version, Path]]:
    """Gives an unsaved version and the Parquet file to write, which it then measures."""
    assert item.columns
    store, version = project.store, _new_version(project, item, partition)
    [file] = version.files
    try:
        yield version, store.versions / file
        with store.flushing(file):
            _describe(version, measure_file(cursor, store.scan([file]), item.columns))
    except BaseException:
        store.discard([file])
        raise


def version_from(
    project: Project, item: Item, cursor: DuckDBPyConnection, partition: str, paths: Sequence[Path]
) -> Version:
    """An unsaved version that takes over these Parquet files, which lie on the store's disk."""
    assert item.columns
    store, version = project.store, _new_version(project, item, partition)
    version.files += [store.new_version_file(item.id) for _ in paths[1:]]
    try:
        for path, file in zip(paths, version.files, strict=True):
            path.rename(store.versions / file)
        store.flush(*version.files)
        scan = store.scan(version.files)
        if found := difference(item.columns, bind(cursor, scan)):
            raise DataError(f"What was written for {item.name} {found}.")
        _describe(version, (measure if paths[1:] else measure_file)(cursor, scan, item.columns))
    except BaseException:
        store.discard(version.files)
        raise
    return version


@dataclass
class WrittenParts:
    kept: dict[str, Current] = field(default_factory=dict)
    new: list[Version] = field(default_factory=list)
    shared: set[str] = field(default_factory=set)
    """The files that they have from earlier versions."""

    @property
    def fresh(self) -> list[str]:
        """The files to discard, unless it is published."""
        return [file for each in self.new for file in each.files if file not in self.shared]

    @property
    def rows(self) -> int:
        return sum(each.rows for each in self.kept.values()) + sum(each.rows for each in self.new)

    def save(self) -> dict[str, Current]:
        Version.objects.bulk_create(self.new, batch_size=500)
        return self.kept | {v.partition: Current(v.pk, v.content, v.rows) for v in self.new}


@contextmanager
def writing_parts(
    project: Project,
    item: Item,
    cursor: DuckDBPyConnection,
    parts: Sequence[Part],
    before: Mapping[str, Current],
    check: Callable[[], None],
) -> Iterator[WrittenParts]:
    """A part with the content that it had `before` keeps its version. An error leaves no file."""
    written = WrittenParts()
    try:
        for part in parts:
            check()
            if (old := before.get(part.partition)) and old.content == _digest(part.content):
                written.kept[part.partition] = old
                continue
            written.new.append(version := _new_version(project, item, part.partition))
            _describe(version, part.content)
            write_parquet(cursor, part.query, project.store.versions / version.files[0])
        project.store.flush(*written.fresh)  # Far quicker together than each in its turn.
        yield written
    except BaseException as error:
        discard_after(error, project, written.fresh)
        raise


def discard_after(error: BaseException, project: Project, files: Iterable[str]) -> None:
    """Unless the error may be the lost answer to a commit that has published them."""
    if not is_outage(error):
        project.store.discard(files)
