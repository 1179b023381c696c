"""The planner's facts, from the database and the files."""

import json
from collections import defaultdict
from collections.abc import Collection, Container, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from django.utils import timezone
from pydantic_core import from_json

from flowstudio.core.errors import Broken
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.partitions import WHOLE
from flowstudio.core.partitions.dimensions import layout_of
from flowstudio.core.planning.facts import (
    BuildRecord,
    Call,
    ColumnsRead,
    Listing,
    Logic,
    Measured,
    Stored,
)
from flowstudio.core.planning.states import Failure, Failures
from flowstudio.core.schema import Schema
from flowstudio.engines.columns_read import columns_read
from flowstudio.engines.data_checks import misfits
from flowstudio.engines.inference import compile_recipe
from flowstudio.engines.spark.fitness import why_unfit
from flowstudio.framework.tables import fetch, slots
from flowstudio.projects.dependency_calls import Calls, RecalledCalls, Returned
from flowstudio.projects.models import CHUNK, Project
from flowstudio.projects.origins import Occasion, Origin, origin_of
from flowstudio.projects.version_writing import Current
from flowstudio.projects.versions import measures_of, stored_schema
from flowstudio.recipes import logic_of, settings_of

Only = Mapping[str, Collection[str] | None]
"""By item: the partitions that matter, or None for all."""


@dataclass
class _Rows:
    """What the database has of one item under one layout."""

    stored: dict[str, Stored] = field(default_factory=dict)
    current: dict[str, Current] = field(default_factory=dict)
    failures: dict[str, Failure] = field(default_factory=dict)
    redispatched: BuildRecord | None = None


class StoredFacts:
    """A snapshot: each fact is looked up once, so what is recorded is what was read."""

    def __init__(
        self,
        project: Project,
        only: Only | None = None,
        *,
        now: datetime | None = None,
        calls: Calls | None = None,
        occasion: Occasion | None = None,
        measuring: bool = False,
    ) -> None:
        """With `measuring`, columns' digests come with the rest. Else they take a query more."""
        self.project, self.now = project, now or timezone.now()
        self._occasion = occasion or Occasion("recent")
        self.control = self._occasion.control
        self._only, self._calls = only or {}, calls or RecalledCalls(project)
        self._sandbox = project.sandbox
        self._origins: dict[str, Origin] = {}
        self._listings: dict[str, Listing] = {}
        self._rows: dict[str, dict[str, _Rows]] = defaultdict(lambda: defaultdict(_Rows))
        self._measures: dict[int, tuple[str, str]] = {}
        self._load(only, measuring)

    def _load(self, only: Only | None, measuring: bool) -> None:
        # As text for pydantic's parser, which is quicker and shares repeated strings.
        measures = ', CAST(v."schema" AS TEXT), CAST(v.digests AS TEXT)' if measuring else ""
        sql = (
            'SELECT p.item, p.layout, p."partition", CAST(record AS TEXT), CAST(failure AS TEXT), '
            f'v.id, v.content, v."rows", v.size{measures} FROM projects_partition AS p '
            "LEFT JOIN projects_version AS v ON v.id = p.version_id WHERE p.project_id = %s"
        )
        values: list[object] = [self.project.pk]
        if only is not None:
            sql += f" AND p.item IN {slots(only)}"
            values += only
        for item, partitions in (only or {}).items():
            if partitions is not None and len(partitions) <= CHUNK:
                sql += f' AND (p.item <> %s OR p."partition" IN {slots(partitions)})'
                values += (item, *partitions)
        found = fetch(sql, *values)
        for item, layout, partition, text, failure, version, content, count, size, *more in found:
            rows, record = self._rows[item][layout], text and from_json(text)
            if version is not None:
                rows.stored[partition] = Stored(content, record)
                rows.current[partition] = Current(version, content, count, size)
                if more:
                    self._measures[version] = (more[0], more[1])
            elif partition == WHOLE:
                rows.redispatched = record
            if failure:
                rows.failures[partition] = Failure(**json.loads(failure))

    def _of(self, item: Item) -> _Rows:
        """What a virtual dataset stored earlier is kept, and counts for nothing meanwhile."""
        return _Rows() if item.virtual else self._rows[item.id][layout_of(item.dimensions)]

    def anew(self, only: Only, calls: Calls) -> "StoredFacts":
        """About other items, for the same occasion."""
        return StoredFacts(self.project, only, now=self.now, calls=calls, occasion=self._occasion)

    def stored(self, item: Item) -> Mapping[str, Stored]:
        return self._of(item).stored

    def measured(self, item: Item, partition: str) -> Measured:
        current = self.current(item)[partition]
        if not self._measures:
            rows = (each for layouts in self._rows.values() for each in layouts.values())
            numbers = [each.version for one in rows for each in one.current.values()]
            self._measures = measures_of(self.project, numbers)
        schema, digests = map(from_json, self._measures[current.version])
        return Measured(stored_schema(schema), current.rows, digests)

    def columns_read(
        self, flow: Flow, recipe: Recipe, wanted: Collection[str] | None = None
    ) -> ColumnsRead | None:
        return columns_read(self._sandbox, flow, recipe, wanted)

    def set_aside(self, item: Item) -> Container[str]:
        own = self._of(item)
        return {
            key for rows in self._rows[item.id].values() if rows is not own for key in rows.stored
        }

    def redispatched(self, item: Item) -> BuildRecord | None:
        return self._of(item).redispatched

    def current(self, item: Item) -> Mapping[str, Current]:
        return {} if item.source else self._of(item).current

    def failures(self, flow: Flow) -> Failures:
        return {key: self._of(item).failures for key, item in flow.items.items()}

    def origin(self, flow: Flow, item: Item) -> Origin:
        if item.id not in self._origins:
            only = self._only.get(item.id)
            self._origins[item.id] = origin_of(
                self.project, item, flow.settings, self._occasion, only
            )
        return self._origins[item.id]

    def listing(self, flow: Flow, item: Item) -> Listing:
        if item.id not in self._listings:
            self._listings[item.id] = self.origin(flow, item).listing()
        return self._listings[item.id]

    def logic(self, flow: Flow, recipe: Recipe) -> Logic:
        return logic_of(flow, recipe)

    def inferred(self, flow: Flow, recipe: Recipe) -> tuple[Schema, ...] | Broken | None:
        if isinstance(compiled := compile_recipe(self._sandbox, flow, recipe), Broken):
            return compiled
        if unfit := why_unfit(self._sandbox, flow, recipe):
            return unfit
        if all(each.kind != "dataset" for each in flow.outputs(recipe)):
            return ((),) * len(recipe.outputs)
        if settings_of(recipe).has_runtime_schema():
            return None
        return tuple(each.schema for each in compiled)

    def misfit_checks(self, flow: Flow, item: Item) -> Sequence[Broken]:
        return [*misfits(self._sandbox, flow, item)]

    def returned(self, flow: Flow, call: Call, targets: Sequence[str]) -> Returned:
        return self._calls.returned(flow, call, targets)
