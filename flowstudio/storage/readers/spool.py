"""Handing DuckDB rows that Python parsed, when their width is known only at the end."""

from collections.abc import Sequence
from types import TracebackType
from typing import Self

from flowstudio.storage.readers.base import SourceFile, Workspace
from flowstudio.storage.readers.paths import scratch_file, sql_path
from flowstudio.storage.readers.spellings.spelling import is_missing
from flowstudio.storage.readers.table import cell, error_at

Texts = Sequence[str | bytes | None]

HALF_CHARACTER = (
    r"a text has half of a character, such as \ud83d without the \ude00 after it. "
    "Complete it, or remove it."
)
_BATCH_WEIGHT = 1 << 22
_CELL_WEIGHT = 16
_SAMPLE_ROWS = 100
_EXAMPLES = 32


class Spool:
    """A scratch Parquet file. Each row has its `line`, its `cells`, and their other `forms`."""

    def __init__(self, file: SourceFile, work: Workspace) -> None:
        import pyarrow as pa
        import pyarrow.parquet as pq

        path, texts = scratch_file(work), pa.list_(pa.string())
        self.rows = f"read_parquet({sql_path(path, work)}, hive_partitioning = false)"
        self._file, self._work = file, work
        self._schema = pa.schema({"line": pa.int64(), "cells": texts, "forms": texts})
        self._writer = pq.ParquetWriter(
            path, self._schema, use_dictionary=False, write_statistics=False
        )
        self._batch: list[tuple[int, Texts, Texts | None]] = []
        self._weight = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        with self._writer:
            if not error:
                self._flush()

    def add(self, line: int, cells: Texts, characters: int, forms: Texts | None = None) -> None:
        self._batch.append((line, cells, forms))
        self._weight += characters + _CELL_WEIGHT * (len(cells) + 4)
        if self._weight > _BATCH_WEIGHT:
            self._flush()

    def line_of(self, row: int) -> int:
        query = f"SELECT line FROM {self.rows} LIMIT 1 OFFSET {row - 1}"
        return int(self._work.cursor.execute(query).fetchall()[0][0])

    def _flush(self) -> None:
        import pyarrow as pa

        self._work.check()
        if not self._batch:
            return
        try:
            columns = [*map(list, zip(*self._batch, strict=True))]
            self._writer.write_batch(pa.record_batch(columns, schema=self._schema))
        except UnicodeEncodeError as error:
            line = next(line for line, cells, _ in self._batch if error.object in cells)
            raise error_at(self._file, line, HALF_CHARACTER) from None
        self._batch, self._weight = [], 0


def first_examples(rows: str, width: int, work: Workspace) -> dict[int, list[str]]:
    """For `Table.examples`."""
    if not width:
        return {}
    cells = ", ".join(map(cell, range(width)))
    first = work.cursor.execute(f"SELECT {cells} FROM {rows} LIMIT {_SAMPLE_ROWS}").fetchall()
    return {
        column: [text for text in dict.fromkeys(texts) if text and not is_missing(text)][:_EXAMPLES]
        for column, texts in enumerate(zip(*first, strict=True))
    }
