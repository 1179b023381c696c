"""The rows below the header, as Python reads them."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from flowstudio.storage.readers.base import SourceFile, Workspace
from flowstudio.storage.readers.delimited.layout import Layout
from flowstudio.storage.readers.delimited.records import Record, lines_of, parse
from flowstudio.storage.readers.table import error_at


@dataclass(frozen=True)
class Body:
    file: SourceFile
    header: Record
    separator: str | None
    spaced: bool
    trailing: bool
    named_width: int
    skip_footer: int
    work: Workspace

    @classmethod
    def of(cls, file: SourceFile, layout: Layout, skip_footer: int, work: Workspace) -> "Body":
        """Leaves the layout's rows behind, since a dataset holds a body for each of its files."""
        dialect = (layout.separator, layout.spaced, layout.trailing, layout.named_width)
        return cls(file, layout.header, *dialect, skip_footer, work)

    @property
    def width(self) -> int:
        return len(self.header.cells)

    def records(self) -> Iterator[Record]:
        """The rows that count: no blank ones, no footer, and none wider than the header."""
        width, above = self.width, self.header.last_line
        lines = islice(lines_of(self.file.path), above, None)
        parsed = parse(lines, self.separator, first_line=above + 1, spaced=self.spaced)
        held: deque[Record] = deque()
        for count, record in enumerate(parsed):
            if not count % 4096:
                self.work.check()
            if record.blank:
                continue
            # An open quote swallows the rows below it, so it cannot pass as one row of a footer.
            if record.problem and record.last_line > record.line:
                raise error_at(self.file, record.line, record.problem)
            held.append(record)
            if len(held) <= self.skip_footer:
                continue
            record = held.popleft()
            if record.problem:
                raise error_at(self.file, record.line, record.problem)
            if len(record.cells) > width:
                if not self.trailing or any(text is not None for text in record.cells[width:]):
                    raise error_at(self.file, record.line, self._too_wide(record))
                del record.cells[width:]
            yield record

    def _too_wide(self, record: Record) -> str:
        return (
            f"the row has {len(record.cells)} cells, but the header has {self.width}. "
            "Put quotes around a value that holds the separator, or set header_row if the column "
            "names are on another line."
        )
