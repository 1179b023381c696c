"""Running one query on DuckDB and on Spark, from the same files and into the same store."""

import math
from contextlib import contextmanager
from uuid import uuid4

from flowstudio.engines.connections import Sandbox, open_cursor
from flowstudio.engines.control import Control
from flowstudio.engines.folding import over
from flowstudio.engines.queries import bind, text_rows, typed, write_parquet
from flowstudio.engines.spark.running import Spark
from flowstudio.jobs.on_spark import Translator
from flowstudio.storage.store import Store

MASTER = "local[2]"


class Comparison:
    def __init__(self, folder):
        self.store = Store(folder)
        self.sandbox = Sandbox(self.store.versions, folder.parent / "spill", "256MiB")
        self._sessions = {}

    def close(self):
        for each in self._sessions.values():
            each.close()

    def stored(self, *queries, zone="UTC"):
        """A scan of their rows, with a file for each."""
        files = [self.store.new_version_file("t") for _ in queries]
        with open_cursor(self.sandbox, zone) as cursor:
            for query, file in zip(queries, files, strict=True):
                write_parquet(cursor, query, self.store.versions / file)
        return self.store.scan(files)

    @contextmanager
    def _bound(self, query, tables, zone):
        with open_cursor(self.sandbox, zone) as cursor:
            schema = bind(cursor, whole := over(query, tables))
            yield cursor, typed(whole, schema), schema

    def translation(self, query, tables, zone="UTC"):
        with self._bound(query, tables, zone) as (cursor, query, _):
            return Translator(self.store, cursor).of(query)

    def on_duckdb(self, query, tables, zone="UTC"):
        with self._bound(query, tables, zone) as (cursor, query, schema):
            return _rows(cursor, query, schema)

    def on_spark(self, query, tables, zone="UTC"):
        translation = self.translation(query, tables, zone)
        if zone not in self._sessions:
            self._sessions[zone] = Spark(MASTER, zone, self.sandbox.spill, Control())
        with self._bound(query, tables, zone) as (cursor, _, schema):
            folder = self.store.versions / uuid4().hex
            paths = self._sessions[zone].write(translation, [c.name for c in schema], folder)
            scan = self.store.scan([f"{folder.name}/{each.name}" for each in paths])
            assert bind(cursor, scan) == schema
            return _rows(cursor, scan, schema)


class Float:
    """Equal to the last digit, but for the sign of NaN. `near` allows for the order of a sum."""

    def __init__(self, text):
        self.text = text.replace("-nan", "nan")

    def __repr__(self):
        return self.text

    def __eq__(self, other):
        return isinstance(other, Float) and self.text == other.text


def near(a, b):
    if isinstance(a, list):
        return len(a) == len(b) and all(map(near, a, b))
    both = isinstance(a, Float) and isinstance(b, Float)
    return a == b or (both and math.isclose(float(a.text), float(b.text), rel_tol=1e-14))


def _rows(cursor, query, schema):
    return [
        [
            Float(cell) if cell and c.type == "float" else cell
            for cell, c in zip(row, schema, strict=True)
        ]
        for row in text_rows(cursor, query, 1_000_000)
    ]


def in_any_order(rows):
    return sorted(rows, key=repr)
