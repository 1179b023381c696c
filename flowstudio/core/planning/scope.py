"""Which items a build request reaches, before asking whether they are outdated."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from flowstudio.core.errors import Refused
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.planning.folding import behind
from flowstudio.core.planning.plan import BuildRequest, Problem

_HELD_BACK = {
    "explicit": "Held back: built only on explicit request",
    "protected": "Held back: write-protected",
}


@dataclass
class Scope:
    explicit: frozenset[str] = frozenset()
    """The items that the request names, in the modes where that counts."""
    roots: dict[str, None] = field(default_factory=dict)
    """The items whose partitions the request names, in order."""
    reached: set[str] = field(default_factory=set)
    held_back: dict[str, str] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    idle: list[str] = field(default_factory=list)
    """The virtual targets of the mode `only`, for which there is nothing to do."""

    def may_build(self, item: Item) -> bool:
        return item.rebuild == "normal" or (item.rebuild == "explicit" and item.id in self.explicit)

    def want(self, flow: Flow, key: str) -> bool:
        """Whether the walk goes on behind this item."""
        item = flow.items[key]
        if key in self.reached or item.id not in flow.parents:
            return False
        if not self.may_build(item):
            self.held_back[item.id] = _HELD_BACK[item.rebuild]
            return False
        self.reached.add(key)
        return True


def scope_of(flow: Flow, request: BuildRequest) -> Scope:
    _check(request)
    scope = Scope()
    if request.all:
        zone = flow.find_zone(request.zone).id if request.zone else None
        _walk_upstream(flow, scope, _final_items(flow, zone), request.stop_at_zone)
        return scope
    targets = _targets(flow, request.targets)
    if request.mode in ("downstream", "outputs", "outputs-all"):
        below = [item for each in flow.downstream(targets) for item in each.outputs]
        if request.mode == "downstream":
            scope.roots = dict.fromkeys(targets)
            for item in below:
                scope.want(flow, item)
        else:
            finals = [item for item in (*targets, *below) if not flow.readers[item]]
            _walk_upstream(flow, scope, finals, stop_at_zone=False)
        return scope
    scope.explicit = frozenset(targets)
    scope.problems += [
        Problem(kind="target", node=key, message=message)
        for key in targets
        if (message := _why_no_target(flow, flow.items[key]))
    ]
    if request.mode == "only":
        for item in targets:
            if item in flow.virtuals:
                scope.idle.append(item)
            else:
                scope.want(flow, item)
        scope.roots = dict.fromkeys(item for item in targets if item in scope.reached)
    else:
        _walk_upstream(flow, scope, targets, request.stop_at_zone)
    return scope


def _check(request: BuildRequest) -> None:
    if not request.all and not request.targets:
        raise Refused("Name what to build, or ask to build all.", field="targets")
    if request.all and request.targets:
        raise Refused("Name what to build, or ask to build all, but not both.", field="targets")
    if request.zone and not request.all:
        raise Refused("A zone can only be given when building all.", field="zone")
    if request.mode not in ("upstream", "upstream-all") and (request.all or request.stop_at_zone):
        what = "Building all" if request.all else "Stopping at the zone boundary"
        raise Refused(f"{what} needs the mode upstream or upstream-all.", field="mode")


def _targets(flow: Flow, references: Iterable[str]) -> list[str]:
    targets: list[str] = []
    for node in map(flow.find, references):
        if isinstance(node, Recipe):
            writable = [item.id for item in flow.outputs(node) if item.rebuild != "protected"]
            stored = [key for key in writable if key not in flow.virtuals]
            targets += stored or writable or node.outputs
        else:
            targets.append(node.id)
    return list(dict.fromkeys(targets))


def _why_no_target(flow: Flow, item: Item) -> str | None:
    if item.id not in flow.parents:
        return f"{item.name} is a source: no recipe builds it. Build downstream from it instead."
    if item.rebuild == "protected":
        return f"{item.name} is write-protected. Change its rebuild behaviour to build it."
    return None


def _final_items(flow: Flow, zone: str | None) -> list[str]:
    def inside(item: str) -> bool:
        return zone is None or flow.items[item].zone == zone

    return [
        item
        for item, readers in flow.readers.items()
        if inside(item) and not any(inside(reader.outputs[0]) for reader in readers)
    ]


def _walk_upstream(flow: Flow, scope: Scope, items: list[str], stop_at_zone: bool) -> None:
    stack = [*items]
    while stack:
        key = stack.pop()
        if not scope.want(flow, key):
            continue
        for read in flow.inputs(flow.parents[key]):
            if not stop_at_zone or read.zone == flow.items[key].zone:
                stack.append(read.id)
            else:
                outside = (each.id for each in behind(flow, [read]) if each.id in flow.parents)
                scope.held_back |= dict.fromkeys(outside, "Not checked: it lies outside the zone")
    scope.roots = dict.fromkeys(item for item in items if item in scope.reached)
