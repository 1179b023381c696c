"""The state of every node: outdated exactly when an upstream build of it would run its recipe."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from flowstudio.core.errors import Broken
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.partitions import Slice
from flowstudio.core.planning.facts import BuildRecord, Facts
from flowstudio.core.planning.outdated import (
    Reason,
    record_now,
    slices_read,
    what_changed,
    why_outdated,
)
from flowstudio.core.planning.planner import mismatches
from flowstudio.core.values import Value


@dataclass(frozen=True)
class Failure:
    """The last attempt to build a partition, if it failed."""

    message: str
    attempted: BuildRecord


class NodeState(Value):
    state: Literal["source", "never_built", "outdated", "up_to_date", "failed", "broken", "ok"]
    """Recipes are `ok` or `broken`. A source that cannot be read is `broken`."""
    reason: Reason | None = None
    explanation: str = ""
    schema_difference: str | None = None
    """How the parent recipe's inferred schema differs from the declared one."""


def node_states(
    flow: Flow, facts: Facts, failures: Mapping[Slice, Failure]
) -> dict[str, NodeState]:
    states = {
        item.id: _source_state(flow, facts, item)
        for item in flow.items.values()
        if item.id not in flow.parents
    }
    rebuilt: set[Slice] = set()
    for recipe in flow.order:
        states[recipe.id] = _recipe_state(flow, facts, recipe)
        differences = {item.id: str(found) for item, found in mismatches(flow, facts, recipe)}
        reads = slices_read(flow, recipe)
        for item in flow.outputs(recipe):
            where = Slice(item.id)
            state = NodeState(state="up_to_date", schema_difference=differences.get(item.id))
            if why := why_outdated(flow, facts, where, reads, rebuilt, "outdated"):
                name = "never_built" if why.reason == "never_built" else "outdated"
                state = state.but(state=name, reason=why.reason, explanation=why.explanation)
                if item.rebuild == "normal":
                    rebuilt.add(where)
            # A failure stands only until something changes that may have been its cause.
            if failure := failures.get(where):
                now = record_now(flow, facts, recipe, item, reads)
                if not what_changed(flow, failure.attempted, now):
                    state = state.but(state="failed", explanation=failure.message)
            states[item.id] = state
    return states


def _source_state(flow: Flow, facts: Facts, item: Item) -> NodeState:
    if item.source is None:
        state: Literal["source", "never_built"]
        state = "source" if facts.stored(Slice(item.id)) else "never_built"
        return NodeState(state=state, explanation="No recipe builds it")
    if problem := facts.listing(flow, Slice(item.id)).problem:
        return NodeState(state="broken", explanation=problem)
    return NodeState(state="source")


def _recipe_state(flow: Flow, facts: Facts, recipe: Recipe) -> NodeState:
    inferred = facts.inferred(flow, recipe)
    if isinstance(inferred, Broken):
        return NodeState(state="broken", explanation=inferred.message)
    return NodeState(state="ok")
