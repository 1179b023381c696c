"""Loading and saving a propagation's row."""

from collections.abc import Callable, Collection

from django.db import transaction
from django.utils import timezone

from flowstudio.accounts.models import User
from flowstudio.core.errors import Conflict, NotFound
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.propagation.choices import Choices, Done
from flowstudio.core.propagation.walk import Need, Walk
from flowstudio.core.schema import Column, Schema
from flowstudio.core.values import Value
from flowstudio.jobs.models import Propagation, scenario_of
from flowstudio.jobs.propagating.knowing import StoredKnowledge
from flowstudio.projects import events
from flowstudio.projects.editing import change_flow
from flowstudio.projects.flows import Loaded, load
from flowstudio.projects.models import Change, Project


class Run(Value):
    """One acceptance, which may take several jobs."""

    only: tuple[str, ...] | None = None
    build: bool = False
    revision: int = 0
    """That of the Flow when it began. An undo after it ends the run."""
    needs: tuple[Need, ...] = ()
    """What the awaited job is for. Without any, it builds the final items."""
    built: bool = False


class Overtaken(Conflict):
    def __init__(self) -> None:
        super().__init__("The propagation has moved on meanwhile. Look at it again.")


def find_propagation(project: Project, user: User | None, number: int) -> Propagation:
    rows = project.propagations.filter(author=user).select_related("project", "author", "awaited")
    if number < 2**62 and (row := rows.filter(pk=number).first()):
        return row
    raise NotFound(f"You have no propagation {number} in this project.")


def save(row: Propagation, **fields: object) -> None:
    """Raises `Overtaken` if another save came first."""
    plain = {key: each.plain() if isinstance(each, Value) else each for key, each in fields.items()}
    plain |= {"turn": row.turn + 1, "sent_at": None if plain.get("awaited") else timezone.now()}
    with transaction.atomic():
        locked = events.lock(row.project_id)
        if not Propagation.objects.filter(pk=row.pk, turn=row.turn).update(**plain):
            raise Overtaken
        events.announce(locked, {"type": "propagation", "propagation": row.pk})
    for name, value in plain.items():
        setattr(row, name, value)


def start_of(row: Propagation, flow: Flow) -> Item | Recipe:
    if start := flow.items.get(row.node) or flow.recipes.get(row.node):
        return start
    raise NotFound("What this propagation starts from has been deleted.")


def store(
    row: Propagation, edit: Callable[[Loaded], Flow], along: Callable[[Change | None], None]
) -> Change | None:
    summary = f"Propagate schema from {start_of(row, load(row.project).flow).name}"
    scenario = scenario_of(row.scenario_run)
    return change_flow(
        row.project, row.author, summary, edit, group=row.pk, scenario=scenario, along=along
    )


def done_by(row: Propagation) -> Done:
    changes = row.project.changes.filter(group=row.pk or 0, status=Change.Status.DONE)
    schemas: dict[str, Schema] = {}
    recipes, revisions = set(), set()
    for revision, inverse in changes.order_by("revision").values_list("revision", "inverse"):
        revisions.add(revision)
        for each in inverse:
            if "schema" in (fields := each.get("fields", {})) and each["id"] not in schemas:
                schemas[each["id"]] = tuple(map(Column.model_validate, fields["schema"] or ()))
            elif "settings" in fields:
                recipes.add(each["id"])
    return Done(schemas, frozenset(recipes), frozenset(revisions))


def is_undone(row: Propagation, run: Run) -> bool:
    """Whether any of its changes was taken back after that run began."""
    later = row.project.changes.filter(group=row.pk or 0, status_since__gt=run.revision)
    return later.exclude(status=Change.Status.DONE).exists()


def choices_of(row: Propagation) -> Choices:
    """A rename that was undone is offered again, and what was remarked on it is void."""
    choices = Choices(**row.choices)
    applied = [each.revision for each in choices.answers if each.revision]
    undone = row.project.changes.filter(revision__in=applied).exclude(status=Change.Status.DONE)
    lapsed = {*undone.values_list("revision", flat=True)}
    answers = tuple(each for each in choices.answers if each.revision not in lapsed)
    standing = any(each.revision is not None for each in answers)
    return choices.but(answers=answers, remarks=choices.remarks if standing else {})


def walk_of(row: Propagation, flow: Flow, only: Collection[str] | None = None) -> Walk:
    choices = choices_of(row)
    known = StoredKnowledge(row.project, flow, choices.options.partitions, row.as_of)
    return Walk(flow, known, start_of(row, flow), choices, only)
