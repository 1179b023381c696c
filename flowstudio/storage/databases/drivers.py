"""What each kind of database needs so that reading cannot write, and writing is one transaction."""

import os
import sqlite3
from functools import cache
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, make_url
from sqlalchemy.exc import NoSuchModuleError

from flowstudio.core.errors import DataError
from flowstudio.storage.databases.connecting import OWN_DATA, Address

CONNECT_SECONDS = 10
LOCK_SECONDS = 30
# The same under every host name that leads to the server.
IDENTITY = "select current_database() || ' ' || extract(epoch from pg_postmaster_start_time())"

_TIMEOUTS = {
    **dict.fromkeys(("psycopg", "psycopg2", "pymysql", "mysqldb"), "connect_timeout"),
    **{"mysqlconnector": "connection_timeout", "mariadbconnector": "connect_timeout"},
    **{"pyodbc": "timeout", "pymssql": "login_timeout", "oracledb": "tcp_connect_timeout"},
}
_PACKAGES = {"mysqldb": "mysqlclient", "mysqlconnector": "mysql-connector-python"}
_READ_ONLY = {
    **dict.fromkeys(("mysql", "mariadb"), "set session transaction read only"),
    "oracle": "set transaction read only",
}
_DESCRIBING_PRAGMAS = {
    *("table_info", "table_xinfo", "table_list", "foreign_key_list"),
    *("index_list", "index_info", "index_xinfo"),
}
# Without a value they only tell. SQLAlchemy and full-text tables ask for them.
_TELLING_PRAGMAS = {"read_uncommitted", "database_list", "data_version", "page_size", "encoding"}


def engine_for(address: Address, writing: bool) -> Engine:
    url = make_url(address.url)
    if url.database and not url.host:
        _check_not_own(Path(url.database), address)
    if url.get_backend_name() == "sqlite":
        path = Path(url.database or "")
        return create_engine(
            URL.create("sqlite", database=str(path)),
            creator=lambda: _open_sqlite(path, writing),
            poolclass=NullPool,
        )
    url = url.set(password=address.password or None).update_query_dict(address.secret_options)
    if url.get_backend_name() in ("postgres", "postgresql"):
        url = url.set(drivername="postgresql+psycopg")
    try:
        driver = url.get_driver_name()
        options: dict[str, Any] = {}
        if driver in _TIMEOUTS and _TIMEOUTS[driver] not in url.query:
            options[_TIMEOUTS[driver]] = CONNECT_SECONDS
        if driver == "psycopg":
            options |= {"client_encoding": "utf8", "fallback_application_name": "Flow Studio"}
        return create_engine(url, poolclass=NullPool, connect_args=options, hide_parameters=True)
    except NoSuchModuleError:
        raise DataError(
            f'SQLAlchemy does not know "{url.drivername}". Check the spelling, or install that '
            "database's SQLAlchemy dialect where Flow Studio runs."
        ) from None
    except ImportError:
        raise DataError(
            "The driver is missing. Install it where Flow Studio runs: "
            f"pip install {_PACKAGES.get(driver, driver)}"
        ) from None


def begin(connection: Connection, address: Address, writing: bool) -> None:
    kind = connection.dialect.name
    driver: Any = connection.connection.driver_connection
    connection.begin()
    if kind == "sqlite":  # Left to itself, Python begins no transaction for DDL.
        driver.execute("begin immediate" if writing else "begin")
    elif kind == "postgresql":
        if not writing:
            from psycopg import IsolationLevel

            driver.read_only, driver.isolation_level = True, IsolationLevel.REPEATABLE_READ
            driver.cursor_factory = _one_statement_cursor()
        # After its first query, a transaction cannot be made writable.
        found = driver.execute(IDENTITY if address.own_database else "select ''").fetchone()
        if found[0] == address.own_database:
            raise DataError(OWN_DATA)
    elif kind in _READ_ONLY and not writing:
        connection.exec_driver_sql(_READ_ONLY[kind])


@cache
def _one_statement_cursor() -> type:
    from psycopg import Cursor

    class OneStatement(Cursor[Any]):
        """The extended protocol takes no second statement, such as one after a COMMIT."""

        def _execute_send(self, *arguments: Any, **options: Any) -> None:
            options["force_extended"] = True
            super()._execute_send(*arguments, **options)

    return OneStatement


def _check_not_own(path: Path, address: Address) -> None:
    real = Path(os.path.realpath(path))
    for own in address.own_paths:
        if real.is_relative_to(own) or (real.exists() and own.exists() and real.samefile(own)):
            raise DataError(OWN_DATA)


def _open_sqlite(path: Path, writing: bool) -> sqlite3.Connection:
    if not path.is_absolute():
        raise DataError("The path of a SQLite file must start with a slash.")
    if not path.is_file() and (path.exists() or not writing):
        raise DataError(f"There is no file {path}.")
    opened = sqlite3.connect(
        f"{path.as_uri()}?mode={'rwc' if writing else 'ro'}",
        uri=True,
        timeout=LOCK_SECONDS,
        isolation_level=None,
        check_same_thread=False,  # DuckDB pulls batches on its own threads.
    )
    if not writing:
        opened.execute("pragma query_only = on")

    def authorize(action: int, first: str | None, second: str | None, *_: object) -> int:
        if action == sqlite3.SQLITE_PRAGMA:
            name = (first or "").lower()
            harmless = name in _DESCRIBING_PRAGMAS or (name in _TELLING_PRAGMAS and not second)
            denied = not (writing or harmless)
        elif action == sqlite3.SQLITE_FUNCTION:
            denied = second in ("load_extension", "fts3_tokenizer")
        else:
            denied = action == sqlite3.SQLITE_ATTACH  # VACUUM INTO attaches its target.
        return sqlite3.SQLITE_DENY if denied else sqlite3.SQLITE_OK

    opened.set_authorizer(authorize)
    return opened
