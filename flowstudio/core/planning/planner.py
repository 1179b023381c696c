"""Works out what to run. It walks backward from the targets; the job then runs forward."""

from collections.abc import Container, Iterator, Sequence
from typing import get_args

from flowstudio.core.errors import Broken
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.partitions import WHOLE, Slice
from flowstudio.core.planning.facts import Facts
from flowstudio.core.planning.outdated import FORCED, Reason, slices_read, why_outdated
from flowstudio.core.planning.plan import BuildRequest, Plan, Problem, Step
from flowstudio.core.planning.scope import Scope, scope_of
from flowstudio.core.schema import Difference, difference, updated

_PRECEDENCE = get_args(Reason)


def make_plan(
    flow: Flow, facts: Facts, request: BuildRequest, succeeded: frozenset[Slice] = frozenset()
) -> Plan:
    """`succeeded` is for a retry: those slices are not forced a second time."""
    scope = scope_of(flow, request)
    forced = request.mode not in ("upstream", "outputs")
    steps = _steps(flow, facts, scope, forced, succeeded)
    updates: dict[str, Difference] = {}
    if request.update_schemas:
        flow, updates = _update_schemas(flow, facts, steps)
        if updates:
            steps = _steps(flow, facts, scope, forced, succeeded)
    built = {output for step in steps for output in step.outputs}
    reached = built | {each.item for each in scope.wanted}
    return Plan(
        flow=flow,
        steps=tuple(steps),
        held_back={item: why for item, why in scope.held_back.items() if item not in reached},
        schema_updates=updates,
        problems=(*scope.problems, *_problems(flow, facts, steps, request, updates)),
    )


def _steps(
    flow: Flow, facts: Facts, scope: Scope, forced: bool, succeeded: frozenset[Slice]
) -> list[Step]:
    steps: list[Step] = []
    builder: dict[Slice, int] = {}
    for recipe in flow.order:
        wanted = [each for each in map(Slice, recipe.outputs) if each in scope.wanted]
        reads = slices_read(flow, recipe)
        whys = (
            FORCED
            if forced and target not in succeeded
            else why_outdated(flow, facts, target, reads, builder)
            for target in wanted
        )
        if found := [*filter(None, whys)]:
            why = min(found, key=lambda each: _PRECEDENCE.index(each.reason))
            outputs = tuple(item.id for item in flow.outputs(recipe) if scope.may_build(item))
            needs = tuple(sorted({builder[read] for read in reads if read in builder}))
            builder.update({Slice(output): len(steps) for output in outputs})
            steps.append(Step(recipe.id, WHOLE, outputs, tuple(reads), why, needs))
    return steps


def mismatches(flow: Flow, facts: Facts, recipe: Recipe) -> Iterator[tuple[Item, Difference]]:
    """The outputs whose declared schema is not the inferred one, each as it would be if updated."""
    inferred = facts.inferred(flow, recipe)
    if not isinstance(inferred, Broken):
        for item, schema in zip(flow.outputs(recipe), inferred, strict=True):
            if found := difference(item.columns or (), schema):
                yield item.but(columns=updated(item.columns, schema)), found


def _update_schemas(
    flow: Flow, facts: Facts, steps: Sequence[Step]
) -> tuple[Flow, dict[str, Difference]]:
    updates = {}
    # Filled in place, since a copy of the Flow for each dataset would take quadratic time.
    draft = flow.with_nodes([])
    for step in steps:
        for item, found in list(mismatches(draft, facts, flow.recipes[step.recipe])):
            if item.id in step.outputs:
                draft.items[item.id] = item
                updates[item.id] = found
    return flow.with_nodes(draft.items[key] for key in updates), updates


def _problems(
    flow: Flow, facts: Facts, steps: Sequence[Step], request: BuildRequest, updates: Container[str]
) -> list[Problem]:
    problems: dict[tuple[str, str], Problem] = {}
    built = {Slice(output, step.partition) for step in steps for output in step.outputs}
    for step in steps:
        recipe = flow.recipes[step.recipe]
        absent = (_absent(flow, facts, read, request) for read in step.reads if read not in built)
        found = [*filter(None, absent)] or _unfit(flow, facts, recipe, step, updates)
        problems |= {(each.kind, each.node): each for each in found}
    return list(problems.values())


def _unfit(
    flow: Flow, facts: Facts, recipe: Recipe, step: Step, updates: Container[str]
) -> list[Problem]:
    inferred = facts.inferred(flow, recipe)
    if isinstance(inferred, Broken):
        # An input without a schema is a consequence: its cause is reported where it lies.
        datasets = (item for item in flow.inputs(recipe) if item.kind == "dataset")
        if any(item.columns is None and item.id in flow.parents for item in datasets):
            return []
        new = ", ".join(item.name for item in flow.inputs(recipe) if item.id in updates)
        verdict = f"would be broken by the new schema of {new}" if new else "is broken"
        message = f"Recipe {recipe.name} {verdict}. {inferred.message}"
        return [Problem(kind="broken", node=recipe.id, message=message)]
    return [
        Problem(
            kind="schema",
            node=item.id,
            message=f"Recipe {recipe.name} no longer matches the schema of {item.name}: "
            f"it {found}.",
        )
        for item, found in mismatches(flow, facts, recipe)
        if item.id in step.outputs
    ]


def _absent(flow: Flow, facts: Facts, read: Slice, request: BuildRequest) -> Problem | None:
    item = flow.items[read.item]
    if item.source:
        problem = facts.listing(flow, read).problem
        message = f"{item.name} cannot be read. {problem}"
        return Problem(kind="missing", node=item.id, message=message) if problem else None
    if facts.stored(read) and (item.columns or item.kind != "dataset"):
        return None
    if item.id not in flow.parents:
        advice = "No recipe builds it: add one, or read another input."
    elif item.rebuild == "protected":
        advice = "It is write-protected: change its rebuild behaviour to build it."
    elif item.rebuild == "explicit":
        message = f"{item.name} is not built, and is built only on explicit request. "
        if request.all or request.mode not in ("only", "upstream", "upstream-all"):
            return Problem(kind="missing", node=item.id, message=f"{message}Build it first.")
        message += "Add it to the targets."
        return Problem(kind="missing_explicit", node=item.id, message=message)
    else:
        advice = "This build would not reach it: build it first, or build with all it depends on."
    return Problem(kind="missing", node=item.id, message=f"{item.name} is not built. {advice}")
