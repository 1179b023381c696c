"""`totals_row: drop` takes totals, and never a row of data."""

import pytest

from tests.readers.helpers import load

ROWS = 'name;city;amount\nAnn;Oslo;"1.200,50"\nBob;Rome;2,25\n'


@pytest.mark.parametrize(
    "last",
    [
        "Total;;9",
        "Gesamtbetrag;;9",
        "Oslo Total;;1202,75",
        "Sum of sales;all;1.202,75",
        ";;1202,75",
        "Total;all;1.202,75 €\n\n",
    ],
)
def test_a_total_is_dropped_from_the_files_that_have_one(last):
    result = load(ROWS + last, ROWS, totals_row="drop")
    assert [row[2] for row in result.rows] == [1200.5, 2.25] * 2
    assert not result.warnings


@pytest.mark.parametrize(
    ("last", "warned"),
    [
        ("Total;Paris;70", True),
        ("Total Recall;;70", True),
        ("Total Recall;Mars;70", False),
        (";;70", False),
        ('Eve;"Bonn\nTotal;;3";70', False),
    ],
)
def test_a_row_that_may_be_data_is_kept(last, warned):
    result = load(ROWS + last, totals_row="drop")
    assert [row[2] for row in result.rows] == [1200.5, 2.25, 70]
    assert result.warns("looks like a total", "not the sum") == warned


def test_a_total_above_a_footer_is_dropped_with_it():
    assert load(ROWS + "Total;;9\nPage 1", totals_row="drop", skip_footer=1).values == [
        "Ann",
        "Bob",
    ]


@pytest.mark.parametrize("notes", ["Source: ERP", "\nSource: ERP;;\nPage 1;;", '"As of\nMay";;'])
def test_a_total_above_notes_is_asked_about_and_dropped_with_them(notes):
    content = f"{ROWS}Total;;1.202,75\n{notes}\n"
    assert load(content).warns("near the end", "looks like a total")
    result = load(content, ROWS, totals_row="drop")
    assert (result.values, result.warnings) == (["Ann", "Bob"] * 2, ())


def test_what_may_be_data_below_a_total_is_kept_with_a_warning():
    result = load(ROWS + "Total;;1.202,75\nEve;Bonn;\n", totals_row="drop")
    assert result.values == ["Ann", "Bob", "Total", "Eve"]
    assert result.warns("looks like a total", "skip_footer to 2")


@pytest.mark.parametrize(
    "rest", ["Subtotal;;9\n" + "Eve;Bonn;1\n" * 9 + "Total;;18", "Total;;9\nAverage;;4,5"]
)
def test_a_total_among_the_data_is_kept_with_a_warning(rest):
    result = load(ROWS + rest, totals_row="drop")
    assert result.rows[2][2] == 9
    assert result.warns("a total among the data")
    assert not load(ROWS + rest, totals_row="keep").warnings


def test_a_short_total_leaves_no_warning_of_short_rows():
    result = load("name,n,note\nAnn,1,x\nBob,2,y\nTotal,3\n", totals_row="drop")
    assert (result.values, result.warnings) == (["Ann", "Bob"], ())
