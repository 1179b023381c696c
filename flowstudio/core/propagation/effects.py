"""Telling what a walk found, together with what the propagation has stored so far."""

import re
from collections.abc import Collection

from flowstudio.core.data_checks import looked_up
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.propagation.choices import Done
from flowstudio.core.propagation.offers import mended, missing_column
from flowstudio.core.propagation.outlook import (
    Fault,
    MisfitCheck,
    RecipeEffect,
    RecipeStatus,
    SchemaEffect,
    SourceEffect,
    SourceStatus,
)
from flowstudio.core.propagation.renaming import Remark
from flowstudio.core.propagation.walk import Visit, Walk
from flowstudio.core.schema import Difference, evolution, updated
from flowstudio.core.values import digest


def source_effect(walk: Walk, done: Done) -> SourceEffect | None:
    if not isinstance(item := walk.start, Item) or not item.source:
        return None
    found = _difference(walk, done, item.id)
    status: SourceStatus = "updated" if found else "ok"
    if walk.unreadable or _is_pending(walk, item.id):
        status = "broken" if walk.unreadable else "needs_update"
    return SourceEffect(
        item=item.name,
        item_id=item.id,
        status=status,
        message=walk.unreadable.message if walk.unreadable else str(found or ""),
        difference=found,
        misfit_checks=_misfit_checks(walk, [item.id]),
    )


def recipe_effects(walk: Walk, done: Done) -> list[RecipeEffect]:
    return [_effect(walk, done, walk.draft.recipes[key], each) for key, each in walk.visits.items()]


def _is_pending(walk: Walk, item: str) -> bool:
    return walk.draft.items[item] is not walk.stored.items[item]


def _difference(walk: Walk, done: Done, item: str) -> Difference | None:
    before = done.schemas.get(item, walk.stored.items[item].columns or ())
    after = walk.draft.items[item].columns or ()
    return None if before is after else evolution(before, after)


def _effect(walk: Walk, done: Done, recipe: Recipe, visit: Visit) -> RecipeEffect:
    differences = {key: _difference(walk, done, key) for key in recipe.outputs}
    pending = recipe.id in walk.renaming.rewritten or any(_is_pending(walk, k) for k in differences)
    if visit.decision == "skip" and not visit.halt:
        left = _left_out(walk, recipe)
        differences, pending = differences | left, pending or bool(left)
    outputs = tuple(
        SchemaEffect(item=walk.draft.items[key].name, item_id=key, difference=found)
        for key, found in differences.items()
        if found
    )
    rewritten = recipe.id in walk.renaming.rewritten or recipe.id in done.recipes
    status: RecipeStatus = (
        "needs_update" if pending else "updated" if outputs or rewritten else "ok"
    )
    told = (
        f"{e.item}: {e.difference}" if recipe.outputs[1:] else str(e.difference) for e in outputs
    )
    remark, message = _remark(walk, recipe, visit), visit.message or ". ".join(told)
    fault = _fault(walk, recipe, visit) if visit.halt == "broken" else None
    if fault and fault.replacement:  # It knows what was added, where a hint goes by spelling.
        hint = f'Did you mean "{fault.replacement.after}"?'
        message = re.sub(r'Did you mean ".*"\?', lambda _: hint, message)
    return RecipeEffect(
        recipe=recipe.name,
        recipe_id=recipe.id,
        status=visit.halt or status,
        message=message,
        outputs=outputs,
        decision=visit.decision,
        rewritten=rewritten,
        refreshes=visit.refreshes,
        remark=remark.text,
        remark_line=remark.line,
        fault=fault,
        misfit_checks=() if visit.halt else _misfit_checks(walk, recipe.outputs),
    )


def _misfit_checks(walk: Walk, items: Collection[str]) -> tuple[MisfitCheck, ...]:
    """Those of these datasets, and of datasets off the walk that look values up in them."""
    flow = walk.draft
    concerned = (
        item
        for item in map(flow.items.__getitem__, walk.checked)
        if item.id in items
        or (not walk.reaches(item.id) and any(key in items for key in looked_up(item.checks)))
    )
    return tuple(
        MisfitCheck(item_id=item.id, message=each.message)
        for item in concerned
        for each in walk.known.misfit_checks(flow, item)
    )


def _left_out(walk: Walk, recipe: Recipe) -> dict[str, Difference | None]:
    """What accepting a skipped recipe would change."""
    inferred = walk.known.inferred(walk.draft, recipe)
    if not isinstance(inferred, tuple):
        return {}
    return {
        item.id: found
        for item, schema in zip(walk.draft.outputs(recipe), inferred, strict=True)
        if (found := evolution(item.columns or (), updated(item.columns, schema)))
    }


def _remark(walk: Walk, recipe: Recipe, visit: Visit) -> Remark:
    kept, outcome = walk.choices.remarks.get(recipe.id), walk.choices.outcomes.get(recipe.id)
    if remark := walk.renaming.remarks.get(recipe.id):
        return remark
    if outcome and outcome.stamp == visit.stamp and outcome.message and not visit.halt:
        return Remark(f"Its list of values was kept. {outcome.message}")
    if kept and kept.settings == digest(recipe.settings):
        return Remark(kept.text, kept.line)
    return Remark("")


def _fault(walk: Walk, recipe: Recipe, visit: Visit) -> Fault:
    error = visit.error
    column = missing_column(walk, recipe, error) if error else None
    mend = mended(walk, recipe, column) if column else None
    return Fault(
        field=error.field if error else None,
        line=error.line if error else None,
        column=column,
        replacement=mend[0] if mend else None,
        job=visit.job,
    )
