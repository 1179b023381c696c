"""A dataset as Explore shows it: some of its partitions, or a version, narrowed by a filter."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

from duckdb import DuckDBPyConnection

from flowstudio.core.errors import Broken, DataError, Interrupted, Refused, suggestion
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item
from flowstudio.core.quoting import quote_name, quote_text
from flowstudio.core.schema import Column, Schema, Text
from flowstudio.core.values import Number, Value, digest
from flowstudio.engines.connections import open_cursor
from flowstudio.engines.control import time_limit
from flowstudio.engines.errors import reporting_data_errors
from flowstudio.engines.queries import bind, define_tables, empty_table, text_rows, write_parquet
from flowstudio.engines.searching import containing
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.models import Project
from flowstudio.projects.origins import Occasion
from flowstudio.projects.reading import (
    Reading,
    flow_to_read,
    named_partitions,
    read_dataset,
    read_named,
    read_version,
)
from flowstudio.projects.sorting import sorted_by, sorted_page, with_places
from flowstudio.recipes import trees
from flowstudio.recipes.base import Context, Table
from flowstudio.recipes.conditions import Conditions
from flowstudio.recipes.fields import variables_within

SECONDS = 120
_MOST_COUNTS = 1000
_counts: dict[str, int] = {}
"""How many rows a search found, so that its further pages need not read all rows again."""


class Choosing(Value):
    partitions: str | None = None
    """A spec. By default all partitions that exist."""
    version: Number | None = None
    """An earlier version, as it was stored. By default the current one."""


class Narrowing(Choosing):
    search: Text = ""
    """Keeps the rows in which some cell contains this text, letter case aside."""
    filter: Conditions | None = None
    """As in a filter recipe."""


def read_chosen(project: Project, flow: Flow, item: Item, wanted: Choosing) -> Reading:
    if wanted.version is None and item.virtual:
        try:
            with time_limit(SECONDS) as control:
                occasion = Occasion("recent", control)
                return read_named(project, flow, item, wanted.partitions, occasion)
        except Interrupted:
            raise DataError(
                f"Computing {item.name} took more than {SECONDS} seconds. "
                "Choose fewer partitions, or make it a stored dataset and build it.",
                node=item.id,
            ) from None
    if wanted.version is None:
        return read_named(project, flow, item, wanted.partitions)
    if wanted.partitions is not None:
        raise Refused("A version is of one partition. Name one or the other.", field="partitions")
    return read_version(project, item, wanted.version)


@dataclass(frozen=True)
class Explored:
    project: Project
    flow: Flow
    item: Item
    wanted: Narrowing
    reading: Reading
    sizes: Sequence[tuple[str, int]] = ()
    """Each partition's id and rows, in the order read. Only where the rows may not tell it."""

    @classmethod
    def open(cls, project: Project, reference: str, wanted: Narrowing) -> "Explored":
        flow = flow_to_read(project)
        item = flow.find_dataset(reference)
        if item.dimensions and not item.source and wanted.version is None:
            facts = StoredFacts(project, {item.id: None})
            if current := facts.current(item):
                ids = sorted(current)
                if wanted.partitions is not None:
                    ids = named_partitions(facts, flow, item, wanted.partitions)
                reading = read_dataset(facts, flow, item, ids)
                sizes = [(each, current[each].rows) for each in ids if each in current]
                return cls(project, flow, item, wanted, reading, sizes if len(sizes) > 1 else ())
        reading = read_chosen(project, flow, item, wanted)
        return cls(project, flow, item, wanted, reading, reading.sizes if reading.sizes[1:] else ())

    @property
    def stamp(self) -> str:
        """The query names the files that it reads, and a file never changes."""
        settings = self.flow.settings
        return digest([self.reading.query, settings.timezone, self.wanted.filter and self._test])

    @cached_property
    def _test(self) -> str | None:
        """Raises `Broken`. It may hold a user's SQL, so it runs in the project's sandbox only."""
        tests, conditions = [], self.wanted.filter
        if conditions and conditions.conditions:
            variables = self.flow.settings.variables
            if unknown := sorted({*variables_within(conditions)} - variables.keys()):
                hint = suggestion(unknown[0], variables)
                raise Broken(f"The project has no variable {unknown[0]}.{hint}", field="filter")
            table = Table(self.item.name, self.reading.schema)
            context = Context((table,), variables, 1, self._schema_of)
            tests.append(trees.render(conditions.tree(table, context, "filter")))
        if self.wanted.search:
            tests.append(containing(self.wanted.search, self.reading.schema))
        return " AND ".join(f"({each})" for each in tests) or None

    def _schema_of(self, query: str, table: Table) -> Schema:
        with open_cursor(self.project.sandbox) as cursor:
            define_tables(cursor, {table.name: empty_table(table.columns)})
            return bind(cursor, query, written_in="filter")

    def _narrowed(self, query: str) -> str:
        return f"SELECT * FROM ({query}) WHERE {self._test}" if self._test else query

    @contextmanager
    def cursor(self) -> Iterator[DuckDBPyConnection]:
        try:
            with (
                time_limit(SECONDS) as control,
                open_cursor(self.project.sandbox, self.flow.settings.timezone) as cursor,
                control.watching(cursor),
                reporting_data_errors(),
            ):
                yield cursor
        except Interrupted:
            advice = "Choose fewer partitions, or make a recipe of it."
            raise DataError(f"This took more than {SECONDS} seconds. {advice}") from None

    def count(self, cursor: DuckDBPyConnection, span: slice, shown: int) -> int:
        """The matching rows, given that the page at `span` has `shown` of them."""
        if not self._test:
            return self.reading.rows
        if shown < span.stop - span.start and (shown or not span.start):
            return int(span.start + shown)
        key = digest([self.stamp, self._test])
        if (known := _counts.get(key)) is not None:
            return known
        query = f"SELECT count(*) FROM ({self._narrowed(self.reading.query)})"
        found = int(cursor.execute(query).fetchall()[0][0])
        if not self.wanted.filter:  # Its formulas may depend on the time, or on chance.
            if len(_counts) >= _MOST_COUNTS:
                _counts.clear()
            _counts[key] = found
        return found

    def page(
        self, cursor: DuckDBPyConnection, span: slice, sort: str | None, descending: bool
    ) -> tuple[list[list[str | None]], list[str] | None]:
        """Rows, and the partition of each if `sizes` tell it."""
        query, schema = self.reading.query, self.reading.schema
        if sort and not self.sizes and (placed := with_places(self.item.name, self.reading)):
            return sorted_page(cursor, placed, schema, self._test, sort, descending, span), None
        if self.sizes:
            place = quote_name(trees.free_name("place", schema))
            query = f"SELECT *, row_number() OVER () AS {place} FROM ({query})"
        query = sorted_by(self._narrowed(query), schema, sort, descending)
        rows = text_rows(cursor, query, span.stop - span.start, span.start)
        if not self.sizes:
            return rows, None
        ends = [*accumulate(size for _, size in self.sizes)]
        owners = [self.sizes[bisect_left(ends, int(row[-1] or 0))][0] for row in rows]
        return [row[:-1] for row in rows], owners

    def table(self, cursor: DuckDBPyConnection, columns: Sequence[Column]) -> Table:
        """These columns of the matching rows, for several queries. The filter runs once."""
        names = ", ".join(dict.fromkeys(quote_name(each.name) for each in columns))
        query = f"SELECT {names} FROM ({self._narrowed(self.reading.query)})"
        cursor.execute(f"CREATE TEMP {'TABLE' if self._test else 'VIEW'} matching AS {query}")
        return Table("matching", tuple(columns))

    def _with_partitions(self, name: str) -> str:
        place = quote_name(trees.free_name("place", self.reading.schema))
        placed = f"SELECT *, row_number() OVER () AS {place} FROM ({self.reading.query})"
        filled = [(each, size) for each, size in self.sizes if size] or [("", 0)]
        ends = ", ".join(map(str, accumulate(size for _, size in filled)))
        names = ", ".join(quote_text(each) for each, _ in filled)
        return (
            f"SELECT parts.id AS {quote_name(name)}, found.* EXCLUDE ({place}) "
            f"FROM ({self._narrowed(placed)}) AS found "
            f"ASOF JOIN (SELECT unnest([{names}]) AS id, unnest([{ends}]) AS last) AS parts "
            f"ON found.{place} <= parts.last ORDER BY found.{place}"
        )

    @contextmanager
    def stored(self, partition_column: bool = False) -> Iterator[Reading]:
        """The matching rows in a passing file, since exports run outside the sandbox."""
        store = self.project.store
        file = store.new_version_file(self.item.id)
        query, schema = self._narrowed(self.reading.query), self.reading.schema
        if partition_column and self.sizes:
            added = Column(name=trees.free_name("partition", schema), type="string")
            query, schema = self._with_partitions(added.name), (added, *schema)
        try:
            with open_cursor(self.project.sandbox, self.flow.settings.timezone) as cursor:
                write_parquet(cursor, query, store.versions / file)
            yield replace(self.reading, query=store.scan([file]), schema=schema, scan=None)
        finally:
            store.discard([file])
