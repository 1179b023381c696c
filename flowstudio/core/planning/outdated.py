"""Whether a partition is outdated, and why."""

from collections.abc import Container, Iterable, Mapping
from typing import Literal, NamedTuple

from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.partitions import Slice
from flowstudio.core.planning.facts import BuildRecord, Facts
from flowstudio.core.schema import shape
from flowstudio.core.values import canonical, digest

Reason = Literal[
    "forced",
    "never_built",
    "recipe_changed",
    "variable_changed",
    "settings_changed",
    "source_changed",
    "input_changed",
    "upstream_rebuilt",
]


class Why(NamedTuple):
    reason: Reason
    explanation: str


FORCED = Why("forced", "Rebuilt on request")


def slices_read(flow: Flow, recipe: Recipe) -> list[Slice]:
    return [Slice(item.id) for item in flow.inputs(recipe)]


def settings_digest(item: Item) -> str:
    columns = item.columns or ()
    if item.source is None:
        return digest({"schema": shape(columns)})
    return digest(
        {
            "schema": [column.but(description="").brief() for column in columns],
            "read": item.source.overrides(),
        }
    )


def record_now(
    flow: Flow, facts: Facts, recipe: Recipe, output: Item, reads: Iterable[Slice]
) -> BuildRecord:
    """The record that `output` would get if its recipe ran now."""
    sources: dict[str, dict[str, str | None]] = {}
    inputs: dict[str, dict[str, str | None]] = {}
    for read in reads:
        if flow.items[read.item].source:
            sources.setdefault(read.item, {})[read.partition] = facts.listing(flow, read).stamp
        else:
            stored = facts.stored(read)
            inputs.setdefault(read.item, {})[read.partition] = stored.content if stored else None
    logic = facts.logic(recipe)
    return BuildRecord.model_construct(
        recipe=logic.fingerprint,
        variables={name: flow.settings.variables[name] for name in sorted(logic.variables)},
        timezone=flow.settings.timezone,
        settings={item.id: settings_digest(item) for item in (output, *flow.inputs(recipe))},
        sources=sources,
        inputs=inputs,
    )


def what_changed(flow: Flow, then: BuildRecord | None, now: BuildRecord) -> Why | None:
    def names(old: Mapping[str, object], new: Mapping[str, object]) -> str:
        return ", ".join(flow.items[key].name for key in new if old.get(key) != new[key])

    if then is None:
        return Why("never_built", "Was not built")
    if then.recipe != now.recipe:
        return Why("recipe_changed", "Its recipe changed")
    for name, value in now.variables.items():
        if canonical(then.variables.get(name)) != canonical(value):
            return Why("variable_changed", f"The variable {name} changed")
    if then.timezone != now.timezone:
        return Why("settings_changed", "The project's time zone changed")
    if changed := names(then.settings, now.settings):
        return Why("settings_changed", f"The schema or settings of {changed} changed")
    if changed := names(then.sources, now.sources):
        return Why("source_changed", f"The files of {changed} changed")
    if changed := names(then.inputs, now.inputs):
        return Why("input_changed", f"The data of {changed} changed")
    return None


def why_outdated(
    flow: Flow,
    facts: Facts,
    target: Slice,
    reads: list[Slice],
    rebuilt: Container[Slice],
    called: str = "rebuilt",
) -> Why | None:
    """The first reason that applies, given that the slices in `rebuilt` are built first.

    `called` is the explanation's word for those.
    """
    item, stored = flow.items[target.item], facts.stored(target)
    now = record_now(flow, facts, flow.parents[item.id], item, reads)
    if why := what_changed(flow, stored.record if stored else None, now):
        return why
    for read in reads:
        if read in rebuilt:
            return Why("upstream_rebuilt", f"Reads {flow.items[read.item].name}, which is {called}")
    return None
