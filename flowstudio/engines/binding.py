"""The schemas of queries over empty tables. A propagation asks for hundreds in a row."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from flowstudio.core.quoting import quote_name
from flowstudio.core.schema import Schema
from flowstudio.engines.connections import Sandbox, open_cursor
from flowstudio.engines.errors import reporting_data_errors
from flowstudio.engines.queries import bind, define_tables, empty_table

_MOST_USES = 200


@dataclass
class _Binder:
    """Opening a cursor costs as much as binding, so it is used again, with its old tables in it."""

    closing: ExitStack
    cursor: DuckDBPyConnection
    uses: int = 0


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
    idle = _idle[os.getpid(), sandbox]
    try:
        binder = idle.pop()
    except IndexError:
        closing = ExitStack()
        binder = _Binder(closing, closing.enter_context(open_cursor(sandbox)))
    try:
        with reporting_data_errors():
            for name, schema in tables.items():
                columns = ", ".join(f"{quote_name(c.name)} {c.parsed_type.sql()}" for c in schema)
                binder.cursor.execute(
                    f"CREATE OR REPLACE TEMP TABLE {quote_name(name)} ({columns})"
                )
        return [bind(binder.cursor, query, written_in=written_in) for query in queries]
    finally:
        binder.uses += 1
        if binder.uses < _MOST_USES:
            idle.append(binder)
        else:
            binder.closing.close()
