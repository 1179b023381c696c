import errno
import gzip

import pyarrow as pa
import pytest

from flowstudio.core import limits
from flowstudio.storage.readers import formats
from flowstudio.storage.readers.delimited import records
from tests.readers.helpers import load, parquet, refusal


def nested(depth):
    value = 1
    for level in range(depth):
        value = {"a": value} if level % 2 else [value]
    return parquet([value], store_schema=False)


def test_too_many_columns(monkeypatch):
    assert "the limit is 20,000" in refusal("a," * limits.MAX_COLUMNS + "b\n")
    monkeypatch.setattr(limits, "MAX_COLUMNS", 1)
    assert "2 columns" in refusal(parquet(pa.table({"a": [1], "b": [2]})))


def test_too_large_a_cell(monkeypatch):
    for module in (limits, records):
        monkeypatch.setattr(module, "MAX_CELL_CHARACTERS", 100)
    assert "line 2: the line is longer than" in refusal("a\n" + "x" * 200)
    assert "line 2: the quoted cell" in refusal('a\n"' + "xxxxxxxxx\n" * 20 + '"\n')
    assert "more than 100 characters" in refusal(parquet(["x" * 101]))
    assert load(parquet(["x" * 100])).values == ["x" * 100]


def test_too_deep_a_nesting():
    assert "more than 32 levels" in refusal(nested(limits.MAX_NESTING + 1))
    assert len(load(nested(limits.MAX_NESTING)).rows) == 1


@pytest.mark.parametrize(
    "content",
    [gzip.compress(b"a\n" * 10**6), parquet(pa.nulls(10**6, pa.int8()))],
    ids=["gzip", "parquet"],
)
def test_unpacking_to_too_much(content, monkeypatch):
    monkeypatch.setattr(limits, "ALWAYS_UNPACKED_BYTES", 1000)
    assert "1.csv unpacks to more than" in refusal(content)


def test_a_full_disk_is_not_blamed_on_the_file(monkeypatch):
    def full(work):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(formats, "scratch_file", full)
    assert "disk has no room for 1.csv" in refusal(gzip.compress(b"a\n1\n"))
