"""Opening a database. No password gets out of here, not even in an error."""

import re
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, quote_plus

from flowstudio.core.errors import DataError

if TYPE_CHECKING:
    from sqlalchemy import Connection, Engine

OWN_DATA = "This is Flow Studio's own data, which no connection may open."
_PLAINER = {
    r"^connection failed: |(FATAL|ERROR):  ": "",
    r"\nCONTEXT:  unnamed portal .*": "",
    r"(?m)\n +\^$": "",  # It points at the wrong word in a proportional font.
    r"fe_sendauth: no password supplied": "the database asks for a password, and none was given",
    r"\.?\n\t": ". ",
}


@dataclass(frozen=True)
class Address:
    name: str
    url: str
    """For SQLAlchemy, without the password."""
    password: str = field(default="", repr=False)
    allow_writes: bool = False
    secret_options: Mapping[str, str] = field(default_factory=dict, repr=False, hash=False)
    """Parts of the URL's query that are as secret as the password."""
    own_paths: tuple[Path, ...] = ()
    """The studio's home and database file."""
    own_database: str | None = None
    """What `IDENTITY` gives in the studio's database, if that is PostgreSQL."""
    frank: bool = False
    """For an administrator's test: a failure to connect then names the server and the user."""


@contextmanager
def connected(address: Address, *, writing: bool = False) -> Iterator["Connection"]:
    """One transaction, already begun, which only `writing` commits.

    The database's errors become `DataError`, also those of the driver's own cursors.
    """
    from sqlalchemy.exc import SQLAlchemyError

    from flowstudio.storage.databases.drivers import begin, engine_for

    if writing and not address.allow_writes:
        raise DataError(
            f"The connection {address.name} is for reading. An administrator can allow writes."
        )
    with ExitStack() as stack:
        try:
            engine = engine_for(address, writing)
            connection = stack.enter_context(engine.connect())
            begin(connection, address, writing)
        except Exception as error:  # Drivers answer an odd option with any exception.
            told = _told(address, error)
            raise (told if address.frank else _without_place(address, told)) from None
        expected: tuple[type[Exception], ...] = (SQLAlchemyError, *_driver_errors(engine))
        try:
            yield connection
            if writing:
                connection.commit()
        except expected as error:
            raise _told(address, error) from None
        finally:
            # Hanging up rolls back, even if the connection is dead or in the middle of a COPY.
            if engine.name != "sqlite":
                connection.invalidate()


def canceller(connection: "Connection") -> Callable[[], None]:
    """What another thread calls to stop the running statement, as in `Control.interrupting`."""
    driver: Any = connection.connection.driver_connection
    errors = _driver_errors(connection.engine)

    def cancel() -> None:
        with suppress(*errors):  # The connection may have closed just now.
            if isinstance(driver, sqlite3.Connection):
                driver.interrupt()
            elif hasattr(driver, "cancel_safe"):
                driver.cancel_safe(timeout=5)
            elif hasattr(driver, "cancel"):
                driver.cancel()

    return cancel


def _driver_errors(engine: "Engine") -> tuple[type[Exception], ...]:
    module = engine.dialect.loaded_dbapi
    return tuple(getattr(module, name) for name in ("Error", "Warning") if hasattr(module, name))


def _without_place(address: Address, told: DataError) -> DataError:
    """A project's members read it, and a connection's address is only for administrators."""
    from sqlalchemy import make_url

    url, start = make_url(address.url), f"{address.name}: "
    said = told.message.removeprefix(start).partition("\nMultiple connection attempts")[0]
    said = re.sub(r"connection to server (at|on socket) .*? failed", "connecting failed", said)
    for each in filter(None, (url.host, url.username, url.database) if url.host else ()):
        said = re.sub(rf"""(?<=['"]){re.escape(each)}(?=['":])""", "***", said)
    return DataError(start + said)


def _told(address: Address, error: Exception) -> DataError:
    said = str(getattr(error, "orig", None) or error).strip() or type(error).__name__
    secrets = {address.password, *address.secret_options.values()}
    for option in address.secret_options.values():  # An ODBC string has a password inside.
        inside = re.findall(r"(?i)(?:pwd|password)\s*=\s*(?:\{(.*?)\}(?!\})|([^;]*))", option)
        secrets.update(braced or bare for braced, bare in inside)
    spelt = {
        spelling
        for each in secrets - {""}
        for spelling in (each, quote(each, safe=""), quote_plus(each), repr(each)[1:-1])
    }
    for each in sorted(spelt, key=len, reverse=True):
        said = said.replace(each, "***")
    for noise, plain in _PLAINER.items():
        said = re.sub(noise, plain, said)
    return DataError(f"{address.name}: {said}" if address.name else said)
