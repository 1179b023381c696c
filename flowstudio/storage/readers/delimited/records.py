"""Splitting lines into cells.

This parser defines what a file means; DuckDB's is used where the two agree. The `csv` module
would not do, since it cannot tell a quoted empty cell from an empty one.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from flowstudio.core.limits import MAX_CELL_CHARACTERS

SPACES = " \t\xa0"
_OPENING = re.compile(r' *"')
_INSIDE = re.compile(r'[^"]*+(?:""[^"]*+)*+')
_UNCLOSED = "a quote opens here and is never closed. Close it, or remove it."
_STRAY = (
    "a quoted cell goes on after its closing quote. "
    'Close every quote, and write a quote inside a quoted cell twice ("").'
)
_TOO_LONG = (
    f"the line is longer than {MAX_CELL_CHARACTERS:,} characters, which is the limit. "
    "Check the file's line ends, or shorten the value."
)
_TOO_LARGE = (
    f"the quoted cell that opens here has more than {MAX_CELL_CHARACTERS:,} characters, which is "
    "the limit. Close its quote, or shorten the value."
)


class Record(NamedTuple):
    line: int
    last_line: int
    cells: list[str | None]
    """None for an empty cell, and the empty string for a quoted one."""
    problem: str | None = None
    spaced: bool = False
    """Whether a space follows every separator that has something after it."""

    @property
    def blank(self) -> bool:
        for text in self.cells:
            if text is not None and (not text or text.strip(SPACES)):
                return False
        return not self.problem

    @property
    def filled(self) -> list[str]:
        return [text.strip() for text in self.cells if text and text.strip()]


def line_breaks(text: str) -> int:
    return text.count("\n") + text.count("\r") - text.count("\r\n")


def lines_of(path: Path) -> Iterator[str]:
    """Physical lines with their ends, whichever those are."""
    with path.open(encoding="utf-8-sig", newline="") as stream:
        while line := stream.readline(MAX_CELL_CHARACTERS):
            yield line


def parse(
    lines: Iterable[str], separator: str | None, *, first_line: int = 1, spaced: bool = False
) -> Iterator[Record]:
    """`separator` is None for one column. With `spaced`, spaces after it belong to no cell."""
    numbered = enumerate(lines, first_line)
    for number, line in numbered:
        if len(line) >= MAX_CELL_CHARACTERS:
            yield Record(number, number, [], _TOO_LONG)
        elif '"' in line or spaced:
            yield _record(number, line, numbered, separator, spaced)
        else:
            texts = line.rstrip("\r\n").split(separator or "\n")
            roomy = " " in line and all(text[0] == " " for text in texts[1:] if text)
            yield Record(number, number, [text or None for text in texts], None, roomy)


def _record(
    first: int, line: str, more: Iterator[tuple[int, str]], separator: str | None, spaced: bool
) -> Record:
    cells: list[str | None] = []
    number, start, roomy = first, 0, True
    while True:
        end = _cell_end(line, start, separator)
        written = line[start:end]
        if cells and written:
            roomy = roomy and written[0] == " "
            written = written.lstrip(" ") if spaced else written
        if not (opening := _OPENING.match(written)):
            cells.append(written or None)
        else:
            opened, start, parts, size = number, end - len(written) + opening.end(), [], 0
            while (close := _closing_quote(line, start)) == len(line):
                parts.append(line[start:])
                size += len(line)
                start, (number, line) = 0, next(more, (number, ""))
                if not line or size > MAX_CELL_CHARACTERS:
                    return Record(opened, number, cells, _TOO_LARGE if line else _UNCLOSED)
            within_cell = not parts and close < end
            end = _cell_end(line, close, separator)
            if not line[close + 1 : end].strip(" "):
                cells.append("".join([*parts, line[start:close]]).replace('""', '"'))
            elif within_cell and written.count('"') % 2 == 0 and not written.rstrip().endswith('"'):
                # As in: "Heroes" (live). The quotes are part of the text.
                cells.append(written)
            else:
                return Record(opened, number, cells, _STRAY)
        if not separator or not line.startswith(separator, end):
            return Record(first, number, cells, None, roomy)
        start = end + 1


def _cell_end(line: str, start: int, separator: str | None) -> int:
    end = line.find(separator, start) if separator else -1
    return end if end >= 0 else len(line.rstrip("\r\n"))


def _closing_quote(line: str, start: int) -> int:
    inside = _INSIDE.match(line, start)
    return inside.end() if inside else start
