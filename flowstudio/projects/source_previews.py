"""A source's first rows, as they would be read under settings that are being tried."""

from collections.abc import Collection, Mapping
from contextlib import suppress

from flowstudio.core.errors import DataError
from flowstudio.core.nodes import Item
from flowstudio.core.schema import Schema
from flowstudio.engines.control import Control
from flowstudio.engines.queries import text_rows
from flowstudio.projects import sources
from flowstudio.projects.copies import path_values
from flowstudio.storage import readers
from flowstudio.storage.readers import Detection, SourceFile, glancing
from flowstudio.storage.readers.paths import scratch_file, sql_path

_FILES = 5


def first_rows(
    item: Item,
    files: Mapping[SourceFile, str],
    found: Detection,
    timezone: str,
    count: int,
    preferred: Collection[str],
) -> list[list[str | None]]:
    """Some from each of the first files, or of those named. `files` has their partitions."""
    # The first rows alone may not show what all of them proved.
    proven = {name: found.found.get(name) for name in ("date_order", "decimal_mark")}
    settings = sources.file_source(item).but(
        **{name: value for name, value in proven.items() if value}
    )
    chosen = ([file for file in files if file.name in preferred] or [*files])[:_FILES]
    aliases = {each.name: each.aliases for each in item.columns or ()}
    typed = tuple(
        each.but(aliases=aliases.get(each.name, ()), optional=True) for each in found.schema
    )
    share, item = max(count // len(chosen), 1), item.but(columns=typed)
    as_written = tuple(each.but(type="string") for each in typed)
    rows: list[list[str | None]] = []
    with sources.workspace(timezone, Control()) as work:

        def read(file: SourceFile, schema: Schema, defaults: Mapping[str, str]) -> None:
            target = scratch_file(work)
            readers.read([file], settings, schema, target, work, defaults, glancing.SAMPLE_ROWS)
            query = f"FROM read_parquet({sql_path(target, work)}, hive_partitioning = false)"
            rows.extend(text_rows(work.cursor, query, share))

        for file in chosen:
            short = glancing.shortened(file, settings, work)
            defaults = path_values(item, files[file])
            try:
                read(short, typed, defaults)
            except DataError:
                # Its columns differ in date order, or it ends where a sample cannot.
                with suppress(DataError):
                    read(short, as_written, defaults)
    return rows[:count]
