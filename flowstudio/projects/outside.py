"""Versions that come from outside the Flow: from a notebook or a script."""

from collections.abc import Sequence
from pathlib import Path

from django.db import transaction

from flowstudio.core.errors import Conflict, Refused
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item
from flowstudio.core.partitions import WHOLE, ids
from flowstudio.core.planning.columns import settings_digest
from flowstudio.core.planning.outdated import WRITTEN
from flowstudio.core.quoting import quote_name
from flowstudio.core.schema import difference, shape, updated
from flowstudio.engines.control import Control
from flowstudio.engines.python import reading_back
from flowstudio.engines.queries import write_parquet
from flowstudio.projects import events, sources, versions
from flowstudio.projects.data_checks.examining import Examiner, facts_needed
from flowstudio.projects.data_checks.keeping import make_current, record, refuse_errors
from flowstudio.projects.data_checks.reports import failed, outcomes_of
from flowstudio.projects.editing import declare_schemas
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.flows import load
from flowstudio.projects.models import DataCheckRun, Project, Version
from flowstudio.projects.origins import Occasion
from flowstudio.projects.reading import named_partitions
from flowstudio.projects.version_writing import discard_after, writing_version


def target_of(project: Project, flow: Flow, item: Item, spec: str | None) -> str:
    """The partition that a write goes to."""
    if item.source:
        raise Refused(
            f"{item.name} is a source, and its data is its files. Change those, or write to a "
            "dataset that is no source.",
            node=item.id,
        )
    if item.virtual:
        raise Refused(
            f"{item.name} is virtual, so it has no stored data. Make it a stored dataset first, "
            "or write to another.",
            node=item.id,
        )
    if (partition := one_partition(project, flow, item, spec)) is None:
        raise Refused(
            f"{item.name} is written one partition at a time. Name it: "
            f"{'dataset' if item.kind == 'dataset' else 'write_folder'}"
            f'("{item.name}", partitions="ID").',
            node=item.id,
        )
    return partition


def one_partition(project: Project, flow: Flow, item: Item, spec: str | None) -> str | None:
    """None unless the spec names exactly one, which need not exist."""
    if spec is None and not item.dimensions:
        return WHOLE
    # A partition that counts as empty while it is missing can be named all the same.
    strict = item.but(
        partitioning=item.partitioning and item.partitioning.but(missing_as_empty=False)
    )
    facts = StoredFacts(project, {item.id: None})
    named = named_partitions(facts, flow.with_nodes([strict]), strict, spec) if spec else []
    return named[0] if len(named) == 1 and not ids.is_vague(named[0]) else None


def store_written(
    project: Project,
    flow: Flow,
    item: Item,
    partition: str,
    files: Sequence[Path],
    update_schema: bool,
) -> list[str]:
    """Gives the warnings of the dataset's data checks."""
    with sources.workspace(flow.settings.timezone, Control()) as work:
        written = reading_back(work.cursor, files)
        schema = written.schema
        if item.columns and not update_schema:
            if sorted(shape(schema)) != sorted(shape(item.columns)):
                raise Refused(
                    f"The data does not match the schema of {item.name}: it "
                    f"{difference(item.columns, schema)}. To accept that, pass update_schema=True.",
                    node=item.id,
                )
            schema = item.columns
        names = ", ".join(quote_name(each.name) for each in schema)
        new = item.but(columns=updated(item.columns, schema))
        with writing_version(project, new, work.cursor, partition) as (version, target):
            write_parquet(work.cursor, f"SELECT {names} FROM ({written.query})", target)
    try:
        runs = _checked(project, flow.with_nodes([new]), new, version)
        _publish(project, item, new, version, runs)
    except BaseException as error:
        discard_after(error, project, version.files)
        raise
    return [each.message for run in runs for each in failed(outcomes_of(run), "warning")]


def _checked(project: Project, flow: Flow, item: Item, version: Version) -> list[DataCheckRun]:
    if not item.is_checked:
        return []
    facts = StoredFacts(project, facts_needed(flow, [item]), occasion=Occasion("fresh"))
    runs = Examiner(facts, flow, item, "notebook").runs({version.partition: version})
    record(project, runs)
    refuse_errors(flow, runs, "nothing was written")
    return runs


def _publish(
    project: Project, seen: Item, new: Item, version: Version, runs: Sequence[DataCheckRun]
) -> None:
    with transaction.atomic():
        locked = events.lock(project.pk)
        live = load(locked).flow.items.get(seen.id)
        # `seen` may have a first schema that is not stored yet.
        now = live and live.but(columns=live.columns or seen.columns)
        unchanged = now and settings_digest(now) in map(settings_digest, (seen, new))
        if not live or live.virtual or not unchanged:
            raise Conflict(f"Nothing was written: {seen.name} was changed or deleted meanwhile.")
        assert new.columns
        if difference(live.columns or (), new.columns):
            declare_schemas(locked, None, [live.but(columns=updated(live.columns, new.columns))])
        versions.publish(locked, new, version, WRITTEN)
        make_current(locked, runs)
        events.announce(locked, {"type": "data"})
