"""The builds that a propagation asks for: the partitions that the user names, or the latest."""

from collections.abc import Iterable, Mapping

from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.partitions import WHOLE, ids
from flowstudio.core.partitions.dimensions import time_position
from flowstudio.core.partitions.specs import parse_spec
from flowstudio.core.planning.catalogue import Catalogue
from flowstudio.core.planning.facts import Facts, Reads
from flowstudio.core.planning.modes import Mode
from flowstudio.core.planning.plan import BuildRequest
from flowstudio.core.planning.reach import Reach
from flowstudio.core.planning.scope import scope_of


def _reach(flow: Flow, facts: Facts) -> Reach:
    return Reach(flow, facts, lambda item: item.rebuild == "normal")


def _latest(reach: Reach, item: Item) -> str:
    """As a spec. With a time dimension, it has all values of the other dimensions."""
    possible, position = reach.possible(item), time_position(item.dimensions)
    if position is None:
        return max(possible, default=ids.ANY)
    parts = [ids.ANY] * len(item.dimensions)
    periods = {ids.split(each)[position] for each in possible} - {ids.NULL}
    parts[position] = max(periods, default=ids.ANY)
    return "|".join(parts)


def request_for(
    flow: Flow, facts: Facts, targets: Iterable[str], spec: str | None, mode: Mode = "upstream"
) -> BuildRequest:
    request, reach = BuildRequest(targets=tuple(targets), mode=mode), _reach(flow, facts)
    roots = (flow.items[key] for key in scope_of(flow, request).roots)
    specs = {each.id: spec or _latest(reach, each) for each in roots if each.dimensions}
    return request.but(partitions_by_item=specs)


def reads_of(flow: Flow, facts: Facts, recipe: Recipe, spec: str | None) -> Mapping[str, Reads]:
    """By target partition: what the recipe would read."""
    reach, output, targets = _reach(flow, facts), flow.outputs(recipe)[0], [WHOLE]
    if output.dimensions and not reach.is_redispatched(output):
        spec = spec or _latest(reach, output)
        selections = parse_spec(spec, output.dimensions, flow.settings.variables, reach.clock)
        named = Catalogue(lambda: reach.possible(output)).expand_all(selections)
        targets = [each for each in named if not ids.is_vague(each)]
    reads = reach.reads(recipe, targets)
    return {each: reads[each] for each in targets}


def request_for_inputs(
    flow: Flow, facts: Facts, recipe: Recipe, spec: str | None
) -> BuildRequest | None:
    """None if it reads only sources."""
    inputs = [each for each in flow.inputs(recipe) if each.id in flow.parents]
    reads = reads_of(flow, facts, recipe, spec).values()
    specs = {
        item.id: ",".join(sorted({p for each in reads for p in each[item.id]})) or ids.ANY
        for item in inputs
        if item.dimensions
    }
    targets = tuple(each.id for each in inputs)
    return BuildRequest(targets=targets, partitions_by_item=specs) if targets else None


def merged(requests: Iterable[BuildRequest]) -> BuildRequest:
    targets: dict[str, None] = {}
    specs: dict[str, dict[str, None]] = {}
    for request in requests:
        targets |= dict.fromkeys(request.targets)
        for item, spec in request.partitions_by_item.items():
            specs.setdefault(item, {})[spec] = None
    by_item = {item: ",".join(each) for item, each in specs.items()}
    return BuildRequest(targets=tuple(targets), partitions_by_item=by_item)
