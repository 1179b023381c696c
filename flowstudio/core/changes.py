"""Every edit of a Flow is a list of operations, which has an inverse."""

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import Annotated, Any, Literal

from pydantic import Field, JsonValue

from flowstudio.core.errors import NotFound, Refused
from flowstudio.core.flow import Flow
from flowstudio.core.names import Id
from flowstudio.core.nodes import Node, ProjectSettings
from flowstudio.core.values import UNTAGGED, Value, canonical, refusing_invalid


class Add(Value):
    op: Literal["add"]
    node: Node


class Update(Value):
    """Replaces whole fields of a node."""

    op: Literal["update"]
    id: Id
    fields: dict[str, JsonValue]


class Remove(Value):
    """An item's data stays in the store, so that undo brings it back."""

    op: Literal["remove"]
    id: Id


class UpdateProject(Value):
    """Replaces whole fields of the project's settings."""

    op: Literal["update_project"]
    fields: dict[str, JsonValue]


Operation = Annotated[Add | Update | Remove | UpdateProject, Field(discriminator="op"), UNTAGGED]


def perform(flow: Flow, operations: Iterable[Operation]) -> Flow:
    """The Flow after these operations. Whether it holds together is checked elsewhere."""
    settings, nodes = flow.settings, dict(flow.nodes)
    for each in operations:
        if isinstance(each, UpdateProject):
            with refusing_invalid("Project settings"):
                settings = ProjectSettings.model_validate(settings.plain() | each.fields)
        elif isinstance(each, Add):
            if each.node.id in nodes:
                raise Refused(f'The id "{each.node.id}" is taken.', node=each.node.id, field="id")
            nodes[each.node.id] = each.node
        elif (node := nodes.get(each.id)) is None:
            raise NotFound(f'The Flow has no node with the id "{each.id}".', node=each.id)
        elif isinstance(each, Remove):
            del nodes[each.id]
        elif each.fields.keys() & {"id", "kind"}:
            raise Refused(f"The id and kind of {node.name} cannot change.", node=node.id)
        else:
            with refusing_invalid(node.name, node=node.id):
                nodes[node.id] = node.model_validate(node.plain() | each.fields)
    return Flow(settings, nodes)


def operations_between(before: Flow, after: Flow) -> list[Operation]:
    """The fewest operations that turn one Flow into another. Swap them for the inverse."""
    operations: list[Operation] = []
    if fields := _changed(before.settings, after.settings):
        operations.append(UpdateProject(op="update_project", fields=fields))
    operations += [Remove(op="remove", id=key) for key in before.nodes if key not in after.nodes]
    for key, node in after.nodes.items():
        old = before.nodes.get(key)
        if old is not None and old.kind != node.kind:
            operations.append(Remove(op="remove", id=key))
        if old is None or old.kind != node.kind:
            operations.append(Add(op="add", node=node))
        elif fields := _changed(old, node):
            operations.append(Update(op="update", id=key, fields=fields))
    return operations


def _changed(before: Value, after: Value) -> dict[str, Any]:
    if before is after:
        return {}
    old = before.plain()
    return {k: v for k, v in after.plain().items() if canonical(v) != canonical(old[k])}


class Clash(Value):
    node: str | None
    what: str
    fields: frozenset[str] = frozenset()
    """Empty where the node was deleted."""

    def comes_from(self, operation: Operation) -> bool:
        if isinstance(operation, UpdateProject):
            return self.node is None and not self.fields.isdisjoint(operation.fields)
        if isinstance(operation, Update):
            return operation.id == self.node and not self.fields.isdisjoint(operation.fields)
        return isinstance(operation, Remove) and operation.id == self.node


def clash(operations: Sequence[Operation], seen: Flow, current: Flow) -> Clash | None:
    """What these operations would overwrite that their author, looking at `seen`, has not seen.

    Positions never clash: the last move wins.
    """
    for each in operations:
        if isinstance(each, UpdateProject):
            if fields := _changed(seen.settings, current.settings).keys() & each.fields:
                what = f"changed the project's {_listed(fields)}"
                return Clash(node=None, what=what, fields=frozenset(fields))
        elif not isinstance(each, Add) and (old := seen.nodes.get(each.id)):
            new = current.nodes.get(each.id)
            if new is None or new.kind != old.kind:
                return Clash(node=old.id, what=f"deleted {old.name}")
            fields = _changed(old, new).keys() - {"position"}
            if isinstance(each, Update):
                fields &= each.fields.keys()
            if fields:
                what = f"changed the {_listed(fields)} of {old.name}"
                return Clash(node=old.id, what=what, fields=frozenset(fields))
    return None


def moving(node: Node) -> Clash:
    """For taking a move back, which must leave a later one alone."""
    return Clash(node=node.id, what=f"moved {node.name}", fields=frozenset({"position"}))


def only_moves(operation: Operation) -> bool:
    return isinstance(operation, Update) and operation.fields.keys() == {"position"}


def keeping_places(operations: Iterable[Operation], moved: Container[str]) -> Iterator[Operation]:
    """A node that an edit placed in passing stays, if it has moved since or had no place before."""
    for each in operations:
        if isinstance(each, Update) and (each.fields.get("position") is None or each.id in moved):
            if fields := {k: v for k, v in each.fields.items() if k != "position"}:
                yield each.but(fields=fields)
        else:
            yield each


def _listed(fields: Iterable[str]) -> str:
    return " and ".join(sorted(fields))
