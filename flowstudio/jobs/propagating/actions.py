"""What a user does to a propagation."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Literal

from flowstudio.accounts.models import User
from flowstudio.core.errors import Conflict, Refused, suggestion
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.propagation.choices import Answer, Choices, Mark, PropagationOptions
from flowstudio.core.propagation.offers import mended, missing_column, offers_of
from flowstudio.core.propagation.outlook import ColumnRenaming, Decision
from flowstudio.core.propagation.renaming import rename_downstream
from flowstudio.core.propagation.walk import Walk, recipes_from
from flowstudio.jobs import transitions
from flowstudio.jobs.models import Propagation
from flowstudio.jobs.propagating.driving import advance, store_updates
from flowstudio.jobs.propagating.state import Overtaken, Run, choices_of, save, start_of, walk_of
from flowstudio.projects.flows import load
from flowstudio.projects.models import Project
from flowstudio.projects.undoing import undo_group


def draft(
    project: Project,
    author: User | None,
    node: str,
    options: PropagationOptions,
    renames: Sequence[ColumnRenaming] = (),
) -> Propagation:
    """Not saved, as a dry run leaves it."""
    flow, revision = load(project)
    start = flow.find(node)
    recipes_from(flow, start)
    choices = Choices(options=options).plain()
    row = Propagation(
        project=project, author=author, node=start.id, since=revision, choices=choices
    )
    for each in renames:
        row.choices = _answered(walk_of(row, flow), each, "confirmed").plain()
    return row


def begin(row: Propagation) -> Propagation:
    """A user has one at a time."""
    earlier = row.project.propagations.filter(author=row.author).exclude(state="closed")
    for each in earlier if row.author else ():
        stop(each, Propagation.State.CLOSED)
    row.save()
    return row


def set_options(row: Propagation, options: PropagationOptions) -> None:
    _check_open(row)
    choices = choices_of(row)
    outcomes = {} if options.partitions != choices.options.partitions else choices.outcomes
    save(row, choices=choices.but(options=options, outcomes=outcomes))


def decide(row: Propagation, reference: str, decision: Decision | None) -> None:
    _check_open(row)
    flow = load(row.project).flow
    recipe = _own_recipe(row, flow, reference)
    walk = walk_of(row, flow, [recipe.id])
    decisions = {key: each for key, each in walk.choices.decisions.items() if key != recipe.id}
    if decision:
        decisions[recipe.id] = Mark(stamp=walk.visits[recipe.id].stamp, what=decision)
    save(row, choices=walk.choices.but(decisions=decisions))


def answer_rename(
    row: Propagation, pair: ColumnRenaming, answer: Literal["confirmed", "declined"] | None
) -> None:
    _check_open(row)
    save(row, choices=_answered(walk_of(row, load(row.project).flow), pair, answer))


def _answered(walk: Walk, pair: ColumnRenaming, answer: str | None) -> Choices:
    item = walk.stored.find_dataset(pair.item)
    same = (item.id, pair.before, pair.after)
    given = next((a for a in walk.choices.answers if (a.item, a.before, a.after) == same), None)
    if given and given.revision is not None:
        raise Refused("This rename is applied. Undo the propagation to take it back.")
    others = tuple(each for each in walk.choices.answers if each is not given)
    if answer is None:
        return walk.choices.but(answers=others)
    known = next((o for o in offers_of(walk) if (o.item_id, o.before, o.after) == same), None)
    if known is None:
        _check_pair(walk, item, pair)
    confirmed = answer == "confirmed"
    for each in others if confirmed else ():
        clashes = each.before == pair.before or each.after == pair.after
        if each.item == item.id and each.confirmed and clashes:
            raise Refused(f"The rename of {each.before} to {each.after} is confirmed already.")
    origin = {item.id: {pair.before: pair.after}}
    new = Answer(
        item=item.id,
        before=pair.before,
        after=pair.after,
        confirmed=confirmed,
        certain=bool(known and known.certain),
        rewrites=known.rewrites
        if known
        else tuple(rename_downstream(walk.renaming.flow, walk.known, origin).rewritten),
    )
    return walk.choices.but(answers=(*others, new))


def _check_pair(walk: Walk, item: Item, pair: ColumnRenaming) -> None:
    """For one that is not offered."""
    parent = walk.stored.parents.get(item.id)
    if item.id != walk.start.id and not (parent and parent.id in walk.visits):
        raise Refused(f"The propagation does not reach {item.name}.", field="item")
    names = [each.name for each in walk.draft.items[item.id].columns or ()]
    had = [each.name for each in (*(item.columns or ()), *walk.known.earlier(item.id))]
    if pair.after not in names:
        hint = suggestion(pair.after, names)
        raise Refused(f'{item.name} gets no column "{pair.after}".{hint}', field="after")
    if pair.before in names:
        raise Refused(f'{item.name} still has the column "{pair.before}".', field="before")
    if pair.before not in had:
        hint = suggestion(pair.before, {*had} - {*names})
        raise Refused(f'{item.name} has not lost a column "{pair.before}".{hint}', field="before")
    if {pair.before, pair.after} <= {each.name for each in item.columns or ()}:
        raise Refused(f'{item.name} has a column "{pair.after}" already.', field="after")


def accept(
    row: Propagation, nodes: Collection[str] = (), *, build: bool = False, effect: str | None = None
) -> None:
    """Does all that it can at once. What needs a job goes on when that has ended."""
    _check_open(row)
    flow, revision = load(row.project)
    only = None
    if nodes:
        source = flow.items.get(row.node)
        only = tuple(_own_recipe(row, flow, n).id for n in nodes if flow.find(n) is not source)
    if only is not None and build:
        raise Refused("To build afterwards, accept all.", field="build")
    if effect is not None and effect != walk_of(row, flow).effect():
        raise Conflict("Nothing was changed: the Flow or its files have changed. Look again first.")
    choices = choices_of(row)
    row.choices = choices.but(
        decisions={key: each for key, each in choices.decisions.items() if key not in (only or ())},
        outcomes={
            key: each
            for key, each in choices.outcomes.items()
            if each.what in ("built", "refreshed") or (only is not None and key not in only)
        },
    ).plain()
    run = Run(only=only, build=build, revision=revision)
    store_updates(row, only, state=Propagation.State.RUNNING, run=run, message="", awaited=None)
    advance(row)


def replace_column(row: Propagation, reference: str) -> None:
    _check_open(row)
    recipe = _own_recipe(row, load(row.project).flow, reference)

    def mend(walk: Walk) -> list[Recipe]:
        broken, visit = walk.draft.recipes[recipe.id], walk.visits.get(recipe.id)
        column = missing_column(walk, broken, visit.error) if visit and visit.error else None
        if not (found := column and mended(walk, broken, column)):
            raise Refused(f"There is no replacement to suggest for {recipe.name}.", node=recipe.id)
        return [found[1]]

    store_updates(row, [recipe.id], more=mend)


def stop(row: Propagation, state: Propagation.State = Propagation.State.OPEN, by: str = "") -> None:
    by = by or (row.author.username if row.author else "the command line")
    while row.state not in (state, Propagation.State.CLOSED):
        job = row.awaited
        with suppress(Overtaken):
            save(row, state=state, awaited=None, message="It was stopped." if job else row.message)
            if job:
                transitions.abort(job, by)
        row.refresh_from_db()


def undo(row: Propagation, user: User, *, with_edits: bool) -> None:
    stop(row)
    undo_group(row.project, user, row.pk, with_edits=with_edits)
    save(row, message="", run=Run())


def _check_open(row: Propagation) -> None:
    if row.state == Propagation.State.RUNNING:
        raise Conflict("The propagation is running. Wait for it, or stop it.")
    if row.state == Propagation.State.CLOSED:
        raise Conflict("The propagation is closed. Start another.")


def _own_recipe(row: Propagation, flow: Flow, reference: str) -> Recipe:
    node = flow.find(reference)
    for recipe in recipes_from(flow, start_of(row, flow)):
        if recipe is node:
            return recipe
    raise Refused(f"{node.name} is not among the recipes of this propagation.", node=node.id)
