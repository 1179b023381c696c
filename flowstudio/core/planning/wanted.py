"""Which partitions a request reaches within its scope, before asking whether they are outdated."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from flowstudio.core.errors import Refused
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.partitions import WHOLE, ids
from flowstudio.core.partitions.dimensions import described
from flowstudio.core.partitions.periods import EXAMPLES
from flowstudio.core.partitions.specs import (
    Selection,
    Wildcard,
    listed,
    parse_spec,
    parts_of,
    size_of,
)
from flowstudio.core.planning.catalogue import Catalogue
from flowstudio.core.planning.facts import Reads
from flowstudio.core.planning.folding import every_read, folded_into, with_folds
from flowstudio.core.planning.limits import check_activities
from flowstudio.core.planning.links import joined
from flowstudio.core.planning.plan import BuildRequest, Problem
from flowstudio.core.planning.reach import Reach
from flowstudio.core.planning.scope import Scope


class Remark(NamedTuple):
    """Something about the present partitions of an item, which a redispatch may yet change."""

    item: str
    said: Problem | str


@dataclass
class Wanted:
    reach: Reach
    scope: Scope
    request: BuildRequest
    partitions: dict[str, set[str]] = field(default_factory=dict)
    """By item. A redispatched one has just `WHOLE`."""
    specs: dict[str, str | None] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    _count: int = 0

    def find(self) -> None:
        self.specs = _specs(self.reach.flow, self.scope, self.request)
        if self.request.mode == "downstream":
            self._walk_downstream()
        elif self.request.mode == "only":
            for recipe in self._recipes():
                for item in self._outputs(recipe):
                    self._promise(item, self._keep(item, self._named(item), set()))
        else:
            self._walk_upstream()

    def _recipes(self) -> list[Recipe]:
        return [each for each in self.reach.flow.order if self._outputs(each)]

    def _outputs(self, recipe: Recipe) -> list[Item]:
        return [each for each in self.reach.flow.outputs(recipe) if each.id in self.scope.reached]

    def _promise(self, item: Item, partitions: set[str]) -> None:
        if not self.reach.is_redispatched(item):
            self.reach.promise(item, partitions)

    def _walk_upstream(self) -> None:
        needed: dict[str, set[str]] = {key: set() for key in self.scope.reached}
        for recipe in reversed(self._recipes()):
            targets: set[str] = set()
            for item in self._outputs(recipe):
                named = self._named(item) if item.id in self.scope.roots else set()
                targets |= self._keep(item, named, needed[item.id])
            reads = self.reach.reads(recipe, targets)
            for item in self.reach.flow.inputs(recipe):
                if item.id in needed:
                    read = {each for target in targets for each in reads[target][item.id]}
                    needed[item.id].update(each for each in read if not ids.is_vague(each))

    def _walk_downstream(self) -> None:
        flow, reach = self.reach.flow, self.reach
        changed = {key: self._named(flow.items[key]) for key in self.scope.roots}
        for recipe in flow.downstream(changed):
            for item in flow.outputs(recipe):
                affected = self._affected(recipe, item, changed)
                if item.id in self.scope.reached and not item.virtual:
                    affected = self._keep(item, set(), affected)
                    self._promise(item, affected)
                if affected and reach.is_redispatched(item):
                    affected = reach.existing(item)
                changed[item.id] = changed.get(item.id, set()) | affected

    def _affected(self, recipe: Recipe, item: Item, changed: dict[str, set[str]]) -> set[str]:
        """One that is not built must read its own namesake, so that a range adds nothing more."""
        reach = self.reach
        # Of a virtual dataset, `changed` has just the namesakes. What it reads tells the rest.
        inputs = [
            each.id
            for each in reach.flow.inputs(recipe)
            if changed.get(each.id) or (each.virtual and each.id in changed)
        ]
        if not inputs:
            return set()
        whole = not item.dimensions or reach.is_redispatched(item)
        built = set() if item.virtual else {WHOLE} if whole else reach.existing(item)
        links = [link for link in reach.links(recipe) if link.item.id in inputs and not whole]
        partials = [link.suggests(changed[link.item.id], shifted=False) for link in links]
        new = joined(partials, len(item.dimensions)) - built
        asked = reach.asked(recipe, built | new)
        read: Mapping[str, Reads] = {each: asked[each] for each in built}
        if built and (virtuals := folded_into(reach.flow, recipe)):
            read = with_folds(reach.flow, reach.asked, virtuals, read)
        affected = {
            each
            for each in built
            if any(k in changed and changed[k] & p for k, p in every_read(read[each]).items())
        }
        for link in links if new else ():
            key, namesakes = link.item.id, link.namesakes(changed[link.item.id])
            affected.update(
                each for each in new if not namesakes(each).isdisjoint(asked[each][key])
            )
        return affected

    def _named(self, item: Item) -> set[str]:
        """The partitions that the request names of one of its roots."""
        reach, spec = self.reach, self.specs.get(item.id)
        forward = self.request.mode == "downstream"
        whole = not item.dimensions or (reach.is_redispatched(item) and not forward)
        if spec is None:
            if not whole:
                self._refuse(item, _needs_spec(item))
            return {WHOLE} if whole else set()
        try:
            selections = parse_spec(
                spec, item.dimensions, reach.flow.settings.variables, reach.clock
            )
            if whole:
                return {WHOLE}
            check_activities(sum(map(size_of, selections)))
        except Refused as error:
            self._refuse(item, f"{item.name}: {error.message}")
            return set()
        named = Catalogue(lambda: self._findable(item, selections)).expand_all(selections)
        if vague := {*filter(ids.is_vague, named)}:
            said = f"No partition of {item.name} that exists or can be built matches "
            said += f"{listed(vague, item.dimensions)}."
            lenient = self.request.all or self.request.skip_missing
            self._remark(item, said if lenient else Problem(kind="gap", node=item.id, message=said))
        skipped = {each for each in named if len(named) > 1 and reach.is_skipped_hour(item, each)}
        skipped -= vague | reach.existing(item)
        if skipped and not forward:
            skipped -= reach.buildable(reach.flow.parents[item.id], skipped)
        return set(named) - vague - skipped

    def _findable(self, item: Item, selections: Iterable[Selection]) -> set[str]:
        if self.request.mode == "downstream":
            return self.reach.readable(item)
        found = set(self.reach.possible(item))
        seeds: dict[tuple[int, ...], set[tuple[str, ...]]] = {}
        for selection in selections:
            named = {n: each for n, each in enumerate(selection) if not isinstance(each, Wildcard)}
            if 0 < len(named) < len(selection):
                seeds.setdefault(tuple(named), set()).update(
                    product(*map(parts_of, named.values()))
                )
        for seed in seeds.items():
            found |= self.reach.possible(item, seed)
        return found

    def _keep(self, item: Item, named: set[str], needed: set[str]) -> set[str]:
        """Notes and gives those that are to be built, if they are outdated."""
        reach, partitions = self.reach, named | needed
        if reach.is_redispatched(item):
            untouched = self.request.mode == "downstream" and not partitions
            partitions = set() if untouched else {WHOLE}
        check_activities(self._count + len(partitions))
        if orphans := reach.orphans(item, partitions):
            partitions -= orphans
            self._tell_orphans(item, orphans, named)
        if self.request.skip_missing:
            stuck = partitions - reach.buildable(reach.flow.parents[item.id], partitions)
            if not item.dimensions and not named and self.request.mode != "downstream":
                stuck &= reach.existing(item)  # What reads it would only run into the next gap.
            if stuck:
                partitions -= stuck
                which = f"{listed(stuck, item.dimensions)} of " if item.dimensions else ""
                self._remark(item, f"Left out {which}{item.name}, for gaps in the inputs.")
        self._count += len(partitions)
        self.partitions[item.id] = partitions
        return partitions

    def _tell_orphans(self, item: Item, orphans: set[str], named: set[str]) -> None:
        def sentence(partitions: set[str]) -> str:
            return (
                f"{item.name} has orphaned partitions, whose inputs no longer exist: "
                f"{listed(partitions, item.dimensions)}."
            )

        spelled_out = len(ids.split(self.specs.get(item.id) or "", ids.ANY)) == 1
        if (
            self.request.forced
            and spelled_out
            and not self.request.skip_missing
            and orphans & named
        ):
            message = f"{sentence(orphans & named)} They cannot be rebuilt."
            self._remark(item, Problem(kind="gap", node=item.id, message=message))
        else:
            self._remark(item, f"{sentence(orphans)} They are still read, until you clear them.")

    def _refuse(self, item: Item, message: str) -> None:
        self.problems.append(Problem(kind="partitions", node=item.id, message=message))

    def _remark(self, item: Item, said: Problem | str) -> None:
        self.remarks.append(Remark(item.id, said))


def _needs_spec(item: Item) -> str:
    example = "|".join(EXAMPLES[each.period] if each.period else "*" for each in item.dimensions)
    return (
        f"{item.name} is {described(item.dimensions)}. Say which partitions (--partitions), "
        f"such as {example if example != ids.ANY else 'a/b'}, or * for all."
    )


def _specs(flow: Flow, scope: Scope, request: BuildRequest) -> dict[str, str | None]:
    default = ids.ANY if request.all and request.partitions is None else request.partitions
    specs = {key: default for key in scope.roots if flow.items[key].dimensions}
    if not (specs or scope.problems or scope.idle) and request.partitions not in (None, ids.ANY):
        names = ", ".join(flow.items[key].name for key in scope.roots) or "it"
        raise Refused(
            f"The partitions would be those of {names}, which is not partitioned.",
            field="partitions",
        )
    for reference, spec in request.partitions_by_item.items():
        if (item := flow.find_item(reference)).id in scope.idle:
            continue
        if item.id not in specs:
            raise Refused(
                f"This build takes no partitions for {item.name}.", field="partitions_by_item"
            )
        specs[item.id] = spec
    return specs
