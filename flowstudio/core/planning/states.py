"""The state of every node: outdated exactly when an upstream build of it would run its recipe."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from flowstudio.core.errors import Broken, Refused, Unknown
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.partitions import WHOLE
from flowstudio.core.planning.awaiting import awaited, why_unknown
from flowstudio.core.planning.data_checks import grounds
from flowstudio.core.planning.facts import BuildRecord, Facts
from flowstudio.core.planning.folded_judging import judge_of
from flowstudio.core.planning.outdated import NEVER_BUILT, Reason, upstream, what_changed
from flowstudio.core.planning.problems import mismatches
from flowstudio.core.planning.reach import Reach
from flowstudio.core.values import Value

PartitionStateName = Literal[
    "source", "up_to_date", "outdated", "never_built", "failed", "orphaned", "virtual"
]


@dataclass(frozen=True)
class Failure:
    """The last attempt to build a partition, if it failed."""

    message: str
    attempted: BuildRecord
    job: int
    checked: str | None = None
    """If a data check was the cause: the `grounds` of its recipe's checks."""


Failures = Mapping[str, Mapping[str, Failure]]
"""By item and partition."""


class PartitionState(NamedTuple):
    state: PartitionStateName
    reason: Reason | None = None
    explanation: str = ""
    failed_job: int | None = None


_CURRENT, _SOURCE = PartitionState("up_to_date"), PartitionState("source")
_VIRTUAL = PartitionState("virtual", None, "Not stored: its recipe runs within each reader")
_ORPHANED = PartitionState("orphaned", None, "Nothing that it was built from exists any more")


class PartitionCounts(Value):
    total: int
    """Those that exist, and those that can be built from what exists."""
    up_to_date: int = 0
    outdated: int = 0
    never_built: int = 0
    failed: int = 0
    orphaned: int = 0
    virtual: int = 0


class NodeState(Value):
    state: Literal[
        "source", "never_built", "outdated", "up_to_date", "failed", "virtual", "broken", "ok"
    ]
    """Recipes are `ok` or `broken`. A source that cannot be read is `broken`.

    A virtual dataset is always `virtual`. It has a `reason` if something behind it needs a build.
    """
    reason: Reason | None = None
    explanation: str = ""
    failed_job: int | None = None
    schema_difference: str | None = None
    """How the parent recipe's inferred schema differs from the declared one."""
    partitions: PartitionCounts | None = None


@dataclass
class Survey:
    """The states of all partitions, worked out recipe by recipe."""

    reach: Reach
    failures: Failures
    partitions: dict[str, dict[str, PartitionState]] = field(default_factory=dict)
    """By built item and partition. A redispatched item has just `WHOLE`."""
    _rebuilt: dict[str, set[str]] = field(default_factory=dict)

    @classmethod
    def of(
        cls, flow: Flow, facts: Facts, failures: Failures, recipes: Iterable[Recipe]
    ) -> "Survey":
        survey = cls(Reach(flow, facts, lambda item: item.rebuild == "normal"), failures)
        for recipe in recipes:
            for item in flow.outputs(recipe):
                survey._add(recipe, item)
        return survey

    def states_of(self, item: Item) -> dict[str, PartitionState]:
        if item.id not in self.partitions:
            return dict.fromkeys(self.reach.existing(item), _SOURCE)
        states = self.partitions[item.id]
        if item.dimensions and WHOLE in states:
            whole = states[WHOLE]
            state = whole._replace(state="outdated") if whole.state == "never_built" else whole
            return dict.fromkeys(self.reach.existing(item), state)
        return states

    def _add(self, recipe: Recipe, item: Item) -> None:
        if item.virtual:
            self.partitions[item.id] = self._folded(recipe, item)
            return
        try:
            states = self._judged(recipe, item)
        except Refused as error:
            unknown = PartitionState("outdated", None, f"It cannot be checked. {error.message}")
            states = dict.fromkeys(self.reach.existing(item) or [WHOLE], unknown)
        self.partitions[item.id] = states
        if item.rebuild == "normal":
            self._rebuilt[item.id] = {key for key, each in states.items() if each.reason}

    def _folded(self, recipe: Recipe, item: Item) -> dict[str, PartitionState]:
        flow, states = self.reach.flow, {}
        try:
            targets = self.reach.readable(item)
            reads = self.reach.reads(recipe, targets)
        except Refused:  # Its readers say why they cannot be checked.
            return {}
        virtuals = [each.id for each in flow.inputs(recipe) if each.virtual]
        for target in targets:
            read = (self.partitions[k].get(p) for k in virtuals for p in reads[target][k])
            states[target] = next((each for each in read if each and each.reason), _VIRTUAL)
            if why := upstream(flow, reads[target], self._rebuilt, "not up to date"):
                states[target] = PartitionState("virtual", *why)
        return states

    def _judged(self, recipe: Recipe, item: Item) -> dict[str, PartitionState]:
        reach, failures = self.reach, self.failures.get(item.id, {})
        targets = {WHOLE}
        if item.dimensions and not reach.is_redispatched(item):
            targets = reach.possible(item) | (failures.keys() - {WHOLE})
        states = dict.fromkeys(reach.orphans(item, targets), _ORPHANED)
        targets -= states.keys()
        reads, judge = reach.folded_reads(recipe, targets), judge_of(reach.flow, reach.facts, item)
        by_checks = any(each.checked for each in failures.values())
        standing = (None, grounds(reach.flow, reach.facts, recipe) if by_checks else None)
        for each in targets:
            state = _CURRENT
            if why := judge.why(each, reads[each], self._rebuilt, "outdated"):
                state = PartitionState(
                    "never_built" if why.reason == "never_built" else "outdated", *why
                )
            # A failure stands only until something changes that may have been its cause.
            failure = failures.get(each)
            if (
                failure
                and failure.checked in standing
                and not what_changed(
                    reach.flow, failure.attempted, judge.record(reads[each], failure.attempted)
                )
            ):
                state = PartitionState("failed", state.reason, failure.message, failure.job)
            elif failure and each != WHOLE and each not in reach.possible(item):
                continue
            states[each] = state
        return states


def node_states(flow: Flow, facts: Facts, failures: Failures) -> dict[str, NodeState]:
    survey = Survey.of(flow, facts, failures, flow.order)
    states = {
        item.id: _source_state(flow, facts, item)
        for item in flow.items.values()
        if item.id not in flow.parents
    }
    causes = awaited(flow, lambda recipe: facts.logic(flow, recipe).runtime_schema)
    for recipe in flow.order:
        states[recipe.id] = _recipe_state(survey.reach, recipe, why_unknown(flow, recipe, causes))
        differences = {item.id: str(found) for item, found in mismatches(flow, facts, recipe)}
        for item in flow.outputs(recipe):
            states[item.id] = _item_state(survey, item)
            if item.id in differences:
                states[item.id] = states[item.id].but(schema_difference=differences[item.id])
    for item in flow.items.values():
        if item.dimensions:
            counts = Counter[str](each.state for each in survey.states_of(item).values())
            total = counts.total()
            del counts["source"]
            states[item.id] = states[item.id].but(partitions=PartitionCounts(total=total, **counts))
    return states


def _item_state(survey: Survey, item: Item) -> NodeState:
    """That of its worst partition, so that it is never up to date while one of them is not."""
    partitions = survey.partitions[item.id]
    if item.virtual:
        waiting = (each for _, each in sorted(partitions.items()) if each.reason)
        return NodeState.model_validate(next(waiting, _VIRTUAL)._asdict())
    built = bool(survey.reach.existing(item))
    for name in ("failed", "outdated", "never_built"):
        if found := [key for key, each in partitions.items() if each.state == name]:
            first = partitions[min(found)]
            said = f"{min(found)}: {first.explanation}" if min(found) else first.explanation
            if name == "never_built" and not built:
                said = first.explanation
            state = "outdated" if name == "never_built" and built else name
            return NodeState.model_validate(first._asdict() | {"state": state, "explanation": said})
    if not partitions:
        return NodeState(state="never_built", **NEVER_BUILT._asdict())
    return NodeState(state="up_to_date")


def _source_state(flow: Flow, facts: Facts, item: Item) -> NodeState:
    if item.source is None:
        state: Literal["source", "never_built"]
        state = "source" if facts.stored(item) else "never_built"
        return NodeState(state=state, explanation="No recipe builds it")
    if problem := facts.listing(flow, item).problem:
        return NodeState(state="broken", explanation=problem)
    return NodeState(state="source")


def _recipe_state(reach: Reach, recipe: Recipe, unknown: str | None) -> NodeState:
    reach.links(recipe)
    verdict = reach.broken.get(recipe.id) or reach.facts.inferred(reach.flow, recipe)
    if unknown and isinstance(verdict, Unknown):
        return NodeState(state="ok", explanation=f"It is not checked yet. {unknown}")
    if isinstance(verdict, Broken):
        return NodeState(state="broken", explanation=verdict.message)
    return NodeState(state="ok")
