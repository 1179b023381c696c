import gzip

import pytest

from tests.readers.helpers import MANY, columns, load, refusal

CLEAN = "city,n\nKöln,1\nOslo,2\n"
SAME_TABLE = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "line ends converted twice": CLEAN.replace("\n", "\r\r\n"),
    "mixed line ends": "city,n\r\nKöln,1\nOslo,2\r",
    "no last line end": CLEAN.strip(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "byte-order mark before a quote": '\ufeff"city",n\nKöln,1\nOslo,2\n',
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-be"),
    "utf-32": CLEAN.encode("utf-32"),
    "cp1252": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode("cp1252"), mtime=0),
    "blank lines": "\n\ncity,n\n\nKöln,1\n\nOslo,2\n\n",
    "a line of spaces": "city,n\nKöln,1\n  \nOslo,2\n",
    "rows of separators": CLEAN + ",\n , \n",
    "a title": "Cities\n" + CLEAN,
    "a padded title": "Cities,\n,\n" + CLEAN,
    "a title with a comma": "Cities, 2024\n\n" + CLEAN.replace(",", ";"),
    "a title of two lines": '"Cities\nof Europe"\n\n' + CLEAN,
    "a hint for Excel": "sep=:\n" + CLEAN.replace(",", ":"),
    "all quoted": '"city","n"\n"Köln","1"\n"Oslo","2"\n',
    "padded names": " city ,n \nKöln,1\nOslo,2\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators in rows": "city,n\nKöln,1,\nOslo,2,\n",
    "a trailing separator in the header": "city,n,\nKöln,1\nOslo,2\n",
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_a_file_as_people_save_it_reads_like_a_clean_one(form):
    result = load(SAME_TABLE[form])
    assert result.names == ["city", "n"]
    assert result.rows == [("Köln", 1), ("Oslo", 2)]
    assert result.warnings == result.detection.warnings == ()


def test_what_was_found_is_reported():
    text = "Löhne\r\n\r\nTag;Betrag\r\n31.01.2024;2.500,75\r\n"
    assert load(text.encode("cp1252")).detection.found == {
        "format": "csv",
        "encoding": "cp1252",
        "separator": ";",
        "header_row": "3",
        "date_order": "dmy",
        "decimal_mark": ",",
    }


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ('"x, y"', "x, y"),
        ('"x\r\ny"', "x\r\ny"),
        ('"a ""b"""', 'a "b"'),
        ('""', ""),
        ("", None),
        (" x ", " x "),
        ('5" disk', '5" disk'),
        ('"Heroes" (live)', '"Heroes" (live)'),
        ('  "x"', "x"),
        ("NA", "NA"),
        ("back\\", "back\\"),
    ],
)
def test_text_is_kept_as_written(written, value):
    assert load("n,t\n" + "1,x\n" * MANY + f"2,{written}\n").rows[-1] == (2, value)


def test_a_stray_line_end_costs_no_text():
    assert load("a,b\r\n\r x,y").rows == [(" x", "y")]


def test_a_cell_may_be_very_long():
    assert load("n,t\n1," + "x" * 2_100_000).rows == [(1, "x" * 2_100_000)]


def test_spaces_after_separators_belong_to_no_cell():
    assert load('n, t\n1, x\n2, "y, z"\n').rows == [(1, "x"), (2, "y, z")]


def test_a_quoted_name_behind_a_byte_order_mark_loses_no_rows():
    assert load('\ufeff"a,",b\n1,2\n').rows == [(1, 2)]


@pytest.mark.parametrize(
    "values", [["p", "q|r"], ["q;r", "p", "s"], ["Lee, Ann", "Roe, Jo"], ["p", "q,r", "s", "t"]]
)
def test_a_file_is_one_column_unless_its_header_splits(values):
    result = load("\n".join(["name", *values]))
    assert (result.names, result.values) == (["name"], values)


def test_one_column_with_decimal_commas():
    result = load("price\n1,5\n2,25\n")
    assert (result.values, result.warnings) == ([1.5, 2.25], ())


def test_lists_in_cells_do_not_change_the_separator():
    assert load("id,tags\nx,a|b|c\ny,d|e|f\n").rows == [("x", "a|b|c"), ("y", "d|e|f")]


def test_blank_and_repeated_names_leave_unique_ones_alone():
    result = load("a,A,a_2,,column_4,a\n1,2,3,4,5,6\n")
    assert result.names == ["a", "A_3", "a_2", "column_4_2", "column_4", "a_4"]


def test_an_unnamed_first_column_is_no_title():
    assert load(",name\nx,Ann\ny,Bo\n").names == ["column_1", "name"]


def test_a_header_alone_has_string_columns():
    result = load("a,b")
    assert (result.types, result.rows) == (["string", "string"], [])
    assert load("a\n", schema=columns(a="date")).rows == []


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Teams\nname,city\nAnn,Oslo\n", ["line 2", "title", "header_row"]),
        ("1,2.5\n3,4.5\n", ["line 1", "row of data"]),
        ("Sales,,Costs,\nq1,q2,q3,q4\n1,2,3,4\n", ["header_row to 2"]),
        ("name\nLee, Ann\nRoe, Jo\n", ["one column", "header_row"]),
        ("a;b,c\n1;2,5\n", ["separator"]),
        ("w,h\nkg,cm\n70,180\n60,170\n", ["line 2", "units"]),
        ("a,b\n1,2\n3,4\nTotal,6\n", ["total", "skip_footer"]),
        ("a,b\nx,1\ny,2\nz,4.5\n,7.5\n", ["total", "skip_footer"]),
        ("a\nЖизнь\n".encode("cp1251"), ["encoding"]),
    ],
)
def test_a_doubtful_reading_comes_with_a_warning(text, words):
    assert load(text).warns("1.csv", *words)


@pytest.mark.parametrize("last", ["Total Recall,1990", ",9"])
def test_an_ordinary_last_row_is_no_total(last):
    assert load(f"a,b\nx,1\ny,2\nz,4\n{last}\n").warnings == ()


def test_short_rows_are_filled():
    result = load("a,b\n1,2\n\n3\n4\n")
    assert result.rows == [(1, 2), (3, None), (4, None)]
    assert result.warns("line 4", "1 more", "nulls")


def test_a_footer_is_dropped_before_types_and_widths_are_judged():
    result = load("a,b\n1,2\n3,4\nTotal,6\n\nMade by,me,today\n\n", skip_footer=2)
    assert (result.rows, result.warnings) == ([(1, 2), (3, 4)], ())


def test_settings_override_detection():
    text = "k,v\nx,y\nимя§n\nЯ§1\n".encode("cp1251")
    result = load(text, separator="§", encoding="cp1251", header_row=3, infer_types=False)
    assert (result.names, result.rows, result.warnings) == (["имя", "n"], [("Я", "1")], ())


@pytest.mark.parametrize(
    ("last", "words"),
    [
        ("1,2,3", "3 cells"),
        ("1,2,", "3 cells"),
        ('1,"open\n2,3', "never closed"),
        ('1,"a "b" c"', "closing quote"),
        ('1,"a" "b"', "closing quote"),
    ],
)
def test_a_malformed_row_is_named_by_its_physical_line(last, words):
    message = refusal('Title\n\na,b\n1,"x\ny"\n\n' + "1,2\n" * MANY + last + "\n")
    assert f"1.csv, line {MANY + 7}:" in message
    assert words in message


def test_utf8_with_a_bad_byte_is_not_taken_for_cp1252():
    assert "line 3: the text is not valid utf-8" in refusal("a\r\né\r\n".encode() + b"\xe9\r\n")


@pytest.mark.parametrize("line", [2, 9])
def test_header_row_must_point_at_something(line):
    assert "header_row" in refusal("a\n\nb\n", header_row=line)
