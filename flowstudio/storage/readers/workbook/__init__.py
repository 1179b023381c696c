"""Excel workbooks, of which one sheet is read."""

from contextlib import closing
from dataclasses import replace
from itertools import filterfalse, islice

from flowstudio.core.sources import ReadSettings
from flowstudio.storage.readers.base import SourceFile, Workspace
from flowstudio.storage.readers.names import distinct_names
from flowstudio.storage.readers.spool import Spool, first_examples
from flowstudio.storage.readers.table import Table, shown
from flowstudio.storage.readers.totals import LastRow, judge_totals
from flowstudio.storage.readers.workbook.body import Body
from flowstudio.storage.readers.workbook.book import Book
from flowstudio.storage.readers.workbook.header import split_header
from flowstudio.storage.readers.workbook.package import Package
from flowstudio.storage.readers.workbook.sheets import choose_sheet, is_blank
from flowstudio.storage.readers.workbook.table import SheetTable, selection
from flowstudio.storage.readers.workbook.xls import Xls
from flowstudio.storage.readers.workbook.xlsx import Xlsx


def open_xlsx(file: SourceFile, settings: ReadSettings, work: Workspace) -> Table:
    with closing(Package(file, work)) as package:
        return _open(Xlsx(package), file, settings, work)


def open_xls(file: SourceFile, settings: ReadSettings, work: Workspace) -> Table:
    return _open(Xls(file), file, settings, work)


def _open(book: Book, file: SourceFile, settings: ReadSettings, work: Workspace) -> Table:
    name, doubts = choose_sheet(file, book, settings.sheet)
    sheet = replace(file, name=f"{file.name}, sheet {shown(name)}")
    merges = book.merges(name)
    with closing(book.rows(name)) as every, Spool(sheet, work) as spool:
        header, below = split_header(sheet, filterfalse(is_blank, every), merges, settings)
        body = Body(sheet, header)
        body.stage(islice(below, file.first_rows), settings.skip_footer, spool)
    places = sorted(body.columns)
    columns = [body.columns[place] for place in places]
    last = LastRow()
    if body.count and body.count + settings.skip_footer != file.first_rows:
        head, tail = (
            [[row[at][0] if at in row else None for at in places] for _, row in some]
            for some in (body.head, body.tail)
        )
        plain = f"(SELECT {selection(columns, neutral=False)} FROM {spool.rows})"
        last = judge_totals(sheet, head, tail, body.count, plain, settings, work)
    kept = f" WHERE line < {body.tail[-last.dropped][0]}" if last.dropped else ""
    rows = f"(SELECT {selection(columns)} FROM {spool.rows}{kept})"
    return SheetTable(
        file=file,
        names=distinct_names([header.names.get(place) for place in places]),
        rows=rows,
        found={"format": book.format, "sheet": name, "header_row": str(header.row)},
        warnings=(*doubts, *header.warnings, *body.warnings(merges), *last.warnings),
        sheets=book.sheets,
        examples=first_examples(rows, len(places), work),
        # Numbers that came into a sheet as text mostly did so for being in a foreign spelling.
        favours_point=False,
        where=sheet.name,
        header_row=header.row,
        places=places,
        kinds=[column.kinds for column in columns],
        spool=spool,
        infer_types=settings.infer_types,
    )
