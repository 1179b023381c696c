"""Judging a reader of virtual datasets: what would outdate one of them, outdates it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, partial

from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item
from flowstudio.core.planning.facts import BuildRecord, ColumnRecord, ColumnsRead, Facts, Reads
from flowstudio.core.planning.folding import every_read, folded_into, reads_by_fold
from flowstudio.core.planning.outdated import Judge, Rebuilt, Why, rank, refolded, upstream
from flowstudio.core.values import digest


def judge_of(flow: Flow, facts: Facts, item: Item) -> Judge:
    if virtuals := folded_into(flow, flow.parents[item.id]):
        return _FoldingJudge(flow, facts, item, virtuals)
    return Judge(flow, facts, item)


class _FoldingJudge(Judge):
    """Its records hold one for each folded dataset, over all the partitions that it folds."""

    def __init__(self, flow: Flow, facts: Facts, item: Item, virtuals: list[Item]) -> None:
        super().__init__(flow, facts, item)
        self._own = Judge(flow, facts, item)
        self._folds = {
            each.id: Judge(flow, facts, each, partial(self._read_by, each.id)) for each in virtuals
        }

    def _read_by(self, key: str) -> ColumnsRead | None:
        return self._columns_read[key]

    @cached_property
    def _columns_read(self) -> dict[str, ColumnsRead | None]:
        """By fold: what it reads to give the columns that its readers here need."""
        flow, found = self._flow, {}
        wanted: dict[str, set[str]] = defaultdict(set)
        whole = {self._item.id}
        # So that the outputs of a split agree, any fold behind it may be sorted by all its columns.
        if any(flow.parents[key].type == "split" for key in (*whole, *self._folds)):
            whole.update(self._folds)
        for key in (self._item.id, *reversed(self._folds)):
            recipe, needed = flow.parents[key], None if key in whole else wanted[key]
            found[key] = read = self._facts.columns_read(flow, recipe, needed)
            for each in recipe.inputs:
                if read:
                    wanted[each.item].update(read.names[each.item])
                else:
                    whole.add(each.item)
        return found

    def record(self, reads: Reads, last: BuildRecord | None = None) -> BuildRecord:
        record, before = self._own.record(reads, last), last.get("folded", {}) if last else {}
        record["folded"] = {}
        for key, judge, joint, routes in self._parts(reads):
            record["folded"][key] = part = judge.record(joint)
            part["columns"] = judge._sight.record(joint, part, before.get(key))
            part["routes"] = routes
        return record

    def columns(self, partition: str, reads: Reads) -> ColumnRecord:
        return self._own.columns(partition, reads)

    def why(
        self, partition: str, reads: Reads, rebuilt: Rebuilt, called: str = "rebuilt"
    ) -> Why | None:
        why = super().why(partition, reads, {})
        return why or upstream(self._flow, every_read(reads), rebuilt, called)

    def _what_matters(self, then: BuildRecord, reads: Reads) -> Why | None:
        own = then.copy()
        before = own.pop("folded", {})
        whys = [self._own._what_matters(own, reads)]
        for key, judge, joint, routes in self._parts(reads):
            if part := before.get(key):
                why = judge._what_matters(part, joint)
                if not why and part.get("routes") != routes:
                    why = Why("input_changed", "It reads other partitions")
                whys.append(why and _naming(why, self._flow, key))
        whys.append(refolded(self._flow, before, self._folds))
        return min(filter(None, whys), key=rank, default=None)

    def _parts(self, reads: Reads) -> Iterator[tuple[str, Judge, Reads, str]]:
        """With what its partitions read together, and a digest of which of them reads what."""
        by_fold, flow = reads_by_fold(reads), self._flow
        for key, judge in self._folds.items():
            read = by_fold[key]
            joint = {
                each.id: sorted(set().union(*read[each.id].values()))
                for each in flow.inputs(flow.parents[key])
            }
            yield key, judge, joint, digest(read) if flow.items[key].dimensions else ""


def _naming(why: Why, flow: Flow, key: str) -> Why:
    name = flow.items[key].name
    if why.reason == "recipe_changed":
        return Why(why.reason, f"The recipe of the virtual dataset {name} changed")
    return Why(why.reason, f"{why.explanation} (through the virtual dataset {name})")
