"""Finding the database behind a connection's name."""

from flowstudio.administration.models import Connection
from flowstudio.administration.sealing import unseal
from flowstudio.core.errors import DataError, suggestion
from flowstudio.storage.databases.connecting import Address


def address_of(name: str) -> Address:
    row = Connection.objects.filter(name__iexact=name).first() if name.isprintable() else None
    if row is None:
        hint = suggestion(name, Connection.objects.values_list("name", flat=True))
        advice = hint or " An administrator can add it."
        raise DataError(f'There is no connection "{name}".{advice}')
    password = unseal(row.sealed_password, f"The password of the connection {row.name}")
    return Address(row.name, row.url, password, row.allow_writes)
