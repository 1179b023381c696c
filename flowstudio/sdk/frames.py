"""From what code writes to Arrow tables, without losing anything on the way."""

import numbers
import sys
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

import pyarrow as pa

from flowstudio.core.errors import DataError

ARROW_ERRORS = (pa.ArrowException, OverflowError, TypeError, ValueError)
_MIXABLE = ({"integer", "float"}, {"integer", "decimal"})


def tables_of(data: object) -> Iterator[pa.Table]:
    if (table := _table(data)) is not None:
        yield table
        return
    if isinstance(data, str | bytes | Mapping) or not isinstance(data, Iterable):
        raise _no_table(data)
    if isinstance(data, pa.RecordBatchReader):
        yield data.schema.empty_table()
    for part in data:
        if (table := _table(part)) is None:
            raise _no_table(part)
        yield table


def _no_table(data: object) -> DataError:
    return DataError(
        "write takes a pandas or polars frame, an Arrow table, or an iterator of them. "
        f"It got {'None' if data is None else f'a {type(data).__name__}'}."
    )


def _table(data: Any) -> pa.Table | None:
    pandas, polars = sys.modules.get("pandas"), sys.modules.get("polars")
    if isinstance(data, pa.Table | pa.RecordBatch):
        return pa.table(data)
    if pandas and isinstance(data, pandas.Series):
        if data.name is None:
            raise DataError('This Series has no name for its column. Use .to_frame("NAME").')
        return _from_pandas(data.to_frame())
    if pandas and isinstance(data, pandas.DataFrame):
        return _from_pandas(data)
    if polars and isinstance(data, polars.LazyFrame):
        data = data.collect()
    if polars and isinstance(data, polars.DataFrame):
        for name, kind in data.schema.items():
            if kind in (polars.Object, polars.Int128):
                raise DataError(f'The column "{name}" is of type {kind}, which cannot be stored.')
        return data.to_arrow()
    return None


def _from_pandas(frame: Any) -> pa.Table:
    if frame.columns.nlevels > 1:
        raise DataError(
            "The frame's columns have several levels. Give each one name, such as with "
            'frame.columns = ["_".join(map(str, each)) for each in frame.columns].'
        )
    columns = [*_index_columns(frame), *((str(name), each) for name, each in frame.items())]
    return pa.Table.from_arrays(
        [_array(name, values) for name, values in columns], names=[name for name, _ in columns]
    )


def _index_columns(frame: Any) -> Iterator[tuple[str, Any]]:
    """Row numbers, such as filtering and sorting leave, are the only index that is no data."""
    index = frame.index
    for level, name in enumerate(index.names):
        values = index.get_level_values(level).to_series().reset_index(drop=True)
        if name is None:
            # Beside named levels, `groupby().apply()` keeps the row numbers as the last one.
            numbering = index.nlevels == 1 or any(each is not None for each in index.names)
            if len(index) and not (numbering and values.dtype.kind in "iu"):
                raise DataError(
                    f"The frame's index holds values, such as {values[0]!r}, and has no name. Keep "
                    'it with .rename_axis("NAME"), or drop it with .reset_index(drop=True).'
                )
        elif name not in frame.columns or not values.equals(frame[name].reset_index(drop=True)):
            yield str(name), values


def _array(name: str, values: Any) -> pa.Array:
    objects = values.dtype == object
    # Arrow goes by the first value, and would cut the time off a datetime that follows a date.
    kinds = {_kind(each) for each in values.dropna()} if objects else set()
    if len(kinds) > 1 and kinds not in _MIXABLE:
        raise DataError(
            f'The column "{name}" mixes {" and ".join(sorted(kinds))} values. '
            "Convert them to one type, such as with .astype(str)."
        )
    if kinds == {"zoned time"}:
        raise DataError(f'The column "{name}" holds times with a zone, which cannot be stored.')
    try:
        array = pa.array(values, from_pandas=True)
        if objects and pa.types.is_decimal(array.type) and array.type.precision < 38:
            # So that the type does not depend on how large this run's values are.
            return array.cast(pa.decimal128(38, array.type.scale))
    except OverflowError:
        raise DataError(f'The column "{name}" holds an integer beyond 64 bits.') from None
    except ARROW_ERRORS as error:
        raise DataError(f'The column "{name}" cannot be stored: {str(error)[:300]}') from None
    return array


def _kind(value: object) -> str:
    match value:
        case str():
            return "text"
        case bool():
            return "bool"
        case numbers.Integral():
            return "integer"
        case Decimal():
            return "decimal"
        case numbers.Real():
            return "float"
        case datetime():
            return "zoned datetime" if value.tzinfo else "datetime"
        case date():
            return "date"
        case time():
            return "zoned time" if value.tzinfo else "time"
    return "list" if (name := type(value).__name__) in ("tuple", "ndarray") else name
