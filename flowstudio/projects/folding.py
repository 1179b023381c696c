"""The queries of virtual datasets, for one reader.

A folded partition is a subquery of its reader. Where that would be too deep, repeat too much work
or change the result, it is written to a passing file first.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from duckdb import DuckDBPyConnection

from flowstudio.core.errors import Broken, DataError
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.partitions import Slice
from flowstudio.core.partitions.specs import listed
from flowstudio.core.planning.facts import Reads
from flowstudio.core.planning.folding import every_read, folded, reads_of_fold
from flowstudio.core.quoting import quote_name
from flowstudio.core.schema import difference
from flowstudio.core.values import digest
from flowstudio.engines.connections import open_cursor
from flowstudio.engines.folding import Traits, over, traits_of
from flowstudio.engines.inference import compile_recipe, warnings_of
from flowstudio.engines.notes import ask, findings
from flowstudio.engines.queries import empty_table, stacked, write_parquet
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.foldability import why_unstable
from flowstudio.recipes.base import Note
from flowstudio.recipes.sql_guard import fold
from flowstudio.recipes.trees import free_name
from flowstudio.storage import passing

_DEEPEST = 16
"""DuckDB limits the depth of a query, and plans a deep one slowly."""
_MOST_COPIES = 4
"""Each mention of a subquery runs it again, which doubles with every diamond of a Flow."""
_PROMISING_NO_ORDER = ("join", "fuzzy_join", "sql")


@dataclass
class _Part:
    """One partition of a virtual dataset."""

    item: Item
    partition: str
    recipe: Recipe
    reads: Reads
    query: str
    notes: list[Note]
    stored: dict[str, str]
    """By alias: the queries of its inputs that are not virtual."""
    shuffles: bool
    loose: bool
    """Whether it or something that it folds shuffles."""

    @property
    def traits(self) -> Traits:
        return traits_of(self.query)


@dataclass
class _Demands:
    """What the readers of each part ask of it."""

    copies: Counter[Slice] = field(default_factory=Counter)
    depths: Counter[Slice] = field(default_factory=Counter)
    filed: set[Slice] = field(default_factory=set)
    steady: set[Slice] = field(default_factory=set)
    """Those whose rows must come in the same order for every activity."""


class Folding:
    """It raises `DataError` for a recipe that cannot be folded. Close it to drop its files."""

    def __init__(
        self,
        facts: StoredFacts,
        flow: Flow,
        inputs: Sequence[Item],
        reads: Reads,
        read_stored: Callable[[Item, Sequence[str]], str],
    ) -> None:
        """`reads` is as `with_folds` gives it, for a reader of `inputs`."""
        self._facts, self._flow, self._store = facts, flow, facts.project.store
        self.warnings: dict[str, None] = {}
        """Those of the folded recipes, once their queries were asked for."""
        self._files: list[str] = []
        self._parts: dict[Slice, _Part] = {}
        self._queries: dict[Slice, str] = {}
        self._stored: dict[tuple[str, ...], str] = {}
        self._read_stored = read_stored
        wanted = every_read(reads)
        for item in folded(flow, inputs):
            for each in sorted(wanted[item.id]):
                own = reads_of_fold(flow, reads, item, each)
                self._parts[Slice(item.id, each)] = self._part(item, each, own)

    @property
    def stamp(self) -> str:
        """Equal stamps mean equal rows: a query names its files, and those never change."""
        parts = [
            (key, each.query, each.stored, each.reads, [note.query for note in each.notes])
            for key, each in self._parts.items()
        ]
        names = [(each.recipe.name, each.item.name) for each in self._parts.values()]
        return digest([parts, names, self._flow.settings.timezone])

    def tables(
        self, recipe: Recipe, partition: str, reads: Reads, *, stepwise: bool = False
    ) -> dict[str, str]:
        """By alias: a recipe's virtual inputs, for its own query in the project's sandbox.

        `stepwise` computes each part apart, as if it were stored. An error then names its recipe.
        """
        demands = _Demands(filed={*self._parts} if stepwise else set())
        outputs = compile_recipe(self._facts.project.sandbox, self._flow, recipe, partition)
        # A pivot has no query until it has read its values.
        for query in ["SELECT 1"] if isinstance(outputs, Broken) else [o.query for o in outputs]:
            self._demand(demands, recipe, reads, traits_of(query))
        self._assemble(demands)
        return self._virtual_tables(recipe, reads)

    def write(self, item: Item, partitions: Sequence[str]) -> passing.Computed:
        """For a reader that needs a file, or runs unconfined."""
        try:
            return self._write(item, partitions, filed=set())
        except DataError:
            return self._write(item, partitions, filed={*self._parts})

    def close(self) -> None:
        self._store.discard(self._files)

    def _write(self, item: Item, partitions: Sequence[str], filed: set[Slice]) -> passing.Computed:
        self._assemble(_Demands(Counter(Slice(item.id, each) for each in partitions), filed=filed))
        tag = quote_name(free_name("partition", item.columns or ()))
        tagged = [
            f"SELECT *, {n} AS {tag} FROM ({self._queries[Slice(item.id, each)]})"
            for n, each in enumerate(partitions)
        ]
        file = self._file(stacked(tagged or [f"SELECT *, 0 AS {tag} FROM ({_empty(item)})"]))
        with self._cursor() as cursor:
            counting = f"SELECT {tag}, count(*) FROM ({self._store.scan([file])}) GROUP BY ALL"
            rows = {row[0]: row[1] for row in ask(cursor, counting)}
        sizes = [rows.get(n, 0) for n in range(len(partitions))]
        return passing.Computed(file, sizes, [*self.warnings])

    def _part(self, item: Item, partition: str, reads: Reads) -> _Part:
        flow, sandbox = self._flow, self._facts.project.sandbox
        recipe = flow.parents[item.id]
        stored = {}
        for each in recipe.inputs:
            if not (read := flow.items[each.item]).virtual:
                if (key := (read.id, *reads[read.id])) not in self._stored:
                    self._stored[key] = self._read_stored(read, reads[read.id])
                stored[each.alias] = self._stored[key]
        subject = f"Recipe {recipe.name}, of the virtual dataset {item.name},"
        outputs = compile_recipe(sandbox, flow, recipe, partition)
        if isinstance(outputs, Broken):
            raise DataError(f"{subject} is broken. {outputs.message}", node=recipe.id)
        compiled = outputs[recipe.outputs.index(item.id)]
        if found := difference(item.columns or (), compiled.schema):
            problem = f"{subject} no longer matches its schema: it {found}. Update that schema."
            raise DataError(problem, node=item.id)
        # Saving could not tell, if the recipe was broken then or its input had no schema.
        if reason := why_unstable(flow, recipe, compiled.query):
            raise DataError(f"{item.name} cannot be virtual. {reason}", node=item.id)
        notes = [*warnings_of(sandbox, flow, recipe, partition)]
        shuffles = recipe.type in _PROMISING_NO_ORDER and traits_of(compiled.query).shuffles
        loose = shuffles or any(self._parts[each].loose for each in self._slices(reads))
        return _Part(item, partition, recipe, reads, compiled.query, notes, stored, shuffles, loose)

    def _slices(self, reads: Reads) -> Iterator[Slice]:
        virtuals = self._flow.virtuals
        return (Slice(key, p) for key, each in reads.items() if key in virtuals for p in each)

    def _demand(
        self,
        demands: _Demands,
        recipe: Recipe,
        reads: Reads,
        traits: Traits,
        copies: int = 1,
        depth: int = 0,
        steady: bool = False,
    ) -> None:
        # Outputs that share out rows by their places must agree on them, though they run apart.
        apart = recipe.outputs[1:] and not self._flow.virtuals.isdisjoint(recipe.outputs)
        for each in recipe.inputs:
            for key in self._slices({each.item: reads[each.item]}):
                demands.copies[key] += copies * max(traits.mentions[fold(each.alias)], 1)
                demands.depths[key] = max(demands.depths[key], depth + 1)
                if traits.takes_arrival_order:
                    demands.filed.add(key)
                if steady or (apart and traits.numbers_rows):
                    demands.steady.add(key)

    def _assemble(self, demands: _Demands) -> None:
        """The queries of the parts in demand, and of those that they fold."""
        self.warnings.clear()
        needed = []
        for key, part in reversed(self._parts.items()):
            copies, depth = demands.copies[key], demands.depths[key]
            if not copies:
                continue
            needed.append(key)
            if (
                depth >= _DEEPEST
                or copies > (1 if part.loose else _MOST_COPIES)
                or part.traits.collates
            ):
                demands.filed.add(key)
            if key in demands.filed:
                copies, depth = 1, 0
            steady = key in demands.steady
            self._demand(demands, part.recipe, part.reads, part.traits, copies, depth, steady)
        for key in reversed(needed):
            self._queries[key] = self._query(
                self._parts[key], filed=key in demands.filed, steady=key in demands.steady
            )

    def _query(self, part: _Part, *, filed: bool, steady: bool) -> str:
        tables = part.stored | self._virtual_tables(part.recipe, part.reads)
        query = over(part.query, tables)
        if steady and part.shuffles and not part.traits.sorts:
            query = f"SELECT * FROM ({query}) ORDER BY ALL"
        which = f" for {listed([part.partition], part.item.dimensions)}" if part.partition else ""
        try:
            if part.notes:
                with self._cursor() as cursor:
                    notes = (each._replace(query=over(each.query, tables)) for each in part.notes)
                    for each in findings(cursor, notes):
                        self.warnings[f"{part.recipe.name}{which}: {each.message}"] = None
            return self._store.scan([self._file(query)]) if filed else query
        except DataError as error:
            subject = f"Recipe {part.recipe.name}, of the virtual dataset {part.item.name},"
            problem = f"{subject} failed{which}. {error.message}"
            raise DataError(problem, node=part.recipe.id) from None

    def _virtual_tables(self, recipe: Recipe, reads: Reads) -> dict[str, str]:
        items = {each.alias: self._flow.items[each.item] for each in recipe.inputs}
        return {k: self._stacked(item, reads[item.id]) for k, item in items.items() if item.virtual}

    def _stacked(self, item: Item, partitions: Sequence[str]) -> str:
        queries = [self._queries[Slice(item.id, each)] for each in partitions]
        return stacked(queries or [_empty(item)])

    def _file(self, query: str) -> str:
        self._files.append(file := passing.new_file(self._store))
        with self._cursor() as cursor:
            write_parquet(cursor, query, self._store.versions / file)
        return file

    @contextmanager
    def _cursor(self) -> Iterator[DuckDBPyConnection]:
        with (
            open_cursor(self._facts.project.sandbox, self._flow.settings.timezone) as cursor,
            self._facts.control.watching(cursor),
        ):
            yield cursor


def _empty(item: Item) -> str:
    if item.columns is None:
        raise DataError(f"{item.name} has no schema yet.", node=item.id)
    return empty_table(item.columns)
