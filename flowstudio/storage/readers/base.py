"""What every file reader takes and gives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from duckdb import DuckDBPyConnection

from flowstudio.core.schema import Schema


@dataclass(frozen=True)
class SourceFile:
    path: Path
    name: str
    """What the user calls it. Messages use this, since an upload's path means nothing to them."""
    first_rows: int | None = None
    """For a glance at a long JSON file or workbook: how many rows to stop after."""


@dataclass(frozen=True)
class Workspace:
    cursor: DuckDBPyConnection
    """May read any file. Another thread interrupts it to abort, and reads its progress."""
    scratch: Path
    """An empty folder that the caller removes."""
    check: Callable[[], None]
    """Raises `Interrupted` after an abort. Long loops in Python call it."""
    shelf: Path | None = None
    """A folder beside `scratch` that outlasts this work: see the module of that name."""


@dataclass(frozen=True)
class Detection:
    schema: Schema
    found: Mapping[str, str]
    """What was detected, by the name of the read setting that overrides it, plus `format`."""
    warnings: tuple[str, ...]
    empty: frozenset[str]
    """The columns without a value in any file, whose types are therefore mere defaults."""
    headers: Mapping[tuple[str, ...], str]
    """Each list of column names that occurs, with the first file that has it."""
    sheets: tuple[str, ...]
    """Those of all workbooks among the files."""
