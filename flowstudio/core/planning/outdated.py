"""Whether a partition is outdated, and why."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Literal, NamedTuple, get_args

from flowstudio.core.flow import Flow
from flowstudio.core.names import Scalar
from flowstudio.core.nodes import Item
from flowstudio.core.partitions import WHOLE
from flowstudio.core.partitions.specs import listed
from flowstudio.core.planning.columns import Sight, changed_columns, excused, settings_digest
from flowstudio.core.planning.facts import BuildRecord, ColumnRecord, ColumnsRead, Facts, Reads
from flowstudio.core.sources import SqlSource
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
NEVER_BUILT = Why("never_built", "Not built yet")
_RECIPE_CHANGED = Why("recipe_changed", "Its recipe changed")
_PRECEDENCE = get_args(Reason)
_FORMS = {True: "virtual", False: "stored"}
_BY_COLUMN = ("settings_changed", "input_changed")
ALL_VARIABLES = "*"
"""In a record, for code that went through all of them."""
WRITTEN = BuildRecord(recipe="", variables={}, timezone="", settings={}, sources={}, inputs={})
"""The record of a version that a notebook wrote."""

Rebuilt = Mapping[str, Collection[str]]
"""By item: the partitions that are built first. `WHOLE` stands for all that a redispatch yields."""


def variable_values(variables: Mapping[str, Scalar], names: Iterable[str]) -> dict[str, str]:
    """For a record. Code also depends on a variable that it looked for and did not find."""
    known = {**variables, ALL_VARIABLES: digest(variables)}
    return {name: canonical(known[name]) if name in known else "" for name in names}


def yields_digest(contents: Mapping[str, str]) -> str:
    return digest(sorted(contents.items()))


class Judge:
    """For the partitions of one built item. What they share is worked out once."""

    def __init__(
        self,
        flow: Flow,
        facts: Facts,
        item: Item,
        analyse: Callable[[], ColumnsRead | None] | None = None,
    ) -> None:
        """`analyse` is for a virtual dataset, of which a reader needs only some columns."""
        self._flow, self._facts, self._item = flow, facts, item
        recipe = flow.parents[item.id]
        logic, inputs = facts.logic(flow, recipe), flow.inputs(recipe)
        self._sight = Sight(flow, facts, analyse or (lambda: facts.columns_read(flow, recipe)))
        self._set_aside, self._picks_variables = facts.set_aside(item), logic.picks_variables
        self._redispatch, self._stored = logic.redispatch, facts.stored(item)
        self._stamps = {each.id: facts.listing(flow, each).stamps for each in inputs if each.source}
        self._versions = {each.id: facts.stored(each) for each in inputs if not each.source}
        variables = logic.variables.union(*(each.variables for each in inputs))
        self._shared = BuildRecord(
            recipe=logic.fingerprint,
            variables={name: canonical(flow.settings.variables[name]) for name in variables},
            timezone=flow.settings.timezone,
            settings={each.id: settings_digest(each) for each in (item, *inputs)},
            sources={},
            inputs={},
        )
        if logic.redispatch:
            self._shared["yields"] = yields_digest({k: v.content for k, v in self._stored.items()})

    def record(self, reads: Reads, last: BuildRecord | None = None) -> BuildRecord:
        """The record that a partition would get if its recipe ran now, much as the `last` time."""
        record = self._shared.copy()
        if last and self._picks_variables:
            names = record["variables"] | last["variables"]
            record["variables"] = variable_values(self._flow.settings.variables, names)
        record["sources"] = {
            item: {each: stamps.get(each) for each in reads[item]}
            for item, stamps in self._stamps.items()
        }
        record["inputs"] = {
            item: {each: stored[each].content if each in stored else None for each in reads[item]}
            for item, stored in self._versions.items()
        }
        return record

    def last(self, partition: str) -> BuildRecord | None:
        if self._redispatch:
            return self._facts.redispatched(self._item)
        stored = self._stored.get(partition)
        return stored.record if stored else None

    def columns(self, partition: str, reads: Reads) -> ColumnRecord:
        """What completes the record when it is published."""
        return self._sight.record(reads, self.record(reads), self.last(partition))

    def why(
        self, partition: str, reads: Reads, rebuilt: Rebuilt, called: str = "rebuilt"
    ) -> Why | None:
        """The first reason that applies. `called` is the explanation's word for `rebuilt`."""
        if (then := self.last(partition)) is None:
            if partition in self._stored or (self._redispatch and self._stored):
                return _RECIPE_CHANGED
            if partition in self._set_aside:
                return Why("settings_changed", "Its partitioning changed")
            return NEVER_BUILT
        return self._what_matters(then, reads) or upstream(self._flow, reads, rebuilt, called)

    def _what_matters(self, then: BuildRecord, reads: Reads) -> Why | None:
        now, old = self.record(reads, then), then.get("columns")
        if old:
            now["columns"] = old
        why = what_changed(self._flow, then, now)
        if not (why and old and old["declared"] and why.reason in _BY_COLUMN):
            return why
        seen = self._sight.record(reads, now, then)
        now = excused(then, now, seen)
        why = what_changed(self._flow, then, now)
        if why and why.reason == "input_changed":
            inputs = [key for key, each in now["inputs"].items() if each != then["inputs"].get(key)]
            return Why(why.reason, why.explanation + changed_columns(old, seen, inputs))
        return why


def rank(why: Why) -> int:
    """Of several reasons, the lowest is told."""
    return _PRECEDENCE.index(why.reason)


def upstream(
    flow: Flow, reads: Mapping[str, Collection[str]], rebuilt: Rebuilt, called: str
) -> Why | None:
    for item, partitions in reads.items():
        if (built := rebuilt.get(item)) and (
            WHOLE in built or any(each in built for each in partitions)
        ):
            return Why("upstream_rebuilt", f"Reads {flow.items[item].name}, which is {called}")
    return None


def refolded(flow: Flow, then: Iterable[str], now: Iterable[str]) -> Why | None:
    """For the virtual datasets that were folded, and those that would be."""
    if not (changed := {*then} ^ {*now}):
        return None
    items = (flow.items[key] for key in changed if key in flow.items)
    for item in sorted(items, key=lambda each: each.name):
        if item.virtual == (item.id in now):
            return Why("recipe_changed", f"{item.name} is now {_FORMS[item.virtual]}")
    return Why("recipe_changed", "The virtual datasets that it reads changed")


def what_changed(flow: Flow, then: BuildRecord, now: BuildRecord) -> Why | None:
    if then == now:
        return None
    if "displaced" in then:
        return Why("recipe_changed", "An earlier version was restored")
    if "yields" in then and "yields" in now and then["yields"] != now["yields"]:
        return Why("never_built", "Some of its partitions were cleared")
    if then == WRITTEN:
        return Why("recipe_changed", "Its data was written from a notebook, not by its recipe")
    if then["recipe"] != now["recipe"]:
        return _RECIPE_CHANGED
    before, folds = then.get("folded", {}), now.get("folded", {})
    if (before or folds) and (why := refolded(flow, before, folds)):
        return why
    for name in sorted(now["variables"] | then["variables"]):
        if then["variables"].get(name) != now["variables"].get(name):
            which = "A variable" if name == ALL_VARIABLES else f"The variable {name}"
            return Why("variable_changed", f"{which} changed")
    if then["timezone"] != now["timezone"]:
        return Why("settings_changed", "The project's time zone changed")
    if changed := [
        key for key, each in now["settings"].items() if then["settings"].get(key) != each
    ]:
        names = ", ".join(flow.items[key].name for key in changed)
        return Why("settings_changed", f"The schema or settings of {names} changed")
    if names := _differing(flow, then["sources"], now["sources"]):
        for key, stamps in now["sources"].items():
            gone = [each for each in then["sources"].get(key, ()) if stamps.get(each, "") is None]
            if gone and (item := flow.items[key]).dimensions:
                lost = listed(gone, item.dimensions)
                return Why("source_changed", f"{item.name} no longer has {lost}")
        changed = [key for key, each in now["sources"].items() if each != then["sources"].get(key)]
        in_database = any(isinstance(flow.items[key].source, SqlSource) for key in changed)
        return Why("source_changed", f"The {'data' if in_database else 'files'} of {names} changed")
    if names := _differing(flow, then["inputs"], now["inputs"]):
        return Why("input_changed", f"The data of {names} changed")
    whys = (what_changed(flow, before[key], each) for key, each in folds.items())
    return next(filter(None, whys), None)


def _differing(
    flow: Flow, then: Mapping[str, dict[str, str | None]], now: Mapping[str, dict[str, str | None]]
) -> str:
    names = []
    for key, new in now.items():
        if (old := then.get(key, {})) != new:
            item = flow.items[key]
            partitions = {partition for partition, _ in old.items() ^ new.items()} - {WHOLE}
            few = item.dimensions and key in then and len(partitions) <= 3
            names.append(f"{item.name} ({listed(partitions, ())})" if few else item.name)
    return ", ".join(names)
