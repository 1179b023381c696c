import math
from datetime import UTC, date, datetime, time
from decimal import Decimal

import pytest

from tests.readers.helpers import MANY, columns, load, one_column, refusal


@pytest.mark.parametrize(
    ("texts", "type_", "values"),
    [
        (["1", " -2 ", "NA", "n/a", "NULL", ""], "integer", [1, -2, None, None, None, None]),
        (["9223372036854775807", "\u22124"], "integer", [2**63 - 1, -4]),
        (["1,234,567", "12,34,567", "(1,000)"], "integer", [1234567, 1234567, -1000]),
        (["1.234.567", "2.000"], "integer", [1234567, 2000]),
        (["1\xa0234", "5'000"], "integer", [1234, 5000]),
        (["1", "2.5", ".5", "1E3", "-inf"], "float", [1, 2.5, 0.5, 1000, -math.inf]),
        (["1.234"], "float", [1.234]),
        (["1.234,5", "7,25-"], "float", [1234.5, -7.25]),
        (["0.30000000000000004", "1.000000000000000056e-01"], "float", [0.1 + 0.2, 0.1]),
        (["true", "FALSE", "NA"], "boolean", [True, False, None]),
        (["2024-02-29", "2024/2/29", "29 Feb 2024"], "date", [date(2024, 2, 29)] * 3),
        (["September 3, 2024", "3-sept-2024"], "date", [date(2024, 9, 3)] * 2),
        (["1.2.2024", "13.02.2024"], "date", [date(2024, 2, 1), date(2024, 2, 13)]),
        (["1/2/2024", "1/13/2024"], "date", [date(2024, 1, 2), date(2024, 1, 13)]),
        (["2024-01-02", "2024-01-02T00:00"], "timestamp", [datetime(2024, 1, 2)] * 2),
        (["1/13/2024 12:05 AM"], "timestamp", [datetime(2024, 1, 13, 0, 5)]),
        (
            ["2024-01-02T10:00:00Z", "2024-01-02 15:30 +0530"],
            "timestamptz",
            [datetime(2024, 1, 2, 10, tzinfo=UTC)] * 2,
        ),
        (["08:15:00", "1:05 pm"], "time", [time(8, 15), time(13, 5)]),
    ],
)
def test_detected(texts, type_, values):
    result = load(one_column(*texts))
    assert (result.types, result.values, result.warnings) == ([type_], values, ())


@pytest.mark.parametrize(
    "texts",
    [
        ["007", "8"],
        ["9223372036854775808"],
        ["100000000000000000000"],
        ["9007199254740993", "0.5"],
        ["1e999"],
        ["1.5", "2,5"],
        ["+4930123456"],
        ["192.168.100.200"],
        ["2019", "2019-"],
        ["Nan", "Inf"],
        ["NA", "null"],
        ["yes", "no"],
        ["3:16"],
        ["2023-02-29"],
        ["13/01/2024", "01/13/2024"],
        ["2024-01-02 10:00:00.123456789"],
        ["2024-01-02 10:00:00", "2024-01-02 10:00:00Z"],
    ],
)
def test_what_no_type_holds_exactly_stays_text(texts):
    result = load(one_column(*texts))
    assert (result.types, result.values) == (["string"], texts)


def test_detection_says_why_long_fractions_are_text():
    result = load(one_column("0.12345678901234567890123"))
    assert result.types == ["string"]
    assert "decimal" in result.detection.warnings[0]


@pytest.mark.parametrize(
    ("usual", "last", "type_", "value"),
    [
        ("1", "2.6", "float", 2.6),
        ("1", "2,6", "float", 2.6),
        ("1", "007", "string", "007"),
        ("1", " 2", "integer", 2),
        ("1.5", "0.30000000000000004", "float", 0.1 + 0.2),
        ("1,234", "0,5", "float", 0.5),
        ("NA", "4", "integer", 4),
        ("nan", "4", "float", 4),
        ("01/02/2024", "01/13/2024", "date", date(2024, 1, 13)),
    ],
)
def test_the_last_value_can_decide(usual, last, type_, value):
    result = load(one_column(*[usual] * MANY, last))
    assert (result.types, result.values[-1], result.warnings) == ([type_], value, ())


@pytest.mark.parametrize(
    ("text", "setting", "choice", "value"),
    [
        ("03/04/2024", "date_order", "dmy", date(2024, 4, 3)),
        ("03.04.2024 10:30", "date_order", "mdy", datetime(2024, 3, 4, 10, 30)),
        ("25/04/24", "date_order", "dmy", date(2024, 4, 25)),
        ("1,234", "decimal_mark", ".", 1234),
        ("1,234", "decimal_mark", ",", 1.234),
        ("1.234", "decimal_mark", ",", 1234),
    ],
)
def test_ambiguous_values_wait_for_a_setting(text, setting, choice, value):
    content = "a;b\n" + ";x\n" * MANY + f"{text};x\n"
    unset = load(content)
    assert unset.values[-1] == text
    assert unset.warns('"a"', text, setting)
    chosen = load(content, **{setting: choice})
    assert (chosen.values[-1], chosen.warnings) == (value, ())
    message = refusal(content, schema=chosen.detection.schema)
    assert f"line {MANY + 2}" in message
    assert setting in message


def test_another_column_can_tell_the_decimal_mark():
    assert load("a;b\n1.234;2,5\n").rows == [(1234, 2.5)]
    assert load('a,b\n"1,234",2.5\n').rows == [(1234, 2.5)]
    assert load("a;b\n1.234;2,5\n", schema=columns(a="integer")).rows == [(1234,)]
    assert load('a,b\n1.234,"2,5"\n').warns("decimal_mark")


@pytest.mark.parametrize(
    ("type_", "text", "value"),
    [
        ("string", " 1.50", " 1.50"),
        ("integer", "007", 7),
        ("integer", "12.0", 12),
        ("integer", "1.2e3", 1200),
        ("integer", "(45)", -45),
        ("float", "007", 7),
        ("decimal(5,2)", "1,5", Decimal("1.5")),
        ("decimal(5,2)", "-0.2500", Decimal("-0.25")),
        ("decimal(38,1)", "9007199254740993.5", Decimal("9007199254740993.5")),
        ("boolean", "Yes", True),
        ("boolean", "0", False),
        ("date", "20240131", date(2024, 1, 31)),
        ("date", "2024-01-31 00:00:00", date(2024, 1, 31)),
        ("time", "3:16", time(3, 16)),
        ("timestamp", "2024-01-31", datetime(2024, 1, 31)),
        ("timestamptz", "2024-07-01 12:00", datetime(2024, 7, 1, 10, tzinfo=UTC)),
        ("binary", "é\\x", "é\\x".encode()),
    ],
)
def test_declared(type_, text, value):
    assert load(one_column(text), schema=columns(a=type_)).values == [value]


@pytest.mark.parametrize(
    ("type_", "good", "bad"),
    [
        ("integer", "1", "2.6"),
        ("integer", "1", "2.625"),
        ("integer", "1", "1e-1"),
        ("integer", "1", "0x10"),
        ("integer", "1", "NaN"),
        ("integer", "1", "9223372036854775808"),
        ("float", "0.5", "9007199254740993"),
        ("float", "0.5", "1e-999"),
        ("float", "0,5", "0.5"),
        ("decimal(5,2)", "1.25", "1.255"),
        ("decimal(5,2)", "1.25", "1000"),
        ("boolean", "true", "2"),
        ("date", "2024-01-31", "2024-02-30"),
        ("date", "2024-01-31", "2024-01-31 10:00"),
        ("date", "31/01/2024", "01/31/2024"),
        ("time", "10:00:00", "10:00:00.0000001"),
        ("timestamp", "2024-01-31 10:00:00", "2024-01-31 10:00:00+02"),
        ("timestamptz", "2024-03-31 01:30", "2024-03-31 02:30"),
        ("list(integer)", "", "[1]"),
    ],
)
def test_a_value_is_never_changed_to_fit(type_, good, bad):
    message = refusal(one_column(*[good] * MANY, bad, good), schema=columns(a=type_))
    assert f'1.csv, line {MANY + 2}: "{bad}" in the column "a"' in message
    assert type_ in message


def test_the_first_misfit_is_named_by_its_own_line():
    text = 'Title\n\nt,a,b\n\n"x\ny",1,2\n,,\n"p\r\nq",3,oops\nz,bad,4\n'
    assert 'line 9: "oops"' in refusal(text, schema=columns(a="integer", b="integer"))


@pytest.mark.parametrize("rows", [2, MANY])
def test_a_repeated_header_is_named_where_it_keeps_a_column_text(rows):
    [warning] = load(("city,amount\n" + "Oslo,5\n" * rows) * 2).detection.warnings
    assert '"amount" stays text, since a row holds its name, as a repeated header' in warning


def test_a_spreadsheet_error_is_named_where_it_keeps_a_column_text():
    result = load("a,b\n" + "1.5,x\n" * MANY + "#DIV/0!,#N/A\n")
    [warning] = result.detection.warnings
    assert result.rows[-1] == ("#DIV/0!", "#N/A")
    assert '"a" stays text, since it holds the spreadsheet error "#DIV/0!"' in warning
