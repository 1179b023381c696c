"""Running a dataset's checks on versions of it, published or not."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from duckdb import DuckDBPyConnection

from flowstudio.core.data_checks import DataCheck, PresentInCheck, demands, looked_up
from flowstudio.core.errors import Broken, DataError, Unknown
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item
from flowstudio.core.partitions import WHOLE
from flowstudio.core.planning.folding import behind, definition_of
from flowstudio.core.schema import shape
from flowstudio.core.storable import legible
from flowstudio.core.values import digest
from flowstudio.engines.connections import open_cursor
from flowstudio.engines.data_checks import Measured, fitted, label_of, measure
from flowstudio.engines.queries import empty_table
from flowstudio.projects.data_checks.reports import DataCheckOutcome, failed
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.models import DataCheckRun, Version
from flowstudio.projects.reading import needed_for, read_dataset, read_virtual, versions_of
from flowstudio.projects.versions import schema_of
from flowstudio.recipes.data_checks import Test
from flowstudio.storage.store import conform

Versions = Mapping[str, Version]
"""By partition."""


def stamp_of(facts: StoredFacts, flow: Flow, item: Item) -> str:
    """Results hold for a content while this stays the same."""
    asked = demands(item.checks, flow.settings.variables)
    others = [
        sorted(marks_of(facts, flow, flow.items[k]).items()) for k in flow.consulted_for(item)
    ]
    return digest([asked, shape(item.columns or ()), flow.settings.timezone, *others])


def marks_of(facts: StoredFacts, flow: Flow, item: Item) -> dict[str, str]:
    """By partition: what tells its current data from any other, without reading it."""
    if item.virtual:
        marks = [marks_of(facts, flow, each) for each in behind(flow, [item])]
        return {WHOLE: digest([definition_of(flow, facts, [item]), marks])}
    if not item.source:
        return {key: each.content for key, each in facts.stored(item).items()}
    if (listing := facts.listing(flow, item)).problem:
        return {}
    # Partitions that are split from the same files have one identity.
    known = facts.origin(flow, item).identities()
    return {key: digest(known.get(key, known.get(WHOLE))) for key in listing.stamps}


def current_versions(
    facts: StoredFacts, flow: Flow, item: Item, partitions: Sequence[str]
) -> dict[str, Version]:
    """Without those that are missing and count as empty."""
    found = versions_of(facts, flow, item, partitions)
    existing = facts.listing(flow, item).stamps if item.source else facts.stored(item)
    return dict(zip((each for each in partitions if each in existing), found, strict=True))


@dataclass
class Examiner:
    """For one dataset. `facts` has all partitions of those that it looks values up in."""

    facts: StoredFacts
    flow: Flow
    item: Item
    occasion: str
    job: int | None = None
    beside: Mapping[str, Versions] = field(default_factory=dict)
    """By dataset: the unpublished versions that were written along with this one's."""
    _others: dict[str, str | DataError] = field(default_factory=dict)

    def runs(self, versions: Versions) -> list[DataCheckRun]:
        """Unsaved. A version's own `partition` is not used, since a source's copy may lack it."""
        control, runs = self.facts.control, []
        lookups = {key: self._lookups(key, each) for key, each in versions.items()}
        with (
            open_cursor(self.facts.project.sandbox, self.flow.settings.timezone) as cursor,
            control.watching(cursor),
        ):
            for partition, version in versions.items():
                control.check()
                runs.append(self._run(cursor, partition, version, lookups[partition]))
        return runs

    def grounds(self, version: Version) -> str:
        """All that the results depend on. A query names its files, which never change."""
        others = [str(self._whole(key)) for key in self.flow.consulted_for(self.item)]
        return digest([self._stamp, version.content, others])

    @cached_property
    def _stamp(self) -> str:
        """Only after the other datasets are read, since copying a table changes its marks."""
        return stamp_of(self.facts, self.flow, self.item)

    def _lookups(self, partition: str, version: Version) -> dict[str, str | DataError]:
        apart = self.flow.consulted_for(self.item)
        return {
            key: self._whole(key) if key in apart else self._same_partition(key, partition, version)
            for key in looked_up(self.item.checks)
        }

    def _whole(self, key: str) -> str | DataError:
        if key not in self._others:
            facts, other = self.facts, self.flow.items[key]
            ids = facts.listing(self.flow, other).stamps if other.source else facts.stored(other)
            try:
                if other.virtual:
                    reading = read_virtual(facts, self.flow, other, None)
                elif not ids and not other.source and not facts.redispatched(other):
                    raise DataError(f"{other.name} is not built. Build it first.")
                else:
                    reading = read_dataset(facts, self.flow, other, sorted(ids))
                self._others[key] = reading.query
            except DataError as error:
                self._others[key] = error
        return self._others[key]

    def _same_partition(self, key: str, partition: str, own: Version) -> str | DataError:
        if key == self.item.id:
            return self._query(self.item, own)
        other = self.flow.items[key]
        if key in self.beside:
            return self._query(other, self.beside[key].get(partition))
        try:
            return read_dataset(self.facts, self.flow, other, [partition]).query
        except DataError as error:
            return error

    def _query(self, item: Item, version: Version | None) -> str:
        assert item.columns
        if version is None or not version.rows:
            return empty_table(item.columns)
        scan = self.facts.project.store.scan(version.files)
        return conform(item.name, scan, schema_of(version), item.columns)[0]

    def _run(
        self,
        cursor: DuckDBPyConnection,
        partition: str,
        version: Version,
        lookups: Mapping[str, str | DataError],
    ) -> DataCheckRun:
        item, project = self.item, self.facts.project
        enabled = {n: each for n, each in enumerate(item.checks) if each.enabled}
        tests: dict[int, Test] = {}
        others: dict[int, str] = {}
        found: dict[int, Measured | DataError | Broken] = {}
        for position, check in enabled.items():
            test = fitted(project.sandbox, self.flow, item, check, partition)
            other = lookups[check.dataset] if isinstance(check, PresentInCheck) else ""
            if isinstance(test, Broken):
                found[position] = test
            elif isinstance(other, DataError):
                found[position] = other
            else:
                tests[position] = test
                others |= {position: other} if other else {}
        found |= measure(cursor, self._query(item, version), tests, others)
        outcomes = [
            _outcome(n, check, tests[n], each, version.rows)
            if isinstance(each := found[n], Measured)
            else not_run(n, check, each)
            for n, check in enabled.items()
        ]
        samples = {str(n): each.sample for n, each in found.items() if isinstance(each, Measured)}
        samples = {key: rows for key, rows in samples.items() if rows}
        return DataCheckRun(
            project=project,
            item=item.id,
            partition=partition,
            occasion=self.occasion,
            job=self.job,
            stamp=self._stamp,
            mark=version.content,
            grounds=self.grounds(version),
            rows=version.rows,
            errors=len(failed(outcomes, "error")),
            warnings=len(failed(outcomes, "warning")),
            results=[each.plain() for each in outcomes],
            samples={"columns": shape(item.columns or ()), "rows": samples} if samples else None,
        )


def _outcome(
    position: int, check: DataCheck, test: Test, measured: Measured, rows: int
) -> DataCheckOutcome:
    finding = test.finding(measured.number, rows)
    said = f"{test.rule}, but {finding}." if finding else f"{test.rule}."
    return DataCheckOutcome(
        position=position,
        level=check.level,
        passed=finding is None,
        message=legible(f"{check.name}: {said}" if check.name else said),
        offending=measured.number if test.offenders else None,
    )


def not_run(position: int, check: DataCheck, error: DataError | Broken) -> DataCheckOutcome:
    """A check that cannot run has failed."""
    misfit = isinstance(error, Broken) and not isinstance(error, Unknown)
    verdict = "does not fit" if misfit else "could not run"
    return DataCheckOutcome(
        position=position,
        level="error" if misfit else check.level,
        passed=False,
        message=legible(
            f"Data check {label_of(position, check)} {verdict}. {error.message[:1000]}"
        ),
    )


def facts_needed(flow: Flow, items: Iterable[Item]) -> dict[str, None]:
    """For `StoredFacts`, to check these datasets."""
    keys = (key for each in items for key in (each.id, *looked_up(each.checks)))
    return needed_for(flow, [flow.items[key] for key in keys])
