"""The renames that a propagation offers, and the replacements for a broken recipe."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from flowstudio.core.errors import Broken
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.propagation.choices import Answer
from flowstudio.core.propagation.guessing import likely_renames
from flowstudio.core.propagation.outlook import RenameOffer, Replacement, Unpaired
from flowstudio.core.propagation.renaming import rename_downstream, under_old_names, with_lost
from flowstudio.core.propagation.walk import Walk
from flowstudio.core.schema import Schema, renames_between

_TRIED_ONE_BY_ONE = 3
"""Each trial rewrites all that lies downstream, so more renames in one dataset share one."""


def offers_of(walk: Walk) -> list[RenameOffer]:
    """Each where the new name first appears, and again behind code, which no rename passes."""
    flow = walk.renaming.flow
    answers = [each for each in walk.choices.answers if each.item in flow.items]
    offers = [_answered(walk, each) for each in answers]
    lost: dict[str, set[str]] = {}  # By item: the old names asked about, there or upstream.
    for each in answers:
        lost.setdefault(each.item, set()).add(each.before)
    troubled = _troubled(walk)
    for item in _visited(walk):
        parent = flow.parents.get(item.id)
        asked = lost.setdefault(item.id, set())
        if parent and not walk.known.is_opaque(parent):
            asked.update(*(lost.get(each.item, ()) for each in parent.inputs))
        declared, drafted = item.columns or (), walk.draft.items[item.id].columns or ()
        found = [*_pairs(walk, item, declared, drafted)] if declared is not drafted else []
        pending = {old for old, _, _ in found}
        if item.id in troubled:
            names = {each.name for each in declared}
            past = _pairs(walk, item, walk.known.earlier(item.id), declared)
            found += [each for each in past if each[0] not in names]
        found = [each for each in found if each[0] not in asked]
        asked.update(old for old, _, _ in found)
        offers += _tried(walk, item, found, pending)
    return offers


def unpaired_in(walk: Walk) -> list[Unpaired]:
    """The datasets that lose a column and gain another, or did so while something is left to do."""
    troubled, found = _troubled(walk), []
    new: dict[str, set[str]] = {}
    for item in _visited(walk):
        now = walk.draft.items[item.id].columns or ()
        names, befores = {each.name for each in now}, [item.columns or ()]
        if item.id in troubled:
            befores.append(walk.known.earlier(item.id))
        lost: list[str] = []
        new[item.id] = set()
        for before in (each for each in befores if each and each is not now):
            had = [each.name for each in before]
            lost += [name for name in had if name not in names]
            new[item.id] |= names.difference(had)
        if not (lost and new[item.id]):
            continue
        paired = {old: to for each in befores for old, to in renames_between(each, now).items()}
        paired |= {
            a.before: a.after for a in walk.choices.answers if a.item == item.id and a.confirmed
        }
        own = new[item.id] - {*paired.values()}
        if (parent := walk.draft.parents.get(item.id)) and not walk.known.is_opaque(parent):
            own = own.difference(*(new.get(each.item, ()) for each in parent.inputs))
        if own and (left := tuple(dict.fromkeys(each for each in lost if each not in paired))):
            gained = tuple(each.name for each in now if each.name in own)
            found.append(Unpaired(item_id=item.id, lost=left, gained=gained))
    return found


def _visited(walk: Walk) -> Iterator[Item]:
    flow = walk.renaming.flow
    if isinstance(walk.start, Item):
        yield flow.items[walk.start.id]
    for key in walk.visits:
        yield from flow.outputs(flow.recipes[key])


def _troubled(walk: Walk) -> set[str]:
    """The items with something left to do downstream."""
    found: set[str] = set()
    for key, visit in reversed(walk.visits.items()):
        recipe = walk.draft.recipes[key]
        drafted = (walk.draft.items[k] is not walk.renaming.flow.items[k] for k in recipe.outputs)
        if visit.halt or any(drafted) or not found.isdisjoint(recipe.outputs):
            found.update(each.item for each in recipe.inputs)
    return found


def _pairs(
    walk: Walk, item: Item, before: Schema, after: Schema
) -> Iterator[tuple[str, str, bool]]:
    """Old and new names, and whether that is certain."""
    old, new = [each.name for each in before], [each.name for each in after]
    parent = walk.draft.parents.get(item.id)
    said = walk.known.own_renames(parent) if parent and before else {}
    certain = {
        one: other
        for one, other in said.items()
        if one in old and other in new
        if (one not in new and other not in old) or old.index(one) == new.index(other)
    }
    gone = {*old} - {*new}
    if gone:
        certain |= {k: v for k, v in renames_between(before, after).items() if k in gone}
    yield from ((one, other, True) for one, other in certain.items() if one != other)
    if gone - certain.keys():
        rest = tuple(each for each in before if each.name not in certain)
        unclaimed = tuple(each for each in after if each.name not in certain.values())
        yield from ((one, other, False) for one, other in likely_renames(rest, unclaimed).items())


def _tried(
    walk: Walk, item: Item, found: list[tuple[str, str, bool]], pending: set[str]
) -> Iterator[RenameOffer]:
    """One that the dataset has been through already is offered only while it would do something."""
    flow, olds = walk.renaming.flow, {old for old, _, _ in found}
    apart = len(found) <= _TRIED_ONE_BY_ONE and olds.isdisjoint(new for _, new, _ in found)
    for batch in [[each] for each in found] if apart else [found]:
        trial = rename_downstream(flow, walk.known, {item.id: {old: new for old, new, _ in batch}})
        behind = (each for key, each in flow.items.items() if trial.flow.items[key] is not each)
        still_there = {column.name for each in behind for column in each.columns or ()}
        for old, new, certain in batch:
            if old in pending or old in still_there or trial.rewritten or trial.remarks:
                yield RenameOffer(
                    item=item.name,
                    item_id=item.id,
                    before=old,
                    after=new,
                    certain=certain,
                    answer=None,
                    rewrites=tuple(trial.rewritten),
                )


def _answered(walk: Walk, answer: Answer) -> RenameOffer:
    confirmed = "confirmed" if answer.revision is None else "applied"
    return RenameOffer(
        item=walk.stored.items[answer.item].name,
        item_id=answer.item,
        before=answer.before,
        after=answer.after,
        certain=answer.certain,
        answer=confirmed if answer.confirmed else "declined",
        rewrites=answer.rewrites,
    )


def missing_column(walk: Walk, recipe: Recipe, error: Broken) -> str | None:
    """The lost column of an input that the error names."""
    for item in walk.draft.inputs(recipe):
        present = {each.name for each in item.columns or ()}
        for column in _former(walk, item):
            if (
                column.name not in present
                and f'"{column.name}"'.casefold() in error.message.casefold()
            ):
                return column.name
    named = re.search(r'no column "(.+?)"[. ]', error.message)
    return named[1] if named else None


def _former(walk: Walk, item: Item) -> Schema:
    return with_lost(walk.stored.items[item.id].columns or (), walk.known.earlier(item.id), {})


def mended(walk: Walk, recipe: Recipe, column: str) -> tuple[Replacement, Recipe] | None:
    """The recipe with a likely replacement for a column, if it then works."""
    declined = {(each.before, each.after) for each in walk.choices.answers if not each.confirmed}
    for item in walk.draft.inputs(recipe):
        columns = item.columns or ()
        earlier = (walk.stored.items[item.id].columns or (), walk.known.earlier(item.id))
        guesses = [likely_renames(each, columns).get(column) for each in earlier]
        guesses += get_close_matches(column, [each.name for each in columns], n=1, cutoff=0.7)
        for guess in dict.fromkeys(each for each in guesses if each):
            old, renames = under_old_names(columns, {column: guess}, ())
            if (column, guess) in declined or old is columns or not renames:
                continue
            past = walk.draft.with_nodes([*walk.draft.inputs(recipe), item.but(columns=old)])
            rewrite = walk.known.rewritten(past, recipe, {item.id: renames})
            if not isinstance(rewrite, Broken) and rewrite.recipe.settings != recipe.settings:
                return Replacement(item_id=item.id, before=column, after=guess), rewrite.recipe
    return None
