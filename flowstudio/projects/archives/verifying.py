"""Whether an imported version's files are what it says of them."""

import hashlib
from pathlib import Path

from duckdb import DuckDBPyConnection, Error

from flowstudio.core.entries import Entry, check_path, check_together, content_digest
from flowstudio.core.errors import Broken, DataError, Refused
from flowstudio.core.nodes import Item
from flowstudio.core.partitions import WHOLE, ids
from flowstudio.core.partitions.dimensions import layout_of
from flowstudio.core.schema import difference
from flowstudio.core.values import refusing_invalid
from flowstudio.engines.queries import bind, measure
from flowstudio.projects.archives.layout import ArchivedPartition, ArchivedVersion
from flowstudio.projects.models import Version
from flowstudio.projects.versions import schema_of
from flowstudio.storage.store import Store


def check_partition(
    cursor: DuckDBPyConnection, store: Store, item: Item, row: ArchivedPartition
) -> None:
    if row.version is None:
        return
    try:
        if row.layout == layout_of(item.dimensions) and not _fits(item, row.partition):
            raise Refused("It does not fit the item's dimensions.")
        if len({*row.version.files}) != len(row.version.files):
            raise Refused("It lists a file twice.")
        if item.kind == "dataset":
            _check_table(cursor, store, row.version)
        else:
            _check_entries(store, item, row.version)
    except Refused as error:
        which = f"{item.name} ({row.partition})" if row.partition else item.name
        raise Refused(f"The data of {which} is not valid. {error.message}") from None


def _fits(item: Item, partition: str) -> bool:
    if partition == WHOLE or not item.dimensions:
        return partition == WHOLE and not item.dimensions
    try:
        values = ids.values_of(partition, [each.name for each in item.dimensions])
    except ValueError:
        return False
    return all(each.admits(values[each.name]) for each in item.dimensions)


def _check_table(cursor: DuckDBPyConnection, store: Store, version: ArchivedVersion) -> None:
    """Digests are not compared: another release of DuckDB, or time zone, gives other ones."""
    with refusing_invalid("Its schema"):
        stated = schema_of(Version(schema=version.columns))
    if not version.files or version.entries is not None:
        raise Refused("It has no Parquet file.")
    if version.digests.keys() != {each.name for each in stated}:
        raise Refused("Its digests are not those of its columns.")
    rows = 0
    for file in version.files:
        try:
            if found := difference(stated, bind(cursor, scan := store.scan([file]))):
                raise Refused(f"Against its stated schema, its Parquet file {found}.")
            rows += measure(cursor, scan, stated).rows
        except (Broken, DataError, Error, UnicodeDecodeError):
            raise Refused(f"versions/{file} cannot be read as Parquet.") from None
    if rows != version.rows:
        raise Refused(f"It has {rows:,} rows, and states {version.rows:,}.")


def _check_entries(store: Store, item: Item, version: ArchivedVersion) -> None:
    entries = [Entry(*each) for each in version.entries or ()]
    if version.entries is None or {each.file for each in entries} != {*version.files}:
        raise Refused("Its entries are not those of its stored files.")
    if version.columns:
        raise Refused(f"A {item.kind} has no columns.")
    paths = [check_path(each.path) for each in entries]
    if paths != sorted({*paths}):
        raise Refused("Its paths are repeated or out of order.")
    check_together(item.name, paths)
    found = {file: _size_and_hash(store.versions / file) for file in version.files}
    for each in entries:
        if found[each.file] != (each.size, each.hash):
            raise Refused(f"{each.path} does not have its stated size and hash.")
    totals = len(entries), sum(each.size for each in entries), content_digest(entries)
    if (version.rows, version.size, version.content) != totals:
        raise Refused("Its entries do not add up to its stated totals.")


def _size_and_hash(path: Path) -> tuple[int, str]:
    with path.open("rb") as file:
        return path.stat().st_size, hashlib.file_digest(file, "sha256").hexdigest()
