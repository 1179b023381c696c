"""DuckDB connections: one for each process and project, and a cursor for each piece of work."""

import os
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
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


_MOST_USES = 100

# Keyed by process: a connection inherited through fork can be neither used nor closed.
_databases: dict[tuple[int, Sandbox], DuckDBPyConnection] = {}
_idle: dict[tuple[int, Sandbox, str], list[tuple[DuckDBPyConnection, int]]] = defaultdict(list)
_lock = threading.Lock()


@contextmanager
def open_cursor(sandbox: Sandbox, timezone: str = "UTC") -> Iterator[DuckDBPyConnection]:
    """Temporary views and settings belong to the cursor, and end with it."""
    with _new_cursor(sandbox, timezone) as cursor:
        yield cursor


@contextmanager
def borrow_cursor(sandbox: Sandbox, timezone: str) -> Iterator[DuckDBPyConnection]:
    """For work that leaves nothing on its cursor. It saves a tenth of a small activity."""
    idle = _idle[os.getpid(), sandbox, timezone]
    try:
        cursor, uses = idle.pop()
    except IndexError:
        cursor, uses = _new_cursor(sandbox, timezone), 0
    with ExitStack() as closing:
        yield closing.enter_context(cursor)
        if uses < _MOST_USES:
            closing.pop_all()
            idle.append((cursor, uses + 1))


def _new_cursor(sandbox: Sandbox, timezone: str) -> DuckDBPyConnection:
    key = (os.getpid(), sandbox)
    with _lock:
        if key not in _databases:
            _databases[key] = _connect(sandbox)
        cursor = _databases[key].cursor()
    zone = "" if timezone == "UTC" else f"; SET SESSION TimeZone = {quote_text(timezone)}"
    cursor.execute(f"SET enable_progress_bar = true; SET enable_progress_bar_print = false{zone}")
    return cursor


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
