"""The first rows of a recipe that is being edited, whether or not its inputs are built."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from duckdb import DuckDBPyConnection

from flowstudio.core.errors import Broken, DataError, Interrupted
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.partitions import ids
from flowstudio.core.partitions.specs import listed
from flowstudio.core.planning.folding import folded
from flowstudio.core.planning.problems import mismatches
from flowstudio.core.planning.reach import Reach
from flowstudio.core.quoting import quote_name
from flowstudio.core.schema import Schema, shape
from flowstudio.engines.connections import open_cursor
from flowstudio.engines.control import Control, time_limit
from flowstudio.engines.inference import Compiled, compile_recipe, notes_of, refreshed
from flowstudio.engines.notes import Finding, ask, findings
from flowstudio.engines.queries import define_tables, stacked, text_rows
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.reading import read_dataset
from flowstudio.recipes import settings_of
from flowstudio.recipes.base import Table
from flowstudio.recipes.score import ModelUse

ROWS = 100
SAMPLE_ROWS = 100_000
SAMPLE_PARTITIONS = 40
SECONDS = 10
_MAX_UNBUILT = 100
_MAX_DEPTH = 20


@dataclass
class Inputs:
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
        datasets = (each for each in recipe.inputs if items[each.item].kind == "dataset")
        return {
            each.alias: self.query(items[each.item], reads[each.item], sample and not n, depth)
            for n, each in enumerate(datasets)
        }

    def query(self, item: Item, partitions: Sequence[str], sample: bool, depth: int) -> str:
        if sample and len(partitions) > SAMPLE_PARTITIONS:
            partitions, self.sampled = partitions[:SAMPLE_PARTITIONS], True
        existing = self.reach.existing(item)
        if self._is_computed(item, partitions, depth) and not existing.issuperset(partitions):
            return stacked(
                [
                    self.query(item, [each], sample, depth)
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

    def _is_computed(self, item: Item, partitions: Sequence[str], depth: int) -> bool:
        """Too much for one query is no reason to ask for a build of what cannot be built."""
        flow = self.reach.flow
        if not item.virtual:
            return item.id in flow.parents
        count = len(virtuals := folded(flow, [item]))
        fits = depth + count <= _MAX_DEPTH and self.unbuilt + count * len(partitions) < _MAX_UNBUILT
        return fits and not any(
            isinstance(self.facts.inferred(flow, parent), Broken)
            or any(each.virtual for each, _ in mismatches(flow, self.facts, parent))
            for parent in (flow.parents[each.id] for each in virtuals)
        )

    def _computed(self, item: Item, partition: str, sample: bool, depth: int) -> str:
        self.unbuilt += 1
        flow, parent = self.reach.flow, self.reach.flow.parents[item.id]
        which = f"{listed([partition], item.dimensions)} of " if item.dimensions else ""
        unbuilt = DataError(f"Build {which}{item.name} to see a preview.", node=item.id)
        too_much = self.unbuilt > _MAX_UNBUILT or depth >= _MAX_DEPTH
        settings = settings_of(parent)
        if too_much or settings.has_runtime_schema() or isinstance(settings, ModelUse):
            raise unbuilt
        if ids.is_vague(partition) or self.reach.is_redispatched(item):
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
    columns: Schema
    rows: list[list[str | None]]
    sampled: bool
    warnings: list[str]
    findings: list[Finding]


def sample_tables(
    facts: StoredFacts, reach: Reach, recipe: Recipe, partition: str
) -> tuple[dict[str, str], bool, list[str]]:
    """A query for each input dataset, whether the first is cut short, and warnings about them."""
    inputs = Inputs(facts, reach)
    tables = inputs.tables(recipe, partition, sample=True, depth=0)
    return tables, inputs.sampled, list(dict.fromkeys(inputs.warnings))


def first_rows(
    facts: StoredFacts, reach: Reach, recipe: Recipe, partition: str, output: int
) -> Sample:
    sandbox = facts.project.sandbox
    tables, sampled, warnings = sample_tables(facts, reach, recipe, partition)
    with trying(facts, reach, tables) as (cursor, _):
        recipe = refreshed(sandbox, reach.flow, recipe, partition, cursor)
        compiled = _compiled(facts, reach, recipe, partition)[output]
        rows = text_rows(cursor, compiled.query, ROWS)
        found = [*findings(cursor, notes_of(sandbox, reach.flow, recipe, partition))]
    return Sample(compiled.schema, rows, sampled, warnings, found)


def commonest_values(
    facts: StoredFacts, reach: Reach, recipe: Recipe, partition: str, column: str, limit: int
) -> tuple[list[tuple[str | None, int]], int]:
    """Some values of a column of the first output, in order, with their rows; and how many it has.

    All of the input is read.
    """
    tables = Inputs(facts, reach).tables(recipe, partition, sample=False, depth=0)
    with trying(facts, reach, tables) as (cursor, _):
        recipe = refreshed(facts.project.sandbox, reach.flow, recipe, partition, cursor)
        compiled = _compiled(facts, reach, recipe, partition)[0]
        value = quote_name(Table("The result", compiled.schema).column(column, "column").name)
        found = ask(
            cursor,
            "SELECT v::VARCHAR, n, total FROM (SELECT v, count(*) AS n, count(*) OVER () AS total "
            f"FROM (SELECT {value} AS v FROM ({compiled.query})) GROUP BY v "
            f"ORDER BY n DESC, v LIMIT {limit:d}) ORDER BY v",
        )
    return [(text, rows) for text, rows, _ in found], found[0][2] if found else 0


def _compiled(
    facts: StoredFacts, reach: Reach, recipe: Recipe, partition: str
) -> tuple[Compiled, ...]:
    outputs = compile_recipe(facts.project.sandbox, reach.flow, recipe, partition)
    if isinstance(outputs, Broken):
        raise DataError(outputs.message, field=outputs.field, line=outputs.line)
    return outputs


@contextmanager
def trying(
    facts: StoredFacts, reach: Reach, tables: Mapping[str, str]
) -> Iterator[tuple[DuckDBPyConnection, Control]]:
    try:
        with (
            open_cursor(facts.project.sandbox, reach.flow.settings.timezone) as cursor,
            time_limit(SECONDS) as control,
            control.watching(cursor),
        ):
            define_tables(cursor, tables)
            yield cursor, control
    except Interrupted:
        raise DataError(
            f"The preview was stopped after {SECONDS} seconds. A build has no such limit."
        ) from None
