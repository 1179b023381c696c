"""A recipe's dependencies on its inputs, in both directions."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from flowstudio.core.errors import Broken
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.partitions import ids
from flowstudio.core.partitions.dimensions import Dimension, described
from flowstudio.core.partitions.mapping import Rule, check_outputs, rules_of
from flowstudio.core.partitions.periods import Clock
from flowstudio.core.partitions.specs import Choice, Selection
from flowstudio.core.planning.facts import Call, Facts, Logic
from flowstudio.core.planning.limits import check_activities
from flowstudio.core.storable import legible

Partial = tuple[tuple[int, ...], set[tuple[str, ...]]]
"""Some positions among an output's dimensions, and combinations of values for them."""


@dataclass(frozen=True)
class Link:
    """How one recipe reads one partitioned input."""

    recipe: Recipe
    item: Item
    output: tuple[Dimension, ...]
    rules: tuple[Rule, ...]

    @cached_property
    def copies(self) -> bool:
        """Whether each target reads just the partition with its own id."""
        follows = [rule.follows for rule in self.rules if rule.copies]
        return follows == [*range(len(self.output))] and len(follows) == len(self.rules)

    def selections(
        self, flow: Flow, facts: Facts, targets: Sequence[str]
    ) -> dict[str, Selection | None]:
        """By target. None where a Python function has not been asked about it yet."""
        returned = {
            rule.dimension.name: self._returned(flow, facts, rule.dimension, targets)
            for rule in self.rules
            if rule.dependency.function == "python"
        }
        selections = dict[str, Selection | None].fromkeys(targets)
        for target in targets:
            if all(target in each for each in returned.values()):
                parts = ids.split(target)
                selections[target] = tuple(
                    returned[name][target]
                    if (name := rule.dimension.name) in returned
                    else rule.choice(parts)
                    for rule in self.rules
                )
        return selections

    def _returned(
        self, flow: Flow, facts: Facts, dimension: Dimension, targets: Sequence[str]
    ) -> Mapping[str, Choice]:
        field = f"dependencies.{self.item.id}.{dimension.name}"
        subject = f"The Python function for {dimension.name} of {self.item.name}"
        try:
            found = facts.returned(
                flow, Call(self.recipe.id, self.item.id, dimension.name), targets
            )
            known = (each for each in targets if each in found)
            return {each: tuple(map(dimension.part_for, found[each])) for each in known}
        except Broken as error:
            raise Broken(f"{subject} {error.message}", field=field, line=error.line) from None
        except ValueError as error:
            raise Broken(
                f"{subject} returned a bad value: {legible(str(error))}.", field=field
            ) from None

    def suggests(self, partitions: Iterable[str], *, shifted: bool) -> Partial:
        """What these partitions of the input tell about targets that might read them."""
        combinations: set[tuple[str, ...]] = set()
        for partition in partitions:
            combinations.update(self._covering(partition, shifted=shifted))
            check_activities(len(combinations))
        return tuple(position for position, _ in self._tied), combinations

    def namesakes(self, partitions: Iterable[str]) -> Callable[[str], Set[str]]:
        """For a target: those of these input partitions with the same or a covering id."""
        found: dict[tuple[str, ...], set[str]] = {}
        for partition in partitions if self._tied else ():
            for combination in self._covering(partition, shifted=False):
                found.setdefault(combination, set()).add(partition)

        def of(target: str) -> Set[str]:
            parts = ids.split(target)
            return found.get(tuple(parts[position] for position, _ in self._tied), frozenset())

        return of

    @cached_property
    def _tied(self) -> list[tuple[int, int]]:
        """The dimensions that correspond: each one's position in the output, and in the input."""
        return sorted((r.follows, n) for n, r in enumerate(self.rules) if r.follows is not None)

    def _covering(self, partition: str, *, shifted: bool) -> Iterable[tuple[str, ...]]:
        parts = ids.split(partition)
        return product(*(self.rules[n].covering(parts[n], shifted=shifted) for _, n in self._tied))


def links_of(flow: Flow, recipe: Recipe, logic: Logic, clock: Clock) -> tuple[Link, ...]:
    """Raises `Broken` where the recipe does not fit the dimensions of its inputs and outputs."""
    check_outputs(flow, recipe)
    first = flow.outputs(recipe)[0]
    if logic.redispatch:
        _check_redispatch(flow, recipe)
    for name in sorted(logic.dimensions - {each.name for each in first.dimensions}):
        raise Broken(
            f"It uses ${{partition.{name}}}, and its output is {described(first.dimensions)}.",
            field="settings",
        )
    return tuple(
        Link(recipe, item, first.dimensions, rules)
        for item in flow.inputs(recipe)
        if (rules := rules_of(flow, recipe, item, clock))
    )


def _check_redispatch(flow: Flow, recipe: Recipe) -> None:
    field = "settings.redispatch"
    if not flow.outputs(recipe)[0].dimensions:
        raise Broken("It redispatches, so its output needs a partitioning.", field=field)
    for item in flow.inputs(recipe):
        if item.dimensions:
            raise Broken(
                f"It redispatches, which takes an unpartitioned input, and {item.name} is "
                f"{described(item.dimensions)}.",
                field=field,
            )


def joined(partials: Iterable[Partial], width: int) -> set[str]:
    """The ids that these give together, for an output of `width` dimensions."""
    groups: dict[tuple[int, ...], set[tuple[str, ...]]] = {}
    for positions, combinations in partials:
        if positions:
            groups.setdefault(positions, set()).update(combinations)
    found = {"|".join(each) for each in groups.pop(tuple(range(width)), ())}
    if len({position for positions in groups for position in positions}) < width:
        return found
    rows: list[dict[int, str]] = [{}]
    known: set[int] = set()
    for positions, combinations in groups.items():
        shared = sorted(known.intersection(positions))
        index: dict[tuple[str, ...], list[dict[int, str]]] = {}
        for combination in combinations:
            row = dict(zip(positions, combination, strict=True))
            index.setdefault(tuple(row[n] for n in shared), []).append(row)
        matches = [index.get(tuple(row[n] for n in shared), []) for row in rows]
        check_activities(sum(map(len, matches)))
        rows = [row | other for row, others in zip(rows, matches, strict=True) for other in others]
        known.update(positions)
    return found | {"|".join(row[n] for n in range(width)) for row in rows}
