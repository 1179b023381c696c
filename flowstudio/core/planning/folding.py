"""What lies behind virtual datasets. None of it recurses, since a chain can be thousands long.

An activity's `Reads` has a key for each input of its recipe. If it folds virtual datasets, it also
has one for each input of each folded partition, so that it runs what was planned.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping

from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.partitions import ids
from flowstudio.core.planning.columns import few, settings_digest
from flowstudio.core.planning.facts import Facts, Reads

Reader = Callable[[Recipe, Collection[str]], Mapping[str, Reads]]
"""By target: what a recipe reads of its own inputs."""


def folded(flow: Flow, items: Iterable[Item]) -> list[Item]:
    """The virtual ones among these and those that they fold, each after all that it reads."""
    found: list[Item] = []
    seen: set[str] = set()
    stack = [(each, False) for each in items if each.virtual][::-1]
    while stack:
        item, ready = stack.pop()
        if ready:
            found.append(item)
        elif item.id not in seen:
            seen.add(item.id)
            inputs = reversed(flow.inputs(flow.parents[item.id]))
            stack += [(item, True), *((each, False) for each in inputs if each.virtual)]
    return found


def folded_into(flow: Flow, recipe: Recipe) -> list[Item]:
    return folded(flow, flow.inputs(recipe)) if flow.virtuals else []


def behind(flow: Flow, items: Collection[Item]) -> list[Item]:
    """The items with data of their own that a reader of these ends up reading."""
    inputs = (each for item in folded(flow, items) for each in flow.inputs(flow.parents[item.id]))
    return [*{each.id: each for each in (*items, *inputs) if not each.virtual}.values()]


def consulted_through(flow: Flow, recipe: Recipe) -> list[Item]:
    """The datasets that an activity's data checks look values up in, behind its folds too."""
    inputs = behind(flow, flow.inputs(recipe)) if flow.virtuals else ()
    sources = (each for each in inputs if each.source and each.is_checked)
    keys = (*flow.consulted(recipe), *(k for each in sources for k in flow.consulted_for(each)))
    return [flow.items[key] for key in dict.fromkeys(keys)]


def definition_of(flow: Flow, facts: Facts, items: Collection[Item]) -> object:
    """As JSON: all but stored data that decides the rows of the virtual ones among these."""
    virtuals, variables = folded(flow, items), flow.settings.variables
    logic = [facts.logic(flow, flow.parents[each.id]) for each in virtuals]
    return [
        [(each.fingerprint, {name: variables[name] for name in each.variables}) for each in logic],
        [settings_digest(each) for each in (*virtuals, *behind(flow, virtuals))],
    ]


def with_folds(
    flow: Flow, reader: Reader, virtuals: list[Item], reads: Mapping[str, Reads]
) -> Mapping[str, Reads]:
    """By target: its reads, and those of all that it folds. `virtuals` is as `folded` gives it."""
    found = {target: {**each} for target, each in reads.items()}
    wanted = {target: every_read(each) for target, each in reads.items()}
    for item in reversed(virtuals):
        asked = {p for each in wanted.values() for p in each[item.id] if not ids.is_vague(p)}
        own = reader(flow.parents[item.id], asked)
        for target, needs in wanted.items():
            for partition in sorted(needs[item.id] & asked):
                for key, partitions in own[partition].items():
                    found[target][f"{item.id}/{key}/{partition}"] = partitions
                    needs[key].update(partitions)
    return found


def reads_of_fold(flow: Flow, reads: Reads, item: Item, partition: str) -> Reads:
    inputs = flow.inputs(flow.parents[item.id])
    return {each.id: reads[f"{item.id}/{each.id}/{partition}"] for each in inputs}


def reads_by_fold(reads: Reads) -> dict[str, dict[str, dict[str, Collection[str]]]]:
    """By virtual dataset, its input, and its own partition."""
    found: dict[str, dict[str, dict[str, Collection[str]]]] = defaultdict(lambda: defaultdict(dict))
    for key, partitions in reads.items():
        if "/" in key:
            item, read, partition = key.split("/", 2)
            found[item][read][partition] = partitions
    return found


def every_read(reads: Reads) -> defaultdict[str, set[str]]:
    """By item, virtual or not: the partitions that are read, directly or by a folded recipe."""
    found = defaultdict[str, set[str]](set)
    for key, partitions in reads.items():
        found[key.split("/", 2)[1] if "/" in key else key].update(partitions)
    return found


def not_stored(items: Collection[Item], *, alone: bool) -> str:
    """About targets. `alone` is for the mode `only`."""
    names = few([item.name for item in items])
    if len(items) == 1:
        said = f"{names} is virtual, so it is not stored: its recipe runs within each reader."
        them, they_need = "it", "it needs"
    else:
        said = f"{names} are virtual, so they are not stored: their recipes run within each reader."
        them, they_need = "them", "they need"
    if alone:
        return f"{said} There is nothing to build for {them} alone."
    return f"{said} Only what {they_need} upstream is built."
