"""What is asked of a source's database. Nothing here touches our own, so any thread may ask."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from flowstudio.core.errors import Broken, DataError
from flowstudio.core.nodes import Item, ProjectSettings
from flowstudio.core.partitions import WHOLE, ids
from flowstudio.core.planning.columns import settings_digest
from flowstudio.core.planning.outdated import variable_values
from flowstudio.core.sources import SqlSource
from flowstudio.core.statements import Statement, variables_in
from flowstudio.core.values import digest
from flowstudio.core.variables import PARTITION
from flowstudio.engines.control import Control
from flowstudio.engines.splitting import count_parts, keys_of
from flowstudio.projects import sources
from flowstudio.storage.databases.connecting import Address, canceller, connected
from flowstudio.storage.databases.reading import relation_type
from flowstudio.storage.databases.reading.columns import Matching
from flowstudio.storage.databases.reading.relation import Relation
from flowstudio.storage.databases.reading.values import legibly
from flowstudio.storage.readers import Detection

if TYPE_CHECKING:
    from flowstudio.storage.databases.reading.slices import Slicer

SAMPLE_ROWS = 10_000
MAX_PROBE_ROWS = 1000
_MOST_NAMED = 50

TextRows = list[list[str | None]]


class Found(NamedTuple):
    """One partition."""

    stamp: str
    rows: int | None


@dataclass(frozen=True)
class Inquiry:
    address: Address
    item: Item
    settings: ProjectSettings

    @property
    def source(self) -> SqlSource:
        assert isinstance(self.item.source, SqlSource)
        return self.item.source

    @property
    def grounds(self) -> str:
        """A digest of all that its rows depend on, beside what the database holds."""
        variables = variable_values(self.settings.variables, self.item.variables)
        own = settings_digest(self.item)
        return digest([self.address.url, own, variables, self.settings.timezone])

    @property
    def probing(self) -> str:
        probe = self.source.probe or ""
        return digest([probe, variable_values(self.settings.variables, variables_in(probe))])

    def stamp(self, probed: TextRows | None = None) -> str:
        return digest([self.address.url, probed])

    @contextmanager
    def opened(self, control: Control) -> Iterator[Matching]:
        """In one transaction."""
        with connected(self.address) as connection, control.interrupting(canceller(connection)):
            variables, timezone = self.settings.variables, self.settings.timezone
            kind = relation_type(connection)
            relation = kind(connection, self.source, variables, timezone, control.check)
            yield Matching(relation, self.item.columns or ())

    @contextmanager
    def slicing(self, matching: Matching, control: Control) -> Iterator["Slicer"]:
        from flowstudio.storage.databases.reading.slices import Slicer  # PyArrow is slow to load.

        with sources.workspace(self.settings.timezone, control) as work:
            yield Slicer(matching, self.item.dimensions, work)

    def detect(self, control: Control, most: int | None = None) -> Detection:
        with self.opened(control) as matching:
            return matching.detect(most)

    def partitions(self, control: Control, only: Collection[str] | None = None) -> dict[str, Found]:
        counts = self.counts(control, only)
        probed = self.probed(control, counts)
        return {key: Found(self.stamp(probed.get(key)), rows) for key, rows in counts.items()}

    def counts(
        self, control: Control, only: Collection[str] | None = None
    ) -> Mapping[str, int | None]:
        """The rows of each partition. Those of an unpartitioned source are not counted."""
        with self.opened(control) as matching:
            matching.relation.fields  # noqa: B018 (It fails for what cannot be read.)
            return self._count(matching, control, only) if self.item.dimensions else {WHOLE: None}

    def _count(
        self, matching: Matching, control: Control, only: Collection[str] | None
    ) -> dict[str, int]:
        from flowstudio.storage.databases.reading.slices import COUNT

        schema, dimensions = matching.schema, self.item.dimensions
        try:
            keys_of(dimensions, schema)
        except Broken as error:
            raise DataError(error.message, field=error.field) from None
        if only is not None and not only:
            return {}
        with self.slicing(matching, control) as slicer:
            values = slicer.values(only if len(only or ()) <= _MOST_NAMED else None)
            counts = count_parts(slicer.work.cursor, values, schema, dimensions, COUNT)
        return counts if only is None else {key: counts[key] for key in only if key in counts}

    def probed(self, control: Control, partitions: Iterable[str]) -> dict[str, TextRows]:
        """By partition. The probe runs once for each set of the values that it names."""
        if not self.source.probe:
            return {}
        named, results, probed = variables_in(self.source.probe), {}, {}
        try:
            with self.opened(control) as matching:
                for partition in partitions:
                    key = tuple(v for k, v in self._values(partition).items() if k in named)
                    if key not in results:
                        results[key] = self._probe(matching.relation, partition)
                    probed[partition] = results[key]
        except DataError as error:
            raise DataError(f"The probe failed. {error.message}", field="source.probe") from None
        return probed

    def _values(self, partition: str) -> dict[str, str | None]:
        return ids.values_of(partition, [PARTITION + each.name for each in self.item.dimensions])

    def _probe(self, relation: Relation, partition: str) -> TextRows:
        """Sorted, since a database promises no order."""
        written = relation.written(self.source.probe or "", self._values(partition))
        rows = text_rows(relation, written, MAX_PROBE_ROWS + 1)
        if len(rows) > MAX_PROBE_ROWS:
            raise DataError(
                f"It gives more than {MAX_PROBE_ROWS:,} rows. Let it give a summary, such as the "
                "latest time of change and the number of rows."
            )
        return sorted(rows, key=repr)

    def first_rows(self, control: Control, found: Detection, most: int) -> TextRows:
        """As the database gives them, in the columns of a detection."""
        with self.opened(control) as matching:
            fields = {each.name: each for each in matching.relation.fields} | matching.found
            wanted = [fields[each.name].sql for each in found.schema if each.name in fields]
            return text_rows(matching.relation, matching.relation.select(wanted), most)


def text_rows(relation: Relation, statement: Statement, most: int) -> TextRows:
    with relation.batches(statement, most) as batches:
        rows = (row for batch in batches for row in zip(*batch, strict=True))
        return [[None if each is None else legibly(each) for each in row] for row in rows]
