"""Works out what to run. It walks backward from the targets; the job then runs forward."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Recipe
from flowstudio.core.partitions import WHOLE, Slice, ids
from flowstudio.core.planning import cautions, data_checks, folding, problems
from flowstudio.core.planning.facts import Facts, Reads
from flowstudio.core.planning.folded_judging import judge_of
from flowstudio.core.planning.outdated import FORCED, Why, rank
from flowstudio.core.planning.plan import BuildRequest, Plan, Problem, Step
from flowstudio.core.planning.reach import Reach
from flowstudio.core.planning.scope import scope_of
from flowstudio.core.planning.wanted import Wanted
from flowstudio.core.schema import Difference


def make_plan(
    flow: Flow,
    facts: Facts,
    request: BuildRequest,
    succeeded: Container[Slice] = (),
    settled: Container[Slice] = (),
) -> Plan:
    """`succeeded` is for a retry: those slices are not forced a second time.

    `settled` is for the rest of a job after a redispatch: those slices are not planned again.
    """
    scope = scope_of(flow, request)
    on_demand = () if request.mode in ("only", "downstream") else scope.reached
    wanted = Wanted(Reach(flow, facts, lambda item: item.id in on_demand), scope, request)
    wanted.find()
    draft = _Draft(flow, wanted, succeeded, settled)
    updates: dict[str, Difference] = {}
    if request.update_schemas:
        flow, updates = draft.with_new_schemas()
        if updates:
            draft = _Draft(flow, wanted, succeeded, settled)
    built = scope.reached | draft.builders.keys()
    remarks = [said for item, said in wanted.remarks if not draft.is_deferred(item)]
    found = [*scope.problems, *wanted.problems, *draft.problems(updates)]
    if not found:  # That nothing can be built may only follow from another problem.
        found = [each for each in remarks if isinstance(each, Problem)]
    return Plan(
        flow=flow,
        steps=tuple(step for steps in draft.steps.values() for step in steps),
        held_back={item: why for item, why in scope.held_back.items() if item not in built},
        schema_updates=updates,
        problems=tuple({(each.kind, each.node): each for each in found}.values()),
        warnings=(*(each for each in remarks if isinstance(each, str)), *draft.warnings()),
        specs=wanted.specs,
        deferred=frozenset(
            key
            for key in draft.deferred
            if not scope.reached.isdisjoint({*flow.recipes[key].outputs} - flow.virtuals)
        ),
    )


@dataclass
class _Draft:
    flow: Flow
    wanted: Wanted
    succeeded: Container[Slice]
    settled: Container[Slice]
    steps: dict[str, list[Step]] = field(default_factory=dict)
    """By the recipes within the request's scope, in their order."""
    builders: dict[str, dict[str, int]] = field(default_factory=dict)
    """By item and partition: the position of the step that builds it."""
    deferred: set[str] = field(default_factory=set)
    folds: dict[str, list[Step]] = field(default_factory=dict)
    """By recipe: the steps that its virtual outputs would take. They are checked, and not run."""

    def __post_init__(self) -> None:
        position = 0
        uncertain: set[str] = set()
        for recipe in self.flow.order:
            if behind := bool(uncertain) and not uncertain.isdisjoint(self.flow.awaited(recipe)):
                uncertain.update(recipe.outputs)
            if behind and not self.flow.virtuals.isdisjoint(recipe.outputs):
                self.deferred.add(recipe.id)
            if self.wanted.scope.reached.isdisjoint(recipe.outputs):
                continue
            if behind:
                self.deferred.add(recipe.id)
            self.steps[recipe.id] = steps = [*self._steps(recipe)]
            for output in self._outputs(recipe) if steps else ():
                self.builders[output] = {s.partition: n for n, s in enumerate(steps, position)}
                if self.wanted.reach.logic(recipe).redispatch:
                    uncertain.add(output)
            position += len(steps)
        if self.flow.virtuals:
            self._note_folds()

    def _note_folds(self) -> None:
        flow, wanted = self.flow, self.wanted
        needed = {key: set[str]() for key in flow.virtuals}
        for key in needed.keys() & wanted.scope.roots:
            needed[key].update(wanted.partitions.get(key, ()))
        for step in (step for steps in self.steps.values() for step in steps):
            for key in needed.keys() & step.reads:
                needed[key].update(step.reads[key])
        for recipe in reversed(flow.order):
            if outputs := tuple(key for key in recipe.outputs if needed.get(key)):
                targets = {p for key in outputs for p in needed[key] if not ids.is_vague(p)}
                reads = wanted.reach.reads(recipe, targets)
                self.folds[recipe.id] = [
                    Step(recipe.id, each, outputs, reads[each], FORCED, ())
                    for each in sorted(targets)
                ]
                for key in needed.keys() & {each.item for each in recipe.inputs}:
                    needed[key].update(p for each in targets for p in reads[each][key])

    @cached_property
    def _checked(self) -> dict[str, list[Step]]:
        """By recipe, in their order: its steps, whether they run or are folded."""
        if not self.folds:
            return self.steps
        keys = (r.id for r in self.flow.order if r.id in self.steps or r.id in self.folds)
        return {key: [*self.steps.get(key, ()), *self.folds.get(key, ())] for key in keys}

    def _computed(self, recipe: Recipe) -> set[str]:
        """The outputs that it publishes or that are folded."""
        runs = self.steps.get(recipe.id) or recipe.id in self.deferred
        folds = (key for step in self.folds.get(recipe.id, ())[:1] for key in step.outputs)
        return {*(self._outputs(recipe) if runs else ()), *folds}

    def is_deferred(self, item: str) -> bool:
        return item in self.flow.parents and self.flow.parents[item].id in self.deferred

    def _outputs(self, recipe: Recipe) -> tuple[str, ...]:
        outputs = (each for each in self.flow.outputs(recipe) if not each.virtual)
        return tuple(item.id for item in outputs if self.wanted.scope.may_build(item))

    def _steps(self, recipe: Recipe) -> Iterator[Step]:
        reach, forced = self.wanted.reach, self.wanted.request.forced
        stored = (key for key in recipe.outputs if key not in self.flow.virtuals)
        wanted = {key: found for key in stored if (found := self.wanted.partitions.get(key))}
        if not (targets := sorted(set().union(*wanted.values()))):
            return
        reads, outputs = reach.folded_reads(recipe, targets), self._outputs(recipe)
        whys: dict[str, Why] = {}
        for key, partitions in wanted.items():
            judge = judge_of(self.flow, reach.facts, self.flow.items[key])
            for each in partitions:
                if self.settled and Slice(key, each) in self.settled:
                    continue
                why: Why | None = FORCED
                if not forced or Slice(key, each) in self.succeeded:
                    why = judge.why(each, reads[each], self.builders)
                if why:
                    whys[each] = min(why, whys[each], key=rank) if each in whys else why
        # Were a dataset that a data check reads not waited for, the result would be left to chance.
        consulted = folding.behind(self.flow, folding.consulted_through(self.flow, recipe))
        first = {n for item in consulted for n in self.builders.get(item.id, {}).values()}
        for each in targets:
            if each in whys:
                read = reads[each]
                yield Step(recipe.id, each, outputs, read, whys[each], self._needs(read, first))

    def _needs(self, reads: Reads, first: set[int]) -> tuple[int, ...]:
        needs = {*first}
        for item, partitions in (
            folding.every_read(reads) if self.flow.virtuals else reads
        ).items():
            if builders := self.builders.get(item):
                wanted = (WHOLE,) if WHOLE in builders else partitions
                needs.update([builders[each] for each in wanted if each in builders])
        return tuple(sorted(needs))

    def _running(self) -> list[Recipe]:
        keys = (key for key, steps in self._checked.items() if steps or key in self.deferred)
        return [self.flow.recipes[key] for key in keys]

    def with_new_schemas(self) -> tuple[Flow, dict[str, Difference]]:
        updates = {}
        # Filled in place, since a copy of the Flow for each dataset would take quadratic time.
        draft = self.flow.with_nodes([])
        for recipe in self._running():
            for item, found in list(problems.mismatches(draft, self.wanted.reach.facts, recipe)):
                if item.id in self._computed(recipe):
                    draft.items[item.id] = item
                    updates[item.id] = found
        return self.flow.with_nodes(draft.items[key] for key in updates), updates

    def problems(self, updates: Container[str]) -> Iterator[Problem]:
        flow, reach, request = self.flow, self.wanted.reach, self.wanted.request
        absent: dict[str, set[str]] = {}
        for key, steps in self._checked.items():
            recipe, deferred = flow.recipes[key], key in self.deferred
            reach.links(recipe)
            if key in reach.broken:
                yield problems.broken(recipe, reach.broken[key])
                continue
            inputs = flow.inputs(recipe)
            needed = [each for each in inputs if steps or deferred or each.dimensions]
            if found := problems.unreadable(flow, reach.facts, needed):
                yield from found
                continue
            complete = True
            for item in inputs if steps else ():
                lacking = problems.lacking(flow, reach.facts, item, steps, self.builders)
                if lacking and not (deferred and item.dimensions):
                    absent.setdefault(item.id, set()).update(lacking)
                    complete &= bool(item.dimensions)
            if complete and (steps or deferred):
                outputs = self._computed(recipe)
                yield from problems.unfit(
                    flow, reach.facts, recipe, outputs, updates, self.builders
                )
                yield from data_checks.misfits(flow, reach.facts, recipe, outputs)
        # `downstream` steps over a recipe that is held back, but must know what that one reads.
        for key in sorted(reach.broken.keys() - self._checked.keys()):
            yield problems.broken(flow.recipes[key], reach.broken[key])
        backward = request.mode not in ("only", "downstream")
        for key, partitions in absent.items():
            reached = backward and key in self.wanted.scope.reached
            yield problems.absent(flow, reach.facts, flow.items[key], partitions, request, reached)

    def warnings(self) -> Iterator[str]:
        flow, reach = self.flow, self.wanted.reach
        scope = self.wanted.scope
        if self.wanted.request.mode != "downstream":
            for keys, alone in ((scope.roots, False), (scope.idle, True)):
                if virtual := [flow.items[key] for key in keys if key in flow.virtuals]:
                    yield folding.not_stored(virtual, alone=alone)
        inputs = {i.id: i for key in self._checked for i in flow.inputs(flow.recipes[key])}
        for item in inputs.values():
            if item.source and item.dimensions:
                yield from cautions.unmatched(item, reach.facts.listing(flow, item).unmatched)
        for key, partitions in reach.incomplete.items():
            if not self.is_deferred(key):
                left = partitions.difference(self.wanted.partitions.get(key, ()))
                yield from cautions.incomplete(flow.items[key], left)
        for key, steps in self._checked.items():
            if key not in self.deferred and key not in reach.broken:
                yield from cautions.starved(flow, flow.recipes[key], steps)
