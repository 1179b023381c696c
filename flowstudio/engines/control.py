"""Watching and stopping DuckDB's work from another thread."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from duckdb import DuckDBPyConnection

from flowstudio.core.errors import Interrupted


class Control:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._cursor: DuckDBPyConnection | None = None
        self._cancel: Callable[[], None] | None = None
        self._stopped = False
        self._reported = -1.0

    @contextmanager
    def watching(self, cursor: DuckDBPyConnection) -> Iterator[None]:
        self.check()
        with self._lock:
            self._cursor, self._reported = cursor, -1
        try:
            yield
        finally:
            with self._lock:
                self._cursor = None

    @contextmanager
    def interrupting(self, cancel: Callable[[], None]) -> Iterator[None]:
        """For work in another database. What fails there after a stop counts as interrupted."""
        self.check()
        with self._lock:
            outer, self._cancel = self._cancel, cancel
        try:
            yield
        except Exception:
            if self._stopped:
                raise Interrupted from None
            raise
        finally:
            with self._lock:
                self._cancel = outer

    def check(self) -> None:
        if self._stopped:
            raise Interrupted

    def stop(self) -> None:
        """Call this until the work has ended: an interrupt between two queries is lost."""
        with self._lock:
            self._stopped = True
            if self._cursor:
                self._cursor.interrupt()
            if self._cancel:
                self._cancel()

    def report(self, percent: float) -> None:
        """For work that is no query."""
        self._reported = percent

    def percent(self) -> float | None:
        """How far the present work is, if it can tell."""
        with self._lock:
            percent = self._cursor.query_progress() if self._cursor else self._reported
        return percent if percent >= 0 else None


@contextmanager
def time_limit(seconds: float) -> Iterator[Control]:
    control, ended = Control(), threading.Event()

    def watch() -> None:
        ended.wait(seconds)
        while not ended.wait(0.05):
            control.stop()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield control
    finally:
        ended.set()
