"""Reading a virtual dataset outside a build, from what is stored now."""

from collections.abc import Sequence

from flowstudio.core.errors import DataError
from flowstudio.core.nodes import Item
from flowstudio.core.partitions import ids
from flowstudio.core.partitions.specs import listed
from flowstudio.core.planning.facts import Reads
from flowstudio.core.planning.folding import behind, every_read, folded, with_folds
from flowstudio.core.planning.reach import Reach


def computable(reach: Reach, item: Item) -> set[str]:
    """The partitions that can be read now. Under `reach`, nothing is built on demand."""
    whole = (each for each in behind(reach.flow, [item]) if not each.dimensions)
    return reach.readable(item) if all(map(reach.existing, whole)) else set()


def folded_now(
    reach: Reach, item: Item, partitions: Sequence[str] | None
) -> tuple[Sequence[str], Reads]:
    """The partitions to compute, by default all that can be, and what they read.

    Raises `DataError`, which says what to build.
    """
    flow, virtuals = reach.flow, folded(reach.flow, [item])
    if partitions is None:
        partitions = sorted(reach.readable(item)) or [ids.ANY]
    elif item.missing_as_empty:
        there = reach.obtainable(item, {*partitions})
        partitions = [each for each in partitions if each in there]
    reads = with_folds(flow, reach.reads, virtuals, {"": {item.id: partitions}})[""]
    for recipe in (flow.parents[each.id] for each in virtuals):
        if error := reach.broken.get(recipe.id):
            raise DataError(f"Recipe {recipe.name} is broken. {error.message}", node=recipe.id)
    wanted, stored = every_read(reads), behind(flow, [item])
    vague = [each for each in virtuals if any(map(ids.is_vague, wanted[each.id]))]
    lacking = [
        (each, wanted[each.id] - reach.existing(each))
        for each in stored
        if not each.source
        and (wanted[each.id] - reach.existing(each) or (vague and not reach.existing(each)))
    ]
    if lacking:
        names = ", ".join(
            f"{each.name} ({listed(gone, each.dimensions)})"
            if each.dimensions and gone
            else each.name
            for each, gone in lacking
        )
        verb, them = ("are", "them") if lacking[1:] else ("is", "it")
        raise DataError(
            f"{item.name} is virtual, and is computed from {names}, which {verb} not built. "
            f"Build {them} first.",
            node=lacking[0][0].id,
        )
    for each in stored if vague else ():
        if each.source and (problem := reach.facts.listing(flow, each).problem):
            raise DataError(f"{each.name} cannot be read. {problem}", node=each.id)
    if vague:
        raise DataError(
            f"{vague[0].name} is virtual, and its inputs give it no such partitions. "
            "Name those to compute, or add the data.",
            node=vague[0].id,
        )
    return partitions, reads
