"""The first rows of a recipe that is being edited, whether or not its inputs are built."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from flowstudio.core.errors import Broken, DataError, Interrupted
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.partitions import ids
from flowstudio.core.partitions.specs import listed
from flowstudio.core.planning.reach import Reach
from flowstudio.core.quoting import quote_name
from flowstudio.core.schema import shape
from flowstudio.engines.connections import open_cursor
from flowstudio.engines.control import time_limit
from flowstudio.engines.inference import compile_recipe
from flowstudio.engines.queries import define_tables, stacked, text_rows
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.reading import read_dataset

ROWS = 100
SAMPLE_ROWS = 100_000
SAMPLE_PARTITIONS = 40
SECONDS = 10
_MAX_UNBUILT = 100
_MAX_DEPTH = 20


@dataclass
class _Inputs:
    """Queries for a recipe's inputs. A partition that is not built is computed on the way."""

    facts: StoredFacts
    reach: Reach
    sampled: bool = False
    unbuilt: int = 0
    warnings: list[str] = field(default_factory=list)

    def tables(self, recipe: Recipe, partition: str, sample: bool, depth: int) -> dict[str, str]:
        reads, items = self.reach.reads(recipe, [partition])[partition], self.reach.flow.items
        if recipe.id in self.reach.broken:
            raise DataError(f"Recipe {recipe.name} is broken. Mend it to see a preview.")
        # Only the first input is cut: samples of both sides of a join would rarely match.
        return {
            each.alias: self._query(items[each.item], reads[each.item], sample and not n, depth)
            for n, each in enumerate(recipe.inputs)
        }

    def _query(self, item: Item, partitions: Sequence[str], sample: bool, depth: int) -> str:
        if sample and len(partitions) > SAMPLE_PARTITIONS:
            partitions, self.sampled = partitions[:SAMPLE_PARTITIONS], True
        existing = self.reach.existing(item)
        if item.id in self.reach.flow.parents and not existing.issuperset(partitions):
            return stacked(
                [
                    self._query(item, [each], sample, depth)
                    if each in existing
                    else self._computed(item, each, sample, depth)
                    for each in partitions
                ]
            )
        reading = read_dataset(self.facts, self.reach.flow, item, partitions)
        self.warnings += reading.warnings
        if sample and reading.rows > SAMPLE_ROWS:
            self.sampled = True
            return f"SELECT * FROM ({reading.query}) LIMIT {SAMPLE_ROWS}"
        return reading.query

    def _computed(self, item: Item, partition: str, sample: bool, depth: int) -> str:
        self.unbuilt += 1
        flow, parent = self.reach.flow, self.reach.flow.parents[item.id]
        which = f"{listed([partition], item.dimensions)} of " if item.dimensions else ""
        unbuilt = DataError(f"Build {which}{item.name} to see a preview.", node=item.id)
        too_much = self.unbuilt > _MAX_UNBUILT or depth >= _MAX_DEPTH
        if too_much or ids.is_vague(partition) or self.reach.is_redispatched(item):
            raise unbuilt
        outputs = compile_recipe(self.facts.project.sandbox, flow, parent, partition)
        compiled = None if isinstance(outputs, Broken) else outputs[parent.outputs.index(item.id)]
        if compiled is None or shape(compiled.schema) != shape(item.columns or ()):
            raise unbuilt
        if not (tables := self.tables(parent, partition, sample, depth + 1)):
            return compiled.query
        return "WITH {} SELECT * FROM ({})".format(
            ", ".join(f"{quote_name(name)} AS ({query})" for name, query in tables.items()),
            compiled.query,
        )


@dataclass(frozen=True)
class Sample:
    rows: list[list[str | None]]
    sampled: bool
    warnings: list[str]


def first_rows(facts: StoredFacts, reach: Reach, recipe: Recipe, partition: str) -> Sample:
    flow, inputs = reach.flow, _Inputs(facts, reach)
    outputs = compile_recipe(facts.project.sandbox, flow, recipe, partition)
    if isinstance(outputs, Broken):
        raise DataError(outputs.message, field=outputs.field, line=outputs.line)
    tables = inputs.tables(recipe, partition, sample=True, depth=0)
    try:
        with (
            open_cursor(facts.project.sandbox, flow.settings.timezone) as cursor,
            time_limit(SECONDS) as control,
            control.watching(cursor),
        ):
            define_tables(cursor, tables)
            rows = text_rows(cursor, outputs[0].query, ROWS)
    except Interrupted:
        raise DataError(
            f"The preview was stopped after {SECONDS} seconds. A build has no such limit."
        ) from None
    return Sample(rows, inputs.sampled, list(dict.fromkeys(inputs.warnings)))
