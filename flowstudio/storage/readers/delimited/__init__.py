"""Delimited text: CSV and its relatives."""

from dataclasses import dataclass, replace
from itertools import islice, zip_longest

from flowstudio.core.errors import DataError
from flowstudio.core.limits import check_columns
from flowstudio.core.sources import ReadSettings
from flowstudio.storage.readers.base import SourceFile, Workspace
from flowstudio.storage.readers.delimited.body import Body
from flowstudio.storage.readers.delimited.doubts import header_doubts, last_row
from flowstudio.storage.readers.delimited.encoding import decode
from flowstudio.storage.readers.delimited.layout import find_layout
from flowstudio.storage.readers.delimited.records import line_breaks
from flowstudio.storage.readers.delimited.staging import stage, without_last_rows
from flowstudio.storage.readers.names import distinct_names
from flowstudio.storage.readers.spellings.spelling import is_missing
from flowstudio.storage.readers.table import Table, error_at

_SAMPLE_ROWS = 100
_EXAMPLES = 32


@dataclass(eq=False, kw_only=True)
class _DelimitedTable(Table):
    body: Body

    def error(self, row: int, column: int, problem: str) -> DataError:
        header = self.body.header
        record = next(islice(self.body.records(), row - 1, None), header) if row else header
        above = sum(line_breaks(text or "") for text in record.cells[:column])
        return error_at(self.file, record.line + above, problem)


def open_delimited(file: SourceFile, settings: ReadSettings, work: Workspace) -> Table:
    text = decode(file, settings.encoding, work)
    layout = find_layout(text.file, settings)
    check_columns(file.name, layout.width)
    body = Body.of(text.file, layout, settings.skip_footer, work)
    staged = stage(body)
    last = last_row(body, layout, staged.rows, settings)
    if last.dropped:
        body = replace(body, skip_footer=body.skip_footer + last.dropped)
        staged = without_last_rows(staged, body, last.dropped)
    first = [record.cells for record in islice(body.records(), _SAMPLE_ROWS)]
    values = [
        [text for text in dict.fromkeys(column) if text is not None and not is_missing(text)]
        for column in zip_longest(*first, [None] * body.width)
    ]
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
            *last.warnings,
        ),
        unused=staged.unused,
        examples={column: some[:_EXAMPLES] for column, some in enumerate(values)},
        examples_are_all=len(first) < _SAMPLE_ROWS and max(map(len, values)) <= _EXAMPLES,
        # Spreadsheets that write decimal commas save with semicolons, or as tabbed UTF-16.
        favours_point=layout.separator != ";"
        and not (layout.separator == "\t" and text.encoding != "utf-8"),
    )
