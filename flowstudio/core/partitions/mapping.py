"""From a recipe's target partition to the values of each input dimension."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from flowstudio.core.errors import Broken, Refused, suggestion
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.partitions import ids
from flowstudio.core.partitions.dependencies import (
    ON_TIME,
    Dependency,
    Offset,
    offset_of,
    start_of,
)
from flowstudio.core.partitions.dimensions import Dimension, described, layout_of, time_position
from flowstudio.core.partitions.periods import Clock, Hours, Period, ordinal_of, text_of
from flowstudio.core.partitions.specs import Choice, Span, Wildcard, parse_spec

_EQUALS, _ALL = Dependency(function="equals"), Dependency(function="all_available")
_AS_RANGES: Mapping[str, tuple[Offset, Offset]] = {
    "equals": (Offset(0, "hour"), Offset(0, "hour")),
    "since_week_start": (Offset(0, "week"), Offset(0, "hour")),
    "since_month_start": (Offset(0, "month"), Offset(0, "hour")),
    "whole_month": (Offset(0, "month"), Offset(0, "month")),
}


@dataclass(frozen=True)
class Rule:
    """A dependency, applied to one dimension of one input."""

    dimension: Dimension
    dependency: Dependency
    clock: Clock
    follows: int | None
    """The position of the output's dimension that corresponds to it."""
    target_period: Period | None
    fixed: Choice | None = None
    """What it chooses, if that is the same for every target."""
    ends: tuple[Offset | Hours, Offset] | None = None

    @property
    def copies(self) -> bool:
        return self.dependency.function == "equals" and self.dimension.period == self.target_period

    def choice(self, target: Sequence[str]) -> Choice:
        """`target` has the parts of an id. A Python function is called elsewhere."""
        if self.fixed is not None:
            return self.fixed
        part = None if self.follows is None else target[self.follows]
        if part is not None and (self.copies or part == ids.NULL):
            return (part,)
        assert self.ends and self.dimension.period
        if part is not None and self.target_period:
            hours = Hours.of(self.target_period, ordinal_of(self.target_period, part))
        else:
            hours = Hours(self.clock.hour, self.clock.hour)
        start, end = self.ends
        if isinstance(start, Offset):
            start = self.clock.shifted(hours.first, start.unit, start.back)
        read = Hours(start.first, self.clock.shifted(hours.last, end.unit, end.back).last)
        return (Span(self.dimension.period, read.ordinals(self.dimension.period)),)

    def covering(self, part: str, *, shifted: bool = False) -> list[str]:
        """The output's values for the same value, or time, as one of the input's.

        With `shifted`, also those whose range ends there.
        """
        period, target = self.dimension.period, self.target_period
        if period is None or target is None or part == ids.NULL or self.copies:
            return [part]
        hours = Hours.of(period, ordinal_of(period, part))
        ordinals = [*hours.ordinals(target)]
        if shifted and self.ends and (end := self.ends[1]).back:
            first, last = (self.clock.shifted(each, end.unit, -end.back) for each in hours)
            ordinals += Hours(first.first, last.last).ordinals(target)
        return [text_of(target, each) for each in ordinals]


def counterpart(dimension: Dimension, output: Sequence[Dimension]) -> int | None:
    """An item has one time dimension at most, so that one corresponds whatever its name."""
    if dimension.period:
        return time_position(output)
    names = [None if each.period else each.name for each in output]
    return names.index(dimension.name) if dimension.name in names else None


def default_dependency(dimension: Dimension, output: Sequence[Dimension]) -> Dependency:
    return _ALL if counterpart(dimension, output) is None else _EQUALS


def rules_of(flow: Flow, recipe: Recipe, item: Item, clock: Clock) -> tuple[Rule, ...]:
    """One for each dimension of an input. Raises `Broken` where a dependency does not fit."""
    output, given = flow.outputs(recipe)[0].dimensions, recipe.dependencies.get(item.id, {})
    names = [each.name for each in item.dimensions]
    for name in given.keys() - names:
        raise Broken(
            f'It has a dependency for the dimension "{name}" of {item.name}, which is '
            f"{described(item.dimensions)}.{suggestion(name, names)}",
            field=f"dependencies.{item.id}.{name}",
        )
    rules = []
    for each in item.dimensions:
        dependency = given.get(each.name) or default_dependency(each, output)
        try:
            rules.append(_rule(flow, each, dependency, output, clock))
        except Refused as error:
            message = f"The dependency for {each.name} of {item.name} does not fit. {error.message}"
            raise Broken(message, field=f"dependencies.{item.id}.{each.name}") from None
    return tuple(rules)


def _rule(
    flow: Flow,
    dimension: Dimension,
    dependency: Dependency,
    output: Sequence[Dimension],
    clock: Clock,
) -> Rule:
    function, follows = dependency.function, counterpart(dimension, output)
    if function in ON_TIME and not dimension.period:
        raise Refused(f"{function} needs a time dimension, and {dimension.name} is discrete.")
    if function == "equals" and follows is None:
        raise Refused(f"equals needs that dimension in the output, which is {described(output)}.")
    ends: tuple[Offset | Hours, Offset] | None = _AS_RANGES.get(function)
    if dependency.start and dependency.to:
        ends = start_of(dependency.start), offset_of(dependency.to)
    fixed: Choice | None = None
    if dependency.values is not None:
        selections = parse_spec(dependency.values, [dimension], flow.settings.variables, clock)
        named = [choice for (choice,) in selections if not isinstance(choice, Wildcard)]
        wild = len(named) < len(selections)
        fixed = Wildcard.ALL if wild else tuple(each for choice in named for each in choice)
    elif function in ("all_available", "latest_available"):
        fixed = Wildcard.ALL if function == "all_available" else Wildcard.LATEST
    period = None if follows is None else output[follows].period
    return Rule(dimension, dependency, clock, follows, period, fixed, ends)


def chosen_dependencies(flow: Flow, recipe: Recipe) -> Iterator[tuple[str, str, Dependency]]:
    """Those that differ from the default, each with its item's id and its dimension's name."""
    output = flow.outputs(recipe)[0].dimensions
    for item, given in sorted(recipe.dependencies.items()):
        defaults = {d.name: default_dependency(d, output) for d in flow.items[item].dimensions}
        for name, dependency in sorted(given.items()):
            if name not in defaults or dependency.brief() != defaults[name].brief():
                yield item, name, dependency


def check_outputs(flow: Flow, recipe: Recipe) -> None:
    first, *others = flow.outputs(recipe)
    for item in others:
        if layout_of(item.dimensions) != layout_of(first.dimensions):
            raise Broken(
                f"Its outputs need the same dimensions: {first.name} is "
                f"{described(first.dimensions)}, and {item.name} is {described(item.dimensions)}.",
                field="outputs",
            )
