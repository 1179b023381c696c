"""Writing small files, and reading them as a source would."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from flowstudio.core.errors import DataError
from flowstudio.core.schema import Column
from flowstudio.core.sources import ReadSettings
from flowstudio.storage.readers import Detection, SourceFile, Workspace, detect, read

# Longer than any sample, so that what follows it is seen only by a scan of the whole file.
MANY = 500


@dataclass
class Result:
    detection: Detection | None
    rows: list[tuple]
    warnings: tuple[str, ...]

    @property
    def names(self):
        return [column.name for column in self.detection.schema]

    @property
    def types(self):
        return [column.type for column in self.detection.schema]

    @property
    def values(self):
        return [row[0] for row in self.rows]

    def warns(self, *words):
        """Whether one warning has all the words, in detection as in reading."""
        sets = [self.warnings, *([self.detection.warnings] if self.detection else [])]
        return all(any(all(word in each for word in words) for each in some) for some in sets)


@cache
def _connection():
    return duckdb.connect()


@contextmanager
def workspace(check: Callable[[], None] = lambda: None) -> Iterator[Workspace]:
    with TemporaryDirectory() as folder, _connection().cursor() as cursor:
        cursor.execute("SET TimeZone = 'Europe/Berlin'")
        scratch = Path(folder, "scratch")
        scratch.mkdir()
        yield Workspace(cursor, scratch, check, Path(folder, "shelf"))


def written(work, content, name="1.csv") -> SourceFile:
    """Like an upload, it has no extension on disk."""
    path = work.scratch.parent / name.replace(".", "-")
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return SourceFile(path, name)


def columns(**types):
    return tuple(Column(name=name, type=type_) for name, type_ in types.items())


def parquet(values, type_=None, **options) -> bytes:
    table = values if isinstance(values, pa.Table) else pa.table({"a": pa.array(values, type_)})
    output = io.BytesIO()
    pq.write_table(table, output, **options)
    return output.getvalue()


def one_column(*values) -> str:
    return "a\n" + "".join(f'"{value}"\n' for value in values)


def load(*contents, schema=None, name=None, **settings) -> Result:
    """Read files named 1.csv, 2.csv and so on, under `schema` or else the detected one."""
    with workspace() as work:
        files = [written(work, each, name or f"{n}.csv") for n, each in enumerate(contents, 1)]
        return load_files(files, work, schema, ReadSettings(**settings))


def load_files(files, work, schema=None, settings=None) -> Result:
    settings = settings or ReadSettings()
    detection = None if schema else detect(files, settings, work)
    schema = schema or detection.schema
    target = work.scratch.parent / "target.parquet"
    warnings = read(files, settings, schema, target, work)
    stored = work.cursor.execute("FROM read_parquet(?) LIMIT 0", [str(target)]).description
    assert [(name, type_) for name, type_, *_ in stored] == [
        (column.name, work.cursor.sqltype(column.parsed_type.sql())) for column in schema
    ]
    rows = zip(*(column.to_pylist() for column in pq.read_table(target).columns), strict=True)
    return Result(detection, list(rows), warnings)


def refusal(*contents, **options) -> str:
    with pytest.raises(DataError) as caught:
        load(*contents, **options)
    return caught.value.message
