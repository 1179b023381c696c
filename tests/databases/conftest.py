"""A real PostgreSQL and a SQLite file, each empty for each test."""

import sqlite3
from contextlib import closing
from uuid import uuid4

import psycopg
import pytest
from sqlalchemy import make_url

from flowstudio.administration.connections import (
    NewConnection,
    address_in,
    connection_named,
    save_connection,
)
from tests.services import postgres_server

PASSWORD = "s3cret p@ss/w:rd%"


class Database:
    entered: dict
    password = None

    def connect(self):
        """The driver's own connection, which commits each statement."""
        raise NotImplementedError

    def run(self, statement, *parameters):
        """Gives the rows, if there are any."""
        with closing(self.connect()) as connection:
            cursor = connection.execute(statement, *([parameters] if parameters else []))
            return cursor.fetchall() if cursor.description else None

    def register(self, name="warehouse", allow_writes=False):
        """Saves it as a connection, and gives its `Address`."""
        settings = {"address": self.entered, "password": self.password}
        save_connection(NewConnection(name=name, allow_writes=allow_writes, **settings))
        return address_in(connection_named(name))


class Postgres(Database):
    password = PASSWORD

    def __init__(self, port, user):
        self.port, self.user = port, user
        self.entered = {"type": "postgresql", "host": "127.0.0.1", "port": port}
        self.entered |= {"database": "postgres", "user": user}

    def connect(self):
        place = {"host": "127.0.0.1", "port": self.port, "dbname": "postgres"}
        return psycopg.connect(**place, user=self.user, password=PASSWORD, autocommit=True)


class Sqlite(Database):
    def __init__(self, path):
        self.path = path
        self.entered = {"type": "sqlite", "path": str(path)}

    def connect(self):
        return sqlite3.connect(self.path, isolation_level=None)


@pytest.fixture(scope="session")
def postgres_url():
    """Of the superuser, who alone needs no password."""
    with postgres_server() as url:
        yield url


@pytest.fixture
def postgres(postgres_url, transactional_db):
    """A new role, whose tables go into the schema of its name. It may add schemas."""
    user = f"u{uuid4().hex[:8]}"
    with psycopg.connect(postgres_url, autocommit=True) as superuser:
        superuser.execute(f"create role {user} login password '{PASSWORD}'")
        superuser.execute(f"grant create on database postgres to {user}")
        superuser.execute(f"create schema authorization {user}")
        yield Postgres(make_url(postgres_url).port, user)
        superuser.execute(
            "select pg_terminate_backend(pid) from pg_stat_activity where usename = %s", [user]
        )
        superuser.execute(f"drop owned by {user} cascade")


@pytest.fixture
def sqlite(tmp_path, transactional_db):
    made = Sqlite(tmp_path / "warehouse.db")
    made.run("vacuum")
    return made


@pytest.fixture(params=["postgres", "sqlite"])
def database(request, transactional_db):
    """Each of the two in turn."""
    return request.getfixturevalue(request.param)
