"""Which files a folder holds: now, in some partitions, or in an earlier version."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from flowstudio.core.entries import UNFIT_IN_A_NAME, Entry
from flowstudio.core.errors import DataError, NotFound, Refused
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item
from flowstudio.core.partitions import ids
from flowstudio.core.partitions.specs import listed
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.models import Project, Version
from flowstudio.projects.reading import named_partitions
from flowstudio.storage.folders import zipped

Held = dict[str, list[Entry]]
"""By partition."""


def entries_of(version: Version) -> list[Entry]:
    return [Entry(*each) for each in version.entries or ()]


def read_folder(facts: StoredFacts, flow: Flow, item: Item, partitions: Sequence[str]) -> Held:
    current = facts.current(item)
    if (missing := {*partitions} - current.keys()) and not item.missing_as_empty:
        raise _absent(flow, item, missing)
    numbers = {each: current[each].version for each in partitions if each in current}
    found = Version.objects.only("entries").in_bulk(numbers.values())
    return {each: entries_of(found[number]) for each, number in numbers.items()}


def _absent(flow: Flow, item: Item, partitions: Iterable[str] = ()) -> DataError:
    built = item.id in flow.parents
    said = "is not built" if built else "has no files yet"
    if item.dimensions and partitions:
        said = f"has no partition {listed([*partitions], item.dimensions)}"
    advice = "Build it first." if built else "Upload files to it first."
    return DataError(f"{item.name} {said}. {advice}", node=item.id)


def read_chosen_files(
    project: Project, flow: Flow, item: Item, spec: str | None, version: int | None = None
) -> Held:
    """Without a spec or a version, all partitions that exist."""
    if version is not None:
        if spec is not None:
            problem = "A version is of one partition. Name one or the other."
            raise Refused(problem, field="partitions")
        if (found := project.versions.filter(item=item.id, pk=version).first()) is None:
            raise NotFound(f"{item.name} has no version {version}.", node=item.id)
        return {ids.WHOLE: entries_of(found)}
    facts = StoredFacts(project, {item.id: None})
    if spec is not None:
        return read_folder(facts, flow, item, named_partitions(facts, flow, item, spec))
    if not facts.current(item):
        raise _absent(flow, item)
    return read_folder(facts, flow, item, sorted(facts.current(item)))


def as_one_tree(item: Item, held: Held) -> list[Entry]:
    """Each partition lies in subfolders such as `day=2024-05-01/country=FR`."""
    names = [each.name for each in item.dimensions]
    tree = []
    for partition, entries in held.items():
        values = ids.values_of(partition, names).items()
        place = "".join(f"{_escaped(name)}={_escaped(value)}/" for name, value in values)
        tree += [each._replace(path=place + each.path) for each in entries]
    return tree


def _escaped(value: str | None) -> str:
    if value is None:
        return "%null"
    return re.sub(f"%|{UNFIT_IN_A_NAME.pattern}", lambda match: f"%{ord(match[0]):02X}", value)


def stored_path(project: Project, entry: Entry) -> Path:
    if not (path := project.store.versions / entry.file).is_file():
        raise DataError(f'The store has lost "{entry.path}". Build or upload it again.')
    return path


def zip_of(project: Project, entries: Sequence[Entry]) -> Iterator[bytes]:
    for each in entries:  # Once a part is sent, it is too late for an error.
        stored_path(project, each)
    return zipped(project.store, entries)


def located(project: Project, held: Held) -> dict[str, dict[str, str]]:
    """For code: by partition and path, where the bytes are."""
    top = project.store.versions
    return {key: {e.path: str(top / e.file) for e in entries} for key, entries in held.items()}
