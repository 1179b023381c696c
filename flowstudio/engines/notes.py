"""What a recipe has to say about the data that it reads."""

from collections.abc import Iterable, Iterator
from typing import Literal

from duckdb import DuckDBPyConnection

from flowstudio.core.values import Value
from flowstudio.engines.errors import reporting_data_errors
from flowstudio.recipes.base import Note, Rows


class Finding(Value):
    field: str
    level: Literal["info", "warning"]
    message: str


def ask(cursor: DuckDBPyConnection, query: str) -> Rows:
    with reporting_data_errors():
        return cursor.execute(query).fetchall()


def findings(cursor: DuckDBPyConnection, notes: Iterable[Note]) -> Iterator[Finding]:
    for note in notes:
        if text := note.say(ask(cursor, note.query)):
            yield Finding(field=note.field, level=note.level, message=text)
