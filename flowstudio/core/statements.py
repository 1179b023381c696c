"""A user's query for another database. It runs as written, but for its variables."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Literal, NamedTuple

from flowstudio.core.errors import DataError
from flowstudio.core.variables import PARTITION, REFERENCE, expand


class Bound(NamedTuple):
    """A value that travels apart from the SQL."""

    value: object


Statement = list[str | Bound]


class _Piece(NamedTuple):
    kind: Literal["code", "comment", "text", "quoted"]
    text: str


_BACKTICKS, _BRACKETS = r"`[^`]*`", r"\[[^\]]*\]"
_ESCAPING = r"'(?:[^'\\]|\\.|'')*'"
# By dialect: what it quotes beside the standard's 'text' and "name".
_QUOTED = {
    "postgresql": rf"(?<![\w$])(?:[eE]{_ESCAPING}|\$(?P<tag>(?:[^\W\d]\w*)?)\$.*?\$(?P=tag)\$)",
    "sqlite": f"{_BACKTICKS}|{_BRACKETS}",
    "mssql": _BRACKETS,
    "mysql": rf"{_BACKTICKS}|(?='[^']*\\){_ESCAPING}",
}
_TYPE_BEFORE = re.compile(r"\b(date|time|timestamp|timestamptz|interval)\s*$", re.IGNORECASE)


@cache
def _pattern(dialect: str) -> re.Pattern[str]:
    own = _QUOTED.get("mysql" if dialect == "mariadb" else dialect, _BACKTICKS)
    return re.compile(
        rf"""(?P<comment>--[^\r\n]*|/\*)|(?P<quoted>{own}|"[^"]*")|(?P<text>(?:'[^']*')+)""",
        re.DOTALL,
    )


def _pieces(query: str, dialect: str) -> Iterator[_Piece]:
    at = 0
    while match := _pattern(dialect).search(query, at):
        yield _Piece("code", query[at : match.start()])
        at = match.end()
        if match[0] == "/*":
            at = _comment_end(query, at, nesting=dialect in ("postgresql", "mssql"))
        text = query[match.start() : at]
        yield _Piece("comment" if match["comment"] else "text" if match["text"] else "quoted", text)
    yield _Piece("code", query[at:])


def _comment_end(query: str, at: int, nesting: bool) -> int:
    depth = 1
    for mark in re.compile(r"\*/|/\*" if nesting else r"\*/").finditer(query, at):
        if not (depth := depth + (1 if mark[0] == "/*" else -1)):
            return mark.end()
    return len(query)


def _single(query: str, dialect: str) -> list[_Piece]:
    """Up to its semicolon, if it has one."""
    kept, ended = [], False
    for kind, text in _pieces(query, dialect):
        if not ended:
            own, semicolon, text = text.partition(";") if kind == "code" else (text, "", "")
            kept.append(_Piece(kind, own))
            ended = bool(semicolon)
        if kind != "comment" and text.replace(";", "").strip():
            raise DataError("It has more than one statement. Write a single query.")
    return kept


def check_single(query: str) -> str:
    """While the database is unknown, only what no dialect takes for one statement is refused."""
    for dialect in _QUOTED:
        try:
            _single(query, dialect)
        except DataError:
            continue
        return query
    raise ValueError("has more than one statement. Write a single query")


def variables_in(query: str) -> frozenset[str]:
    if "${" not in query:
        return frozenset()
    pieces = (each for dialect in _QUOTED for each in _pieces(query, dialect))
    return frozenset(
        name for kind, text in pieces if kind != "comment" for name in REFERENCE.findall(text)
    )


def statement_of(query: str, dialect: str, values: Mapping[str, object]) -> Statement:
    """It can stand in parentheses. A quoted text with variables in it becomes one bound value."""
    parts: Statement = []

    def bind(value: object) -> None:
        # The standard's DATE '…' takes nothing but a literal.
        before = parts[-1] if parts and isinstance(parts[-1], str) else ""
        if typed := _TYPE_BEFORE.search(before):
            parts[-1:] = [f"{before[: typed.start()]}CAST(", Bound(value), f" AS {typed[1]})"]
        else:
            parts.append(Bound(value))

    for kind, text in _single(query, dialect):
        names = [] if kind == "comment" else REFERENCE.findall(text)
        if unknown := [name for name in names if name not in values]:
            raise DataError(f"It uses the variable {unknown[0]}, which is not defined.")
        if not names:
            parts.append(text)
        elif kind == "code":
            for position, each in enumerate(REFERENCE.split(text)):
                if position % 2:
                    bind(values[each])
                else:
                    parts.append(each)
        elif kind == "text":
            inner = text[1:-1].replace("''", "'")
            alone = REFERENCE.fullmatch(inner) and names[0].startswith(PARTITION)
            bind(values[names[0]] if alone else expand(inner, values))
        else:
            raise DataError(
                f"${{{names[0]}}} stands where only SQL code can. "
                "A variable is a value: write it on its own, or inside plain single quotes."
            )
    return parts
