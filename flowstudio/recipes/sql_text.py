"""Edits to a user's SQL at the positions of DuckDB's own tokens. All else stays as written."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

import duckdb

from flowstudio.core.errors import Refused
from flowstudio.core.names import Scalar
from flowstudio.core.quoting import quote_text
from flowstudio.core.variables import PARTITION, REFERENCE, as_text

# Common in pasted SQL. DuckDB's parser takes them for spaces, and its tokenizer for letters.
_WIDE_SPACE = re.compile("[\u00a0\u2000-\u200f\u202f\u205f\u2060\u3000\ufeff]")
_TYPE_BEFORE_TEXT = re.compile(r"\b(date|time|timestamp|timestamptz)\s*$", re.IGNORECASE)


class _Use(NamedTuple):
    name: str
    start: int
    end: int
    place: Literal["value", "text", "elsewhere"]
    alone: bool
    """Whether it is all the text between two quotes."""


def line_at(query: str, byte: int) -> int:
    return query.encode()[:byte].count(b"\n") + 1


def with_plain_spaces(query: str) -> str:
    """Every byte keeps its position."""
    return _WIDE_SPACE.sub(lambda match: " " * len(match[0].encode()), query)


@lru_cache(maxsize=20_000)
def _uses(query: str) -> tuple[_Use, ...]:
    matches = list(REFERENCE.finditer(query))
    if not matches:
        return ()
    # Masked as a word of the same length, a reference is one token and moves no other.
    masked = REFERENCE.sub(lambda match: "_" * len(match[0]), query)
    masked = with_plain_spaces(masked)
    tokens = duckdb.tokenize(masked)
    data = masked.encode()
    starts = [start for start, _ in tokens]
    uses = []
    for match in matches:
        byte = len(query[: match.start()].encode())
        index = bisect_right(starts, byte) - 1
        start, kind = tokens[index] if index >= 0 else (0, None)
        token = data[start : starts[index + 1] if index + 1 < len(starts) else None].rstrip()
        place: Literal["value", "text", "elsewhere"] = "elsewhere"
        if kind == duckdb.token_type.comment:
            continue
        if token.startswith(b"'"):
            place = "text"
        elif start == byte and len(token) == len(match[0]):
            place = "value"
        alone = token == b"'%b'" % (b"_" * len(match[0]))
        uses.append(_Use(match[1], match.start(), match.end(), place, alone))
    return tuple(uses)


def variables_in(query: str) -> frozenset[str]:
    return frozenset(use.name for use in _uses(query))


def with_placeholders(query: str) -> str:
    """Parses without the variables' values. Every byte keeps its position."""
    for use in _uses(query):
        if use.place == "value":
            literal = "''" if _TYPE_BEFORE_TEXT.search(query, 0, use.start) else " 0"
            query = query[: use.start] + literal.ljust(use.end - use.start) + query[use.end :]
    return query


def with_variables(query: str, variables: Mapping[str, Scalar]) -> str:
    """Each variable becomes a literal, or text inside one: never SQL code."""
    parts, done = [], 0
    for use in _uses(query):
        value = variables[use.name]
        if use.place == "elsewhere":
            line = query.count("\n", 0, use.start) + 1
            raise Refused(
                f"Line {line}: ${{{use.name}}} stands where only SQL code can. "
                "A variable is a value: write it on its own, or inside plain single quotes.",
                line=line,
            )
        text = quote_text(as_text(value))[1:-1] if use.place == "text" else _literal(value)
        quotes = 0
        if value is None and use.name.startswith(PARTITION) and (use.alone or use.place == "value"):
            text, quotes = " (NULL::VARCHAR) ", int(use.alone)
        parts += [query[done : use.start - quotes], text]
        done = use.end + quotes
    return "".join([*parts, query[done:]])


def _literal(value: Scalar) -> str:
    if value is None:
        return " NULL "
    if isinstance(value, str):
        return f" {quote_text(value)} "
    text = as_text(value)
    if isinstance(value, float) and "e" not in text:
        text += "e0"  # Else a decimal, whose type would change with the number of digits.
    return f" ({text}) " if text.startswith("-") else f" {text} "


@lru_cache(maxsize=20_000)
def without_terminator(query: str) -> str:
    """A single statement with its semicolons blanked, so that it can stand in parentheses."""
    data = bytearray(query.encode())
    for start, _ in duckdb.tokenize(query):
        if data[start : start + 1] == b";":
            data[start] = ord(" ")
    return data.decode()
