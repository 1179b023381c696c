"""Loading a project's Flow, as it is or as it was."""

from functools import lru_cache
from typing import NamedTuple
from uuid import UUID

from pydantic import ConfigDict, TypeAdapter

from flowstudio.core.changes import Operation, perform
from flowstudio.core.errors import NotFound, Refused
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Node, ProjectSettings
from flowstudio.projects.models import Project

NODES = TypeAdapter(list[Node], config=ConfigDict(defer_build=True))
OPERATIONS = TypeAdapter(list[Operation], config=ConfigDict(defer_build=True))


class Loaded(NamedTuple):
    flow: Flow
    revision: int


class _Moved(Exception):
    """The Flow changed between the queries that read it."""


def load(project: Project) -> Loaded:
    while True:
        revision = Project.objects.filter(pk=project.pk).values_list("revision", flat=True).first()
        if revision is None:
            raise NotFound(f'The project "{project.key}" was deleted.')
        try:
            return Loaded(_load(project.uid, revision), revision)
        except _Moved:
            continue


@lru_cache(maxsize=16)
def _load(uid: UUID, revision: int) -> Flow:
    stored = Project.objects.filter(uid=uid, revision=revision)
    # One statement, so that the nodes belong to the revision whatever the isolation level.
    rows = list(stored.order_by("nodes__id").values_list("settings", "nodes__data"))
    if not rows:
        raise _Moved
    nodes = NODES.validate_python([data for _, data in rows if data is not None])
    return Flow.of(ProjectSettings.model_validate(rows[0][0]), nodes)


def rewind(project: Project, current: Loaded, revision: int) -> Flow:
    if revision > current.revision:
        raise Refused(f"The Flow has no revision {revision}.", field="base_revision")
    later = project.changes.filter(revision__gt=revision, revision__lte=current.revision)
    inverses = later.order_by("-revision").values_list("inverse", flat=True)
    operations = [each for inverse in inverses for each in OPERATIONS.validate_python(inverse)]
    return perform(current.flow, operations) if operations else current.flow
