"""JSON and JSON Lines: a row for each record, and a column for each key of any record."""

from itertools import islice

from flowstudio.core.errors import DataError
from flowstudio.core.sources import ReadSettings
from flowstudio.storage.readers.base import SourceFile, Workspace
from flowstudio.storage.readers.delimited.encoding import decode
from flowstudio.storage.readers.json_records.columns import Columns
from flowstudio.storage.readers.json_records.layout import Outline, in_sequence, outline, under
from flowstudio.storage.readers.json_records.scanner import Scanner
from flowstudio.storage.readers.json_records.table import JsonTable
from flowstudio.storage.readers.spool import Spool, first_examples
from flowstudio.storage.readers.table import Table, cell

_LINES_SUFFIXES = (".jsonl", ".ndjson")


def open_json(file: SourceFile, settings: ReadSettings, work: Workspace) -> Table:
    text = decode(file, settings.encoding, work)
    columns, count = Columns(file), 0
    with text.file.path.open(encoding="utf-8-sig") as stream, Spool(file, work) as spool:
        scanner = Scanner(file, stream, work)
        start = scanner.peek()
        layout = Outline(alone=not file.name.lower().removesuffix(".gz").endswith(_LINES_SUFFIXES))
        if start == "{" and layout.alone:
            layout = outline(scanner, file.first_rows)
            stream.seek(0)
            scanner = Scanner(file, stream, work)
        elif not start and layout.alone:
            raise DataError(f"{file.name} is empty. Save or upload it again.")
        records = under(scanner, layout.wrapped) if layout.wrapped else in_sequence(scanner, file)
        for line, record in islice(records, file.first_rows):
            spool.add(line, columns.cells(line, record), scanner.size)
            count += 1
    names = columns.names()
    if count and not names:
        raise DataError(f"{file.name} has only empty records, so it has no columns.")
    cells = (f"cells[{column + 1}] AS {cell(column)}" for column in range(len(names)))
    rows = f"(SELECT {', '.join(['line', *cells])} FROM {spool.rows})"
    return JsonTable(
        file=file,
        names=names,
        names_are_all=count not in (0, file.first_rows),
        rows=rows,
        found={"format": "json" if layout.alone else "jsonl", "encoding": text.encoding},
        warnings=(*text.warnings, *layout.warnings(file), *columns.warnings(names)),
        examples=first_examples(rows, len(names), work),
        keys=columns.keys,
        spool=spool,
        settings=settings,
        work=work,
    )
