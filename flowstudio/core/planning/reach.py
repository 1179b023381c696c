"""Which partitions exist, which can be built, and what each of those would read.

All of it works on many partitions of one recipe at a time, and none of it recurses along the Flow.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from collections.abc import Set as AbstractSet
from functools import cached_property

from flowstudio.core.errors import Broken
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.partitions import WHOLE, ids
from flowstudio.core.partitions.dimensions import fits, time_position
from flowstudio.core.partitions.periods import Clock, ordinal_of
from flowstudio.core.planning.catalogue import Catalogue
from flowstudio.core.planning.facts import Facts, Logic, Reads, Stored
from flowstudio.core.planning.folding import folded_into, with_folds
from flowstudio.core.planning.limits import check_activities, check_reads
from flowstudio.core.planning.links import Link, Partial, joined, links_of

_ONLY_WHOLE = (WHOLE,)


class Reach:
    def __init__(self, flow: Flow, facts: Facts, passes: Callable[[Item], bool]) -> None:
        """`passes` tells whether a built item's partitions are made when something needs them."""
        self.flow, self.facts, self._passes = flow, facts, passes
        self.clock = Clock(flow.settings.timezone, facts.now)
        self.broken: dict[str, Broken] = {}
        """By recipe: why it cannot be told what it reads."""
        self.incomplete: dict[str, set[str]] = {}
        """By item: what `*` left out, since only some of its inputs' partitions are there."""
        self._logic: dict[str, Logic] = {}
        self._links: dict[str, tuple[Link, ...]] = {}
        self._existing: dict[str, set[str]] = {}
        self._possible: dict[str, set[str]] = {}
        self._catalogues: dict[str, Catalogue] = {}
        self._asked: dict[str, dict[str, dict[str, Sequence[str]]]] = {}
        self._buildable: dict[str, dict[str, bool]] = {}
        self._obtainable: dict[str, set[str]] = {}
        self._read_count = 0

    def logic(self, recipe: Recipe) -> Logic:
        if recipe.id not in self._logic:
            self._logic[recipe.id] = self.facts.logic(self.flow, recipe)
        return self._logic[recipe.id]

    def links(self, recipe: Recipe) -> tuple[Link, ...]:
        if recipe.id not in self._links:
            try:
                self._links[recipe.id] = links_of(self.flow, recipe, self.logic(recipe), self.clock)
            except Broken as error:
                self._links[recipe.id], self.broken[recipe.id] = (), error
        return self._links[recipe.id]

    def is_redispatched(self, item: Item) -> bool:
        return item.id in self.flow.parents and self.logic(self.flow.parents[item.id]).redispatch

    def existing(self, item: Item) -> set[str]:
        if item.id not in self._existing:
            found = self.facts.listing(self.flow, item).stamps if item.source else None
            self._existing[item.id] = set(self.facts.stored(item) if found is None else found)
        return self._existing[item.id]

    def readable(self, item: Item) -> set[str]:
        """As `existing`. A virtual dataset has none, and those that it could compute instead."""
        if not item.virtual:
            return self.existing(item)
        return self.possible(item) if item.dimensions else {WHOLE}

    def promise(self, item: Item, partitions: Collection[str]) -> None:
        """For a walk forward: these are built before anything that reads the item."""
        self.existing(item).update(partitions)
        self._known(item).update(partitions)

    def possible(self, item: Item, seed: Partial | None = None) -> set[str]:
        """What `*` gives. `seed` has values for dimensions that no input tells."""
        if item.id not in self.flow.parents or self.is_redispatched(item):
            return self.existing(item)
        for each in self._unexplored(item):
            self._possible[each.id] = self._explore(each, None)
        return self._explore(item, seed) if seed else self._possible[item.id]

    def asked(self, recipe: Recipe, targets: Collection[str]) -> Mapping[str, Reads]:
        """By target: what its dependencies give, whether or not that exists."""
        asked = self._asked.setdefault(recipe.id, {})
        if new := [each for each in targets if each not in asked]:
            links = self.links(recipe)
            inputs = self.flow.inputs(recipe)
            blank: Reads = {each.id: () if each.dimensions else _ONLY_WHOLE for each in inputs}
            found = {target: {**blank} for target in new}
            for link in links:
                for target, partitions in self._follow(link, new):
                    found[target][link.item.id] = partitions
            asked.update(found)
        return asked

    def reads(self, recipe: Recipe, targets: Collection[str]) -> Mapping[str, Reads]:
        """As `asked`, without the missing partitions that count as empty."""
        asked = self.asked(recipe, targets)
        lenient = [link.item for link in self.links(recipe) if self._may_lack(link.item)]
        if not lenient:
            return asked
        reads = {target: {**asked[target]} for target in targets}
        for item in lenient:
            there = self.obtainable(item, _union(reads.values(), item))
            for each in reads.values():
                if not there.issuperset(wanted := each[item.id]):
                    kept = (p for p in wanted if p in there or not self.optional(item, p, wanted))
                    each[item.id] = tuple(kept)
        return reads

    def folded_reads(self, recipe: Recipe, targets: Collection[str]) -> Mapping[str, Reads]:
        """As `reads`, with those of the virtual datasets that it folds."""
        reads = self.reads(recipe, targets)
        if not (virtuals := folded_into(self.flow, recipe)):
            return reads
        return with_folds(self.flow, self.reads, virtuals, {each: reads[each] for each in targets})

    def optional(self, item: Item, partition: str, among: Collection[str]) -> bool:
        """Whether a reader of `among` can do without this one of them."""
        return item.missing_as_empty or (len(among) > 1 and self.is_skipped_hour(item, partition))

    def is_skipped_hour(self, item: Item, partition: str) -> bool:
        position = time_position(item.dimensions)
        if position is None or item.dimensions[position].period != "hour":
            return False
        part = ids.split(partition)[position]
        return part not in (ids.NULL, ids.ANY) and self.clock.skips(ordinal_of("hour", part))

    def obtainable(self, item: Item, partitions: AbstractSet[str]) -> set[str]:
        """Has at least those of `partitions` that exist or would be built."""
        if self._is_built_on_demand(item):
            self.buildable(self.flow.parents[item.id], partitions - self._known(item))
        elif item.source and self.facts.listing(self.flow, item).problem:
            return set(partitions)  # That it cannot be read is reported, and makes no gaps.
        return self._known(item)

    def buildable(self, recipe: Recipe, targets: AbstractSet[str]) -> set[str]:
        """Those for which every partitioned input exists or would be built."""
        pending, trail = {recipe.id: set(targets)}, []
        while pending:
            current = self.flow.recipes[max(pending, key=self._positions.__getitem__)]
            verdicts = self._buildable.setdefault(current.id, {})
            new = [p for p in pending.pop(current.id) if p not in verdicts and not ids.is_vague(p)]
            if not new:
                continue
            check_activities(len(new))
            asked = self.asked(current, new)
            trail.append((current, new))
            for link in self.links(current):
                if self._is_built_on_demand(link.item):
                    lacking = _union(map(asked.__getitem__, new), link.item) - self._known(
                        link.item
                    )
                    pending.setdefault(self.flow.parents[link.item.id].id, set()).update(lacking)
        for current, new in reversed(trail):
            self._settle(current, new)
        return {each for each in targets if self._buildable[recipe.id].get(each)}

    def orphans(self, item: Item, partitions: Iterable[str]) -> set[str]:
        """Those that are built from partitions of which none is left, and cannot be rebuilt."""
        recipe, stored = self.flow.parents[item.id], self.facts.stored(item)
        inputs = [link.item for link in self.links(recipe)]
        if not item.dimensions or all(each.missing_as_empty for each in inputs):
            return set()
        present = [(each, self.existing(each)) for each in inputs]
        suspects: dict[str, Reads] = {}
        for partition in stored.keys() & partitions:
            version = stored[partition]
            if all(there.isdisjoint(_recorded(version, each)) for each, there in present):
                read = {each.id: _still_named(version, each) for each in inputs}
                if any(read[each.id] for each in inputs if not each.missing_as_empty):
                    suspects[partition] = read
        if suspects:
            for each in inputs:
                there = self.obtainable(each, _union(suspects.values(), each))
                suspects = {k: v for k, v in suspects.items() if there.isdisjoint(v[each.id])}
        return suspects.keys() - self.buildable(recipe, suspects.keys())

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {recipe.id: position for position, recipe in enumerate(self.flow.order)}

    def _is_built_on_demand(self, item: Item) -> bool:
        return item.virtual or (
            item.id in self.flow.parents and self._passes(item) and not self.is_redispatched(item)
        )

    def _may_lack(self, item: Item) -> bool:
        return item.missing_as_empty or any(each.period == "hour" for each in item.dimensions)

    def _known(self, item: Item) -> set[str]:
        if item.id not in self._obtainable:
            self._obtainable[item.id] = set(self.existing(item))
        return self._obtainable[item.id]

    def _available(self, item: Item) -> set[str]:
        return self.possible(item) if self._is_built_on_demand(item) else self.existing(item)

    def _follow(self, link: Link, targets: Sequence[str]) -> Iterator[tuple[str, Sequence[str]]]:
        item = link.item
        if link.copies:
            yield from ((target, (target,)) for target in targets)
            return
        if item.id not in self._catalogues:
            self._catalogues[item.id] = Catalogue(lambda: self._available(item))
        try:
            selections = link.selections(self.flow, self.facts, targets)
        except Broken as error:
            self.broken[link.recipe.id] = error
            return
        stored = self.facts.stored(self.flow.outputs(link.recipe)[0])
        for target, selection in selections.items():
            if selection is None:
                # A new target counts as buildable, or a badge would stay green over it.
                yield target, _still_named(stored.get(target), item)
                continue
            partitions = self._catalogues[item.id].expand(selection)
            self._read_count += len(partitions)
            check_reads(self._read_count)
            yield target, partitions

    def _settle(self, recipe: Recipe, targets: Sequence[str]) -> None:
        """Those of its inputs are settled already."""
        asked, fine = self._asked[recipe.id], set(targets)
        for link in self.links(recipe):
            item = link.item
            if item.missing_as_empty or (
                item.source and self.facts.listing(self.flow, item).problem
            ):
                continue
            there = self._known(item)
            for target in targets:
                if not there.issuperset(wanted := asked[target][item.id]) and not all(
                    each in there or self.optional(item, each, wanted) for each in wanted
                ):
                    fine.discard(target)
        self._buildable[recipe.id].update({each: each in fine for each in targets})
        for item in self.flow.outputs(recipe):
            if self._is_built_on_demand(item):
                self._known(item).update(fine)

    def _unexplored(self, item: Item) -> list[Item]:
        """The item and those upstream whose `*` it depends on, the earliest first."""
        found, stack = {}, [item]
        while stack:
            if (each := stack.pop()).id not in found and each.id not in self._possible:
                found[each.id] = each
                inputs = (link.item for link in self.links(self.flow.parents[each.id]))
                stack += filter(self._is_built_on_demand, inputs)
        return sorted(found.values(), key=lambda i: self._positions[self.flow.parents[i.id].id])

    def _explore(self, item: Item, seed: Partial | None) -> set[str]:
        recipe, candidates, partials = self.flow.parents[item.id], set(), [seed] if seed else []
        for link in self.links(recipe):
            if link.copies and not seed:
                candidates |= self._available(link.item)
            else:
                partials.append(link.suggests(self._available(link.item), shifted=True))
        candidates = (candidates | joined(partials, len(item.dimensions))) - self.existing(item)
        buildable = self.buildable(recipe, candidates)
        if not seed and len(buildable) < len(candidates):
            self.incomplete[item.id] = candidates - buildable
        return self.existing(item) | buildable


def _recorded(version: Stored | None, item: Item) -> Iterable[str]:
    """What a version read of one input."""
    if version is None or version.record is None:
        return ()
    return (version.record["sources"] if item.source else version.record["inputs"]).get(item.id, ())


def _still_named(version: Stored | None, item: Item) -> list[str]:
    """As `_recorded`, without the ids from before the input's dimensions changed."""
    return sorted(each for each in _recorded(version, item) if fits(each, item.dimensions))


def _union(reads: Iterable[Reads], item: Item) -> set[str]:
    return {partition for each in reads for partition in each[item.id]}
