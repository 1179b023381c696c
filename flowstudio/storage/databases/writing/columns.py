"""Which column of a database holds one of ours without loss."""

from typing import Any

import sqlalchemy as sql
from sqlalchemy.dialects import mysql, postgresql

from flowstudio.core.types import Type

_SQLITE_DIGITS = 15
"""SQLite keeps a decimal as a float."""


def is_text_in(dialect: str, kind: Type) -> bool:
    long_decimal = kind.kind == "decimal" and kind.digits[0] > _SQLITE_DIGITS
    return kind.kind == "string" or (dialect == "sqlite" and long_decimal)


def column_type(dialect: str, kind: Type) -> sql.types.TypeEngine[Any]:
    """For a new table. Nested values are JSON."""
    if kind.nested and dialect == "postgresql":
        return postgresql.JSONB()
    if kind.nested or is_text_in(dialect, kind):
        return sql.Text() if dialect in ("postgresql", "sqlite") else sql.UnicodeText()
    if kind.kind == "decimal":
        return sql.Numeric(kind.digits[0], kind.digits[1])
    moment = sql.DateTime(timezone=kind.kind == "timestamptz")
    types: dict[str, sql.types.TypeEngine[Any]] = {
        "integer": sql.BigInteger(),
        "float": sql.Double(),
        "boolean": sql.Boolean(),
        "date": sql.Date(),
        "time": sql.Time().with_variant(mysql.TIME(fsp=6), "mysql", "mariadb"),
        "binary": sql.LargeBinary(),
    }
    return types.get(kind.kind, moment.with_variant(mysql.DATETIME(fsp=6), "mysql", "mariadb"))


def holds(dialect: str, found: sql.types.TypeEngine[Any], kind: Type) -> bool:
    """Whether each value either arrives as it is or is an error. Databases round in silence."""
    text = isinstance(found, sql.String)
    if dialect == "sqlite" and isinstance(found, sql.types.NullType):
        return True
    if kind.nested or is_text_in(dialect, kind):
        return text or isinstance(found, sql.JSON | sql.Uuid)
    exact = isinstance(found, sql.Numeric) and not isinstance(found, sql.Float)
    scale, precision = getattr(found, "scale", None), getattr(found, "precision", None)
    to_microseconds = precision in (None, 6) and getattr(found, "fsp", 6) == 6
    match kind.kind:
        case "integer":
            return isinstance(found, sql.Integer) or (exact and (scale or 0) >= 0)
        case "decimal":
            return exact and (precision is None or (scale or 0) >= kind.digits[1])
        case "float" if dialect == "sqlite":
            return exact or isinstance(found, sql.Float)
        case "float":
            return isinstance(found, sql.Double) or (exact and precision is None)
        case "boolean":
            return isinstance(found, sql.Boolean) or (
                dialect != "postgresql" and isinstance(found, sql.Integer)
            )
        case "binary":
            return isinstance(found, sql.LargeBinary | sql.VARBINARY)
        case "date":
            return isinstance(found, sql.Date) or (text and dialect == "sqlite")
        case _ if dialect == "sqlite":
            return text or isinstance(found, sql.Time | sql.DateTime)
        case "time":
            return isinstance(found, sql.Time) and not found.timezone and to_microseconds
        case _:
            zoned = kind.kind == "timestamptz" and dialect not in ("mysql", "mariadb")
            return isinstance(found, sql.DateTime) and found.timezone == zoned and to_microseconds
