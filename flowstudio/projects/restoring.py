"""An item's earlier versions: how each differs from the one before, and making one current."""

from django.db import transaction

from flowstudio.core.errors import NotFound, Refused
from flowstudio.core.nodes import Item
from flowstudio.core.partitions import WHOLE, ids
from flowstudio.core.partitions.dimensions import layout_of
from flowstudio.core.planning.facts import BuildRecord
from flowstudio.core.planning.outdated import yields_digest
from flowstudio.core.schema import Difference, counterparts, evolution
from flowstudio.core.values import Value
from flowstudio.projects import events
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.flows import load
from flowstudio.projects.folders.browsing import FilesChange, files_change
from flowstudio.projects.models import Project, Version
from flowstudio.projects.reading import named_partitions
from flowstudio.projects.trained.stored import report_of
from flowstudio.projects.versions import schema_of
from flowstudio.recipes import settings_of

_NO_BUILD = BuildRecord(recipe="", variables={}, timezone="", settings={}, sources={}, inputs={})


class VersionChange(Value):
    rows: int
    """How many more it has."""
    columns: Difference | None
    values: tuple[str, ...] | None
    """Of the columns that both have with the same type: those whose values, or their order,
    differ. Null where digests cannot tell: the rows differ in number, or the engine's release."""
    files: FilesChange | None = None
    """For a folder, in place of the others."""


def change_between(before: Version, after: Version) -> VersionChange:
    if after.entries is not None:
        files = files_change(before.entries or (), after.entries)
        return VersionChange(rows=0, columns=None, values=(), files=files)
    old, new = schema_of(before), schema_of(after)
    found = counterparts(old, new)
    pairs = {
        each.name: (before.digests[was.name], after.digests[each.name])
        for each in new
        if (was := found.get(each.name)) and was.type == each.type
    }
    comparable = before.rows == after.rows and all(
        one.partition(":")[0] == other.partition(":")[0] for one, other in pairs.values()
    )
    differing = tuple(name for name, (one, other) in pairs.items() if one != other)
    return VersionChange(
        rows=after.rows - before.rows,
        columns=evolution(old, new),
        values=differing if comparable else None,
    )


def restore(project: Project, reference: str, number: int) -> None:
    with transaction.atomic():
        locked = events.lock(project.pk)
        flow = load(locked).flow
        item = flow.find_item(reference)
        if item.source:
            raise Refused(f"{item.name} is a source. Its data is its files.", node=item.id)
        if item.virtual:
            problem = f"{item.name} is virtual. To restore a version, make it a stored dataset."
            raise Refused(problem, node=item.id)
        if item.rebuild == "protected":
            problem = f"{item.name} is write-protected, so no version of it can be restored."
            raise Refused(problem, node=item.id)
        version = locked.versions.filter(item=item.id, imported_from="", pk=number).first()
        if version is None:
            raise NotFound(f"{item.name} has no version {number}.", node=item.id)
        facts, partition = StoredFacts(locked, {item.id: None}), version.partition
        stored, current = facts.stored(item), facts.current(item).get(partition)
        if current and current.version == version.pk:
            return
        if not _fits(facts, item, version):
            problem = f"This version was built when {item.name} was partitioned differently."
            raise Refused(f"{problem} It can be viewed, but not restored.", node=item.id)

        def put(partition: str, **fields: object) -> None:
            locked.partitions.update_or_create(
                item=item.id,
                layout=layout_of(item.dimensions),
                partition=partition,
                defaults=fields,
            )

        locked.versions.filter(pk=version.pk).update(unused_since=None)
        was, record = stored.get(partition, ("", None))
        if item.kind == "model":
            # Choosing a version is no reason to retrain, which would override the choice.
            report_of(locked, item, version)
            put(partition, version=version, record=record or _NO_BUILD)
        else:
            put(partition, version=version, record=_marked(record, was, version.content))
        parent = flow.parents.get(item.id)
        if item.dimensions and parent and settings_of(parent).redispatches():
            contents = {key: each.content for key, each in stored.items()}
            now, record = contents | {partition: version.content}, facts.redispatched(item)
            built = record.get("yields", "") if record else ""
            put(WHOLE, record=_marked(record, built, yields_digest(now)))
        events.announce(locked, {"type": "data"})


def _marked(record: BuildRecord | None, was: str, content: str) -> BuildRecord:
    """The last build's record holds only while the content is the one that it gave."""
    marked = (record or _NO_BUILD).copy()
    built = marked.pop("displaced", was if record else "")
    if built != content:
        marked["displaced"] = built
    return marked


def _fits(facts: StoredFacts, item: Item, version: Version) -> bool:
    """A version does not keep its dimensions, so any that may be of others is turned down."""
    partition = version.partition
    if not item.dimensions or partition == WHOLE:
        return not item.dimensions and partition == WHOLE
    if len(ids.split(partition)) != len(item.dimensions):
        return False
    others = facts.project.partitions.exclude(layout=layout_of(item.dimensions))
    if others.filter(item=item.id, partition=partition, version__gte=version.pk).exists():
        return False
    try:
        named = named_partitions(facts, load(facts.project).flow, item, partition)
    except Refused:
        return False
    return named in ([partition], [])
