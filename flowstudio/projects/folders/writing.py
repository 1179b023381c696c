"""Making a version of a folder, which shares unchanged files with earlier ones."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from django.db.models import Q

from flowstudio.core.entries import Entry, check_together, content_digest
from flowstudio.core.nodes import Item
from flowstudio.projects.folders.reading import entries_of
from flowstudio.projects.models import Project, Version
from flowstudio.projects.version_writing import WrittenParts, discard_after
from flowstudio.storage.folders import Keeper


def recent_versions(project: Project, item: Item, partition: str) -> list[Version]:
    """The current one and the last one written, which differ after a clear or a restore."""
    place = {"item": item.id, "partition": partition}
    own = project.versions.filter(**place)
    current = project.partitions.filter(**place).values("version")
    return [*own.filter(Q(pk__in=current) | Q(pk__in=own.order_by("-pk").values("pk")[:1]))]


@contextmanager
def keeping(
    project: Project, item: Item, recent: list[Version], check: Callable[[], None] = lambda: None
) -> Iterator[Keeper]:
    """An error leaves no new file."""
    keeper = Keeper(project.store, item.id, (e for v in recent for e in entries_of(v)), check)
    try:
        yield keeper
    except BaseException as error:
        discard_after(error, project, keeper.fresh)
        raise


def version_of(project: Project, item: Item, partition: str, entries: Collection[Entry]) -> Version:
    """Unsaved."""
    check_together(item.name, [each.path for each in entries])
    return Version(
        project=project,
        item=item.id,
        partition=partition,
        files=sorted({each.file for each in entries}),
        entries=[[*each] for each in sorted(entries)],
        schema=[],
        digests={},
        rows=len(entries),
        size=sum(each.size for each in entries),
        content=content_digest(entries),
    )


def written_as(version: Version, keeper: Keeper) -> WrittenParts:
    return WrittenParts(new=[version], shared={*version.files}.difference(keeper.fresh))


def write_files(
    project: Project,
    item: Item,
    partition: str,
    files: Mapping[str, Path],
    check: Callable[[], None] = lambda: None,
) -> WrittenParts:
    """A version that holds just these files, by their paths."""
    with keeping(project, item, recent_versions(project, item, partition), check) as keeper:
        entries = [keeper.keep(path, source) for path, source in files.items()]
        return written_as(version_of(project, item, partition, entries), keeper)
