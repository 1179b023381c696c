"""Expressions in Spark's SQL, each with the type that DuckDB has bound it to."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlglot import exp

Node = dict[str, Any]
"""A part of DuckDB's plan."""


class Unfit(Exception):
    """Names what is not known to mean the same on Spark."""


class Kind(NamedTuple):
    letter: str
    """What signatures call it."""
    duckdb: str
    spark: str
    fields: tuple[str, ...] = ()
    """Of a struct of texts, which Spark holds as a list."""

    @property
    def words(self) -> str:
        return _WORDS.get(self.letter, self.duckdb.lower())


BOOLEAN = Kind("B", "BOOLEAN", "BOOLEAN")
INTEGER = Kind("I", "BIGINT", "BIGINT")
FLOAT = Kind("F", "DOUBLE", "DOUBLE")
TEXT = Kind("S", "VARCHAR", "STRING")
TIMESTAMP = Kind("T", "TIMESTAMP", "TIMESTAMP_NTZ")
INSTANT = Kind("Z", "TIMESTAMP WITH TIME ZONE", "TIMESTAMP_LTZ")
_KINDS = {
    each.duckdb: each
    for each in (
        *(BOOLEAN, INTEGER, FLOAT, TEXT, TIMESTAMP, INSTANT),
        *(Kind("I", name, name) for name in ("TINYINT", "SMALLINT", "INTEGER")),
        Kind("H", "HUGEINT", "DECIMAL(38,0)"),
        Kind("D", "DATE", "DATE"),
        Kind("X", "BLOB", "BINARY"),
        Kind("V", "INTERVAL", "INTERVAL"),
        Kind("N", "NULL", "VOID"),
    )
}
STORED = "BIFMSDTZX"
"""The kinds that Spark reads from the store and writes to it."""
PASSING = "LRV"
"""Those that only functions may take: they are neither compared nor sorted."""
_WORDS = {
    **{"I": "integer", "H": "hugeint", "F": "float", "M": "decimal", "S": "string"},
    **{"Z": "timestamptz", "X": "binary", "L": "list"},
}
_PLAIN_TEXT = re.compile(r"[ !#%&(-\[\]-z|~]*")
_SHORT = 100


def kind_of(bound: Node) -> Kind:
    name, details = bound["id"], bound.get("type_info") or {}
    if details.get("collation"):
        raise Unfit("COLLATE")
    if not details.get("alias"):
        if name == "DECIMAL":
            spelled = f"DECIMAL({details['width']:d},{details['scale']:d})"
            return Kind("M", spelled, spelled)
        if name == "LIST" and (inner := kind_of(details["child_type"])).letter in STORED:
            return Kind("L", f"{inner.duckdb}[]", f"ARRAY<{inner.spark}>")
        fields = details.get("child_types") or ()
        if name == "STRUCT" and all(kind_of(each["second"]) == TEXT for each in fields):
            return Kind("R", name, "ARRAY<STRING>", tuple(each["first"] for each in fields))
        if name in _KINDS:
            return _KINDS[name]
    raise Unfit(f"values of type {(details.get('alias') or name).lower()}")


def digits_of(kind: Kind) -> tuple[int, int]:
    """Of a decimal or an integer: how many it has, and how many after the mark."""
    found = re.findall(r"\d+", kind.spark) or (19, 0)
    return int(found[0]), int(found[1])


@dataclass(frozen=True)
class Term:
    sql: str
    """Whole: it needs no parentheses around it."""
    kind: Kind
    written: str | None = None
    """For a constant that is not null: its value as text."""
    is_null: bool = False

    def constant(self, what: str) -> str:
        if self.written is None:
            raise Unfit(f"{what} that is not a constant")
        return self.written


def null(kind: Kind) -> Term:
    return Term("NULL" if kind.letter in "NV" else f"CAST(NULL AS {kind.spark})", kind, None, True)


def text(value: str) -> str:
    """Anything that a setting of Spark's could read as an escape or a variable goes as bytes."""
    if _PLAIN_TEXT.fullmatch(value):
        return exp.Literal.string(value).sql(dialect="spark")
    return f"CAST(X'{value.encode().hex()}' AS STRING)"


def failure(*parts: str) -> str:
    """The parts are SQL."""
    return f"raise_error(concat({', '.join(parts)}))"


def fill(template: str, *values: str) -> str:
    """Puts each value for its `#0`, `#1`, …. No value has a `#` of its own, thanks to `text`.

    A long one that is needed twice is bound to a name, or nested calls would grow exponentially.
    """
    bound = {
        place: f"v{place}_{len(each)}"
        for place, each in enumerate(values)
        if len(each) > _SHORT and template.count(f"#{place}") > 1
    }
    body = re.sub(r"#(\d)", lambda at: bound.get(int(at[1])) or values[int(at[1])], template)
    for place, name in bound.items():
        body = f"transform(array({values[place]}), {name} -> {body})[0]"
    return f"({body})"


def matches(value: str, pattern: str) -> str:
    """All of it, by a pattern of Java's."""
    whole = text(rf"\A(?:{pattern})\z")
    return f"({value} RLIKE {whole})"
