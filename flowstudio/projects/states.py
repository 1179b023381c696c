"""What the canvas shows of each node: its state, its size and its last build."""

from datetime import datetime

from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item
from flowstudio.core.partitions import Slice
from flowstudio.core.planning.states import NodeState, node_states
from flowstudio.core.values import Value
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.models import Project, Version
from flowstudio.projects.reading import flow_to_read
from flowstudio.projects.sources import import_key


class VersionInfo(Value):
    id: int
    rows: int
    created_at: datetime
    job: int | None
    author: str | None
    """Null for the command line."""

    @classmethod
    def of(cls, version: Version) -> "VersionInfo":
        return cls(
            id=version.pk,
            rows=version.rows,
            created_at=version.created_at,
            job=version.job,
            author=version.author.username if version.author else None,
        )


class Status(NodeState):
    rows: int | None = None
    """For a source, known once its present files have been read."""
    version: VersionInfo | None = None
    failed_job: int | None = None


def statuses(project: Project) -> dict[str, Status]:
    flow, facts = flow_to_read(project), StoredFacts(project)
    result = {
        key: Status(**dict(state))
        for key, state in node_states(flow, facts, facts.failures()).items()
    }
    readable = [each for each in flow.items.values() if result[each.id].state == "source"]
    source_rows = _source_rows(facts, flow, [each for each in readable if each.source])
    for item in flow.items.values():
        status, row = result[item.id], facts.partitions.get(Slice(item.id))
        if item.source:
            status = status.but(rows=source_rows.get(item.id))
        elif row and row.version:
            status = status.but(rows=row.version.rows, version=VersionInfo.of(row.version))
        if row and row.failure and status.state == "failed":
            status = status.but(failed_job=row.failure["job"])
        result[item.id] = status
    return result


def _source_rows(facts: StoredFacts, flow: Flow, items: list[Item]) -> dict[str, int]:
    keys = [import_key(item, facts.files(item), flow.settings.timezone) for item in items]
    copies = facts.project.versions.filter(item__in=[item.id for item in items])
    return dict(copies.filter(imported_from__in=keys).values_list("item", "rows"))
