"""The schemas of queries over empty tables. A propagation asks for hundreds in a row."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

from duckdb import DuckDBPyConnection

from flowstudio.core.quoting import quote_name
from flowstudio.core.schema import Schema
from flowstudio.engines.connections import Sandbox, open_cursor
from flowstudio.engines.errors import reporting_data_errors
from flowstudio.engines.queries import bind, define_tables, empty_table
from flowstudio.recipes.sql_guard import fold

_MOST_USES = 200


@dataclass
class _Binder:
    """Opening a cursor costs as much as binding, so it is used again, with its old tables in it."""

    closing: ExitStack
    cursor: DuckDBPyConnection
    uses: int = 0
    made: dict[str, tuple[str, str]] = field(default_factory=dict)
    """By folded name: each table's name and columns."""

    def provide(self, tables: Mapping[str, Schema]) -> None:
        """Renaming a table with the same columns costs less than making one."""
        wanted = {*map(fold, tables)}
        for name, schema in tables.items():
            columns = ", ".join(f"{quote_name(c.name)} {c.parsed_type.sql()}" for c in schema)
            if self.made.get(key := fold(name)) == (name, columns):
                continue
            alike = (k for k, (_, has) in self.made.items() if has == columns and k not in wanted)
            if key not in self.made and (spare := next(alike, None)):
                old, _ = self.made.pop(spare)
                self.cursor.execute(f"ALTER TABLE {quote_name(old)} RENAME TO {quote_name(name)}")
            else:
                self.cursor.execute(f"CREATE OR REPLACE TEMP TABLE {quote_name(name)} ({columns})")
            self.made[key] = (name, columns)


# Keyed by process, as the connections are.
_idle: dict[tuple[int, Sandbox], list[_Binder]] = defaultdict(list)


def schemas_of(
    sandbox: Sandbox, queries: Sequence[str], tables: Mapping[str, Schema], written_in: str | None
) -> list[Schema]:
    """The queries name no other tables. Raises `Broken`."""
    # Tables are quicker than views, but have this column of their own, which a build would lack.
    if any("rowid" in query.lower() for query in queries):
        with open_cursor(sandbox) as cursor:
            define_tables(cursor, {name: empty_table(each) for name, each in tables.items()})
            return [bind(cursor, query, written_in=written_in) for query in queries]
    with with_empty_tables(sandbox, tables) as cursor:
        return [bind(cursor, query, written_in=written_in) for query in queries]


@contextmanager
def with_empty_tables(
    sandbox: Sandbox, tables: Mapping[str, Schema]
) -> Iterator[DuckDBPyConnection]:
    """A cursor that has these tables, and maybe others."""
    idle = _idle[os.getpid(), sandbox]
    try:
        binder = idle.pop()
    except IndexError:
        closing = ExitStack()
        binder = _Binder(closing, closing.enter_context(open_cursor(sandbox)))
    try:
        with reporting_data_errors():
            binder.provide(tables)
        yield binder.cursor
    finally:
        binder.uses += 1
        if binder.uses < _MOST_USES:
            idle.append(binder)
        else:
            binder.closing.close()
