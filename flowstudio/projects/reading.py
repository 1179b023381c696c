"""Reading a dataset: as a recipe's input, for Explore and for export."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby
from pathlib import Path

from flowstudio.core.errors import DataError, NotFound, Refused
from flowstudio.core.flow import Flow
from flowstudio.core.limits import check_disk
from flowstudio.core.nodes import Item
from flowstudio.core.partitions import WHOLE
from flowstudio.core.partitions.specs import listed, parse_spec
from flowstudio.core.planning import cautions
from flowstudio.core.planning.catalogue import Catalogue
from flowstudio.core.planning.folding import behind
from flowstudio.core.planning.on_the_spot import folded_now
from flowstudio.core.planning.reach import Reach
from flowstudio.core.quoting import quote_name
from flowstudio.core.schema import Schema, shape
from flowstudio.core.values import digest
from flowstudio.engines.control import Control
from flowstudio.engines.queries import empty_table, stacked
from flowstudio.projects import sources
from flowstudio.projects.dependency_calls import calling
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.flows import load
from flowstudio.projects.folding import Folding
from flowstudio.projects.models import Project, Version
from flowstudio.projects.origins import Occasion
from flowstudio.projects.schemas import with_first_schemas
from flowstudio.projects.versions import numbered, schema_of
from flowstudio.storage import passing
from flowstudio.storage.readers.warnings import abridged, recalled
from flowstudio.storage.store import Store, conform
from flowstudio.storage.writers import WRITERS, Format, write_workbook


@dataclass(frozen=True)
class Reading:
    query: str
    schema: Schema
    rows: int
    version: int
    """The newest among its partitions'."""
    warnings: tuple[str, ...]
    read_at: datetime | None = None
    """When a database was read for this copy."""
    scan: tuple[str, Schema] | None = None
    """If `query` reads files of one schema: the query for them as stored, and that schema."""
    sizes: Sequence[tuple[str, int]] = ()
    """Of a virtual dataset: each partition's id and rows, which no version tells."""


def flow_to_read(project: Project) -> Flow:
    """With the schemas that datasets can take by now, such as a source whose file came late."""
    return with_first_schemas(project, load(project).flow, haste="hurried")


def named_partitions(facts: StoredFacts, flow: Flow, item: Item, spec: str) -> list[str]:
    """Wildcards find those that exist. Others that it names may not."""
    if not item.dimensions:
        if spec == "*":
            return [WHOLE]
        raise Refused(f"{item.name} is not partitioned.", node=item.id, field="partitions")
    reach = Reach(flow, facts, lambda item: False)
    selections = parse_spec(spec, item.dimensions, flow.settings.variables, reach.clock)
    existing = reach.readable(item)
    named = Catalogue(lambda: existing).expand_all(selections)
    return [each for each in named if each in existing or not reach.optional(item, each, named)]


def read_named(
    project: Project, flow: Flow, item: Item, spec: str | None, occasion: Occasion | None = None
) -> Reading:
    """Without a spec, all partitions that exist."""
    if item.virtual:
        return read_virtual(StoredFacts(project, {}, occasion=occasion), flow, item, spec)
    facts = StoredFacts(project, {item.id: None}, occasion=occasion)
    _check_readable(facts, flow, item)
    existing = facts.listing(flow, item).stamps if item.source else facts.stored(item)
    if spec is None and not existing and not item.source and not facts.redispatched(item):
        raise DataError(f"{item.name} is not built. Build it first.", node=item.id)
    partitions = sorted(existing) if spec is None else named_partitions(facts, flow, item, spec)
    reading = read_dataset(facts, flow, item, partitions)
    strays = facts.listing(flow, item).unmatched if item.source else ()
    return replace(reading, warnings=(*cautions.unmatched(item, strays), *reading.warnings))


def named_or_all(project: Project, flow: Flow, item: Item, spec: str | None) -> list[str]:
    with calling(project) as calls:
        facts = StoredFacts(project, needed_for(flow, [item]), calls=calls)
        _check_readable(facts, flow, item)
        return sorted(named_partitions(facts, flow, item, spec or "*"))


def needed_for(flow: Flow, items: Collection[Item]) -> dict[str, None]:
    """For `StoredFacts`, to read these datasets."""
    return {each.id: None for each in behind(flow, items)}


def read_dataset(facts: StoredFacts, flow: Flow, item: Item, partitions: Sequence[str]) -> Reading:
    """The current data of these partitions, one after the other, under the declared schema."""
    if item.virtual:
        return read_virtual(facts, flow, item, partitions)
    versions = versions_of(facts, flow, item, partitions)
    declared = item.columns or (schema_of(versions[0]) if versions else None)
    if declared is None:
        raise DataError(f"{item.name} has no schema yet.", node=item.id)
    queries, warnings = [], [warning for each in versions for warning in recalled(each.warnings)]
    filled = (each for each in versions if each.rows)
    for _, same in groupby(filled, lambda each: [*map(tuple, each.schema)]):
        alike = [*same]
        scan = facts.project.store.scan([file for each in alike for file in each.files])
        query, lacking = conform(item.name, scan, schema_of(alike[0]), declared)
        queries.append(query)
        warnings += lacking
    return Reading(
        query=stacked(queries or [empty_table(declared)]),
        schema=declared,
        rows=sum(each.rows for each in versions),
        version=max((each.pk for each in versions), default=0),
        warnings=abridged(warnings),
        read_at=facts.origin(flow, item).read_at(versions) if item.source else None,
        scan=(scan, schema_of(alike[0])) if len(queries) == 1 else None,
    )


def read_virtual(
    asking: StoredFacts, flow: Flow, item: Item, wanted: str | Sequence[str] | None
) -> Reading:
    """Of a spec, of ids, or of all that it can compute from what is stored.

    The rows are in a passing file: pages of them must agree, and some readers run unconfined.
    """
    with calling(asking.project) as calls:
        facts = asking.anew(needed_for(flow, [item]), calls)
        reach = Reach(flow, facts, lambda item: False)
        if isinstance(wanted, str):
            wanted = named_partitions(facts, flow, item, wanted)
        partitions, reads = folded_now(reach, item, wanted)
    readings: list[Reading] = []

    def read_stored(stored: Item, partitions: Sequence[str]) -> str:
        readings.append(read_dataset(facts, flow, stored, partitions))
        return readings[-1].query

    store = facts.project.store
    with closing(Folding(facts, flow, [item], reads, read_stored)) as folding:
        stamp = digest([folding.stamp, item.id, partitions, shape(item.columns or ())])
        if not (kept := passing.recall(store, stamp)):
            kept = passing.keep(store, stamp, folding.write(item, partitions))
    warnings = [*dict.fromkeys(text for each in readings for text in each.warnings), *kept.warnings]
    return replace(
        read_computed(store, item, partitions, kept),
        version=max((each.version for each in readings), default=0),
        warnings=abridged(warnings),
        read_at=min((each.read_at for each in readings if each.read_at), default=None),
    )


def read_computed(
    store: Store, item: Item, partitions: Sequence[str], computed: passing.Computed
) -> Reading:
    assert item.columns
    scan, schema = store.scan([computed.file]), item.columns
    query = f"SELECT {', '.join(quote_name(each.name) for each in schema)} FROM ({scan})"
    sizes = [*zip(partitions, computed.sizes, strict=True)]
    return Reading(query, schema, sum(computed.sizes), 0, (), scan=(scan, schema), sizes=sizes)


def _check_readable(facts: StoredFacts, flow: Flow, item: Item) -> None:
    if item.source and (problem := facts.listing(flow, item).problem):
        raise DataError(f"{item.name} cannot be read. {problem}", node=item.id)


def versions_of(
    facts: StoredFacts, flow: Flow, item: Item, partitions: Sequence[str]
) -> list[Version]:
    _check_readable(facts, flow, item)
    existing = facts.listing(flow, item).stamps if item.source else facts.stored(item)
    if (missing := {*partitions} - existing.keys()) and not item.missing_as_empty:
        which = f"has no partition {listed(missing, item.dimensions)}"
        advice = "" if item.source else " Build it first."
        said = f"{item.name} {which if item.dimensions else 'is not built'}.{advice}"
        raise DataError(said, node=item.id)
    present = [each for each in partitions if each in existing]
    if item.source:
        return facts.origin(flow, item).versions(present)
    current = facts.current(item)
    return numbered([current[each].version for each in present])


def read_version(project: Project, item: Item, number: int) -> Reading:
    """An earlier version, as it was stored."""
    version = project.versions.filter(item=item.id, pk=number, parts__isnull=True).first()
    if version is None:
        raise NotFound(f"{item.name} has no version {number}.", node=item.id)
    return Reading(project.store.scan(version.files), schema_of(version), version.rows, number, ())


@contextmanager
def exported(
    flow: Flow, item: Item, reading: Reading, kind: Format, control: Control | None = None
) -> Iterator[Path]:
    """A whole temporary file, so that an error never leaves half of one with the user."""
    with sources.workspace(flow.settings.timezone, control or Control()) as work:
        target = work.scratch / f"export.{kind}"
        try:
            if kind == "xlsx":
                write_workbook(work.cursor, [(item.name, reading.query, reading.schema)], target)
            else:
                WRITERS[kind](work.cursor, reading.query, reading.schema, target)
        except Exception as error:
            work.check()  # An interrupt between two batches of rows passes for another error.
            check_disk("the export", error)
            raise
        yield target
