"""The tables that a connection shows."""

from typing import TYPE_CHECKING

from flowstudio.core.values import Value

if TYPE_CHECKING:
    from sqlalchemy import Connection

_SYSTEM = {"information_schema", "performance_schema", "mysql", "sys"}


class DatabaseTable(Value):
    namespace: str | None
    """Null for the connection's own."""
    name: str
    view: bool


def tables_in(connection: "Connection") -> list[DatabaseTable]:
    """Those of the connection's own namespace come first."""
    from sqlalchemy import inspect

    inspector = inspect(connection)
    others = {*inspector.get_schema_names()} - {inspector.default_schema_name} - _SYSTEM
    if connection.dialect.name == "sqlite":
        others.clear()
    tables = []
    for namespace in (None, *sorted(others)):
        # Unnamed, PostgreSQL would list all that its search path shows.
        asked = namespace or inspector.default_schema_name
        kinds = dict.fromkeys(inspector.get_table_names(asked), False)
        kinds |= dict.fromkeys(inspector.get_view_names(asked), True)
        if connection.dialect.name == "postgresql":
            kinds |= dict.fromkeys(inspector.get_materialized_view_names(asked), True)
            kinds |= dict.fromkeys(inspector.get_foreign_table_names(asked), False)  # type: ignore[attr-defined]
        names = sorted(kinds, key=str.casefold)
        tables += [DatabaseTable(namespace=namespace, name=n, view=kinds[n]) for n in names]
    return tables
