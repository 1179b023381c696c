"""Column types: how they are spelled, and which DuckDB type holds each."""

import re
from collections import deque
from dataclasses import dataclass
from typing import Any

from flowstudio.core.limits import MAX_NESTING
from flowstudio.core.quoting import quote_name

_DUCKDB = {
    "string": "VARCHAR",
    "integer": "BIGINT",
    "float": "DOUBLE",
    "boolean": "BOOLEAN",
    "date": "DATE",
    "time": "TIME",
    "timestamp": "TIMESTAMP",
    "timestamptz": "TIMESTAMPTZ",
    "binary": "BLOB",
}
_OURS = {
    **{
        f"{sign}{size}": "integer"
        for sign in ("", "u")
        for size in ("tinyint", "smallint", "integer", "bigint", "hugeint")
    },
    **dict.fromkeys(("float", "double"), "float"),
    **dict.fromkeys(("timestamp", "timestamp_s", "timestamp_ms", "timestamp_ns"), "timestamp"),
    **dict.fromkeys(("time", "time_ns"), "time"),
    **dict.fromkeys(("timestamp with time zone", "timestamptz_ns"), "timestamptz"),
    "boolean": "boolean",
    "date": "date",
    "blob": "binary",
}
_TOKEN = re.compile(r'"(?:[^"]|"")+"|\w+|\S')


@dataclass(frozen=True)
class Type:
    kind: str
    digits: tuple[int, ...] = ()
    parts: tuple["Type", ...] = ()
    names: tuple[str, ...] = ()

    def __str__(self) -> str:
        if not (self.parts or self.digits):
            return self.kind
        inner = [str(each) for each in self.parts]
        if self.kind == "decimal":
            return "decimal({},{})".format(*self.digits)
        if self.kind == "struct":
            labels = [n if re.fullmatch(r"\w+", n) else quote_name(n) for n in self.names]
            inner = [f"{label} {part}" for label, part in zip(labels, inner, strict=True)]
        return f"{self.kind}({', '.join(inner)})" if inner else self.kind

    def sql(self) -> str:
        if self.kind in _DUCKDB:
            return _DUCKDB[self.kind]
        inner = [each.sql() for each in self.parts]
        match self.kind:
            case "decimal":
                return str(self).upper()
            case "list":
                return f"{inner[0]}[]"
            case "map":
                return f"MAP({', '.join(inner)})"
            case _:
                pairs = zip(self.names, inner, strict=True)
                return f"STRUCT({', '.join(f'{quote_name(n)} {part}' for n, part in pairs)})"

    @property
    def numeric(self) -> bool:
        return self.kind in ("integer", "float", "decimal")

    @property
    def nested(self) -> bool:
        return bool(self.parts)


def parse_type(text: str) -> Type:
    tokens = deque(_TOKEN.findall(text))
    try:
        parsed = _parse(tokens, 0)
        if not tokens:
            return parsed
    except (IndexError, ValueError):
        pass
    raise ValueError(
        f'"{text}" is not a type. Use {", ".join(_DUCKDB)}, decimal(p,s) with p up to 38, '
        "list(type), map(type, type) or struct(name type, ...)"
    )


def _parse(tokens: deque[str], depth: int) -> Type:
    kind = tokens.popleft().lower()
    if kind in _DUCKDB:
        return Type(kind)
    if tokens.popleft() != "(" or depth > MAX_NESTING:
        raise ValueError
    digits, parts, names = [], [], []
    separator = ","
    while separator == ",":
        if kind == "decimal":
            digits.append(int(tokens.popleft()))
        else:
            if kind == "struct":
                name = tokens.popleft()
                names.append(name[1:-1].replace('""', '"') if name.startswith('"') else name)
            parts.append(_parse(tokens, depth + 1))
        separator = tokens.popleft()
    complete = {
        "decimal": len(digits) == 2 and 1 <= digits[0] <= 38 and digits[1] <= digits[0],
        "list": len(parts) == 1,
        "map": len(parts) == 2,
        "struct": all(names) and len({name.casefold() for name in names}) == len(names),
    }
    if separator != ")" or not complete.get(kind):
        raise ValueError
    return Type(kind, tuple(digits), tuple(parts), tuple(names))


def type_from_duckdb(found: Any) -> Type:
    """The type that stores a `DuckDBPyType`. What has no match, such as UUID, becomes text."""
    match found.id:
        case "decimal":
            return Type("decimal", tuple(number for _, number in found.children))
        case "list" | "array":
            return Type("list", parts=(type_from_duckdb(found.children[0][1]),))
        case "map":
            return Type("map", parts=tuple(type_from_duckdb(part) for _, part in found.children))
        case "struct" if found.children and all(name for name, _ in found.children):
            return Type(
                "struct",
                parts=tuple(type_from_duckdb(part) for _, part in found.children),
                names=tuple(name for name, _ in found.children),
            )
        case _:
            return Type(_OURS.get(found.id, "string"))
