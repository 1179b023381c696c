"""Looking versions up, and moving the pointers that make them current."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet, Sum, TextField, Window
from django.db.models.functions import Cast

from flowstudio.core.errors import Refused
from flowstudio.core.nodes import Item
from flowstudio.core.partitions import WHOLE
from flowstudio.core.partitions.dimensions import layout_of
from flowstudio.core.planning.columns import settings_digest
from flowstudio.core.planning.facts import BuildRecord
from flowstudio.core.planning.outdated import yields_digest
from flowstudio.core.schema import Column, Schema
from flowstudio.framework.tables import Table, slots
from flowstudio.projects import events
from flowstudio.projects.models import CHUNK, Partition, Project, Version, in_chunks
from flowstudio.projects.version_writing import WrittenParts

_VERSIONS, _PARTITIONS = Table(Version, defer=["digests"]), Table(Partition)


def numbered(numbers: Sequence[int]) -> list[Version]:
    """In this order."""
    found = {
        version.pk: version
        for chunk in in_chunks(numbers)
        for version in _VERSIONS.select(f"id IN {slots(chunk)}", *chunk)
    }
    return [found[number] for number in numbers]


def with_numbers(versions: QuerySet[Version]) -> QuerySet[Any]:
    """Gives each a `number` within its partition, from 1. Removing others does not change it."""
    counted = Sum(F("removed_before") + 1)
    return versions.annotate(number=Window(counted, partition_by="partition", order_by="id"))


def schema_of(version: Version) -> Schema:
    return stored_schema(version.schema)


def stored_schema(columns: Sequence[Sequence[str]]) -> Schema:
    return tuple(_stored_column(*each) for each in columns)


@lru_cache(maxsize=20_000)
def _stored_column(name: str, kind: str, stored_as: str = "") -> Column:
    return Column(name=name, type=kind, stored_as=stored_as)


def measures_of(project: Project, numbers: Collection[int]) -> dict[int, tuple[str, str]]:
    """By version: its schema and digests, as JSON text since few of them are looked at."""

    def among(wanted: Iterable[Any]) -> dict[int, tuple[str, str]]:
        texts = (Cast(each, TextField()) for each in ("schema", "digests"))
        found = Version.objects.filter(pk__in=wanted).values_list("pk", *texts)
        return {number: (schema, digests) for number, schema, digests in found}

    # One query serves however many there are, but for those that were replaced meanwhile.
    found = among(project.partitions.values("version")) if len(numbers) > CHUNK else {}
    for chunk in in_chunks([each for each in numbers if each not in found]):
        found |= among(chunk)
    return found


def _rows_of(project: Project, item: Item) -> QuerySet[Partition]:
    return project.partitions.filter(item=item.id, layout=layout_of(item.dimensions))


def _set(project: Project, item: Item, fields: Mapping[str, Mapping[str, object]]) -> None:
    """`fields` is by partition, with the same names for each."""
    place = {"project": project, "item": item.id, "layout": layout_of(item.dimensions)}
    rows = [Partition(**place, partition=partition, **each) for partition, each in fields.items()]
    unique, update = [*place, "partition"], [*next(iter(fields.values()), ())]
    if len(rows) == 1:
        _PARTITIONS.upsert(rows[0], unique, update)
    elif rows:
        Partition.objects.bulk_create(
            rows, batch_size=500, update_conflicts=True, unique_fields=unique, update_fields=update
        )


def publish(locked: Project, item: Item, version: Version, record: BuildRecord | None) -> None:
    _VERSIONS.insert(version)
    _set(locked, item, {version.partition: {"version": version, "record": record, "failure": None}})


def publish_parts(locked: Project, item: Item, written: WrittenParts, record: BuildRecord) -> None:
    """They replace all partitions. The record is kept once, in a row that has no version."""
    parts = written.save()
    # Another job may have replaced them since this one found them current.
    for chunk in in_chunks(each.version for each in written.kept.values()):
        Version.objects.filter(pk__in=chunk, unused_since__isnull=False).update(unused_since=None)
    record = record.copy()
    record["yields"] = yields_digest({key: each.content for key, each in parts.items()})
    _rows_of(locked, item).delete()
    _set(locked, item, {key: {"version_id": each.version} for key, each in parts.items()})
    _set(locked, item, {WHOLE: {"record": record}})


def restate_empty(locked: Project, item: Item, job: int) -> None:
    """The partitions that a job has built without rows fit the schema that it found later."""
    for row in _rows_of(locked, item).filter(version__job=job, version__rows=0):
        if row.record:
            row.record["settings"][item.id] = settings_digest(item)
            row.save(update_fields=["record"])


def note_failure(
    locked: Project,
    item: Item,
    partition: str,
    job: int,
    message: str,
    tried: BuildRecord,
    checked: str | None = None,
) -> None:
    failure = {"job": job, "message": message, "attempted": tried, "checked": checked}
    _set(locked, item, {partition: {"failure": failure}})


def forget_failure(locked: Project, item: Item, partition: str) -> None:
    _set(locked, item, {partition: {"failure": None}})


def renew_record(
    locked: Project, item: Item, partition: str, then: BuildRecord, now: BuildRecord
) -> None:
    """After a skip. What was restored, cleared or written meanwhile keeps its own record."""
    row = _rows_of(locked, item).filter(partition=partition)
    if row.values_list("record", flat=True).first() == then:
        row.update(record=now)


def check_clearable(item: Item) -> None:
    if item.source:
        raise Refused(f"{item.name} is a source. Its data lies outside the Flow.", node=item.id)
    if item.rebuild == "protected":
        raise Refused(f"{item.name} is write-protected, so it cannot be cleared.", node=item.id)


def clear(project: Project, item: Item, partitions: Collection[str] | None = None) -> None:
    """The item, or these of its partitions, count as never built. Retention removes versions."""
    check_clearable(item)
    with transaction.atomic():
        locked = events.lock(project.pk)
        if partitions is None:
            project.partitions.filter(item=item.id).delete()
        for chunk in in_chunks(partitions or ()):
            _rows_of(project, item).filter(partition__in=chunk).delete()
        events.announce(locked, {"type": "data"})
