"""Writing small workbooks."""

import io
import zipfile
from datetime import date, datetime, time
from typing import Any, NamedTuple

import xlsxwriter
import xlwt

_PATTERNS = {date: "dd/mm/yyyy", datetime: "m/d/yy h:mm", time: "h:mm AM/PM"}


class Styled(NamedTuple):
    value: Any
    pattern: str


class Error(NamedTuple):
    text: str


def _cells(rows):
    for row, values in enumerate(rows):
        for column, value in enumerate(values):
            pattern = _PATTERNS.get(type(value), "General")
            if value is not None:
                yield row, column, *(value if isinstance(value, Styled) else (value, pattern))


def _sheets(content):
    return (content if isinstance(content, dict) else {"Data": content}).items()


def xlsx(content, merges=(), hidden=(), from_1904=False, **options) -> bytes:
    """`content` is a list of rows, or such lists by sheet. A merge is top, bottom, left, right."""
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"date_1904": from_1904, **options}) as book:
        for name, rows in _sheets(content):
            sheet = book.add_worksheet(name)
            sheet.hide() if name in hidden else sheet.activate()
            for top, bottom, left, right in merges:
                sheet.merge_range(top, left, bottom, right, "")
            for row, column, value, pattern in _cells(rows):
                if isinstance(value, Error):
                    sheet.write_formula(row, column, "=1/0", None, value.text)
                else:
                    sheet.write(row, column, value, book.add_format({"num_format": pattern}))
    return output.getvalue()


def xls(content, merges=(), hidden=(), from_1904=False) -> bytes:
    book, output = xlwt.Workbook(), io.BytesIO()
    book.dates_1904 = from_1904
    for name, rows in _sheets(content):
        sheet = book.add_sheet(name, cell_overwrite_ok=True)
        sheet.visibility = int(name in hidden)
        for each in merges:
            sheet.merge(*each)
        for row, column, value, pattern in _cells(rows):
            if isinstance(value, Error):
                code = {"#DIV/0!": 0x07, "#N/A": 0x2A}[value.text]
                sheet.row(row).set_cell_error(column, code)
            else:
                sheet.write(row, column, value, xlwt.easyxf(num_format_str=pattern))
    book.save(output)
    return output.getvalue()


def with_sheet(data: str, before: str = "") -> bytes:
    """An xlsx file with this XML inside its `sheetData`."""
    output = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(xlsx([["a"]]))) as model,
        zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        for name in model.namelist():
            own = f"{before}<worksheet><sheetData>{data}</sheetData></worksheet>"
            archive.writestr(name, own if name.endswith("sheet1.xml") else model.read(name))
    return output.getvalue()
