"""DuckDB connections: one for each process and project, and a cursor for each piece of work."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import duckdb
from duckdb import DuckDBPyConnection

from flowstudio.core.quoting import quote_text


@dataclass(frozen=True)
class Sandbox:
    """What a connection may use."""

    folder: Path | None
    """The one folder whose files it may touch. None is for reading sources, which lie anywhere."""
    spill: Path
    memory_limit: str


_databases: dict[tuple[int, Sandbox], DuckDBPyConnection] = {}
_lock = threading.Lock()


@contextmanager
def open_cursor(sandbox: Sandbox, timezone: str = "UTC") -> Iterator[DuckDBPyConnection]:
    """Temporary views and settings belong to the cursor, and end with it."""
    # Keyed by process: a connection inherited through fork can be neither used nor closed.
    key = (os.getpid(), sandbox)
    with _lock:
        if key not in _databases:
            _databases[key] = _connect(sandbox)
        cursor = _databases[key].cursor()
    with cursor:
        zone = "" if timezone == "UTC" else f"; SET SESSION TimeZone = {quote_text(timezone)}"
        cursor.execute(
            f"SET enable_progress_bar = true; SET enable_progress_bar_print = false{zone}"
        )
        yield cursor


def _connect(sandbox: Sandbox) -> DuckDBPyConnection:
    sandbox.spill.mkdir(parents=True, exist_ok=True)
    database = duckdb.connect(
        config={
            "memory_limit": sandbox.memory_limit,
            "temp_directory": str(sandbox.spill / uuid4().hex),
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            # Its test for a changed file is the modification time, which a rewrite can keep.
            "enable_external_file_cache": False,
            # It turns a long IN list into a join, whose threads lose the order of the rows.
            "disabled_optimizers": "in_clause",
        }
    )
    database.execute(
        "SET GLOBAL TimeZone = 'UTC'; SET GLOBAL python_enable_replacements = false; "
        f"SET GLOBAL errors_as_json = {sandbox.folder is not None}"
    )
    if sandbox.folder is not None:
        database.execute(
            f"SET allowed_directories = [{quote_text(f'{sandbox.folder}{os.sep}')}]; "
            "SET enable_external_access = false; "
            "SET allowed_configs = ['TimeZone', 'enable_progress_bar', "
            "'enable_progress_bar_print']; "
            "SET lock_configuration = true"
        )
    return database
