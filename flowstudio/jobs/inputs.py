"""The datasets that an activity reads, directly or through virtual ones."""

from collections.abc import Sequence

from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item
from flowstudio.core.partitions.specs import listed
from flowstudio.core.planning.folding import behind, every_read, folded_into
from flowstudio.jobs.data_checks import check_input
from flowstudio.jobs.models import Activity
from flowstudio.jobs.watcher import Watcher
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.folding import Folding
from flowstudio.projects.reading import Reading, read_computed, read_dataset
from flowstudio.storage.readers.warnings import abridged


class Inputs:
    """Making it reads the sources and runs their data checks. Close it to drop passing files."""

    def __init__(
        self, activity: Activity, flow: Flow, facts: StoredFacts, watcher: Watcher
    ) -> None:
        self._activity, self._flow, self._facts, self._watcher = activity, flow, facts, watcher
        self._recipe = recipe = flow.recipes[activity.recipe]
        self._readings: dict[tuple[str, ...], Reading] = {}
        self._told: set[str] = set()
        self._folding: Folding | None = None
        inputs = flow.inputs(recipe)
        virtuals = folded_into(flow, recipe)
        stored = behind(flow, inputs) if virtuals else inputs
        wanted = every_read(activity.reads) if virtuals else None
        for index, item in enumerate(stored):
            if item.kind != "dataset":
                continue
            if item.source:
                watcher.stage(40 * index / len(stored), 40 * (index + 1) / len(stored))
                watcher.log(f"Reading {item.name}")
            partitions = sorted(wanted[item.id]) if wanted else activity.reads[item.id]
            reading = self.reading(item, partitions)
            watcher.log(amount_of(item, partitions, rows_text(reading.rows)))
            for warning in reading.warnings:
                watcher.log(warning, "warning")
            check_input(activity, flow, facts, item, partitions, watcher)
        if virtuals:
            watcher.log(f"Folding in {', '.join(each.name for each in virtuals)}")
            self._folding = Folding(facts, flow, inputs, activity.reads, self.query)

    @property
    def folds(self) -> bool:
        return self._folding is not None

    def reading(self, item: Item, partitions: Sequence[str]) -> Reading:
        """Of files alone, so it can be read anywhere."""
        if (key := (item.id, *partitions)) not in self._readings:
            if item.virtual and self._folding:
                store, computed = self._facts.project.store, self._folding.write(item, partitions)
                self._readings[key] = read_computed(store, item, partitions, computed)
                self._warn(self._folding)
            else:
                self._readings[key] = read_dataset(self._facts, self._flow, item, partitions)
        return self._readings[key]

    def query(self, item: Item, partitions: Sequence[str]) -> str:
        return self.reading(item, partitions).query

    def readings(self) -> dict[str, Reading]:
        """By alias."""
        reads = self._activity.reads
        return {key: self.reading(each, reads[each.id]) for key, each in self._datasets().items()}

    def tables(self, *, stepwise: bool = False) -> dict[str, str]:
        """By alias, for the recipe's own query. They may hold users' SQL."""
        reads, partition = self._activity.reads, self._activity.partition
        stored = {key: each for key, each in self._datasets().items() if not each.virtual}
        tables = {key: self.query(each, reads[each.id]) for key, each in stored.items()}
        if self._folding:
            tables |= self._folding.tables(self._recipe, partition, reads, stepwise=stepwise)
            self._warn(self._folding)
        return tables

    def close(self) -> None:
        if self._folding:
            self._folding.close()

    def _datasets(self) -> dict[str, Item]:
        items = {each.alias: self._flow.items[each.item] for each in self._recipe.inputs}
        return {alias: item for alias, item in items.items() if item.kind == "dataset"}

    def _warn(self, folding: Folding) -> None:
        for warning in abridged([each for each in folding.warnings if each not in self._told]):
            self._watcher.log(warning, "warning")
        self._told.update(folding.warnings)


def amount_of(item: Item, partitions: Sequence[str], amount: str) -> str:
    which = f" in {listed(partitions, item.dimensions)}" if item.dimensions and partitions else ""
    return f"{item.name} has {amount}{which}"


def rows_text(rows: int) -> str:
    return "1 row" if rows == 1 else f"{rows:,} rows"
