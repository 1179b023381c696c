"""Matching the files of a dataset to each other and to the declared schema."""

from datetime import date, datetime

import pytest

from flowstudio.core.schema import Column
from tests.readers.helpers import columns, load, parquet, refusal


def test_files_may_differ_in_order_case_and_dialect():
    result = load("a,b\n1,2.5\n", "B;A\n4,5;3\n".encode("utf-16"), "b\ta\n", "a|b\n5|6\n")
    assert (result.names, result.rows) == (["a", "b"], [(1, 2.5), (3, 4.5), (5, 6)])
    assert result.detection.found == {"format": "csv", "header_row": "1"}


def test_rows_keep_the_order_of_files_and_lines():
    files = ["a\n" + "".join(f"{n}\n" for n in range(at, at + 3000)) for at in (6000, 0, 3000)]
    assert load(*files).values == [*range(6000, 9000), *range(6000)]


def test_what_only_some_files_have_is_optional():
    result = load("a,b\n1,x\n", "a,c\n2,3\n")
    assert [column.optional for column in result.detection.schema] == [False, True, True]
    assert result.rows == [(1, "x", None), (2, None, 3)]


@pytest.mark.parametrize(
    ("first", "second", "values"),
    [
        ("1", "x", ["1", "x"]),
        ("NA", "1", [None, 1]),
        ("9007199254740993", "0.5", ["9007199254740993", "0.5"]),
        ("2024-01-02", "2024-01-02 03:00", [datetime(2024, 1, 2), datetime(2024, 1, 2, 3)]),
        ("13/01/2024", "02/01/2024", [date(2024, 1, 13), date(2024, 1, 2)]),
    ],
)
def test_a_type_holds_the_values_of_all_files(first, second, values):
    assert load(f"a\n{first}\n", f"a\n{second}\n").values == values


def test_files_that_disagree_or_come_from_another_writer_settle_nothing():
    assert load("a\n13/01/2024\n", "a\n01/13/2024\n", "a\n02/01/2024\n").warns(
        "3.csv", "date_order"
    )
    assert load("a;b\n13/01/2024;x\n", "a,b\n02/01/2024,x\n").warns("2.csv", "date_order")


def test_text_and_parquet_can_be_mixed():
    assert load(parquet([1]), "a\n2.5\n").values == [1, 2.5]


def test_an_extra_column_is_ignored_with_one_warning():
    result = load("a,note\n1,x\n", "note,a\ny,2\n", schema=columns(a="integer"))
    assert result.rows == [(1,), (2,)]
    assert len(result.warnings) == 1
    assert result.warns("1.csv and 1 more", '"note"')


def test_a_missing_column_is_an_error_that_offers_both_remedies():
    message = refusal("amount\n1\n", "Title\n\nid,amounts\n1,2\n", schema=columns(amount="integer"))
    for words in ("2.csv, line 3", '"amount"', 'Did you mean "amounts"', "aliases", "optional"):
        assert words in message


def test_aliases_and_optional_columns():
    schema = (
        Column(name="net", type="integer", aliases=("Net EUR", "gross")),
        Column(name="gross", type="integer", optional=True),
    )
    result = load("net eur\n1\n", "gross,net\n3,2\n", schema=schema)
    assert (result.rows, result.warnings) == ([(1, None), (2, 3)], ())
    assert '"net" is missing' in refusal("gross\n1\n", schema=schema)


def test_names_are_never_taken_for_sql():
    result = load('c1,c0,"x"" FROM y; --",it\'s\n1,2,3,4\n', "c0,c1\n6,5\n")
    assert result.names == ["c1", "c0", 'x" FROM y; --', "it's"]
    assert result.rows == [(1, 2, 3, 4), (5, 6, None, None)]
