"""A page of a dataset's rows in the order of a column. Ties keep the dataset's order."""

from duckdb import DuckDBPyConnection

from flowstudio.core.errors import Refused
from flowstudio.core.quoting import quote_name
from flowstudio.core.schema import Schema, bare_column
from flowstudio.engines.queries import text_rows
from flowstudio.projects.reading import Reading
from flowstudio.storage.store import conform

_PLACE_NAMES = ("file_index", "file_row_number")
"""What DuckDB tells of each row of a Parquet file, unless the file has columns of these names."""
_PLACE = ", ".join(_PLACE_NAMES)


def _order(schema: Schema, column: str, descending: bool) -> str:
    if column not in (each.name for each in schema):
        raise Refused(f'There is no column "{column}" to sort by.', field="sort")
    return f"{quote_name(column)} {'DESC' if descending else 'ASC'}"


def sorted_by(query: str, schema: Schema, column: str | None, descending: bool) -> str:
    if column is None:
        return query
    order = _order(schema, column, descending)
    return f"SELECT * FROM ({query}) ORDER BY {order}, row_number() OVER ()"


def with_places(name: str, reading: Reading) -> str | None:
    """Its query with each row's place in the files, if one scan gives the rows."""
    if reading.scan is None:
        return None
    scan, stored = reading.scan
    columns = (*stored, *reading.schema)
    if any(text.casefold() in _PLACE_NAMES for c in columns for text in (c.name, c.identity)):
        return None
    places = [bare_column(each, "integer") for each in _PLACE_NAMES]
    scan = scan.replace("SELECT *", f"SELECT *, {_PLACE}", 1)
    return conform(name, scan, (*stored, *places), (*reading.schema, *places))[0]


def sorted_page(
    cursor: DuckDBPyConnection,
    placed: str,
    schema: Schema,
    test: str | None,
    column: str,
    descending: bool,
    span: slice,
) -> list[list[str | None]]:
    """Sorts one column, on all cores, and reads the others only around the page's rows."""
    order, size = f"{_order(schema, column, descending)}, {_PLACE}", span.stop - span.start
    matching = f"SELECT * FROM ({placed}) WHERE {test or 'true'}"
    places = cursor.execute(
        f"SELECT {_PLACE} FROM ({matching}) ORDER BY {order} LIMIT {size:d} OFFSET {span.start:d}"
    ).fetchall()
    if not places:
        return []
    files, lines = (", ".join(map(str, {*each})) for each in zip(*places, strict=True))
    # The two lists reach the scan, which the pairs alone would not.
    wanted = f"file_index IN ({files}) AND file_row_number IN ({lines})"
    pairs = f"({_PLACE}) IN ({', '.join(map(str, places))})"
    page = f"SELECT * EXCLUDE ({_PLACE}) FROM ({placed}) WHERE {wanted} AND {pairs}"
    return text_rows(cursor, f"{page} ORDER BY {order}", size)
