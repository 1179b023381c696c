"""Replacing the rows of a table, or those of one partition, in a single transaction.

Importing this loads SQLAlchemy.
"""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass

import sqlalchemy as sql

from flowstudio.core.partitions.dimensions import Dimension
from flowstudio.core.schema import Schema
from flowstudio.storage.databases.connecting import Address, canceller, connected
from flowstudio.storage.databases.writing.loading import load
from flowstudio.storage.databases.writing.slicing import slice_of
from flowstudio.storage.databases.writing.tables import Place, prepared
from flowstudio.storage.readers import Workspace

__all__ = ["Place", "Rows", "write_table"]


@dataclass(frozen=True)
class Rows:
    query: str
    schema: Schema
    dimensions: Sequence[Dimension]
    partition: str
    timezone: str


def write_table(
    address: Address,
    place: Place,
    rows: Rows,
    work: Workspace,
    interrupting: Callable[[Callable[[], None]], AbstractContextManager[None]],
    last_check: Callable[[], None],
) -> list[str]:
    """Gives warnings. `last_check` may raise, and is the last thing before the commit."""
    part = slice_of(rows.query, rows.schema, rows.dimensions, rows.partition, rows.timezone, work)
    with connected(address, writing=True) as database, interrupting(canceller(database)):
        if database.dialect.name == "postgresql":
            # Else two writers could both create it, or each keep the rows that the other adds.
            lock = sql.func.pg_advisory_xact_lock(sql.func.hashtext(place.table))
            database.execute(sql.select(lock))
        table, warnings = prepared(database, place, part.schema, whole=not rows.dimensions)
        part.delete(database, table)
        load(database, table, part.query, part.schema, work)
        last_check()
    return warnings
