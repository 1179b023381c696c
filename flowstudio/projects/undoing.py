"""Undo and redo: a user's last change, or all changes of one propagation, as one step."""

from collections.abc import Sequence
from itertools import groupby
from typing import Literal

from django.db import transaction

from flowstudio.accounts.models import User
from flowstudio.core.changes import (
    Remove,
    Update,
    clash,
    keeping_places,
    moving,
    only_moves,
    perform,
)
from flowstudio.core.errors import Conflict, Refused
from flowstudio.core.flow import Flow
from flowstudio.projects import events
from flowstudio.projects.conflicts import told
from flowstudio.projects.editing import checked, store_change, undo_history
from flowstudio.projects.flows import OPERATIONS, Loaded, load, rewind
from flowstudio.projects.models import Change, Project
from flowstudio.projects.python_permission import filling_gaps

Action = Literal["undo", "redo"]
_DUE = {"undo": Change.Status.DONE, "redo": Change.Status.UNDONE}


def with_jobs_schemas(project: Project, seen: Flow, revision: int, removed: set[str]) -> Flow:
    """That a dataset has been built does not keep anyone from taking back that they added it."""
    later = project.changes.filter(revision__gt=revision, job__isnull=False).order_by("revision")
    stored = later.values_list("operations", flat=True) if removed else ()
    operations = (each for change in stored for each in OPERATIONS.validate_python(change))
    known = removed & seen.nodes.keys()
    updates = [each for each in operations if isinstance(each, Update) and each.id in known]
    return perform(seen, updates) if updates else seen


def next_to(action: Action, project: Project, user: User) -> Change | None:
    """Of a group: the first, whose summary tells what it was for."""
    due = undo_history(project, user, _DUE[action]).defer("operations", "inverse")
    last = due.order_by("-status_since").first()
    return due.filter(group=last.group).earliest("revision") if last and last.group else last


def step_history(
    action: Action, project: Project, user: User, revision: int | None = None
) -> Change:
    """Undo or redo the user's last change. Gives that change.

    One from the command line may be anybody's, so it is taken only if `revision` names it.
    """
    with transaction.atomic():
        locked = events.lock(project.pk)
        change = next_to(action, project, user)
        if change is None:
            raise Refused(f"There is nothing to {action}.")
        if revision not in (None, change.revision):
            message = f'Nothing was changed: the next change to {action} is "{change.summary}".'
            raise Conflict(message, field="revision")
        if revision is None and change.author_id is None:
            raise Conflict(
                f'Nothing was changed: the next change to {action}, "{change.summary}", came from '
                f"the command line. It is revision {change.revision}, and has to be confirmed.",
                field="revision",
            )
        steps = _steps(action, project, change.group) if change.group else [[change]]
        try:
            _take(action, locked, user, change.summary, steps)
        except Refused as error:
            problem = error.message
            project.changes.filter(pk__in=[c.pk for c in steps[0]]).update(
                status=Change.Status.FINAL
            )
        else:
            return change
    raise Conflict(f'Cannot {action} "{change.summary}", so it was skipped. {problem}')


def undo_group(project: Project, user: User, group: int, *, with_edits: bool = False) -> None:
    """All of it or nothing. The user's later edits stay, unless they are in its way and may go."""
    with transaction.atomic():
        locked = events.lock(project.pk)
        if not (steps := _steps("undo", project, group)):
            raise Refused("There is nothing to undo.")
        summary = steps[-1][-1].summary
        try:
            _take("undo", locked, user, summary, steps, whole=True)
        except Refused as error:
            try:
                edits = _back_through(project, user, group)
            except Refused:
                raise Conflict(f'Cannot undo "{summary}". {error.message}') from None
            if not with_edits:  # Raising rolls that trial back.
                named = ", ".join(f'"{each}"' for each in dict.fromkeys(reversed(edits)))
                message = f"It can be undone only together with your edits since: {named}."
                raise Conflict(message, field="with_edits") from None


def _back_through(project: Project, user: User, group: int) -> list[str]:
    """Undo step by step, so that redo retraces it. Gives the summaries of the other changes."""
    edits = []
    while project.changes.filter(group=group, status=Change.Status.DONE).exists():
        if (change := step_history("undo", project, user)).group != group:
            edits.append(change.summary)
    return edits


def _steps(action: Action, project: Project, group: int) -> list[list[Change]]:
    """In the order to take them. Those that got their status together stay together."""
    due = project.changes.filter(group=group, status=_DUE[action])
    ordered = due.order_by("-status_since", "-revision" if action == "undo" else "revision")
    steps = [[*same] for _, same in groupby(ordered, lambda each: each.status_since)]
    return steps if action == "undo" else steps[:1]


def _is_own(action: Action, locked: Project, user: User | None, changes: list[Change]) -> bool:
    """Whether Python that this brings back is Python that the user took out, and did not write."""
    if action == "redo" and any(each.author_id for each in changes):
        return False
    reversed_steps = locked.changes.filter(revision__in=[each.status_since for each in changes])
    return not reversed_steps.exclude(author=user).exists()


def _moved_since(action: Action, changes: Sequence[Change], flow: Flow) -> list[str]:
    """The nodes that are no longer where these changes, or their undoing, put them."""
    stored = (each.operations if action == "undo" else each.inverse for each in changes)
    done = (one for each in stored for one in OPERATIONS.validate_python(each))
    return [
        each.id
        for each in done
        if isinstance(each, Update) and "position" in each.fields and each.id in flow.nodes
        if flow.nodes[each.id].plain()["position"] != each.fields["position"]
    ]


def _take(
    action: Action,
    locked: Project,
    user: User | None,
    summary: str,
    steps: Sequence[Sequence[Change]],
    *,
    whole: bool = False,
) -> None:
    """Unless `whole`, it stops short of a step that another edit has built on."""
    then = current = load(locked)
    after, carries_schemas = current.flow, False
    taken: list[Change] = []
    for changes in steps:
        stored = (each.inverse if action == "undo" else each.operations for each in changes)
        operations = [one for each in stored for one in OPERATIONS.validate_python(each)]
        since = changes[0].status_since
        then = Loaded(rewind(locked, then, since), since)
        removed = {each.id for each in operations if isinstance(each, Remove)}
        seen = with_jobs_schemas(locked, then.flow, since, removed)
        found = clash(operations, seen, after)
        if not found and (moved := _moved_since(action, changes, after)):
            if all(map(only_moves, operations)):
                found = moving(after.nodes[moved[0]])
            operations = [*keeping_places(operations, set(moved))]
        if found:
            if taken and not whole:
                break
            raise Refused(f"Since then, {told(found, locked, since, user)}.")
        after, carries_schemas = perform(after, operations), seen is not then.flow
        taken += changes
    after = checked(after, current.flow, restoring=True)
    said = f"{action.capitalize()}: {summary}"
    vouched = filling_gaps(current.flow, after) if _is_own(action, locked, user, taken) else ()
    step = store_change(
        locked, user, said, current.flow, after, Change.Status.FINAL, vouched=vouched
    )
    fields: dict[str, object] = {"status": _DUE["redo" if action == "undo" else "undo"]}
    if step and carries_schemas:  # The way back brings those schemas along.
        fields["operations" if action == "undo" else "inverse"] = step.inverse
    rows = locked.changes.filter(pk__in=[each.pk for each in taken])
    rows.update(status_since=locked.revision, **fields)
