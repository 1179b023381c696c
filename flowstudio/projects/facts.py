"""The planner's facts, from the database and the files."""

from collections.abc import Iterable

from flowstudio.core.errors import Broken, DataError
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.partitions import Slice
from flowstudio.core.planning.facts import BuildRecord, Listing, Logic, Stored
from flowstudio.core.planning.states import Failure
from flowstudio.core.schema import Schema
from flowstudio.engines.inference import compile_recipe
from flowstudio.projects import sources
from flowstudio.projects.models import Project, Version
from flowstudio.recipes import logic_of
from flowstudio.storage.listing import SourceListing, marker_stamp


class StoredFacts:
    """A snapshot: each fact is looked up once, so what is recorded is what was read."""

    def __init__(self, project: Project, items: Iterable[str] | None = None) -> None:
        self.project = project
        self._sandbox = project.sandbox
        rows = project.partitions.select_related("version__author")
        rows = rows if items is None else rows.filter(item__in=items)
        self.partitions = {Slice(row.item, row.partition): row for row in rows}
        self._stored: dict[Slice, Stored] = {}
        self._files: dict[str, SourceListing | DataError] = {}

    def version(self, where: Slice) -> Version | None:
        row = self.partitions.get(where)
        return row.version if row else None

    def stored(self, where: Slice) -> Stored | None:
        if where not in self._stored and (version := self.version(where)):
            record = self.partitions[where].record
            parsed = BuildRecord.model_validate(record) if record else None
            self._stored[where] = Stored(version.content, parsed)
        return self._stored.get(where)

    def failures(self) -> dict[Slice, Failure]:
        return {
            where: Failure(row.failure["message"], BuildRecord(**row.failure["attempted"]))
            for where, row in self.partitions.items()
            if row.failure
        }

    def files(self, item: Item) -> SourceListing:
        assert item.source
        if item.id not in self._files:
            try:
                self._files[item.id] = sources.files_of(self.project, item.source)
            except DataError as error:
                self._files[item.id] = error
        if isinstance(found := self._files[item.id], DataError):
            raise DataError(found.message, node=item.id)
        return found

    def listing(self, flow: Flow, where: Slice) -> Listing:
        item = flow.items[where.item]
        assert item.source
        try:
            stamp = self.files(item).stamp
            if item.columns is None:
                sources.detect(self.project, item.source, flow.settings.timezone)
        except DataError as error:
            return Listing(marker_stamp(item.source), problem=error.message)
        return Listing(stamp)

    def logic(self, recipe: Recipe) -> Logic:
        return logic_of(recipe)

    def inferred(self, flow: Flow, recipe: Recipe) -> tuple[Schema, ...] | Broken:
        compiled = compile_recipe(self._sandbox, flow, recipe)
        return compiled if isinstance(compiled, Broken) else tuple(each.schema for each in compiled)
