"""The one way in which a stored Flow changes."""

from collections.abc import Callable, Collection, Sequence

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
from flowstudio.core.scenarios.specs import check_edited_specs
from flowstudio.core.validation import check_structure
from flowstudio.engines.spark.fitness import check_engines
from flowstudio.projects import events
from flowstudio.projects.conflicts import told
from flowstudio.projects.flows import Loaded, load, rewind
from flowstudio.projects.foldability import check_foldable, check_stable
from flowstudio.projects.models import Change, Project, StoredNode
from flowstudio.projects.python_permission import check_stored
from flowstudio.projects.scenario_formulas import check_scenario_formulas
from flowstudio.projects.schemas import with_first_schemas
from flowstudio.recipes import check_recipe, logic_of, settings_of, with_names_kept


class KeyTaken(Refused):
    def __init__(self, key: str) -> None:
        super().__init__(f'There is a project "{key}" already. Choose another key.', field="key")


def create_project(key: str, settings: ProjectSettings, owner: User | None = None) -> Project:
    return save_new(Project(key=key, settings=settings.plain()), owner)


def save_new(project: Project, owner: User | None) -> Project:
    try:
        with transaction.atomic():
            project.save()
            if owner:
                project.members.create(user=owner, role="owner")
    except IntegrityError:
        raise KeyTaken(project.key) from None
    return project


def delete_project(project: Project) -> None:
    with transaction.atomic():
        events.lock(project.pk).delete()
        project.store.mark_disposable()
    project.store.remove()


def checked(flow: Flow, before: Flow | None = None, *, restoring: bool = False) -> Flow:
    """The Flow with every recipe's settings spelled out, or a refusal.

    When `restoring`, as an undo does, a recipe may come back as broken as it was.
    """
    check_structure(flow)
    check_scenario_formulas(flow)
    if not restoring:
        check_edited_specs(flow, before)
    same_variables = before is not None and before.settings is flow.settings
    known = before.recipes if before and same_variables else {}
    changed = [each for each in flow.recipes.values() if known.get(each.id) is not each]
    for recipe in changed:
        check_recipe(recipe, flow.settings.variables)
        if not restoring:
            _check_dimensions(flow, recipe, before)
    check_foldable(flow, before)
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
    group: int | None = None,
    scenario: str = "",
    along: Callable[[Change | None], None] | None = None,
) -> Change | None:
    """Store what `edit` makes of the Flow as one change, unless it changes nothing.

    Detecting a schema can take long, so no lock is held meanwhile: `edit` runs again if
    another change came first. `along` is called in the transaction that stores the change.
    """
    while True:
        current = load(project)
        edited = edit(current)
        touched = {
            key for key, node in edited.items.items() if current.flow.items.get(key) is not node
        }
        after = checked(edited, current.flow, restoring=restoring)
        after = with_first_schemas(project, after, sources=touched)
        check_stable(project.sandbox, after, current.flow)
        if not restoring and group is None:  # An undo or a propagation may leave a recipe broken.
            check_engines(project.sandbox, after, current.flow)
        with transaction.atomic():
            locked = events.lock(project.pk)
            if locked.revision == current.revision:
                change = store_change(
                    locked, author, summary, current.flow, after, status, None, group, scenario
                )
                if change and status == Change.Status.DONE and not scenario:
                    undo_history(project, author, Change.Status.UNDONE).update(
                        status=Change.Status.FINAL
                    )
                if along:
                    along(change)
                return change


def make_change(
    project: Project,
    author: User | None,
    summary: str,
    operations: Sequence[Operation],
    base_revision: int | None = None,
    scenario: str = "",
) -> Change | None:
    """`base_revision` is the one that the author was looking at."""

    def edit(current: Loaded) -> Flow:
        if base_revision is not None and (
            found := clash(operations, rewind(project, current, base_revision), current.flow)
        ):
            what = told(found, project, base_revision, author)
            raise Conflict(f"Nothing was saved: meanwhile, {what}.", node=found.node)
        return with_names_kept(current.flow, perform(current.flow, operations))

    return change_flow(project, author, summary, edit, scenario=scenario)


def declare_schemas(
    locked: Project,
    author: User | None,
    items: Sequence[Item],
    job: int | None = None,
    group: int | None = None,
    scenario: str = "",
) -> None:
    """Along with the data that has them. No undo takes that back, so only a group's takes these."""
    before = load(locked).flow
    after = with_first_schemas(locked, before.with_nodes(items), sources=())
    summary = f"Set the schema of {', '.join(each.name for each in items)}"
    status = Change.Status.FINAL if group is None else Change.Status.DONE
    store_change(locked, author, summary, before, after, status, job, group, scenario)


def undo_history(project: Project, user: User | None, status: Change.Status) -> QuerySet[Change]:
    """A user's own changes, and those from the command line, which has no undo of its own.

    What a scenario's run changed is nobody's last edit, whoever started it.
    """
    return project.changes.filter(Q(author=user) | Q(author=None), status=status, scenario="")


def store_change(
    locked: Project,
    author: User | None,
    summary: str,
    before: Flow,
    after: Flow,
    status: Change.Status,
    job: int | None = None,
    group: int | None = None,
    scenario: str = "",
    *,
    vouched: Collection[str] = (),
) -> Change | None:
    """Every change passes here, so here it is held to its author's permission to write Python."""
    operations = operations_between(before, after)
    if not operations:
        return None
    check_stored(author, before, after, vouched)
    locked.revision += 1
    locked.settings = after.settings.plain()
    locked.save(update_fields=["revision", "settings"])
    _store_nodes(locked, author, scenario, operations, after)
    events.flow_changed.send(Project, locked=locked, before=before, after=after)
    events.announce(locked, {"type": "flow", "revision": locked.revision})
    return locked.changes.create(
        revision=locked.revision,
        author=author,
        scenario=scenario,
        summary=summary,
        operations=[each.plain() for each in operations],
        inverse=[each.plain() for each in operations_between(after, before)],
        status=status,
        status_since=locked.revision,
        job=job,
        group=group,
    )


def _store_nodes(
    project: Project,
    author: User | None,
    scenario: str,
    operations: Sequence[Operation],
    flow: Flow,
) -> None:
    project.nodes.filter(node__in=[op.id for op in operations if isinstance(op, Remove)]).delete()
    updates = [each for each in operations if isinstance(each, Update)]
    moved = [each.id for each in updates if each.fields.keys() == {"position"}]
    edited = [each.id for each in updates if each.fields.keys() != {"position"}]
    edited += [each.node.id for each in operations if isinstance(each, Add)]
    now = timezone.now()
    last_edit = ["edited_by", "edited_by_scenario", "edited_at"]
    for keys, fields in ((moved, ["data"]), (edited, ["data", *last_edit])):
        rows = [
            StoredNode(
                project=project,
                node=key,
                data=flow.nodes[key].plain(),
                edited_by=author,
                edited_by_scenario=scenario,
                edited_at=now,
            )
            for key in keys
        ]
        StoredNode.objects.bulk_create(
            rows, update_conflicts=True, unique_fields=["project", "node"], update_fields=fields
        )
