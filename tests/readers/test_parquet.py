from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow as pa
import pytest

from tests.readers.helpers import columns, load, parquet, refusal


@pytest.mark.parametrize(
    ("value", "stored", "type_"),
    [
        (7, pa.int8(), "integer"),
        (2**63 - 1, pa.uint64(), "integer"),
        (0.5, pa.float32(), "float"),
        ("007", pa.string(), "string"),
        (b"\xff", pa.binary(), "binary"),
        (Decimal("1.50"), pa.decimal128(9, 2), "decimal(9,2)"),
        (date(2024, 1, 2), pa.date32(), "date"),
        (datetime(2024, 1, 2, 3, 4, 5, 6), pa.timestamp("ns"), "timestamp"),
        (datetime(2024, 1, 2, tzinfo=UTC), pa.timestamp("ns", "UTC"), "timestamptz"),
        ([1, None], pa.list_(pa.uint64()), "list(integer)"),
        ({"x": [1.5]}, None, "struct(x list(float))"),
        (None, pa.null(), "string"),
    ],
)
def test_columns_keep_their_types(value, stored, type_):
    result = load(parquet([value, None], stored))
    assert (result.types, result.values) == ([type_], [value, None])


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (parquet([2**63], pa.uint64()), "9223372036854775808"),
        (parquet([1], pa.time64("ns")), "00:00:00.000000001"),
        (parquet([1], pa.timestamp("ns")), "1970-01-01 00:00:00.000000001"),
        (
            parquet([1], pa.timestamp("ns"), use_deprecated_int96_timestamps=True),
            "1970-01-01 00:00:00.000000001",
        ),
    ],
    ids=["uint64", "time", "timestamp", "int96"],
)
def test_what_our_types_cannot_hold_is_detected_as_text(content, text):
    assert load(content).values == [text]


def test_old_style_timestamps_keep_distant_years():
    values = [datetime(9999, 12, 31)]
    assert load(parquet(values, use_deprecated_int96_timestamps=True)).values == values


@pytest.mark.parametrize(
    ("value", "type_", "wanted"),
    [
        (2.0, "integer", 2),
        (0.1, "decimal(3,2)", Decimal("0.10")),
        (7, "string", "7"),
        ("007", "integer", 7),
        ("13.01.2024", "date", date(2024, 1, 13)),
        (datetime(2024, 1, 2), "date", date(2024, 1, 2)),
        ([2.0], "list(integer)", [2]),
    ],
)
def test_a_declared_type_may_differ(value, type_, wanted):
    assert load(parquet([value]), schema=columns(a=type_)).values == [wanted]


@pytest.mark.parametrize(
    ("value", "stored", "type_"),
    [
        (2.6, None, "integer"),
        (2**63, pa.uint64(), "integer"),
        (2**53 + 1, None, "float"),
        (Decimal("1.255"), None, "decimal(5,2)"),
        (1, pa.timestamp("ns"), "timestamp"),
        (1, pa.timestamp("ns", "UTC"), "timestamptz"),
        (datetime(2024, 1, 2, 3), None, "date"),
        (b"\xff", None, "string"),
        ([2.6], None, "list(integer)"),
        ([1], None, "integer"),
        ({"x": 1, "y": 2}, None, "struct(x integer)"),
        ({"x": 1}, None, "struct(z integer)"),
    ],
)
def test_a_value_is_never_changed_to_fit(value, stored, type_):
    content = parquet([None, value], stored)
    message = refusal(content, schema=columns(a=type_), name="t.parquet")
    assert "t.parquet, row 2:" in message
    assert 'column "a"' in message


def test_types_are_widened_across_files():
    files = parquet([None]), parquet([3]), parquet([Decimal("1.25")])
    assert load(*files).values == [None, 3, Decimal("1.25")]


def test_repeated_names_displace_no_column():
    result = load(parquet(pa.table([[1], [{"x": 2}], [3]], names=["k", "K", "K_1"])))
    assert (result.names, result.rows) == (["k", "K_2", "K_1"], [(1, {"x": 2}, 3)])


def test_decimals_too_wide_to_read_exactly_are_refused():
    assert "38" in refusal(parquet([Decimal(1)], pa.decimal256(50, 2)))
