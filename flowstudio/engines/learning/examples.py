"""The rows that a model learns from and is tested on: read, counted and split."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from flowstudio.core.errors import DataError
from flowstudio.core.schema import Column, Schema
from flowstudio.engines.errors import reporting_data_errors
from flowstudio.engines.learning.reports import TrainingRows
from flowstudio.engines.learning.values import TARGET, feature_sql, part_names, target_sql
from flowstudio.recipes.train import Lesson

LEAST_ROWS = 10
MOST_CLASSES = 100
_LONGEST_LABEL = 1000


class RowSet(NamedTuple):
    whole: str
    sampled: str
    """The same query, after the recipe's sample."""
    columns: Schema


@dataclass(frozen=True)
class Examples:
    train: pa.Table
    test: pa.Table
    rows: TrainingRows
    warnings: list[str]


def gather(cursor: DuckDBPyConnection, lesson: Lesson, sets: Sequence[RowSet]) -> Examples:
    """With one set, the test set is split from it. Raises `DataError` if none can be learnt."""
    counts, warnings, tables = Counter[str](), [], []
    for each, name in zip(
        sets, ("training set" if sets[1:] else "input", "test set"), strict=False
    ):
        table, usable = _read(cursor, lesson, each, counts)
        tables.append(table)
        if usable > len(table):
            warnings.append(
                f"The {name} has {usable:,} usable rows. A random {len(table):,} of them are "
                "used. Raise the limit on rows (max_rows) to use more."
            )
    _check_enough(lesson, tables[0], counts)
    train, test = tables if tables[1:] else _split(lesson, tables[0])
    if not len(test):
        said = "The test set has no usable rows."
        raise DataError(said if sets[1:] else "No row can be held out: each class has only one.")
    rows = TrainingRows(**counts, train=len(train), test=len(test))
    return Examples(train, test, rows, warnings)


def class_counts(target: Column, rows: pa.Table) -> dict[str, int]:
    """In the order of their values."""
    counts = Counter(rows[TARGET].to_pylist())
    labels = sorted(sorted(counts), key=float) if target.parsed_type.numeric else sorted(counts)
    return {label: counts[label] for label in labels}


def check_classes(target: Column, labels: Sequence[str]) -> None:
    if len(labels) > MOST_CLASSES:
        advice = "Choose regression" if target.parsed_type.numeric else "Choose another target"
        raise DataError(
            f'"{target.name}" has {len(labels):,} different values, and a model can tell at most '
            f"{MOST_CLASSES} classes apart. {advice}, or merge values first.",
            field="settings.target",
        )
    if max(map(len, labels)) > _LONGEST_LABEL:
        raise DataError(
            f'A value of "{target.name}" has more than {_LONGEST_LABEL:,} characters, which is '
            "too long for the name of a class.",
            field="settings.target",
        )


def _read(
    cursor: DuckDBPyConnection, lesson: Lesson, rows: RowSet, counts: Counter[str]
) -> tuple[pa.Table, int]:
    """At most `max_rows` of the usable rows, in their order, and how many there are."""
    given = {each.name: each for each in rows.columns}
    values = [target_sql(given[lesson.target.name], lesson.target, lesson.task)]
    needed = [TARGET]
    for position, (column, treatment) in enumerate(lesson.features):
        values.append(feature_sql(position, given[column.name], column, treatment))
        needed += part_names(position, treatment)[:1] if lesson.drops_rows else ()
    query = f"SELECT {', '.join(values)} FROM ({rows.sampled})"
    complete = " AND ".join(f"{name} IS NOT NULL" for name in needed)
    with reporting_data_errors():
        [[read]] = cursor.execute(f"SELECT count(*) FROM ({rows.whole})").fetchall()
        [[sampled, labelled, usable]] = cursor.execute(
            f"SELECT count(*), count({TARGET}), count(*) FILTER ({complete}) FROM ({query})"
        ).fetchall()
        query = f"SELECT * FROM ({query}) WHERE {complete}"
        if usable > lesson.max_rows:
            numbered = f"SELECT *, row_number() OVER () AS place FROM ({query})"
            order = f"md5_number(concat('{lesson.seed}/', place))"
            drawn = f"SELECT * FROM ({numbered}) ORDER BY {order} LIMIT {lesson.max_rows}"
            query = f"SELECT * EXCLUDE (place) FROM ({drawn}) ORDER BY place"
        table = cursor.sql(query).to_arrow_table()
    counts.update(
        read=read,
        sampled_out=read - sampled + usable - len(table),
        without_target=sampled - labelled,
        incomplete=labelled - usable,
    )
    return table, usable


def _check_enough(lesson: Lesson, rows: pa.Table, counts: Counter[str]) -> None:
    name = lesson.target.name
    if len(rows) < LEAST_ROWS:
        reasons = {
            "sampled_out": "Outside the sample",
            "without_target": f'Without a value of "{name}"',
            "incomplete": "Dropped for a missing feature",
        }
        lost = "".join(f" {said}: {counts[key]:,}." for key, said in reasons.items() if counts[key])
        raise DataError(f"Training needs at least {LEAST_ROWS} rows, and has {len(rows)}.{lost}")
    values = rows[TARGET].unique().to_pylist()
    if len(values) == 1:
        raise DataError(
            f'"{name}" is {values[0]} in every row, so there is nothing to learn. '
            "Choose another target, or add rows with other values.",
            field="settings.target",
        )
    if lesson.task == "classification":
        check_classes(lesson.target, values)


def _split(lesson: Lesson, rows: pa.Table) -> list[pa.Table]:
    # Unlike numpy's newer generators, this one gives the same numbers in every release.
    order = np.random.RandomState(lesson.seed).permutation(len(rows))
    groups = [order]
    if lesson.task == "classification":
        classes = rows[TARGET].combine_chunks().dictionary_encode().indices.to_numpy()[order]
        groups = [order[classes == each] for each in np.unique(classes)]
    held = np.zeros(len(rows), bool)
    for group in groups:
        share = max(int((2 * lesson.test_ratio * len(group) + 1) // 2), 1)
        held[group[: min(share, len(group) - 1)]] = True
    return [rows.filter(~held), rows.filter(held)]
