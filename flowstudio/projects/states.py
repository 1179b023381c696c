"""What the canvas shows of each node and partition: its state, its size and its last build."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime

from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item
from flowstudio.core.partitions import ids
from flowstudio.core.planning.on_the_spot import computable
from flowstudio.core.planning.outdated import Reason
from flowstudio.core.planning.reach import Reach
from flowstudio.core.planning.states import NodeState, PartitionStateName, Survey, node_states
from flowstudio.core.values import Value
from flowstudio.projects.data_checks.standing import DataCheckStanding, standings
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.models import Project, Version
from flowstudio.projects.origins import Occasion, rows_of
from flowstudio.projects.reading import flow_to_read

_SHOWN = ("item", "partition", "rows", "size", "created_at", "job", "author__username")


def _amounts(count: int | None, size: int | None) -> dict[str, int | None]:
    return {"rows": count} if size is None else {"rows": None, "files": count, "size": size}


class VersionInfo(Value):
    id: int
    partition: str | None
    rows: int | None
    """Null for a folder, which has `files` and their `size` in bytes."""
    files: int | None = None
    size: int | None = None
    created_at: datetime
    job: int | None
    author: str | None
    """Null for the command line."""

    @classmethod
    def of(cls, version: Version) -> "VersionInfo":
        return cls(
            id=version.pk,
            partition=version.partition or None,
            **_amounts(version.rows, version.size),
            created_at=version.created_at,
            job=version.job,
            author=version.author.username if version.author else None,
        )


class Status(NodeState):
    rows: int | None = None
    """For a source, known once its present files have been read."""
    files: int | None = None
    """For a folder, as is their `size` in bytes."""
    size: int | None = None
    version: VersionInfo | None = None
    """Of a partitioned item: the newest among its partitions'."""
    data_checks: DataCheckStanding | None = None
    """For a dataset that has an enabled data check."""


class PartitionStatus(Value):
    id: str | None
    """Null for an unpartitioned item's one partition."""
    values: list[str | None]
    """One for each dimension, without escapes."""
    exists: bool
    """For a virtual dataset: whether it can be computed from what is stored now."""
    state: PartitionStateName
    reason: Reason | None
    explanation: str
    failed_job: int | None
    rows: int | None
    files: int | None = None
    """For a folder, as is their `size` in bytes."""
    size: int | None = None
    version: int | None


def statuses(project: Project) -> dict[str, Status]:
    flow, facts = flow_to_read(project), StoredFacts(project, occasion=Occasion("hurried"))
    origins = {key: facts.origin(flow, each) for key, each in flow.items.items() if each.source}
    for origin in origins.values():
        origin.prepare()
    states = node_states(flow, facts, facts.failures(flow))
    more: dict[str, dict[str, object]] = defaultdict(dict)
    readable = (each for key, each in origins.items() if states[key].state == "source")
    for key, rows in rows_of(readable).items():
        if None not in rows.values():
            more[key]["rows"] = sum(filter(None, rows.values()))
    built = {key: facts.current(each) for key, each in flow.items.items() if not each.source}
    newest = [
        max(each.version for each in current.values()) for current in built.values() if current
    ]
    found = Version.objects.filter(pk__in=newest).only(*_SHOWN)
    for version in found.select_related("author"):
        parts = built[version.item].values()
        size = version.size if version.size is None else sum(each.size or 0 for each in parts)
        amounts = _amounts(sum(each.rows for each in parts), size)
        more[version.item].update(amounts, version=VersionInfo.of(version))
    for key, checked in standings(facts, flow, flow.items.values()).items():
        more[key]["data_checks"] = checked.standing
    return {key: Status.model_validate(vars(each) | more[key]) for key, each in states.items()}


def partition_statuses(facts: StoredFacts, flow: Flow, item: Item) -> list[PartitionStatus]:
    """Those that exist, and those that can be built from what exists, in order."""
    survey = Survey.of(flow, facts, facts.failures(flow), flow.upstream(item.id))
    existing, current = survey.reach.existing(item), facts.current(item)
    if item.virtual:
        existing = computable(Reach(flow, facts, lambda item: False), item)
    rows: Mapping[str, int | None] = {key: each.rows for key, each in current.items()}
    if item.source and not facts.listing(flow, item).problem:
        rows = rows_of([facts.origin(flow, item)])[item.id]
    return [
        PartitionStatus(
            id=key or None,
            values=[*map(ids.unescape, ids.split(key))] if key else [],
            exists=key in existing,
            **_amounts(rows.get(key), current[key].size if key in current else None),
            version=current[key].version if key in current and not item.source else None,
            **state._asdict(),
        )
        for key, state in sorted(survey.states_of(item).items())
    ]
