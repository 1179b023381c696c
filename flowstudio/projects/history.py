"""Reading a Flow's past changes, and taking them back by new ones."""

from collections.abc import Iterator
from typing import Any

from flowstudio.accounts.models import User
from flowstudio.core.changes import (
    Add,
    Operation,
    Remove,
    Update,
    clash,
    keeping_places,
    moving,
    only_moves,
    perform,
)
from flowstudio.core.errors import Conflict, NotFound, Refused
from flowstudio.core.flow import Flow
from flowstudio.core.values import Value, canonical
from flowstudio.projects.conflicts import maker_of, told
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
        moved, found = _moved_since(operations, seen, current.flow), None
        if not all(map(only_moves, inverse)):
            operations = [*keeping_places(operations, set(moved))]
        elif moved:
            found = moving(current.flow.nodes[moved[0]])
        if not operations:
            raise Refused("Nothing of it is left in the Flow.")
        if found := found or clash(operations, seen, current.flow):
            raise Refused(f"Since then, {told(found, project, revision, user)}.", node=found.node)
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
            last = project.changes.filter(revision=current.revision).first()
            raise Conflict(
                f"Nothing was changed: meanwhile, {maker_of(last, user) if last else 'someone'} "
                "edited the Flow. Look at the history again first."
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


def _moved_since(operations: list[Operation], seen: Flow, current: Flow) -> list[str]:
    keys = [each.id for each in operations if isinstance(each, Update) and each.id in seen.nodes]
    return [key for key in keys if current.nodes[key].position != seen.nodes[key].position]
