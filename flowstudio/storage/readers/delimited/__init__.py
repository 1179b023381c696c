"""Delimited text: CSV and its relatives."""

from dataclasses import dataclass
from itertools import islice

from flowstudio.core.errors import DataError
from flowstudio.core.sources import ReadSettings
from flowstudio.storage.readers.base import SourceFile, Workspace
from flowstudio.storage.readers.delimited.body import Body
from flowstudio.storage.readers.delimited.doubts import header_doubts, total_doubts
from flowstudio.storage.readers.delimited.encoding import decode
from flowstudio.storage.readers.delimited.layout import find_layout
from flowstudio.storage.readers.delimited.records import line_breaks
from flowstudio.storage.readers.delimited.staging import stage
from flowstudio.storage.readers.names import distinct_names
from flowstudio.storage.readers.table import Table, error_at

_SAMPLE_ROWS = 100


@dataclass(eq=False, kw_only=True)
class _DelimitedTable(Table):
    body: Body

    def error(self, row: int, column: int, problem: str) -> DataError:
        header = self.body.layout.header
        record = next(islice(self.body.records(), row - 1, None), header) if row else header
        above = sum(line_breaks(text or "") for text in record.cells[:column])
        return error_at(self.file, record.line + above, problem)


def open_delimited(file: SourceFile, settings: ReadSettings, work: Workspace) -> Table:
    text = decode(file, settings.encoding, work)
    layout = find_layout(text.file, settings)
    body = Body(text.file, layout, settings.skip_footer, work)
    sample = [record.cells for record in islice(body.records(), _SAMPLE_ROWS)]
    staged = stage(body)
    found = {"format": "csv", "encoding": text.encoding, "header_row": str(layout.header.line)}
    if layout.separator:
        found["separator"] = layout.separator
    return _DelimitedTable(
        file=file,
        body=body,
        names=distinct_names(layout.header.cells),
        rows=staged.rows,
        found=found,
        warnings=(
            *text.warnings,
            *header_doubts(file, layout, settings),
            *staged.warnings,
            *total_doubts(body, staged),
        ),
        unused=staged.unused,
        sample=sample,
        sample_is_whole=len(sample) < _SAMPLE_ROWS,
        # Spreadsheets that write decimal commas save with semicolons, or as tabbed UTF-16.
        favours_point=layout.separator != ";"
        and not (layout.separator == "\t" and text.encoding != "utf-8"),
    )
