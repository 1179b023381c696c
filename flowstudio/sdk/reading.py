"""Handing a dataset's rows to Python, as Arrow, pandas or polars."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

import duckdb
import pyarrow as pa

from flowstudio.core.errors import Refused
from flowstudio.core.quoting import quote_text
from flowstudio.engines.errors import reporting_data_errors

Library = Literal["pandas", "arrow", "polars"]


class Readable:
    """Rows come in the dataset's order."""

    name: str

    def _query(self) -> tuple[str, str]:
        """With the time zone to run it in."""
        raise NotImplementedError

    def _warn(self, text: str) -> None:
        raise NotImplementedError

    def to_arrow(self) -> pa.Table:
        with self._result() as result:
            return result.to_arrow_table()

    def to_pandas(self) -> Any:
        """Integers are `Int64` and decimals stay decimals, so that no value is rounded."""
        return self._as_pandas(self.to_arrow())

    def to_polars(self) -> Any:
        return _as_polars(self.to_arrow())

    def batches(self, rows: int = 100_000, format: Library = "pandas") -> Iterator[Any]:
        """At most `rows` at a time. Without rows there is one empty batch, with the columns."""
        converters: dict[str, Callable[[pa.Table], Any]] = {
            "pandas": self._as_pandas,
            "arrow": lambda table: table,
            "polars": _as_polars,
        }
        if format not in converters:
            raise Refused(f"The format is one of {', '.join(converters)}, not {format!r}.")
        if not isinstance(rows, int) or rows < 1:
            raise Refused(f"The rows of a batch are a whole number from 1 up, not {rows!r}.")
        return map(converters[format], self._tables(rows))

    def count(self) -> int:
        """The number of rows."""
        with self._result() as result:
            return len(result)

    def _tables(self, rows: int) -> Iterator[pa.Table]:
        with self._result() as result:
            reader: pa.RecordBatchReader = result.to_arrow_reader(rows)
            batch = None
            for batch in reader:
                yield pa.Table.from_batches([batch])
            if batch is None:
                yield reader.schema.empty_table()

    @contextmanager
    def _result(self) -> Iterator[duckdb.DuckDBPyRelation]:
        query, timezone = self._query()
        with tempfile.TemporaryDirectory() as spill, duckdb.connect() as database:
            database.execute(
                f"SET TimeZone = {quote_text(timezone)}; SET temp_directory = {quote_text(spill)}; "
                "SET enable_progress_bar = false; SET python_enable_replacements = false; "
                "SET enable_external_file_cache = false; SET arrow_large_buffer_size = true; "
                "SET autoinstall_known_extensions = false"
            )
            with reporting_data_errors():
                yield database.sql(query)

    def _as_pandas(self, table: pa.Table) -> Any:
        import pandas as pd
        import pyarrow.compute as pc

        for name, column in zip(table.column_names, table.columns, strict=True):
            if pa.types.is_floating(column.type) and pc.any(pc.is_nan(column)).as_py():
                self._warn(
                    f"The column {name} of {self.name} holds NaN, which pandas does not tell from "
                    "null and writes as null. Arrow and polars keep them apart."
                )

        def dtype(kind: pa.DataType) -> Any:
            if kind in (pa.float64(), pa.string(), pa.large_string()) or pa.types.is_timestamp(
                kind
            ):
                return None
            masked = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}
            return masked.get(kind) or pd.ArrowDtype(kind)

        return table.to_pandas(types_mapper=dtype)


def _as_polars(table: pa.Table) -> Any:
    try:
        import polars
    except ModuleNotFoundError:
        raise Refused(
            "polars is not installed beside Flow Studio. Install it: pip install polars"
        ) from None
    return polars.from_arrow(table)
