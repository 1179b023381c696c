"""Trying a partitioning out on a dataset's data, and suggesting some."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from duckdb import DuckDBPyConnection

from flowstudio.core.errors import DataError, UserError
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.partitions.dimensions import Dimension, Partitioning, usable_name
from flowstudio.core.partitions.periods import Period
from flowstudio.core.partitions.suggestions import suggest_pattern
from flowstudio.core.quoting import quote_name
from flowstudio.core.schema import Column, Schema
from flowstudio.core.sources import FileSource, FilesSource, SqlSource
from flowstudio.core.values import Value
from flowstudio.engines.connections import open_cursor
from flowstudio.engines.errors import reporting_data_errors
from flowstudio.engines.splitting import count_parts
from flowstudio.projects import sources
from flowstudio.projects.models import Project
from flowstudio.projects.origins import origin_of
from flowstudio.projects.origins.database import DatabaseOrigin
from flowstudio.projects.origins.inquiry import SAMPLE_ROWS
from flowstudio.projects.reading import Reading, read_named
from flowstudio.recipes import settings_of
from flowstudio.storage.readers.base import SourceFile

_SAMPLE_ROWS = 200_000
_MOST_VALUES = 50
_MOST_COLUMNS = 100
_MOST_FILES = 20


class Suggestion(Value):
    label: str
    pattern: str | None = None
    path: str | None = None
    """The folder that the pattern starts at, where the source's path is a glob."""
    partitioning: Partitioning


class FoundPartition(Value):
    id: str
    files: int | None = None
    rows: int | None = None


@dataclass(frozen=True)
class Trial:
    project: Project
    flow: Flow
    item: Item
    """With the settings to try."""

    @cached_property
    def columns(self) -> Schema | None:
        """The declared ones, with what its pattern fills in place of what the stored one does."""
        if (columns := self.item.columns) is None:
            return None
        stored = self.flow.items[self.item.id]
        if stored.source and stored.source.pattern:
            gone = {each.name for each in stored.dimensions}
            if self.item.source and self.item.source.pattern:
                gone -= {each.name for each in self.item.dimensions}
            with suppress(DataError):
                gone = gone and gone - {each.name for each in self._detected()}
                columns = tuple(each for each in columns if each.name not in gone)
        return sources.with_pattern_columns(self.item, columns)

    def partitions(self) -> tuple[list[FoundPartition], tuple[str, ...]] | None:
        """With the unmatched files. None where only a build can tell."""
        item = self.item
        if item.source and item.source.pattern:
            files = sources.files_of(self.project, item, lenient=True)
            found = [FoundPartition(id=k, files=len(v.files)) for k, v in files.partitions.items()]
            return found, files.unmatched
        if isinstance(item.source, SqlSource) and item.dimensions:
            database = self._database(item)
            found_in = database.typed.counts(database.occasion.control)
            return [FoundPartition(id=key, rows=rows) for key, rows in sorted(found_in.items())], ()
        parent = self.flow.parents.get(item.id)
        splits = item.source or (parent and settings_of(parent).redispatches())
        if not item.dimensions or not splits or not (reading := self._rows()):
            return None
        with open_cursor(self.project.sandbox, self.flow.settings.timezone) as cursor:
            counts = count_parts(cursor, reading.query, reading.schema, item.dimensions)
        return [FoundPartition(id=key, rows=rows) for key, rows in sorted(counts.items())], ()

    def suggestions(self) -> list[Suggestion]:
        found = []
        if parent := self.flow.parents.get(self.item.id):
            found = [
                Suggestion(
                    label=f"Like {each.name}",
                    partitioning=Partitioning(
                        dimensions=[d.but(column=None) for d in each.dimensions]
                    ),
                )
                for each in self.flow.inputs(parent)
                if each.dimensions
            ]
            if found:
                return found
        with suppress(UserError):
            files: Sequence[SourceFile] = ()
            if isinstance(source := self.item.source, SqlSource):
                return self._by_database_columns()
            if source:
                [listing] = sources.files_of(self.project, _whole(self.item)).partitions.values()
                files = listing.files
                found += _by_pattern(source, files)
            # Reading thousands of files is too slow for a mere suggestion.
            slow = found and len(files) > _MOST_FILES
            if not slow and (reading := self._rows()):
                with open_cursor(self.project.sandbox) as cursor, reporting_data_errors():
                    found += _by_columns(cursor, reading.query, reading.schema)
        return found

    def _rows(self) -> Reading | None:
        """Those that a split by columns would start from, if they are at hand."""
        if self.item.id not in self.flow.items:
            return None
        if self.item.source:
            whole = replace(self, item=_whole(self.item))
            schema = whole.columns or whole._detected()
            return read_named(self.project, self.flow, whole.item.but(columns=schema), None)
        parent = self.flow.parents.get(self.item.id)
        if parent and can_redispatch(parent):
            with suppress(DataError):
                return read_named(self.project, self.flow, self.flow.inputs(parent)[0], None)
        return None

    def _detected(self) -> Schema:
        return origin_of(self.project, self.item, self.flow.settings).detect().schema

    def _database(self, item: Item) -> DatabaseOrigin:
        return DatabaseOrigin(self.project, item, self.flow.settings)

    def _by_database_columns(self) -> list[Suggestion]:
        """From the first rows: a table is partitioned because it is too large to be read whole."""
        database = self._database(self.item.but(partitioning=None))
        inquiry, control = database.typed, database.occasion.control
        with inquiry.opened(control) as matching, inquiry.slicing(matching, control) as slicer:
            return _by_columns(slicer.work.cursor, slicer.rows(most=SAMPLE_ROWS), matching.schema)


def _by_columns(cursor: DuckDBPyConnection, query: str, schema: Schema) -> list[Suggestion]:
    kinds = ("date", "timestamp", "timestamptz", "string", "boolean")
    columns = [each for each in schema if each.type in kinds][:_MOST_COLUMNS]
    counts = "".join(f", count(DISTINCT {quote_name(each.name)})" for each in columns)
    cursor.execute(f"SELECT count(*){counts} FROM (FROM ({query}) LIMIT {_SAMPLE_ROWS})")
    [(rows, *distinct)] = cursor.fetchall()
    timed, discrete = [], []
    for column, values in zip(columns, distinct, strict=True):
        if column.type not in ("string", "boolean"):
            timed += [_by_column(column, "day"), _by_column(column, "month")]
        elif 1 < values <= min(_MOST_VALUES, rows - 1):
            discrete.append(_by_column(column, None))
    return timed[:4] + discrete[:4]


def can_redispatch(recipe: Recipe) -> bool:
    return "redispatch" in type(settings_of(recipe)).model_fields


def _whole(item: Item) -> Item:
    return item.but(partitioning=None, source=item.source and item.source.but(pattern=None))


def _by_pattern(source: FileSource, files: Sequence[SourceFile]) -> list[Suggestion]:
    folder = None
    if isinstance(source, FilesSource) and not Path(source.path).is_dir():
        if Path(source.path).is_file():
            return []
        folder = str(files[0].path.parents[files[0].name.count("/")])
    if not (guess := suggest_pattern([file.name for file in files])):
        return []
    pattern, partitioning = guess
    label = f"By {' and '.join(each.name for each in partitioning.dimensions)}: {pattern}"
    return [Suggestion(label=label, pattern=pattern, path=folder, partitioning=partitioning)]


def _by_column(column: Column, period: Period | None) -> Suggestion:
    dimension = Dimension(
        name=period or usable_name(column.name), period=period, column=column.name
    )
    label = (
        f"By {column.name}" if period in (None, column.name) else f"By {period} of {column.name}"
    )
    return Suggestion(label=label, partitioning=Partitioning(dimensions=[dimension]))
