"""The one way in which a stored Flow changes."""

from collections.abc import Callable, Sequence
from typing import Literal

from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from flowstudio.accounts.models import User
from flowstudio.core.changes import (
    Add,
    Operation,
    Remove,
    Update,
    clash,
    operations_between,
    perform,
)
from flowstudio.core.errors import Broken, Conflict, Refused
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, ProjectSettings, Recipe
from flowstudio.core.partitions.periods import Clock
from flowstudio.core.planning.links import links_of
from flowstudio.core.validation import check_structure
from flowstudio.projects import events
from flowstudio.projects.flows import OPERATIONS, Loaded, load, rewind
from flowstudio.projects.models import Change, Project, StoredNode
from flowstudio.projects.schemas import with_first_schemas
from flowstudio.recipes import check_recipe, logic_of, settings_of, with_names_kept


def create_project(key: str, settings: ProjectSettings) -> Project:
    try:
        with transaction.atomic():
            return Project.objects.create(key=key, settings=settings.plain())
    except IntegrityError:
        raise Refused(f'There is a project "{key}" already.', field="key") from None


def delete_project(project: Project) -> None:
    with transaction.atomic():
        events.lock(project.pk).delete()
    project.store.remove()


def checked(flow: Flow, before: Flow | None = None, *, restoring: bool = False) -> Flow:
    """The Flow with every recipe's settings spelled out, or a refusal.

    When `restoring`, as an undo does, a recipe may come back as broken as it was.
    """
    check_structure(flow)
    same_variables = before is not None and before.settings is flow.settings
    known = before.recipes if before and same_variables else {}
    changed = [each for each in flow.recipes.values() if known.get(each.id) is not each]
    for recipe in changed:
        check_recipe(recipe, flow.settings.variables)
        if not restoring:
            _check_dimensions(flow, recipe, before)
    return flow.with_nodes(each.but(settings=settings_of(each).plain()) for each in changed)


def _check_dimensions(flow: Flow, recipe: Recipe, before: Flow | None) -> None:
    """An edit of the recipe must fit the dimensions. An edit of those may leave it broken."""

    def demands(flow: Flow, recipe: Recipe) -> object:
        logic = logic_of(flow, recipe)
        items = [each.item for each in recipe.inputs]
        return items, recipe.outputs, recipe.dependencies, logic.redispatch, logic.dimensions

    old = before.recipes.get(recipe.id) if before else None
    if before and old and demands(before, old) == demands(flow, recipe):
        return
    try:
        links_of(
            flow, recipe, logic_of(flow, recipe), Clock(flow.settings.timezone, timezone.now())
        )
    except Broken as error:
        message = f"Recipe {recipe.name}: {error.message}"
        raise Refused(message, node=recipe.id, field=error.field) from None


def change_flow(
    project: Project,
    author: User | None,
    summary: str,
    edit: Callable[[Loaded], Flow],
    status: Change.Status = Change.Status.DONE,
    *,
    restoring: bool = False,
) -> Change | None:
    """Store what `edit` makes of the Flow as one change, unless it changes nothing.

    Detecting a schema can take long, so no lock is held meanwhile: `edit` runs again if
    another change came first.
    """
    while True:
        current = load(project)
        edited = edit(current)
        touched = {
            key for key, node in edited.items.items() if current.flow.items.get(key) is not node
        }
        after = checked(edited, current.flow, restoring=restoring)
        after = with_first_schemas(project, after, sources=touched)
        with transaction.atomic():
            locked = events.lock(project.pk)
            if locked.revision == current.revision:
                change = _store(locked, author, summary, current.flow, after, status)
                if change:
                    _history(project, author, Change.Status.UNDONE).update(
                        status=Change.Status.FINAL
                    )
                return change


def make_change(
    project: Project,
    author: User | None,
    summary: str,
    operations: Sequence[Operation],
    base_revision: int | None = None,
) -> Change | None:
    """`base_revision` is the one that the author was looking at."""

    def edit(current: Loaded) -> Flow:
        if base_revision is not None and (
            found := clash(operations, rewind(project, current, base_revision), current.flow)
        ):
            raise Conflict(
                f"Nothing was saved: meanwhile, another tab or person {found.what}.",
                node=found.node,
            )
        return with_names_kept(current.flow, perform(current.flow, operations))

    return change_flow(project, author, summary, edit)


def declare_schemas(
    locked: Project, author: User | None, items: Sequence[Item], job: int | None = None
) -> None:
    """Along with the data that has them. No undo takes that back, so none takes these."""
    before = load(locked).flow
    after = with_first_schemas(locked, before.with_nodes(items), sources=())
    summary = f"Set the schema of {', '.join(each.name for each in items)}"
    _store(locked, author, summary, before, after, Change.Status.FINAL, job)


def with_jobs_schemas(project: Project, seen: Flow, revision: int, removed: set[str]) -> Flow:
    """That a dataset has been built does not keep anyone from taking back that they added it."""
    later = project.changes.filter(revision__gt=revision, job__isnull=False).order_by("revision")
    stored = later.values_list("operations", flat=True) if removed else ()
    operations = (each for change in stored for each in OPERATIONS.validate_python(change))
    known = removed & seen.nodes.keys()
    updates = [each for each in operations if isinstance(each, Update) and each.id in known]
    return perform(seen, updates) if updates else seen


def next_to(action: Literal["undo", "redo"], project: Project, user: User) -> Change | None:
    status = Change.Status.DONE if action == "undo" else Change.Status.UNDONE
    return _history(project, user, status).order_by("-status_since").first()


def step_history(action: Literal["undo", "redo"], project: Project, user: User) -> Change:
    """Undo or redo the user's last change. Gives that change."""
    problem = None
    with transaction.atomic():
        locked = events.lock(project.pk)
        change = next_to(action, project, user)
        if change is None:
            raise Refused(f"There is nothing to {action}.")
        current = load(project)
        stored = change.inverse if action == "undo" else change.operations
        operations = OPERATIONS.validate_python(stored)
        try:
            then = rewind(project, current, change.status_since)
            removed = {each.id for each in operations if isinstance(each, Remove)}
            seen = with_jobs_schemas(project, then, change.status_since, removed)
            if found := clash(operations, seen, current.flow):
                raise Refused(f"Someone has {found.what} since.")
            after = checked(perform(current.flow, operations), current.flow, restoring=True)
        except Refused as error:
            problem = error.message
            change.status = Change.Status.FINAL
        else:
            summary = f"{action.capitalize()}: {change.summary}"
            step = _store(locked, user, summary, current.flow, after, Change.Status.FINAL)
            if step and seen is not then:  # The way back brings those schemas along.
                setattr(change, "operations" if action == "undo" else "inverse", step.inverse)
            change.status = Change.Status.UNDONE if action == "undo" else Change.Status.DONE
            change.status_since = locked.revision
        change.save(update_fields=["status", "status_since", "operations", "inverse"])
    if problem:
        raise Conflict(f'Cannot {action} "{change.summary}", so it was skipped. {problem}')
    return change


def _history(project: Project, user: User | None, status: Change.Status) -> QuerySet[Change]:
    """A user's own changes, and those from the command line, which has no undo of its own."""
    return project.changes.filter(Q(author=user) | Q(author=None), status=status)


def _store(
    locked: Project,
    author: User | None,
    summary: str,
    before: Flow,
    after: Flow,
    status: Change.Status,
    job: int | None = None,
) -> Change | None:
    operations = operations_between(before, after)
    if not operations:
        return None
    locked.revision += 1
    locked.settings = after.settings.plain()
    locked.save(update_fields=["revision", "settings"])
    _store_nodes(locked, author, operations, after)
    events.announce(locked, {"type": "flow", "revision": locked.revision})
    return locked.changes.create(
        revision=locked.revision,
        author=author,
        summary=summary,
        operations=[each.plain() for each in operations],
        inverse=[each.plain() for each in operations_between(after, before)],
        status=status,
        status_since=locked.revision,
        job=job,
    )


def _store_nodes(
    project: Project, author: User | None, operations: Sequence[Operation], flow: Flow
) -> None:
    project.nodes.filter(node__in=[op.id for op in operations if isinstance(op, Remove)]).delete()
    updates = [each for each in operations if isinstance(each, Update)]
    moved = [each.id for each in updates if each.fields.keys() == {"position"}]
    edited = [each.id for each in updates if each.fields.keys() != {"position"}]
    edited += [each.node.id for each in operations if isinstance(each, Add)]
    now = timezone.now()
    for keys, fields in ((moved, ["data"]), (edited, ["data", "edited_by", "edited_at"])):
        rows = [
            StoredNode(
                project=project,
                node=key,
                data=flow.nodes[key].plain(),
                edited_by=author,
                edited_at=now,
            )
            for key in keys
        ]
        StoredNode.objects.bulk_create(
            rows, update_conflicts=True, unique_fields=["project", "node"], update_fields=fields
        )
