"""Opening a database. No password gets out of here, not even in an error."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from flowstudio.core.errors import DataError

if TYPE_CHECKING:
    from sqlalchemy import Connection


@dataclass(frozen=True)
class Address:
    name: str
    url: str
    """For SQLAlchemy, without the password."""
    password: str = field(default="", repr=False)
    allow_writes: bool = False


@contextmanager
def connected(address: Address, *, writing: bool = False) -> Iterator["Connection"]:
    """One transaction, which only `writing` commits. The database's errors become `DataError`."""
    from sqlalchemy import NullPool, create_engine, make_url
    from sqlalchemy.exc import SQLAlchemyError

    if writing and not address.allow_writes:
        raise DataError(
            f"The connection {address.name} is for reading. An administrator can allow writes."
        )
    try:
        url = make_url(address.url).set(password=address.password or None)
        with create_engine(url, poolclass=NullPool).connect() as connection:
            yield connection
            if writing:
                connection.commit()
    except SQLAlchemyError as error:
        said = str(getattr(error, "orig", None) or error).strip()
        if address.password:
            said = said.replace(address.password, "***")
        raise DataError(f"{address.name}: {said}") from None
