"""Writing versions, and moving the pointers that make them current."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import transaction
from duckdb import DuckDBPyConnection

from flowstudio.core.errors import Refused
from flowstudio.core.nodes import Item
from flowstudio.core.partitions import WHOLE, Slice
from flowstudio.core.planning.facts import BuildRecord
from flowstudio.core.schema import Column, Schema, shape
from flowstudio.core.values import digest
from flowstudio.engines.queries import measure
from flowstudio.projects import events
from flowstudio.projects.models import Partition, Project, Version


def schema_of(version: Version) -> Schema:
    return tuple(Column(name=name, type=kind) for name, kind in version.schema)


@contextmanager
def writing_version(
    project: Project, item: Item, cursor: DuckDBPyConnection, partition: str = WHOLE
) -> Iterator[tuple[Version, Path]]:
    """Gives an unsaved version and the Parquet file to write, which it then measures."""
    assert item.columns
    store = project.store
    file = store.new_version_file(item.id)
    version = Version(
        project=project, item=item.id, partition=partition, files=[file], schema=shape(item.columns)
    )
    try:
        yield version, store.versions / file
        content = measure(cursor, store.scan([file]), item.columns)
        store.flush(file)
    except BaseException:
        store.discard([file])
        raise
    version.rows, version.digests = content.rows, content.digests
    version.content = digest([*content.digests.items()])


def _set(project: Project, where: Slice, **fields: object) -> None:
    row = Partition(project=project, item=where.item, partition=where.partition, **fields)
    Partition.objects.bulk_create(
        [row],
        update_conflicts=True,
        unique_fields=["project", "item", "partition"],
        update_fields=[*fields],
    )


def publish(locked: Project, version: Version, record: BuildRecord) -> None:
    version.save()
    where = Slice(version.item, version.partition)
    _set(locked, where, version=version, record=record.plain(), failure=None)


def note_failure(locked: Project, where: Slice, job: int, message: str, tried: BuildRecord) -> None:
    _set(locked, where, failure={"job": job, "message": message, "attempted": tried.plain()})


def forget_failure(locked: Project, where: Slice) -> None:
    _set(locked, where, failure=None)


def clear(project: Project, item: Item) -> None:
    """The item counts as never built. Its earlier versions stay in the store."""
    if item.source:
        raise Refused(f"{item.name} is a source. Its data is its files.", node=item.id)
    if item.rebuild == "protected":
        raise Refused(f"{item.name} is write-protected, so it cannot be cleared.", node=item.id)
    with transaction.atomic():
        locked = events.lock(project.pk)
        project.partitions.filter(item=item.id).delete()
        events.announce(locked, {"type": "data"})
