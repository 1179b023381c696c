"""What holds across formats: exports read back, mixed datasets, and the quick check."""

from dataclasses import replace

import pytest

from flowstudio.core.errors import DataError
from flowstudio.core.sources import ReadSettings
from flowstudio.storage.readers import detect, glancing, shelf
from flowstudio.storage.writers import WRITERS
from tests.readers.helpers import columns, load, load_files, workspace, written
from tests.readers.workbooks import xls, xlsx

EXPORTED = {
    "s": ("string", "'=1+1'", "''", "'007'"),
    "i": ("integer", "1", "9223372036854775807", "NULL"),
    "f": ("float", "1.234", "'-inf'", "1e-30"),
    "b": ("boolean", "true", "false", "NULL"),
    "d": ("date", "'2024-01-31'", "'1815-06-18'", "NULL"),
    "t": ("time", "'00:00:00'", "'10:00:00.123456'", "'23:59:59.5'"),
    "ts": ("timestamp", "'2024-01-31'", "'2024-01-31 10:00:00.123456'", "'2024-01-31 1:02:03.004'"),
    "tz": ("timestamptz", "'2024-01-31 10:00:00+05:30'", "NULL", "NULL"),
}
NESTED = {"n": ("struct(a list(integer), b string)", "{a: [1, NULL], b: 'x'}", "NULL", "NULL")}


@pytest.mark.parametrize(("kind", "table"), [("xlsx", EXPORTED), ("json", EXPORTED | NESTED)])
def test_an_export_reads_back(kind, table):
    schema = columns(**{name: each[0] for name, each in table.items()})
    query = "SELECT " + ", ".join(
        f"unnest([{', '.join(f'CAST({v} AS {c.parsed_type.sql()})' for v in table[c.name][1:])}]) "
        f"AS {c.name}"
        for c in schema
    )
    contents = {}
    with workspace() as work:
        for each in (kind, "parquet"):
            WRITERS[each](work.cursor, query, schema, work.scratch / each)
            contents[each] = (work.scratch / each).read_bytes()
    result = load(contents[kind])
    assert result.detection.schema == schema
    assert (result.rows, result.warnings) == (load(contents["parquet"]).rows, ())


def test_one_dataset_of_several_formats():
    result = load("a;b\n1,5;x\n", xlsx([["B", "A"], ["y", 2]]), '{"a": 1.234, "b": "z"}')
    assert (result.types, result.rows) == (
        ["float", "string"],
        [(1.5, "x"), (2, "y"), (1.234, "z")],
    )


def test_a_glance_opens_each_workbook():
    with workspace() as work:
        files = [written(work, xls([[name], [1]]), f"{name}.xls") for name in "ab"]
        found = glancing.headers(files, ReadSettings(), columns(a="integer"), work)
        assert [each.extra for each in found] == [(), ("b",)]


LONG = {
    "lines": '{"a": 1}\n' * 9 + '{"a": "x", "b": 1}',
    "wrapped": '{"rows": [' + '{"a": 1},' * 9 + '{"a": "x", "b": 1}]}',
    "xlsx": xlsx([["a", "b"], *[[1]] * 9, ["x", 1]]),
}


@pytest.mark.parametrize("content", LONG.values(), ids=LONG)
def test_a_glance_stops_after_the_first_rows(monkeypatch, content):
    monkeypatch.setattr(glancing, "SAMPLE_BYTES", 50)
    monkeypatch.setattr(glancing, "SAMPLE_ROWS", 5)
    settings, schema = ReadSettings(), columns(a="integer", b="integer")
    with workspace() as work:
        file = written(work, content)
        assert [each.missing for each in glancing.headers([file], settings, schema, work)] == [()]
        glancing.try_first_rows(file, settings, schema, work, {})
        with pytest.raises(DataError, match="does not fit"):
            glancing.try_first_rows(file, settings, columns(a="date"), work, {})


def test_a_glance_leaves_no_copy_for_a_read_to_take(monkeypatch):
    monkeypatch.setattr(shelf, "LARGE_BYTES", 0)
    with workspace() as work:
        file = written(work, xlsx([["a"], *[[1]] * 9]))
        schema = detect([replace(file, first_rows=5)], ReadSettings(), work).schema
        assert len(load_files([file], work, schema).rows) == 9
