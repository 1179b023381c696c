"""The planner's facts, from the database and the files."""

from collections import defaultdict
from collections.abc import Collection, Container, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from django.db.models import Q, TextField
from django.db.models.functions import Cast
from django.utils import timezone
from pydantic_core import from_json

from flowstudio.core.errors import Broken, DataError
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.partitions import WHOLE
from flowstudio.core.partitions.dimensions import layout_of
from flowstudio.core.planning.facts import BuildRecord, Call, Listing, Logic, Stored
from flowstudio.core.planning.states import Failure, Failures
from flowstudio.core.schema import Schema
from flowstudio.core.sources import FilesSource
from flowstudio.engines.control import Control
from flowstudio.engines.inference import compile_recipe
from flowstudio.projects import sources
from flowstudio.projects.allowed_folders import confinement_of
from flowstudio.projects.copies import Copier
from flowstudio.projects.dependency_calls import Calls, RecalledCalls, Returned
from flowstudio.projects.models import CHUNK, Project
from flowstudio.projects.versions import Current
from flowstudio.recipes import logic_of, settings_of
from flowstudio.storage.confinement import Confinement
from flowstudio.storage.listing import marker_stamp
from flowstudio.storage.pattern_listing import PatternListing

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
        control: Control | None = None,
    ) -> None:
        self.project, self.now = project, now or timezone.now()
        self.control = control or Control()
        self._only, self._calls = only or {}, calls or RecalledCalls(project)
        self._sandbox = project.sandbox
        self._files: dict[str, PatternListing | DataError] = {}
        self._listings: dict[str, Listing] = {}
        self._parts: dict[str, Mapping[str, Current]] = {}
        self._rows: dict[str, dict[str, _Rows]] = defaultdict(lambda: defaultdict(_Rows))
        self._load(only)

    def _load(self, only: Only | None) -> None:
        wanted = Q() if only is None else Q(pk__in=[])
        for item, partitions in (only or {}).items():
            few = partitions is not None and len(partitions) <= CHUNK
            wanted |= Q(item=item, partition__in=partitions) if few else Q(item=item)
        found = self.project.partitions.filter(wanted).values_list(
            # As text for pydantic's parser, which is quicker and shares repeated strings.
            *("item", "layout", "partition", Cast("record", TextField()), "failure"),
            *("version", "version__content", "version__rows", "version__size"),
        )
        for item, layout, partition, text, failure, version, content, count, size in found:
            rows, record = self._rows[item][layout], text and from_json(text)
            if version is not None:
                rows.stored[partition] = Stored(content, record)
                rows.current[partition] = Current(version, content, count, size)
            elif partition == WHOLE:
                rows.redispatched = record
            if failure:
                rows.failures[partition] = Failure(**failure)

    def _of(self, item: Item) -> _Rows:
        return self._rows[item.id][layout_of(item.dimensions)]

    def stored(self, item: Item) -> Mapping[str, Stored]:
        return self._of(item).stored

    def set_aside(self, item: Item) -> Container[str]:
        own = self._of(item)
        return {
            key for rows in self._rows[item.id].values() if rows is not own for key in rows.stored
        }

    def redispatched(self, item: Item) -> BuildRecord | None:
        return self._of(item).redispatched

    def current(self, item: Item) -> Mapping[str, Current]:
        """For a source, these are known once its listing is, if it is split by columns."""
        return self._parts.get(item.id, {}) if item.source else self._of(item).current

    def failures(self, flow: Flow) -> Failures:
        return {key: self._of(item).failures for key, item in flow.items.items()}

    @cached_property
    def confinement(self) -> Confinement:
        return confinement_of(self.project)

    def files(self, item: Item) -> PatternListing:
        if item.id not in self._files:
            only = self._only.get(item.id)
            try:
                self._files[item.id] = sources.files_of(
                    self.project,
                    item,
                    None if only is None else set(only),
                    confinement=self.confinement,
                )
            except DataError as error:
                self._files[item.id] = error
        if isinstance(found := self._files[item.id], DataError):
            raise DataError(found.message, node=item.id)
        return found

    def copier(self, flow: Flow, item: Item) -> Copier:
        return Copier(self.project, item, flow.settings.timezone, self.control)

    def listing(self, flow: Flow, item: Item) -> Listing:
        assert item.source
        if item.id not in self._listings:
            try:
                self._listings[item.id] = self._list(flow, item)
            except DataError as error:
                stamps = (
                    {} if item.dimensions else {WHOLE: marker_stamp(item.source, self.confinement)}
                )
                self._listings[item.id] = Listing(stamps, problem=error.message)
        return self._listings[item.id]

    def _list(self, flow: Flow, item: Item) -> Listing:
        files = self.files(item)
        if item.columns is None:
            item = item.but(
                columns=sources.detect(self.project, item, flow.settings.timezone).schema
            )
        if not item.split_by_columns:
            return Listing(
                {k: each.stamp for k, each in files.partitions.items()}, None, files.unmatched
            )
        whole = files.partitions[WHOLE]
        self._parts[item.id] = parts = self.copier(flow, item).parts(whole)
        if isinstance(item.source, FilesSource) and item.source.marker:
            return Listing(dict.fromkeys(parts, whole.stamp))
        # By content, so that correcting one day in the file outdates one day.
        return Listing({key: each.content for key, each in parts.items()})

    def logic(self, flow: Flow, recipe: Recipe) -> Logic:
        return logic_of(flow, recipe)

    def inferred(self, flow: Flow, recipe: Recipe) -> tuple[Schema, ...] | Broken | None:
        if isinstance(compiled := compile_recipe(self._sandbox, flow, recipe), Broken):
            return compiled
        if all(each.kind != "dataset" for each in flow.outputs(recipe)):
            return ((),) * len(recipe.outputs)
        if settings_of(recipe).has_runtime_schema():
            return None
        return tuple(each.schema for each in compiled)

    def returned(self, flow: Flow, call: Call, targets: Sequence[str]) -> Returned:
        return self._calls.returned(flow, call, targets)
