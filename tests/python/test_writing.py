"""What cannot be stored exactly is an error that names it."""

from datetime import UTC, date, datetime
from decimal import Decimal

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from flowstudio.core.errors import DataError
from flowstudio.sdk.writing import Writer

MOMENT = datetime(2024, 1, 2, 3, 4)


def frame(*values, **options):
    return pd.DataFrame({"x": pd.Series(values, **options)})


def written(folder, data, declared=None):
    writer = Writer("out", folder, declared or {}, {})
    writer.write(data)
    return pa.concat_tables(map(pq.read_table, writer.finish()))


@pytest.mark.parametrize(
    ("data", "says"),
    [
        (frame(1, "a"), '"x" mixes integer and text'),
        (frame(date(2024, 1, 1), MOMENT), '"x" mixes date and datetime'),
        (frame(MOMENT, MOMENT.replace(tzinfo=UTC)), "mixes datetime and zoned datetime"),
        (frame(2**70), "beyond 64 bits"),
        (frame(2**63, dtype="uint64"), "integer cannot hold exactly"),
        (frame(2**60 + 1, 0.5, dtype=object), '"x" cannot be stored'),
        (frame(Decimal(10**40)), "at most 38 digits"),
        (frame(pd.Timedelta(days=1)), "total_seconds"),
        (frame(pd.Timestamp("2024-01-01 00:00:00.000000001")), "Times keep microseconds"),
        (frame(pd.Period("2024-01")), "astype(str)"),
        (frame(1j), '"x" cannot be stored'),
        (frame(object()), '"x" cannot be stored'),
        (pl.DataFrame({"x": pl.Series([object()], dtype=pl.Object)}), "of type Object"),
        (pd.DataFrame({"a": [1], "A": [2]}), 'two columns named "A"'),
        (pd.DataFrame({"": [1]}), "cannot be named"),
        (pd.DataFrame({("a", "b"): [1]}), "several levels"),
        (frame(1).set_axis([MOMENT]), "index holds values"),
        (frame(1).set_axis([5]).rename_axis("x"), 'two columns named "x"'),
        ([frame(1), frame("a")], "was integer in an earlier write"),
        ([frame(2**60 + 1), frame(0.5)], "float cannot hold exactly"),
        ([frame(1), frame(1).assign(y=1)], "differs from the first in: y"),
        ({"x": [1]}, "It got a dict"),
        (None, "It got None"),
        ([], "Neither rows nor columns"),
    ],
)
def test_what_cannot_be_stored(tmp_path, data, says):
    with pytest.raises(DataError) as failure:
        written(tmp_path, data)
    assert says in failure.value.message


def test_what_tells_no_type_takes_the_declared_one(tmp_path):
    assert written(tmp_path / "a", [], {"x": "date"}).schema.types == [pa.date32()]
    assert written(tmp_path / "b", frame(None), {"x": "integer"}).schema.types == [pa.int64()]
    lists = written(tmp_path / "c", frame([]), {"x": "list(float)"})
    assert lists.schema.types[0].value_type == pa.float64()


def test_an_empty_batch_has_no_say_in_the_types(tmp_path):
    table = written(tmp_path, [frame(dtype=float), frame("a"), frame(float("nan"))])
    assert table.to_pydict() == {"x": ["a", None]}
