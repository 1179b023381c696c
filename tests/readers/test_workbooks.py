"""Excel workbooks, old and new."""

import io
import random
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal

import pytest
import xlsxwriter
from python_calamine import load_workbook

from flowstudio.core.errors import DataError
from tests.readers.helpers import MANY, columns, load, refusal
from tests.readers.workbooks import Error, Styled, with_sheet, xls, xlsx

TABLE = [["item", "units", "price"], ["tea", 1, 2.5], ["jam", 2, 4], ["rye", 4, 1.25]]
ROWS = [tuple(row) for row in TABLE[1:]]
NAME = '<row><c t="s"><v>0</v></c></row>'


@pytest.fixture(params=[xlsx, xls])
def book(request):
    return request.param


def column(*values):
    return [["a"], *([value] for value in values)]


def test_a_plain_sheet(book):
    result = load(book(TABLE))
    assert (result.names, result.types) == (TABLE[0], ["string", "integer", "float"])
    assert (result.rows, result.warnings) == (ROWS, ())
    assert result.detection.found == {"format": book.__name__, "sheet": "Data", "header_row": "1"}


@pytest.mark.parametrize("from_1904", [False, True])
def test_dates_in_both_systems(book, from_1904):
    row = (date(1920, 1, 1), datetime(2024, 2, 29, 23, 59, 59), time(4, 14), True)
    result = load(book([list("abcd"), row], from_1904=from_1904))
    assert (result.types, result.rows) == (["date", "timestamp", "time", "boolean"], [row])


def test_another_reader_sees_the_same_values():
    chance = random.Random(6)
    rows = [
        [
            chance.uniform(-1, 1) * 10 ** chance.randint(-9, 14),
            date(chance.randint(1901, 9999), 3, 1),
        ]
        for _ in range(200)
    ]
    content = xlsx([["a", "b"], *rows])
    theirs = load_workbook(io.BytesIO(content)).get_sheet_by_index(0).to_python()
    assert load(content).rows == [tuple(row) for row in theirs[1:]]


CELLS = {
    "numbers as text": ([1, "2", " 3 ", "NA"], "integer", [1, 2, 3, None]),
    "decimal commas as text": ([1.234, 0.05, "1,5"], "float", [1.234, 0.05, 1.5]),
    "codes as text": ([12, "007"], "string", ["12", "007"]),
    "codes by format": ([Styled(501, "00000"), 7], "string", ["00501", "7"]),
    "long codes": ([Styled(12345, "00000")], "string", ["12345"]),
    "codes in parts": ([Styled(5011234, r"00000\-0000")], "string", ["00501-1234"]),
    "mixed": (
        [1, Styled(1.5, "0.00"), Styled(0.256, "0%"), 0.1 + 0.2, date(2024, 1, 2), True, "x"],
        "string",
        ["1", "1.50", "25.6%", "0.3", "2024-01-02", "TRUE", "x"],
    ),
    "formats round nothing": ([Styled(1.255, "0.0"), Styled(0.5, "0%")], "float", [1.255, 0.5]),
    "letters that mean no date": (
        [Styled(3, '0 "days"'), Styled(4, "[Red]#,##0"), Styled(5, "0.00E+00"), Styled(6, r"0\m")],
        "integer",
        [3, 4, 5, 6],
    ),
    "large whole numbers": ([1e15], "integer", [10**15]),
    "dates as text": (
        [date(2024, 1, 2), "31.01.2024"],
        "date",
        [date(2024, 1, 2), date(2024, 1, 31)],
    ),
    "a hidden time": ([Styled(45292.5, "yyyy-mm-dd")], "timestamp", [datetime(2024, 1, 1, 12)]),
    "early 1900": (
        [Styled(n, "d-mmm-yy") for n in (59, 61)],
        "date",
        [date(1900, 2, 28), date(1900, 3, 1)],
    ),
    "no such day": ([Styled(n, "d-mmm-yy") for n in (60, 61)], "string", ["60", "1900-03-01"]),
    "durations": ([Styled(n, "[h]:mm") for n in (0.5, 1.25)], "string", ["12:00:00", "30:00:00"]),
    "escapes": (["a\x01_x0041_ ", "é😀"], "string", ["a\x01_x0041_ ", "é😀"]),
}


@pytest.mark.parametrize(("cells", "kind", "values"), CELLS.values(), ids=CELLS)
def test_cells(book, cells, kind, values):
    result = load(book(column(*cells)))
    assert (result.types, result.values) == ([kind], values)


def test_types_come_from_the_whole_sheet():
    assert load(xlsx(column(*[1] * MANY, 2.6))).values[-2:] == [1, 2.6]


def test_settings_change_no_number():
    content = xlsx(column(1.234, 2))
    assert load(content, decimal_mark=",").values == [1.234, 2]
    assert load(content, infer_types=False).values == ["1.234", "2"]
    assert load(xlsx(column(1.234, "1.234")), decimal_mark=",").values == [1.234, 1234]
    assert load(xlsx(column(2.5, "1,234"))).warns("decimal_mark")


def test_a_decimal_takes_a_sum_as_the_sheet_shows_it():
    assert load(xls(column(0.1 + 0.2)), schema=columns(a="decimal(5,2)")).values == [Decimal("0.3")]


def test_errors_in_cells_are_told(book):
    result = load(book([["a", "b"], [1, "x"], [Error("#DIV/0!"), Error("#N/A")]]))
    assert (result.types, result.rows) == (["integer", "string"], [(1, "x"), (None, "#N/A")])
    assert result.warns('sheet "Data", cell A3', "#DIV/0!", "1 more")


def test_formulas():
    cells = ["<c><f>1+1</f><v>2</v></c>", "<c><f>A2</f><v/></c>", '<c t="str"><f>""</f><v/></c>']
    result = load(with_sheet(NAME + "".join(f"<row>{each}</row>" for each in cells)))
    assert result.values == [2, None]
    assert result.warns("cell A3", "no result")
    assert load(xlsx(column(1, "=A2*2"))).warns("cell A3", "0 for a result")


def test_other_writers_ways():
    runs = "<r><t>To</t></r> <r><t>kyo</t></r><rPh><t>toukyou</t></rPh>"
    row = f'<x:row><x:c t="inlineStr"><x:is>{runs}</x:is></x:c></x:row>'
    assert load(with_sheet(NAME + row)).values == ["Tokyo"]
    assert load(with_sheet(f"{NAME}<row><c><v>9007199254740993</v></c></row>")).values == [
        2**53 + 1
    ]
    strict = '<row><c t="d"><v>2024-01-31T10:00:00Z</v></c></row>'
    assert load(with_sheet(NAME + strict)).values == [datetime(2024, 1, 31, 10)]


def test_the_first_sheet_with_data_is_read(book):
    sheets = {"Empty": [[" "]], "Lists": column("x"), "Jan": TABLE, "Feb": column(7)}
    content = book(sheets, hidden=["Lists"])
    result = load(content)
    assert result.rows == ROWS
    assert result.warns('"Jan" was read', '"Feb", "Lists"')
    assert result.warnings[0].choices["Lists (hidden)"] == {"sheet": "Lists"}
    assert result.detection.sheets == tuple(sheets)
    chosen = load(content, sheet="feb")
    assert (chosen.values, chosen.warnings) == ([7], ())
    assert 'Did you mean "Feb"?' in refusal(content, sheet="Febr")
    assert 'sheet "Empty" is empty' in refusal(content, sheet="Empty")
    assert "none of its sheets has data" in refusal(book([]))


def test_titles_margins_and_blank_rows(book):
    rows = [[], [None, "Sales"], [None, "Printed", date(2024, 1, 2)], []]
    rows += [[None, *TABLE[0]], [None, *TABLE[1]], [" "], *([None, *row] for row in TABLE[2:])]
    result = load(book(rows, merges=[(1, 1, 1, 3)]))
    assert (result.names, result.rows, result.warnings) == (TABLE[0], ROWS, ())
    assert result.detection.found["header_row"] == "5"


def test_header_row_and_skip_footer(book):
    content = book([["Sales", "by", "item"], *TABLE, [], ["Source", "till", Error("#N/A")]])
    result = load(content, header_row=2, skip_footer=1)
    assert (result.types, result.rows, result.warnings) == (
        ["string", "integer", "float"],
        ROWS,
        (),
    )
    assert "row 6: header_row points here" in refusal(content, header_row=6)


def test_a_doubtful_header_is_asked_about():
    result = load(xlsx([["Sales", "2024"], [*TABLE[0], "more"], [*TABLE[1], 1]]))
    assert result.warns('sheet "Data", row 1', "header_row to 2")
    assert result.warnings[0].question == "Which row holds the column names?"


@pytest.mark.parametrize("notes", [[], [[], ["Source: ERP"], ["Page 1"]]])
def test_a_totals_row(book, notes):
    content = book([*TABLE, ["Total", 7, 7.75], *notes])
    assert load(content).warns("looks like a total")
    assert load(content, totals_row="drop").rows == ROWS


def test_a_subtotal_is_warned_of(book):
    content = book([*TABLE, ["North Total", None, 7.75], *TABLE[1:] * 4])
    assert load(content).warns('"North Total" looks like a total among the data')


def test_merged_headers(book):
    rows = [
        ["Report"],
        ["Region", "Q1", None, "Q2"],
        [None, *["Units", "Sum"] * 2],
        ["N", 1, 2, 3, 4],
    ]
    content = book(rows, merges=[(0, 0, 0, 4), (1, 2, 0, 0), (1, 1, 1, 2), (1, 1, 3, 4)])
    found, confirmed = load(content), load(content, header_row=3)
    assert found.names == confirmed.names == ["Region", "Q1 Units", "Q1 Sum", "Q2 Units", "Q2 Sum"]
    assert found.rows == confirmed.rows == [("N", 1, 2, 3, 4)]
    assert found.warns("rows 2 to 3 were joined")
    assert not confirmed.warnings


def test_a_merged_name_above_data(book):
    content = book([["id", "Name"], [1, "Ann", "Lee"]], merges=[(0, 0, 1, 2)])
    assert (load(content).names, load(content).rows) == (
        ["id", "Name", "Name_2"],
        [(1, "Ann", "Lee")],
    )


def test_merged_rows_are_told(book):
    result = load(book([["a", "b"], ["x", 1], [None, 2]], merges=[(1, 2, 0, 0)]))
    assert result.values == ["x", None]
    assert result.warns("cell A2 is merged")


def test_errors_name_sheet_row_and_column(book):
    content = book([[], *([None, *row] for row in TABLE)])
    message = refusal(content, schema=columns(price="integer"), name="a.xlsx")
    assert message.startswith('a.xlsx, sheet "Data", row 3, column D: "2.5"')
    assert 'row 2: the column "cost" is missing' in refusal(content, schema=columns(cost="float"))


def test_a_cell_in_the_far_corner():
    output = io.BytesIO()
    with xlsxwriter.Workbook(output) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["a", 1])
        sheet.write("XFD1048576", "oops")
    result = load(output.getvalue())
    assert result.rows == [(1, None), (None, "oops")]
    assert result.warns("cell XFD1048576", "right of the header")


def test_an_encrypted_workbook():
    stream = "Workbook\0".encode("utf-16-le").ljust(64, b"\0") + b"\x12"
    renamed = "EncryptedPackage\0".encode("utf-16-le").ljust(64, b"\0") + b"\x22"
    assert "is encrypted" in refusal(xls(TABLE).replace(stream, renamed))
    # The record that follows the first one becomes FILEPASS.
    old = xls(TABLE).replace(b"\xe1\x00\x02\x00\xb0\x04", b"\x2f\x00\x02\x00\x00\x00")
    assert "is encrypted" in refusal(old)


def test_bombs():
    assert "unpacks to 60 MB" in refusal(with_sheet(" " * 60_000_000))
    assert "damaged" in refusal(with_sheet("&a;", '<!DOCTYPE worksheet [<!ENTITY a "b">]>'))


def test_damage_gives_a_message_or_goes_unnoticed(book):
    content, chance = book(TABLE), random.Random(6)
    assert "damaged or incomplete" in refusal(content[:700])
    for _ in range(25):
        broken = bytearray(content)
        for _ in range(3):
            broken[chance.randrange(8, len(broken))] = chance.randrange(256)
        with suppress(DataError):
            assert load(bytes(broken)).names
