"""Applying models in batches.

Only the predictions pass through Python. They are joined to the input's rows by position, so
every value and type of those stays exactly as it is.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection

from flowstudio.core.errors import DataError
from flowstudio.core.quoting import quote_text
from flowstudio.core.schema import Column
from flowstudio.engines.control import Control
from flowstudio.engines.errors import reporting_data_errors
from flowstudio.engines.learning.encoding import RARE_CODE, Array, Encoding
from flowstudio.engines.learning.estimators import Predictor, one_thread
from flowstudio.engines.learning.metrics import Tally, beside_baseline, tally_for
from flowstudio.engines.learning.values import TARGET
from flowstudio.recipes.base import Task

BATCH_ROWS = 20_000


@dataclass
class Scoring:
    cursor: DuckDBPyConnection
    control: Control
    scratch: Path
    task: Task
    added: Mapping[str, Column]
    """By the setting that names it: each column to add. Without any, no prediction is kept."""
    measures: bool
    rows: int = 0
    unseen: Counter[str] = field(default_factory=Counter)
    """By feature: the rows with a value that the training rows did not have."""
    rare: Counter[str] = field(default_factory=Counter)
    """The same, where such a value cannot be told from one that was rare."""
    unlearnt: int = 0
    """The measured rows whose class the model cannot predict."""
    _files: list[Path] = field(default_factory=list)
    _tallies: tuple[Tally, Tally] = field(init=False)

    def __post_init__(self) -> None:
        self._tallies = (tally_for(self.task), tally_for(self.task))

    @property
    def measured(self) -> int:
        return self._tallies[0].rows

    def add(self, predictor: Predictor, values: str) -> None:
        """The next rows, as a query for what the model takes."""
        path, encoding = self.scratch / f"{len(self._files)}.parquet", predictor.encoding
        none = self._columns(encoding, encoding.baseline(0))
        self._files.append(path)
        with one_thread(), closing(pq.ParquetWriter(path, none.schema)) as writer:
            for rows in self._batches(values):
                predicted = predictor.predict(matrix := encoding.matrix(rows))
                self._count(encoding, matrix)
                if self.added:
                    writer.write_table(self._columns(encoding, predicted))
                if self.measures:
                    self._measure(encoding, rows, predicted)

    def scored(self, query: str) -> str:
        """`query` gives all rows that were added, in that order."""
        if not self._files:
            return f"SELECT *{', NULL' * len(self.added)} FROM ({query})"
        listed = ", ".join(quote_text(str(each)) for each in self._files)
        predictions = f"read_parquet([{listed}], hive_partitioning = false)"
        columns = ", ".join(f"predicted.{key}" for key in self.added)
        return (
            f"SELECT given.*, {columns} FROM ({query}) AS given "
            f"POSITIONAL JOIN {predictions} AS predicted"
        )

    def metrics(self) -> str:
        def number(value: float | None) -> str:
            return "NULL" if value is None else f"'{value!r}'::DOUBLE"

        rows = (
            f"('{each.metric}', {number(each.value)}, {number(each.baseline)}, {self.measured})"
            for each in beside_baseline(self.task, *self._tallies)
        )
        return f"SELECT * FROM (VALUES {', '.join(rows)})"

    def _batches(self, query: str) -> Iterator[pa.Table]:
        try:
            with reporting_data_errors():
                for batch in self.cursor.sql(query).to_arrow_reader(BATCH_ROWS):
                    self.control.check()
                    if len(batch):
                        yield pa.Table.from_batches([batch])
        except (OSError, pa.ArrowException) as error:  # So DuckDB's arrive between two batches.
            self.control.check()
            raise DataError(str(error)) from None

    def _count(self, encoding: Encoding, matrix: Array) -> None:
        self.rows += len(matrix)
        for feature, span in zip(encoding.features, encoding.spans, strict=True):
            if feature.treatment == "category":
                counter = self.unseen if feature.complete else self.rare
                counter += {feature.column.name: int((matrix[:, span] == RARE_CODE).sum())}

    def _measure(self, encoding: Encoding, rows: pa.Table, predicted: Array) -> None:
        known = np.asarray(rows[TARGET].is_valid())
        if known.any():
            labels, truth = encoding.truth(rows.select([TARGET]).filter(known))
            if labels:
                self.unlearnt += int((truth >= len(encoding.classes)).sum())
            self._tallies[0].add(labels, truth, predicted[known])
            self._tallies[1].add(labels, truth, encoding.baseline(len(truth)))

    def _columns(self, encoding: Encoding, predicted: Array) -> pa.Table:
        if encoding.task == "regression":
            return pa.table({"prediction_column": predicted})
        labels, (rows, classes) = pa.array(encoding.classes, pa.string()), predicted.shape
        columns = {
            "prediction_column": labels.take(predicted.argmax(axis=1)),
            "probability_column": predicted.max(axis=1),
        }
        if "probabilities_column" in self.added:
            columns["probabilities_column"] = pa.MapArray.from_arrays(
                np.arange(rows + 1, dtype=np.int32) * classes,
                labels.take(np.tile(np.arange(classes), rows)),
                pa.array(predicted.ravel()),
            )
        return pa.table(columns)
