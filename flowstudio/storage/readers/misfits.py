"""Finding the value that stopped a read, and saying what to do about it."""

from collections.abc import Mapping, Sequence

from flowstudio.core.errors import DataError
from flowstudio.core.quoting import quote_text
from flowstudio.core.remedies import Remedy
from flowstudio.core.schema import Column
from flowstudio.storage.readers.base import Workspace
from flowstudio.storage.readers.doubts import Doubt
from flowstudio.storage.readers.table import Conversion, Table, cell, shown
from flowstudio.storage.readers.warnings import questions


def first_misfit(
    table: Table,
    columns: Mapping[int, Column],
    options: Mapping[int, Sequence[Conversion]],
    work: Workspace,
) -> DataError:
    """Of several ways to read a column, the one that gets furthest is taken to be meant."""
    tests = [(position, each.misfit) for position, some in options.items() for each in some]
    furthest: dict[int, tuple[int, str]] = {}
    for (position, _), found in zip(tests, _first_rows(table, tests, work), strict=True):
        if found:
            furthest[position] = max(found, furthest.get(position, found))
    if not furthest:
        return DataError(f"{table.file.name} changed while it was being read. Try again.")
    position = min(furthest, key=lambda each: (furthest[each][0], each))
    row, value = furthest[position]
    column = columns[position]
    return table.error(
        row,
        position,
        f"{shown(value)} in the column {shown(column.name)} does not fit its type, {column.type}. "
        "Correct the value, change the column's type, or detect the schema again.",
    )


def unclear_value(
    table: Table, position: int, column: Column, value: str, doubt: str, work: Workspace
) -> DataError:
    [found] = _first_rows(table, [(position, f"{cell(position)} = {quote_text(value)}")], work)
    problem = f"in the column {shown(column.name)}, {doubt}."
    error = table.error(found[0] if found else 1, position, problem)
    if isinstance(doubt, Doubt):
        error.remedy = Remedy(question=questions([doubt])[0])
    return error


def _first_rows(
    table: Table, tests: Sequence[tuple[int, str]], work: Workspace
) -> list[tuple[int, str] | None]:
    """For each condition, the first row that meets it, and that row's value in the column."""
    firsts = ", ".join(
        f"min(CASE WHEN {test} THEN (rownum, CAST({cell(position)} AS VARCHAR)) END)"
        for position, test in tests
    )
    work.check()
    query = f"SELECT {firsts} FROM (SELECT row_number() OVER () AS rownum, * FROM {table.rows})"
    return list(work.cursor.execute(query).fetchall()[0])
