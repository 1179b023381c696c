"""A project's files. Each is written once, under a name of its own, and never changed."""

import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from uuid import uuid4

from flowstudio.core.quoting import quote_name, quote_text
from flowstudio.core.schema import Column, Schema, counterparts


@dataclass(frozen=True)
class Store:
    root: Path

    @cached_property
    def versions(self) -> Path:
        return self.root / "versions"

    @property
    def home(self) -> Path:
        return self.root.parent.parent

    @property
    def disposal(self) -> Path:
        """Only with this file does a cleanup remove a store that has no project.

        Any other may belong to a database that is not the one in use.
        """
        return self.root / "disposable"

    def mark_disposable(self) -> None:
        with suppress(OSError):  # A full disk must not keep a project from being deleted.
            self.root.mkdir(parents=True, exist_ok=True)
            self.disposal.touch()

    def new_version_file(self, item: str, ending: str = ".parquet") -> str:
        """A fresh name, relative to `versions`. No user's text is ever part of a path."""
        if not (folder := self.versions / item).is_dir():  # Unlike `mkdir`, this takes no lock.
            folder.mkdir(parents=True, exist_ok=True)
        return f"{item}/{uuid4().hex}{ending}"

    def flush(self, *files: str) -> None:
        """Before a version is published, so that a power cut cannot leave it hollow."""
        paths = [self.versions / file for file in files]
        for path in (*paths, *{each.parent for each in paths}):
            descriptor = os.open(path, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)

    @contextmanager
    def flushing(self, file: str) -> Iterator[None]:
        """Flushes on another thread while the block reads the file, and waits for that."""
        try:
            wait = _flushers(os.getpid()).submit(self.flush, file).result
        except RuntimeError:  # Python is exiting.
            wait = partial(self.flush, file)
        yield
        wait()

    def discard(self, files: Iterable[str]) -> None:
        for file in files:
            (self.versions / file).unlink(missing_ok=True)

    def upload_path(self, upload: str) -> Path:
        return self.root / "uploads" / upload

    def save_upload(self, chunks: Iterable[bytes], spooled: Path | None = None) -> str:
        """`spooled` is a file with these chunks. If it can be linked to, they are not read."""
        upload = uuid4().hex
        path = self.upload_path(upload)
        path.parent.mkdir(parents=True, exist_ok=True)
        if spooled:
            with suppress(OSError):
                path.hardlink_to(spooled)
                chunks = ()
        try:
            with path.open("ab") as file:
                file.writelines(chunks)
                file.flush()
                os.fsync(file.fileno())
        except BaseException:
            path.unlink(missing_ok=True)
            raise
        return upload

    def remove(self) -> None:
        shutil.rmtree(self.root, ignore_errors=True)

    def scan(self, files: Sequence[str]) -> str:
        """A query for these files as they are stored."""
        # Glob characters in the home's path stay as they are: escaped, they would not match a
        # connection's allowed folder, and DuckDB takes a glob that finds nothing for a path.
        listed = ", ".join(quote_text(str(self.versions / file)) for file in files)
        return f"SELECT * FROM read_parquet([{listed}], hive_partitioning = false)"

    def with_scans(self, query: str, other: Callable[[list[str]], str]) -> str:
        """Each `scan` in a query gives way to what `other` makes of its files."""
        folder = re.escape(quote_text(f"{self.versions}{os.sep}")[:-1])
        file = rf"{folder}(\w+/[\w-]+(?:\.\w+)?)'"
        scan = rf"SELECT \* FROM read_parquet\(\[(?:{file}(?:, )?)+\], hive_partitioning = false\)"
        return re.sub(scan, lambda found: other(re.findall(file, found[0])), query)


@cache
def _flushers(process: int) -> ThreadPoolExecutor:
    """For each process, since a thread does not survive a fork."""
    return ThreadPoolExecutor(thread_name_prefix="flusher")


def conform(name: str, query: str, stored: Schema, declared: Schema) -> tuple[str, list[str]]:
    """A stored version under the declared schema, through its renames, and warnings about it."""
    found = counterparts(stored, declared)
    values = (
        f"{_converted(name, found.get(column.name), column)} AS {quote_name(column.name)}"
        for column in declared
    )
    lacking = ", ".join(column.name for column in declared if column.name not in found)
    warning = f"The stored data of {name} lacks {lacking}, which reads as null until it is rebuilt."
    return f"SELECT {', '.join(values)} FROM ({query})", [warning] if lacking else []


def _converted(name: str, stored: Column | None, declared: Column) -> str:
    wanted = declared.parsed_type.sql()
    if stored is None:
        return f"NULL::{wanted}"
    value = quote_name(stored.name)
    if stored.type == declared.type or declared.type == "string":
        return f"CAST({value} AS {wanted})"
    # A cast may round, so each value must survive the way there and back.
    there = f"TRY_CAST({value} AS {wanted})"
    misfit = quote_text(
        f"The stored column {stored.name} of {name} is of type {stored.type} and does not fit "
        f"the declared type {declared.type}. Rebuild {name}."
    )
    back = f"TRY_CAST({there} AS {stored.parsed_type.sql()})"
    return f"CASE WHEN {back} IS NOT DISTINCT FROM {value} THEN {there} ELSE error({misfit}) END"
