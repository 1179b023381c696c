"""A user's text, DuckDB's parse of it, and edits at its tokens. Positions count bytes."""

from bisect import bisect_left
from collections.abc import Container, Iterator
from functools import cache, cached_property
from typing import Any, NamedTuple

import duckdb

from flowstudio.core.quoting import quote_name
from flowstudio.recipes.sql_guard import fold, parse
from flowstudio.recipes.sql_text import with_placeholders, with_plain_spaces

Node = dict[str, Any]


class Token(NamedTuple):
    start: int
    end: int
    text: str

    @property
    def word(self) -> str:
        """For comparing with a keyword, which a quoted name never is."""
        return fold(self.text)

    @property
    def name(self) -> str:
        """For comparing with a name."""
        quote = self.text[:1]
        return fold(self.text[1:-1].replace(quote * 2, quote)) if quote in "\"'" else self.word


@cache
def _keywords() -> frozenset[str]:
    """Not the unreserved ones, such as name and year."""
    query = "SELECT keyword_name FROM duckdb_keywords() WHERE keyword_category <> 'unreserved'"
    with duckdb.connect(config={"threads": 1}) as connection:
        return frozenset(name for (name,) in connection.execute(query).fetchall())


def spelled(name: str) -> str:
    """In quotes only if it needs them."""
    word = name.isidentifier() and with_plain_spaces(name) == name
    return name if word and fold(name) not in _keywords() else quote_name(name)


class Draft:
    def __init__(self, text: str) -> None:
        self.text = text
        self._masked = with_placeholders(text)
        self._edits: dict[tuple[int, int], str] = {}

    @cached_property
    def tree(self) -> Node:
        """Raises `Refused` if the text is not one query."""
        # The parser shortens wide spaces before it counts. Within a token they are part of it.
        data = bytearray(with_plain_spaces(self._masked).encode())
        if data != self._masked.encode():
            for token in self.tokens:
                data[token.start : token.end] = token.text.encode()
        node: Node = parse(data.decode())["node"]
        return node

    @cached_property
    def tokens(self) -> list[Token]:
        """All but comments."""
        plain = with_plain_spaces(self._masked)
        found, spaced, data = duckdb.tokenize(plain), plain.encode(), self._masked.encode()
        limits = [*(start for start, _ in found[1:]), len(data)]
        return [
            Token(start, end := start + len(spaced[start:limit].rstrip()), data[start:end].decode())
            for (start, kind), limit in zip(found, limits, strict=True)
            if kind != duckdb.token_type.comment
        ]

    def tokens_of(self, node: Node) -> list[Token]:
        """None for a node that the parser made up."""
        start = node["query_location"]
        first, last = (
            bisect_left(self.tokens, byte, key=lambda token: token.start)
            for byte in (start, start + node["query_location_length"])
        )
        return self.tokens[first:last]

    def repetitions(self, node: Node, until: Container[str]) -> Iterator[Node]:
        """Where the node's tokens stand again as an item of a list, before one of these words."""
        if not (own := self.tokens_of(node)):
            return
        tokens, names = self.tokens, [each.name for each in own]
        for at in range(tokens.index(own[-1]) + 1, len(tokens) - len(own)):
            *same, after = tokens[at : at + len(own) + 1]
            if same[0].word in until:
                return
            listed = tokens[at - 1].text in ("(", ",") and after.text in (")", ",")
            if listed and [each.name for each in same] == names:
                start = same[0].start
                yield {"query_location": start, "query_location_length": same[-1].end - start}

    def replace(self, token: Token, text: str) -> None:
        self._edits[token.start, token.end] = text

    def rename(self, token: Token, name: str, prefix: str = "") -> None:
        """A name that stood in quotes keeps them."""
        self.replace(token, prefix + (quote_name if token.text[0] == '"' else spelled)(name))

    def insert(self, byte: int, text: str) -> None:
        self._edits[byte, byte] = text

    def edited(self) -> str:
        data = bytearray(self.text.encode())
        for (start, end), text in sorted(self._edits.items(), reverse=True):
            data[start:end] = text.encode()
        return data.decode()

    def forget_edits(self) -> None:
        self._edits.clear()
