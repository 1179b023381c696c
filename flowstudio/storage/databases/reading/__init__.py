"""Reading a table or a query in batches, with exact types."""

from typing import TYPE_CHECKING

from flowstudio.storage.databases.reading.postgres import PostgresRelation
from flowstudio.storage.databases.reading.relation import Relation
from flowstudio.storage.databases.reading.sqlite import SqliteRelation

if TYPE_CHECKING:
    from sqlalchemy import Connection

_OWN_WAYS = {"psycopg": PostgresRelation, "pysqlite": SqliteRelation}


def relation_type(connection: "Connection") -> type[Relation]:
    return _OWN_WAYS.get(connection.dialect.driver, Relation)
