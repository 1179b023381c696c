"""Fitting a dataset's data checks to its schema, and running them on some of its rows."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from flowstudio.core.data_checks import DataCheck, PresentInCheck
from flowstudio.core.errors import Broken, DataError, Unknown, UserError
from flowstudio.core.flow import Flow
from flowstudio.core.names import Scalar
from flowstudio.core.nodes import Item
from flowstudio.core.partitions import WHOLE, ids
from flowstudio.core.partitions.periods import EXAMPLES
from flowstudio.core.variables import PARTITION, StandIn
from flowstudio.engines.connections import Sandbox
from flowstudio.engines.errors import reporting_data_errors
from flowstudio.engines.inference import binder
from flowstudio.recipes.base import Context, Table
from flowstudio.recipes.data_checks import CHECKED, OTHER, Test, as_test

SAMPLE_ROWS = 100
_CELL_LENGTH = 500
_SAMPLE_LENGTH = 200_000

Cells = list[list[str | None]]


class Measured(NamedTuple):
    number: int
    sample: Cells


def fitted(
    sandbox: Sandbox, flow: Flow, item: Item, check: DataCheck, partition: str = WHOLE
) -> Test | Broken:
    """Without a partition, samples stand in for its values."""
    items = [item]
    if isinstance(check, PresentInCheck):
        items.append(item if check.dataset == item.id else flow.items[check.dataset])
    for each in items:
        if each.columns is None:
            return Unknown(f"{each.name} has no schema yet. Build it first.")
    target: dict[str, Scalar] = {
        each.name: EXAMPLES[each.period] if each.period else StandIn("0")
        for each in item.dimensions
    }
    target |= ids.values_of(partition, [*target])
    variables = flow.settings.variables | {PARTITION + k: value for k, value in target.items()}
    tables = tuple(Table(each.name, each.columns or ()) for each in items)
    try:
        return as_test(check, Context(tables, variables, 1, binder(sandbox)))
    except UserError as error:
        return Broken(error.message, field=error.field, line=error.line)


def label_of(position: int, check: DataCheck) -> str:
    return f'"{check.name}"' if check.name else f"{position + 1} ({check.type.replace('_', ' ')})"


def misfits(sandbox: Sandbox, flow: Flow, item: Item) -> Iterator[Broken]:
    """The enabled checks that cannot run on the declared schemas, where those are known."""
    for position, check in enumerate(item.checks):
        found = fitted(sandbox, flow, item, check) if check.enabled else None
        if isinstance(found, Broken) and not isinstance(found, Unknown):
            yield Broken(
                f"Data check {label_of(position, check)} of {item.name} does not fit. "
                f"{found.message}",
                node=item.id,
                field=f"checks.{position}.{found.field}",
                line=found.line,
            )


def measure(
    cursor: DuckDBPyConnection, query: str, tests: Mapping[int, Test], others: Mapping[int, str]
) -> dict[int, Measured | DataError]:
    """By the keys of `tests`. `others` has the query of each one's other dataset.

    Formulas are users' SQL, so `cursor` is one of the project's sandbox.
    """

    def ask(sql: str, key: int = -1) -> Sequence[Sequence[object]]:
        tables = f"{CHECKED} AS NOT MATERIALIZED ({query})"
        tables += f", {OTHER} AS ({others[key]})" if key in others else ""
        with reporting_data_errors():
            return cursor.execute(f"WITH {tables} {sql}").fetchall()

    def totals(keys: Sequence[int]) -> dict[int, object]:
        # The count makes it one row, even if no formula has an aggregate.
        aggregates = ", ".join(str(tests[key].aggregate) for key in keys)
        [(_, *row)] = ask(f"SELECT count(*), {aggregates} FROM {CHECKED}")
        return dict(zip(keys, row, strict=True))

    def sample(key: int, offenders: str) -> Cells:
        cut = f"left(CAST(COLUMNS(*) AS VARCHAR), {_CELL_LENGTH})"
        return _bounded(ask(f"SELECT {cut} FROM ({offenders} LIMIT {SAMPLE_ROWS})", key))

    numbers: dict[int, object] = {}
    if shared := [key for key, each in tests.items() if each.aggregate]:
        with suppress(DataError):  # Then each runs alone, which tells whose error it is.
            numbers = totals(shared)
    found: dict[int, Measured | DataError] = {}
    for key, test in tests.items():
        try:
            if key not in numbers:
                numbers |= {key: ask(test.query, key)[0][0]} if test.query else totals([key])
            number = numbers[key]
            assert isinstance(number, int)
            rows = sample(key, test.offenders) if number and test.offenders else []
            found[key] = Measured(number, rows)
        except DataError as error:
            found[key] = error
    return found


def _bounded(rows: Sequence[Sequence[object]]) -> Cells:
    kept: Cells = []
    length = 0
    for row in rows:
        # PostgreSQL's JSON cannot hold a NUL.
        kept.append([None if each is None else str(each).replace("\0", "\ufffd") for each in row])
        if (length := length + sum(len(each or "") + 4 for each in kept[-1])) > _SAMPLE_LENGTH:
            break
    return kept
