"""Loading a project's Flow, as it is or as it was."""

import json
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import TextField
from django.db.models.functions import Cast
from pydantic import ConfigDict, TypeAdapter
from pydantic_core import to_json

from flowstudio.core.changes import Operation, perform
from flowstudio.core.errors import NotFound, Refused
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Node, ProjectSettings
from flowstudio.core.schema import Column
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


def forget() -> None:
    _load.cache_clear()


@lru_cache(maxsize=16)
def _load(uid: UUID, revision: int) -> Flow:
    stored = Project.objects.filter(uid=uid, revision=revision)
    # One statement, so that the nodes belong to the revision whatever the isolation level.
    texts = Cast("settings", TextField()), Cast("nodes__data", TextField())
    rows = list(stored.order_by("nodes__id").values_list(*texts))
    if not rows:
        raise _Moved
    # What an edit left alone stays the same object, and so keeps all that was derived from it.
    last = _last_read(uid)
    known, nodes = last.nodes, [text for _, text in rows if text is not None]
    new = [text for text in nodes if text not in known]
    parsed = dict(zip(new, NODES.validate_python([*map(_node_data, new)]), strict=True))
    last.nodes = read = {text: known.get(text) or parsed[text] for text in nodes}
    return Flow.of(_settings(rows[0][0]), read.values())


@dataclass
class _Read:
    nodes: dict[str, Node] = field(default_factory=dict)
    """By their stored JSON."""


@lru_cache(maxsize=16)
def _last_read(uid: UUID) -> _Read:
    return _Read()


@lru_cache(maxsize=64)
def _settings(text: str) -> ProjectSettings:
    return ProjectSettings.model_validate(json.loads(text))


def _node_data(text: str) -> dict[str, Any]:
    data: dict[str, Any] = json.loads(text)
    if schema := data.get("schema"):
        data["schema"] = [_column(to_json(each)) for each in schema]
    return data


@lru_cache(maxsize=20_000)
def _column(text: bytes) -> Column:
    """Shared, since the same columns pass through many datasets."""
    return Column.model_validate_json(text)


def rewind(project: Project, current: Loaded, revision: int) -> Flow:
    if revision > current.revision:
        raise Refused(f"The Flow has no revision {revision}.", field="base_revision")
    later = project.changes.filter(revision__gt=revision, revision__lte=current.revision)
    inverses = later.order_by("-revision").values_list("inverse", flat=True)
    operations = [each for inverse in inverses for each in OPERATIONS.validate_python(inverse)]
    return perform(current.flow, operations) if operations else current.flow
