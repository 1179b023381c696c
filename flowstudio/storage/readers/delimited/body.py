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
    layout: Layout
    skip_footer: int
    work: Workspace

    def lines(self) -> Iterator[str]:
        return islice(lines_of(self.file.path), self.layout.header.last_line, None)

    def records(self) -> Iterator[Record]:
        """The rows that count: no blank ones, no footer, and none wider than the header."""
        layout = self.layout
        width, trailing = layout.width, layout.trailing
        start = layout.header.last_line + 1
        parsed = parse(self.lines(), layout.separator, first_line=start, spaced=layout.spaced)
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
                if not trailing or any(text is not None for text in record.cells[width:]):
                    raise error_at(self.file, record.line, self._too_wide(record))
                del record.cells[width:]
            yield record

    def _too_wide(self, record: Record) -> str:
        return (
            f"the row has {len(record.cells)} cells, but the header has {self.layout.width}. "
            "Put quotes around a value that holds the separator. If the column names are not in "
            f"row {self.layout.header.line} of the file, set header_row."
        )
