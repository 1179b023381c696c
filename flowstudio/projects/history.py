"""Reading a Flow's past changes, and taking them back by new ones."""

from collections.abc import Iterator
from typing import Any

from flowstudio.accounts.models import User
from flowstudio.core.changes import Add, Operation, Remove, Update, clash, perform
from flowstudio.core.errors import Conflict, NotFound, Refused
from flowstudio.core.flow import Flow
from flowstudio.core.values import Value, canonical
from flowstudio.projects.editing import change_flow
from flowstudio.projects.flows import OPERATIONS, Loaded, rewind
from flowstudio.projects.models import Change, Project
from flowstudio.projects.undoing import with_jobs_schemas

SUMMARY_LENGTH = 500


def past(project: Project, current: Loaded, span: slice) -> Iterator[tuple[Change, Flow, Flow]]:
    """Changes, newest first, each with the Flow before and after it."""
    changes = project.changes.filter(revision__lte=current.revision).select_related("author")
    after = None
    for change in changes.defer("operations").order_by("-revision")[span]:
        after = after or rewind(project, current, change.revision)
        before = perform(after, OPERATIONS.validate_python(change.inverse))
        yield change, before, after
        after = before


def revert(project: Project, user: User, revision: int) -> None:
    """Take back one change, and keep all later ones."""
    change = project.changes.filter(revision=revision).first() if revision < 2**62 else None
    if change is None:
        raise _unknown(revision)
    inverse = OPERATIONS.validate_python(change.inverse)

    def edit(current: Loaded) -> Flow:
        removed = {each.id for each in inverse if isinstance(each, Remove)}
        seen = with_jobs_schemas(project, rewind(project, current, revision), revision, removed)
        operations = [*_still_to_do(inverse, current.flow)]
        if not all(map(_only_moves, inverse)):
            operations = [*_keeping_later_places(operations, seen, current.flow)]
        elif moved := _moved_since(operations, seen, current.flow):
            raise Refused(f"Someone has moved {moved[0]} since.")
        if not operations:
            raise Refused("Nothing of it is left in the Flow.")
        if found := clash(operations, seen, current.flow):
            raise Refused(f"Someone has {found.what} since.", node=found.node)
        return perform(current.flow, operations)

    try:
        change_flow(
            project, user, f"Revert: {change.summary}"[:SUMMARY_LENGTH], edit, restoring=True
        )
    except Refused as error:
        message = f'Cannot revert "{change.summary}". {error.message}'
        raise Conflict(message, node=error.node) from None


def restore(project: Project, user: User, revision: int, base_revision: int | None) -> None:
    """Make the Flow what it was. `base_revision` is the newest that the user knows of."""

    def edit(current: Loaded) -> Flow:
        if revision > current.revision:
            raise _unknown(revision)
        if base_revision not in (None, current.revision):
            raise Conflict(
                "Nothing was changed: meanwhile, another tab or person edited the Flow. "
                "Look at the history again first."
            )
        return rewind(project, current, revision)

    if change_flow(project, user, f"Go back to revision {revision}", edit, restoring=True) is None:
        raise Refused(f"The Flow is already as it was at revision {revision}.")


def _unknown(revision: int) -> NotFound:
    return NotFound(f"The Flow has no revision {revision}.")


def _still_to_do(operations: list[Operation], flow: Flow) -> Iterator[Operation]:
    """Without what later changes have taken back already, or have deleted."""
    for each in operations:
        if isinstance(each, Add):
            if each.node.id not in flow.nodes:
                yield each
        elif isinstance(each, Remove):
            if each.id in flow.nodes:
                yield each
        else:
            owner = flow.nodes.get(each.id) if isinstance(each, Update) else flow.settings
            if owner and (fields := _differing(each.fields, owner)):
                yield each.but(fields=fields)


def _differing(fields: dict[str, Any], owner: Value) -> dict[str, Any]:
    now = owner.plain()
    return {key: value for key, value in fields.items() if canonical(value) != canonical(now[key])}


def _only_moves(operation: Operation) -> bool:
    return isinstance(operation, Update) and operation.fields.keys() == {"position"}


def _moved_since(operations: list[Operation], seen: Flow, current: Flow) -> list[str]:
    nodes = [current.nodes[each.id] for each in operations if isinstance(each, Update)]
    return [node.name for node in nodes if node.position != seen.nodes[node.id].position]


def _keeping_later_places(
    operations: list[Operation], seen: Flow, current: Flow
) -> Iterator[Operation]:
    """A node that an edit placed in passing stays, if it has moved since or had no place before."""
    for each in operations:
        if isinstance(each, Update) and (
            each.fields.get("position") is None or _moved_since([each], seen, current)
        ):
            if fields := {k: v for k, v in each.fields.items() if k != "position"}:
                yield each.but(fields=fields)
        else:
            yield each
