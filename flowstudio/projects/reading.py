"""Reading a dataset: as a recipe's input, for Explore and for export."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from flowstudio.core.errors import DataError, NotFound
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item
from flowstudio.core.partitions import Slice
from flowstudio.core.schema import Schema
from flowstudio.engines.control import Control
from flowstudio.projects import sources
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.flows import load
from flowstudio.projects.models import Project
from flowstudio.projects.schemas import with_first_schemas
from flowstudio.projects.versions import schema_of
from flowstudio.storage.store import conform
from flowstudio.storage.writers import WRITERS, Format


@dataclass(frozen=True)
class Reading:
    query: str
    schema: Schema
    rows: int
    version: int
    warnings: tuple[str, ...]


def flow_to_read(project: Project) -> Flow:
    """With the schemas that datasets can take by now, such as a source whose file came late."""
    return with_first_schemas(project, load(project).flow)


def read_dataset(facts: StoredFacts, flow: Flow, item: Item, control: Control) -> Reading:
    """Its current data, under its declared schema."""
    project, where = facts.project, Slice(item.id)
    if item.source:
        if problem := facts.listing(flow, where).problem:
            raise DataError(f"{item.name} cannot be read. {problem}", node=item.id)
        zone = flow.settings.timezone
        version = sources.imported(project, item, facts.files(item), zone, control)
    elif (current := facts.version(where)) is None:
        raise DataError(f"{item.name} is not built. Build it first.", node=item.id)
    else:
        version = current
    stored = schema_of(version)
    declared = item.columns or stored
    query, lacking = conform(item.name, project.store.scan(version.files), stored, declared)
    return Reading(query, declared, version.rows, version.pk, (*version.warnings, *lacking))


def read_version(project: Project, item: Item, number: int) -> Reading:
    """An earlier version, as it was stored."""
    version = project.versions.filter(item=item.id, pk=number).first()
    if version is None:
        raise NotFound(f"{item.name} has no version {number}.", node=item.id)
    return Reading(project.store.scan(version.files), schema_of(version), version.rows, number, ())


@contextmanager
def exported(flow: Flow, reading: Reading, kind: Format) -> Iterator[Path]:
    """A whole temporary file, so that an error never leaves half of one with the user."""
    with sources.workspace(flow.settings.timezone, Control()) as work:
        target = work.scratch / f"export.{kind}"
        WRITERS[kind](work.cursor, reading.query, reading.schema, target)
        yield target
