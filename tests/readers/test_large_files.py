"""Detection's pass over a large file leaves the copy that the first read takes."""

import os

import pytest

from flowstudio.core.sources import ReadSettings
from flowstudio.engines.queries import measure, measure_file
from flowstudio.storage.readers import detect, shelf, survey
from tests.readers.helpers import MANY, columns, load, load_files, workspace, written

REGULAR = "n,x,day,code\n" + "1,2.5,2024-01-31,10\n" * MANY


@pytest.fixture(autouse=True)
def all_are_large(monkeypatch):
    monkeypatch.setattr(shelf, "LARGE_BYTES", 0)
    monkeypatch.setattr(survey, "_FIRST_ROWS", 200)


def detected(work, content=REGULAR):
    file = written(work, content)
    schema = detect([file], ReadSettings(), work).schema
    [copy] = work.shelf.glob("*.parquet")
    return file, schema, copy


def test_the_first_read_takes_the_copy_and_the_second_gives_the_same():
    with workspace() as work:
        file, schema, copy = detected(work)
        made = copy.stat().st_ino
        first = load_files([file], work, schema)
        assert (work.scratch.parent / "target.parquet").stat().st_ino == made
        assert first == load_files([file], work, schema)
        assert len(first.rows) == MANY


def test_a_copy_serves_no_other_file_schema_or_settings():
    with workspace() as work:
        file, schema, copy = detected(work)
        assert load_files([file], work, columns(n="string")).rows[0] == ("1",)
        assert len(load_files([file], work, schema, ReadSettings(skip_footer=1)).rows) == MANY - 1
        written(work, REGULAR + "7,2.5,2024-01-31,10\n")
        assert load_files([file], work, schema).values[-1] == 7
        assert copy.exists()


@pytest.mark.parametrize(
    "last",
    [
        "2.6,2.5,2024-01-31,007",
        "NA, 2.5 ,31 Jan 2024,10",
        "99999999999999999999,0.12345678901234567890,2024-02-30,1e3",
        "1,2.5,2024-01-31 12:00:00",
    ],
)
def test_a_late_value_counts_as_in_a_small_file(last, monkeypatch):
    large = load(REGULAR + last)
    monkeypatch.setattr(shelf, "LARGE_BYTES", 10**9)
    assert large == load(REGULAR + last)


def test_a_doubt_is_raised_in_a_large_file_too():
    assert load("n,day\n" + "1,01/02/2024\n" * MANY).warns("day", "date_order")


def test_what_nobody_took_is_swept_away():
    with workspace() as work:
        *_, copy = detected(work)
        shelf.sweep(work.shelf)
        os.utime(copy, (0, 0))
        shelf.sweep(work.shelf)
        assert not copy.exists()


@pytest.mark.parametrize("name", ["n", "File_Row_Number"])
def test_a_file_has_the_digests_of_its_rows(name):
    with workspace() as work:
        path, schema = work.scratch / "rows", columns(**{name: "integer"})
        rows = f"SELECT range * 7 AS {name} FROM range(9000)"
        work.cursor.execute(f"COPY ({rows}) TO '{path}' (FORMAT parquet, ROW_GROUP_SIZE 2048)")
        stored = measure_file(work.cursor, f"SELECT * FROM read_parquet('{path}')", schema)
        assert stored == measure(work.cursor, rows, schema)
