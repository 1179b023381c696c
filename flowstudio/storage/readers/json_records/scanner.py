"""Reading JSON a value at a time, so that a file of any size takes little memory.

Nothing is lost in parsing: a number is the bytes that spell it, and an object is a tuple of its
pairs, repeated keys included.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from flowstudio.core import limits
from flowstudio.core.errors import DataError
from flowstudio.storage.readers.base import SourceFile, Workspace
from flowstudio.storage.readers.table import error_at, shown

DECODER = json.JSONDecoder(
    object_pairs_hook=tuple, parse_float=str.encode, parse_int=str.encode, parse_constant=str.encode
)
# Files that were joined keep their byte-order marks, and JSON sequences have record separators.
_TOKEN = re.compile(r"[^ \t\n\ufeff\x1a\x1e]")
_CHUNK = 1 << 20
# A value that ends or fails this close to the end of what was read may merely be cut there.
_MARGIN = 16
_REASONS = {
    "Expecting value": "a value is expected",
    "Expecting property name": "a key in double quotes is expected",
    "Expecting ':'": "a colon is expected",
    "Expecting ','": "a comma or a closing bracket is expected",
    "Invalid control": "a text lacks its closing quote, or has a raw line break or tab",
    "Invalid \\": "a backslash begins no valid escape",
    "Illegal trailing comma": "a comma has nothing after it",
}


class Scanner:
    def __init__(self, file: SourceFile, stream: TextIO, work: Workspace) -> None:
        self._file, self._stream, self._work = file, stream, work
        self._text, self._at, self._ended = "", 0, False
        self._line, self._counted = 1, 0
        self.size = 0
        """The characters of the last value."""

    @property
    def line(self) -> int:
        self._line += self._text.count("\n", self._counted, self._at)
        self._counted = self._at
        return self._line

    def peek(self) -> str:
        """Moves to the next token and gives its first character, or nothing at the end."""
        while not (token := _TOKEN.search(self._text, self._at)):
            self._at = len(self._text)
            if not self._read_on():
                return ""
        self._at = token.start()
        return token[0]

    def value(self) -> Any:
        """The value that `peek` moved to."""
        while True:
            try:
                value, end = DECODER.raw_decode(self._text, self._at)
            except RecursionError:
                raise limits.too_deep(f"{self._file.name}, line {self.line}") from None
            except json.JSONDecodeError as error:
                unclosed = error.msg.startswith("Unterminated")
                if (unclosed or error.pos > len(self._text) - _MARGIN) and self._read_on():
                    continue
                if unclosed or not _TOKEN.search(self._text, error.pos):
                    raise self._cut_short() from None
                self._at = error.pos
                reasons = (ours for start, ours in _REASONS.items() if error.msg.startswith(start))
                raise self._invalid(next(reasons, error.msg)) from None
            if end <= len(self._text) - _MARGIN or not self._read_on():
                self.size, self._at = end - self._at, end
                return value

    def elements(self) -> Iterator[str]:
        """Enters an array, and stops before each element for the caller to take it."""
        return self._parts("]")

    def members(self) -> Iterator[str]:
        """Enters an object, and gives each key for the caller to take its value."""
        for start in self._parts("}"):
            if start != '"':
                raise self._invalid(_REASONS["Expecting property name"])
            key = self.value()
            if self.peek() != ":":
                raise self._invalid(_REASONS["Expecting ':'"])
            self._at += 1
            self.peek()
            yield key

    def skip_comma(self) -> None:
        if self.peek() == ",":
            self._at += 1

    def _parts(self, closing: str) -> Iterator[str]:
        self._at += 1
        # A comma before the closing bracket, as editing by hand leaves it, can mean nothing else.
        while (start := self.peek()) != closing:
            yield start
            if (after := self.peek()) == ",":
                self._at += 1
            elif after != closing:
                raise self._invalid(_REASONS["Expecting ','"])
        self._at += 1

    def _read_on(self) -> bool:
        if self._ended:
            return False
        self._work.check()
        line, pending = self.line, len(self._text) - self._at
        limits.check_cell(f"{self._file.name}, line {line}", pending - _MARGIN)
        room = limits.MAX_CELL_CHARACTERS + 2 * _MARGIN - pending
        more = self._stream.read(min(max(_CHUNK, pending), room))
        if more:
            self._text, self._at, self._counted = self._text[self._at :] + more, 0, 0
        self._ended = not more
        return bool(more)

    def _invalid(self, reason: str) -> DataError:
        if self._at >= len(self._text):
            return self._cut_short()
        rest = self._text[self._at : self._at + 30].partition("\n")[0]
        place = f"at {shown(rest)}" if rest else "at the end of the line"
        problem = f"this is not valid JSON: {reason}, {place}. Correct it, or export it again."
        return error_at(self._file, self.line, problem)

    def _cut_short(self) -> DataError:
        problem = "the JSON stops before it is complete. Save or upload the whole file again."
        return error_at(self._file, self.line, problem)
