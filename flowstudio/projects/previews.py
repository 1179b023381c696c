"""The first rows of a recipe that is being edited, whether or not its inputs are built."""

from dataclasses import dataclass, field

from flowstudio.core.errors import Broken, DataError, Interrupted
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.partitions import Slice
from flowstudio.core.quoting import quote_name
from flowstudio.core.schema import shape
from flowstudio.engines.connections import open_cursor
from flowstudio.engines.control import Control, time_limit
from flowstudio.engines.inference import Compiled, compile_recipe
from flowstudio.engines.queries import define_tables, text_rows
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.reading import read_dataset

ROWS = 100
SAMPLE_ROWS = 100_000
SECONDS = 10
_MAX_UNBUILT = 20


@dataclass
class _Inputs:
    """Queries for a recipe's inputs. One that is not built is computed on the way."""

    facts: StoredFacts
    flow: Flow
    sampled: bool = False
    unbuilt: int = 0
    warnings: list[str] = field(default_factory=list)

    def tables(self, recipe: Recipe, sample: bool) -> dict[str, str]:
        # Only the first input is cut: samples of both sides of a join would rarely match.
        return {
            each.alias: self._query(self.flow.items[each.item], sample and index == 0)
            for index, each in enumerate(recipe.inputs)
        }

    def _query(self, item: Item, sample: bool) -> str:
        if item.id in self.flow.parents and not self.facts.version(Slice(item.id)):
            return self._computed(item, sample)
        reading = read_dataset(self.facts, self.flow, item, Control())
        self.warnings += reading.warnings
        if sample and reading.rows > SAMPLE_ROWS:
            self.sampled = True
            return f"{reading.query} LIMIT {SAMPLE_ROWS}"
        return reading.query

    def _computed(self, item: Item, sample: bool) -> str:
        self.unbuilt += 1
        parent = self.flow.parents[item.id]
        outputs = compile_recipe(self.facts.project.sandbox, self.flow, parent)
        compiled = None if isinstance(outputs, Broken) else outputs[parent.outputs.index(item.id)]
        if (
            compiled is None
            or shape(compiled.schema) != shape(item.columns or ())
            or self.unbuilt > _MAX_UNBUILT
        ):
            raise DataError(f"Build {item.name} to see a preview.", node=item.id)
        tables = self.tables(parent, sample)
        if not tables:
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


def first_rows(facts: StoredFacts, flow: Flow, recipe: Recipe, compiled: Compiled) -> Sample:
    inputs = _Inputs(facts, flow)
    tables = inputs.tables(recipe, sample=True)
    try:
        with (
            open_cursor(facts.project.sandbox, flow.settings.timezone) as cursor,
            time_limit(SECONDS) as control,
            control.watching(cursor),
        ):
            define_tables(cursor, tables)
            rows = text_rows(cursor, compiled.query, ROWS)
    except Interrupted:
        raise DataError(
            f"The preview was stopped after {SECONDS} seconds. A build has no such limit."
        ) from None
    return Sample(rows, inputs.sampled, list(dict.fromkeys(inputs.warnings)))
