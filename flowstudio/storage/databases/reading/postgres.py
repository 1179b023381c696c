"""PostgreSQL, which tells each column's type. What Python cannot hold exactly comes as text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from flowstudio.core.statements import Bound, Statement
from flowstudio.core.types import Type
from flowstudio.storage.databases.reading.observing import Finding, decimal_for
from flowstudio.storage.databases.reading.relation import Field, Key, Relation
from flowstudio.storage.databases.reading.values import converter
from flowstudio.storage.readers.names import distinct_names
from flowstudio.storage.readers.table import STRING

_LOADED = {
    **dict.fromkeys(("int2", "int4", "int8"), "integer"),
    **dict.fromkeys(("float4", "float8"), "float"),
    **{"bool": "boolean", "bytea": "binary", "numeric": "decimal"},
}
_KINDS = _LOADED | {each: each for each in ("date", "time", "timestamp", "timestamptz")}
_TEXTS = ("text", "varchar", "bpchar", "name")
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_SETTINGS = {
    "DateStyle": "ISO",
    "IntervalStyle": "iso_8601",
    "extra_float_digits": "3",
    "standard_conforming_strings": "on",
    "lock_timeout": "30s",
    # Else a second reader of a large table starts in its middle.
    "synchronize_seqscans": "off",
}
_TYPES = """
select t.oid::int8, e.oid is not null, coalesce(e.typname, t.typname), t.typtype = 'e'
from pg_catalog.pg_type t left join pg_catalog.pg_type e on e.typarray = t.oid
where t.oid::int8 = any("""


@dataclass(frozen=True, kw_only=True)
class _Field(Field):
    base: str
    """PostgreSQL's name for its type, or for that of its elements. `enum` for any of those."""
    array: bool
    digits: tuple[int, int] | None


@dataclass
class PostgresRelation(Relation):
    def __post_init__(self) -> None:
        from psycopg.types.string import TextLoader

        driver: Any = self.connection.connection.driver_connection
        for each in driver.adapters.types:
            if each.name not in _LOADED:
                driver.adapters.register_loader(each.oid, TextLoader)
        settings = "".join(f", set_config('{k}', '{v}', true)" for k, v in _SETTINGS.items())
        self.run(["SELECT set_config('TimeZone', ", Bound(self.timezone), f", true){settings}"])

    def _alias(self) -> str:
        """By position, since a query may give two columns one name."""
        return f"q({', '.join(f'c{n}' for n in range(len(self.fields)))})"

    def _fields(self, names: Sequence[str], cursor: Any) -> list[Field]:
        described = [(cursor.pgresult.ftype(n), cursor.pgresult.fmod(n)) for n in range(len(names))]
        oids = Bound([*{oid for oid, _ in described}])
        types: dict[int, Any] = {row[0]: row[1:] for row in self.run([_TYPES, oids, ")"])}
        fields: list[Field] = []
        for position, name in enumerate(distinct_names(names)):
            oid, modifier = described[position]
            array, base, is_enum = types[oid]
            sql, digits, brackets = f"c{position}", None, "[]" if array else ""
            if base == "money":
                scale = self.run(["SELECT scale(0::money::numeric)"]).scalar_one()
                sql, base, digits = f"{sql}::numeric{brackets}", "numeric", (19, scale)
            elif base == "numeric" and modifier >= 4:
                precision, scale = divmod(modifier - 4, 2**16)
                digits = (precision, scale) if scale <= precision <= 38 else None
            elif array and base not in _KINDS:
                sql += "::text[]"
            exact = None if array or base == "numeric" else Type(_KINDS.get(base, "string"))
            base = "enum" if is_enum else base
            fields.append(_Field(name, sql, exact, base=base, array=array, digits=digits))
        return fields

    def findings(self, fields: Sequence[Field], most: int | None) -> list[Finding]:
        """The server looks through numbers and arrays, whose types leave much open."""
        open_ones = [each for each in fields if each.type is None]
        measured: dict[Field, Any] = {}
        if open_ones:
            rows = [*self.select(["*"]), f" LIMIT {most or 'ALL'}"]
            measures = ", ".join(map(_measures, open_ones))
            row = self.run([f"SELECT {measures} FROM (", *rows, ") r"]).one()
            measured = dict(zip(open_ones, row, strict=True))
        return [
            Finding(each.type) if each.type else _found(each, *measured[each]) for each in fields
        ]

    def grouping(self, key: Key) -> tuple[str, list[str]]:
        column, kind = key.field.sql, key.declared.kind
        if key.period and key.field.type == key.declared and kind.startswith("timestamp"):
            return f"min({column})", [f"date_trunc('{key.period}', {column})"]
        return column, [column, f'{column}::text COLLATE "C"']

    def condition(self, key: Key, value: str) -> Statement | None:
        field, kind = key.field, key.declared.kind
        assert isinstance(field, _Field)
        column, own = field.sql, _KINDS.get(field.base)
        if field.array:
            return None
        if field.base in _TEXTS and key.period and kind != "timestamptz":
            return [f'starts_with({column} COLLATE "C", ', Bound(value[:10]), ")"]
        if own == kind and kind in ("date", "timestamp", "timestamptz"):
            return self._within(key, value)
        if own == "timestamp" and kind == "date":
            return self._within(key, value)
        # A value that the column's type cannot hold would be an error, so each is checked first.
        if own == "integer" and kind in ("integer", "string") and not key.period:
            return [f"{column} = ", Bound(converter(Type("integer"))(value))]
        if own in ("integer", "decimal") and kind in ("integer", "decimal"):
            return [f"{column} = ", Bound(converter(key.declared)(value)), "::numeric"]
        if own == "boolean" and kind == "boolean":
            return [f"{column} = ", Bound(converter(key.declared)(value))]
        if kind != "string" or key.period:
            return None
        if field.base in _TEXTS or (field.base == "uuid" and _UUID.fullmatch(value)):
            return [f"{column} = ", Bound(value)]
        return [f"{column}::text = ", Bound(value)] if field.base in ("enum", "citext") else None


def _measures(field: Field) -> str:
    """SQL for the arguments of `_found`."""
    assert isinstance(field, _Field)
    column = field.sql
    depths = [f"{each}(array_ndims({column}))" if field.array else "0" for each in ("min", "max")]
    digits = ["0"] * 3
    if field.base == "numeric":
        digits = [
            f"max((SELECT max({each.format('v')}) FROM unnest({column}) v))"
            if field.array
            else f"max({each.format(column)})"
            for each in (
                "length(ltrim(trunc(abs({0}))::text, '0'))",
                "scale({0})",
                "({0} IS NOT NULL AND scale({0}) IS NULL)::int",
            )
        ]
    return f"ARRAY[{', '.join([*depths, *digits])}]"


def _found(
    field: Field,
    least: int | None,
    most: int | None,
    whole: int | None,
    scale: int | None,
    odd: int,
) -> Finding:
    """From an array's depths, and a number's digits. `odd` is whether any is NaN or infinite."""
    assert isinstance(field, _Field)
    if least != most:
        return Finding(STRING, remark="has arrays of several depths, so it is a string of JSON")
    if field.base != "numeric":
        found = Finding(Type(_KINDS.get(field.base, "string")))
    elif odd:
        kind = "float" if (whole or 0) + (scale or 0) <= 15 else "string"
        found = Finding(Type(kind), remark=f"has NaN or infinity, so it is a {kind} and no decimal")
    elif field.digits:
        found = Finding(Type("decimal", field.digits))
    else:
        found = decimal_for(whole or 0, scale or 0)._replace(empty=scale is None)
    for _ in range((most or 1) if field.array else 0):
        found = found._replace(type=Type("list", parts=(found.type,)))
    return found
