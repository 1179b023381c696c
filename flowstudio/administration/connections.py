"""Saving and trying connections, and finding the database behind a connection's name."""

import json
import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated
from uuid import UUID

from django.db import IntegrityError, transaction
from pydantic import Field

from flowstudio.administration.addresses import (
    HIDDEN,
    Entered,
    SqliteAddress,
    entered_as,
    kind_of,
    parts_of,
    same_account,
)
from flowstudio.administration.models import Connection
from flowstudio.administration.names import check_name
from flowstudio.administration.own_data import own_database, own_paths
from flowstudio.administration.sealing import seal, unseal
from flowstudio.core.errors import DataError, NotFound, Refused, suggestion
from flowstudio.core.values import Value
from flowstudio.storage.confinement import lies_in
from flowstudio.storage.databases.connecting import OWN_DATA, Address, connected


class ConnectionSettings(Value):
    address: Entered
    password: Annotated[str, Field(max_length=10_000)] | None = Field(None, repr=False)
    """Null keeps the stored one, as long as the server and the user stay. Empty is none."""
    allow_writes: bool = False


class NewConnection(ConnectionSettings):
    name: str


class ConnectionReport(Value):
    name: str
    type: str
    """`postgresql`, `sqlite`, or another of SQLAlchemy's dialects."""
    allow_writes: bool
    address: Entered | None = None
    """Only for administrators."""
    has_password: bool | None = None
    """Only for administrators."""

    @classmethod
    def of(cls, row: Connection, *, in_full: bool) -> "ConnectionReport":
        brief = cls(name=row.name, type=kind_of(row.url), allow_writes=row.allow_writes)
        if not in_full:
            return brief
        return brief.but(address=entered_as(row.url), has_password=bool(row.sealed_password))


def connection_named(name: str) -> Connection:
    row = Connection.objects.filter(name__iexact=name).first() if name.isprintable() else None
    if row is None:
        hint = suggestion(name, Connection.objects.values_list("name", flat=True))
        advice = hint or " An administrator can add it."
        raise NotFound(f'There is no connection "{name}".{advice}')
    return row


def address_of(name: str, project: UUID) -> Address:
    try:
        row = connection_named(name)
    except NotFound as error:
        raise DataError(error.message) from None
    if not row.is_open_to(project):
        raise DataError(
            f"This project may not use the connection {row.name}. An administrator can allow it."
        )
    return address_in(row)


def save_connection(new: NewConnection, stored: Connection | None = None) -> Connection:
    check_name(new.name)
    row = _drafted(new, stored)
    row.pk, row.name = stored.pk if stored else None, new.name
    row.projects = stored.projects if stored else None
    try:
        with transaction.atomic():
            row.save()
    except IntegrityError:
        raise Refused(f'There is a connection "{new.name}" already.', field="name") from None
    return row


def try_connection(settings: ConnectionSettings, stored: Connection | None = None) -> str:
    """Says what answered. It changes nothing, and makes no file."""
    row = _drafted(settings, stored)
    entered = entered_as(row.url)
    if isinstance(entered, SqliteAddress) and row.allow_writes:
        path = Path(entered.path)
        if not os.path.lexists(path) and os.access(path.parent, os.W_OK):
            return "The file does not exist yet. The first write will make it."
    with connected(replace(address_in(row), frank=True)) as connection:
        from sqlalchemy import inspect

        tables = len(inspect(connection).get_table_names())
        dialect = connection.dialect
        product = {"postgresql": "PostgreSQL", "sqlite": "SQLite"}.get(dialect.name, dialect.name)
        version = ".".join(map(str, dialect.server_version_info or ()))
    found = f"{product} {version}".strip()
    return f"Connected to {found}, and found {tables:,} table{'' if tables == 1 else 's'}."


def _drafted(settings: ConnectionSettings, stored: Connection | None) -> Connection:
    """An unsaved row. A stored secret never goes to another server or user."""
    parts = parts_of(settings.address)
    row = Connection(url=parts.url, allow_writes=settings.allow_writes)
    if isinstance(entered := entered_as(row.url), SqliteAddress):
        if lies_in(Path(entered.path), own_paths()):
            field = "address.path" if settings.address.type == "sqlite" else "address.url"
            raise Refused(OWN_DATA, field=field)
        return row

    options = dict(parts.secret_options)
    # A new secret option, such as an ODBC string, may name another server.
    kept = stored if stored and same_account(stored.url, row.url) else None
    if any("=" in value or "://" in value for value in options.values()):
        kept = None
    for key in [key for key, value in options.items() if value == HIDDEN]:
        if kept is None:
            message = f"Enter {key} again in place of {HIDDEN}, since the address is new."
            raise Refused(message, field="address.url")
        options[key] = _secret_options(kept)[key]
    row.sealed_options = seal(json.dumps(options)) if options else ""

    password = settings.password or parts.password or settings.password
    if password is not None:
        row.sealed_password = seal(password)
    elif kept:
        row.sealed_password = kept.sealed_password
    elif stored and stored.sealed_password:
        message = "Enter the password again, since the server or the user has changed."
        raise Refused(message, field="password")
    return row


def address_in(row: Connection) -> Address:
    return Address(
        name=row.name,
        url=row.url,
        password=_unsealed(row.sealed_password, row),
        allow_writes=row.allow_writes,
        secret_options=_secret_options(row),
        own_paths=own_paths(),
        own_database=own_database(),
    )


def _secret_options(row: Connection) -> dict[str, str]:
    return dict(json.loads(_unsealed(row.sealed_options, row) or "{}"))


def _unsealed(sealed: str, row: Connection) -> str:
    return unseal(sealed, f"The password of the connection {row.name}".strip())
