"""Finding the separator and the header from the first lines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile, islice

from flowstudio.core.errors import DataError
from flowstudio.core.sources import ReadSettings
from flowstudio.storage.readers.base import SourceFile
from flowstudio.storage.readers.delimited.records import Record, lines_of, parse
from flowstudio.storage.readers.table import error_at

# Commas come last, since they are the likeliest to turn up inside names and values.
SEPARATORS = ("\t", ";", "|", ",")
_HEAD_LINES = 120
_HEAD_CHARACTERS = 1 << 20
_EXCEL_HINT = re.compile(r'"?sep=([^"\r\n])"?[\r\n]+', re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?\d[\d.,]*")
_YEAR = re.compile(r"(19|20)\d\d")


@dataclass(frozen=True)
class Layout:
    separator: str | None
    """None for a file of one column."""
    header: Record
    titles: Sequence[Record]
    rows: Sequence[Record]
    """The first rows below the header, without blank ones."""
    rival: str | None = None
    """Another separator that might be meant: it splits the rows about as well, or better."""

    @property
    def width(self) -> int:
        return len(self.header.cells)

    @property
    def named_width(self) -> int:
        """The width without the blank names at the end."""
        named = (n for n, name in enumerate(self.header.cells, 1) if name and name.strip())
        return max(named, default=self.width)

    @property
    def spaced(self) -> bool:
        """Whether the writer puts a space after the separator."""
        roomy = sum(row.spaced for row in self.rows)
        return self.named_width > 1 and self.header.spaced and 2 * roomy >= len(self.rows)

    @property
    def trailing(self) -> bool:
        """Whether the writer ends every row with a separator that the header lacks."""
        return bool(self.rows) and all(
            len(row.cells) == self.width + 1 and row.cells[-1] is None for row in self.rows
        )

    @property
    def set_apart(self) -> bool:
        """Whether a blank line lies between the titles and the header."""
        return bool(self.titles) and self.titles[-1].last_line + 1 < self.header.line

    @property
    def evenness(self) -> float:
        """The share of rows that are as wide as the header."""
        if self.trailing or not self.rows:
            return 1
        even = range(self.named_width, self.width + 1)
        return sum(len(row.cells) in even for row in self.rows) / len(self.rows)

    @property
    def has_figures(self) -> bool:
        return any(is_figure(text) for row in self.rows for text in row.filled)


def is_figure(text: str) -> bool:
    """Whether a cell is a number that would hardly name a column, as a year might."""
    return bool(_NUMBER.fullmatch(text)) and not _YEAR.fullmatch(text)


def find_layout(file: SourceFile, settings: ReadSettings) -> Layout:
    first, lines = _head(file, settings.header_row or 1)
    separator = settings.separator
    if lines and not settings.header_row and (hint := _EXCEL_HINT.fullmatch(lines[0])):
        separator, first, lines = separator or hint[1], first + 1, lines[1:]

    def split_by(separator: str | None) -> Layout | None:
        rows = [row for row in parse(lines, separator, first_line=first) if not row.blank]
        if not rows:
            return None
        as_is = Layout(separator, rows[0], (), rows[1:])
        return as_is if settings.header_row or not separator else below_titles(as_is)

    if separator:
        layout = split_by(separator)
    else:
        text = "".join(lines)
        options = [option for each in SEPARATORS if each in text and (option := split_by(each))]
        layout = _best(options, lines, first)
        if not layout and text.strip().strip("".join(SEPARATORS) + "\r\n"):
            layout = split_by(None)
            layout = layout and replace(layout, rival=_splitting_rows(options))
    if settings.header_row and (not layout or layout.header.line != settings.header_row):
        problem = "header_row points here, but the line is blank or past the end. Correct it."
        raise error_at(file, settings.header_row, problem)
    if not layout:
        raise DataError(f"{file.name} is empty. It needs at least a line of column names.")
    if layout.header.problem:
        raise error_at(file, layout.header.line, layout.header.problem)
    return layout


def _head(file: SourceFile, start: int) -> tuple[int, list[str]]:
    """The first lines from `start` on, and the number of the one that they begin with."""
    numbered = islice(enumerate(lines_of(file.path), 1), min(start - 1, 1 << 62), None)
    first, size, lines = 0, 0, []
    for number, line in islice(dropwhile(lambda each: each[1].isspace(), numbered), _HEAD_LINES):
        first = first or number
        lines.append(line)
        size += len(line)
        if size > _HEAD_CHARACTERS and len(lines) > 3:
            break
    return first, lines


def below_titles(as_is: Layout) -> Layout:
    """The layout with the first line that is a header below titles, if there is one."""
    rows = [as_is.header, *as_is.rows]
    widest = 0
    for index in range(1, len(rows)):
        title = rows[index - 1]
        if len(title.filled) > 1 and title.last_line + 1 == rows[index].line:
            break
        widest = max(widest, len(title.filled))
        if len(rows[index].filled) > max(widest, 1):
            option = Layout(as_is.separator, rows[index], rows[:index], rows[index + 1 :])
            if _is_header(option):
                # With a blank line after it, this may itself be a title above something wider.
                lower = below_titles(replace(option, titles=()))
                return replace(lower, titles=[*option.titles, *lower.titles])
            widest = len(rows[index].filled)
    return as_is


def _is_header(option: Layout) -> bool:
    """Whether a line below possible titles names columns, and is not just a wide row."""
    header, rows, above = option.header, option.rows, option.titles[-1]
    if is_figure(header.filled[0]) or 2 * sum(len(row.cells) > 1 for row in rows) < len(rows):
        return False
    if not rows:
        return option.set_apart and len(option.titles) == len(above.filled) == 1
    if len(above.filled) > 1 and option.evenness < 0.5:
        return False
    # A blank line above sets nothing apart in a file that has one after every row.
    if option.set_apart and rows[0].line == header.last_line + 1:
        return True
    if any(map(is_figure, header.filled)):
        return False
    if len(above.cells) == option.width == 2 and not above.cells[0]:
        # An unnamed index column beside one named column.
        return False
    # One column of values such as: Lee, Ann
    prose = option.separator in (",", ";") and option.spaced and len(above.cells) == 1
    return not prose or option.has_figures


def _splitting_rows(options: Sequence[Layout]) -> str | None:
    """A separator that the header lacks but most rows have, and not as a decimal comma."""
    for option in options:
        split = sum(
            len(row.cells) > 1 and not is_figure(str(option.separator).join(row.filled))
            for row in option.rows
        )
        if split > 1 and 2 * split > len(option.rows):
            return option.separator
    return None


def _best(options: Sequence[Layout], lines: Sequence[str], first: int) -> Layout | None:
    splitting = sorted(
        (option for option in options if option.width > 1),
        key=lambda option: (option.header.line, -option.evenness, -option.width),
    )
    if not splitting:
        return None
    best = splitting[0]
    for option in splitting[1:]:
        if option.header.line == best.header.line:
            if option.rows and option.evenness == best.evenness:
                best = replace(best, rival=option.separator)
        # What `best` takes for a header may be a title that happens to hold its separator.
        elif str(best.separator) not in lines[option.header.line - first]:
            best = option if option.evenness > best.evenness else best
        elif option.set_apart and option.evenness > best.evenness:
            best = option
    return best
