"""What the training rows show before any fitting: which features are of use, and doubts."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
import pyarrow as pa

from flowstudio.core.errors import DataError
from flowstudio.engines.learning.encoding import feature_of, numbers_of
from flowstudio.engines.learning.examples import Examples, class_counts
from flowstudio.engines.learning.reports import (
    ClassCount,
    FeatureReport,
    TrainingOutline,
    UnusedColumn,
)
from flowstudio.engines.learning.values import TARGET, part_names
from flowstudio.recipes.train import Lesson

_ROWS_TO_JUDGE = 20
"""Fewer rows may all differ by chance."""
_FEW_TEST_ROWS = 20
_FEW_VALUES = 10


def outline_of(
    lesson: Lesson, examples: Examples, test_set: Literal["split", "dataset", "partitions"]
) -> TrainingOutline:
    """Raises `DataError` if no feature is of use."""
    rows, features = examples.train, []
    unused = [
        UnusedColumn(name=each.name, reason=f"It is of type {each.type}, which a model cannot use.")
        for each in lesson.unusable
    ]
    warnings = [*examples.warnings, *_about_target(lesson, examples)]
    for position, (column, treatment) in enumerate(lesson.features):
        name = part_names(position, treatment)[0]
        found = _profile(lesson, rows, position, name)
        if isinstance(found, str):
            unused.append(UnusedColumn(name=column.name, reason=found))
            continue
        features.append(found)
        if column.type == "integer" and treatment == "number" and _counts_up(rows, name):
            warnings.append(
                f'"{column.name}" looks like an id: it is another whole number in every row. '
                "Unless its size means something, leave it out."
            )
    left_out = [f'"{each.name}" is left out. {each.reason}' for each in unused]
    if not features:
        raise DataError(
            f"No feature is of use. {' '.join(left_out[:5])}", field="settings.features"
        )
    classes = class_counts(lesson.target, rows) if lesson.task == "classification" else {}
    return TrainingOutline(
        task=lesson.task,
        target=lesson.target,
        metric=lesson.metric,
        test_set=test_set,
        rows=examples.rows,
        classes=[ClassCount(label=label, rows=count) for label, count in classes.items()],
        features=features,
        unused=unused,
        warnings=[*warnings, *left_out],
    )


def _profile(lesson: Lesson, rows: pa.Table, position: int, name: str) -> FeatureReport | str:
    """Or the reason to leave it out."""
    column, treatment = lesson.features[position]
    missing, distinct = rows[name].null_count, len(rows[name].drop_null().unique())
    if not distinct:
        return f"It has no {'value' if treatment == 'category' else treatment} in any training row."
    if distinct == 1 and not missing:
        return "It is the same in every training row."
    report = FeatureReport(column=column, treatment=treatment, missing=missing)
    if treatment != "category":
        return report
    kept, present = len(feature_of(lesson, rows, position).categories), len(rows) - missing
    if present >= _ROWS_TO_JUDGE and distinct > 0.9 * present:
        return "It looks like an id or free text: nearly every row has another value."
    if not kept and not missing:
        return f"None of its values is in {lesson.min_category_rows:,} or more training rows."
    return report.but(categories=distinct, rare_categories=distinct - kept)


def _counts_up(rows: pa.Table, name: str) -> bool:
    numbers = numbers_of(rows, name)
    if len(numbers) < _ROWS_TO_JUDGE or rows[name].null_count:
        return False
    dense = np.ptp(numbers) < 2 * len(numbers) and len(np.unique(numbers)) == len(numbers)
    return bool(dense or (np.diff(numbers) > 0).all())


def _about_target(lesson: Lesson, examples: Examples) -> Iterator[str]:
    name, rows = lesson.target.name, examples.rows
    if rows.without_target:
        yield f'Rows left out since they have no value of "{name}": {rows.without_target:,}.'
    if rows.incomplete:
        yield f"Rows left out since they lack a feature's value: {rows.incomplete:,}."
    if rows.test < _FEW_TEST_ROWS:
        yield f"The metrics are rough, since few rows are held out: {rows.test}."
    learnt, tested = (
        {*each[TARGET].unique().to_pylist()} for each in (examples.train, examples.test)
    )
    if lesson.task == "regression":
        if lesson.target.type == "integer" and len(learnt) <= _FEW_VALUES < rows.train / 2:
            yield (
                f'"{name}" has only {len(learnt)} different values. If they stand for classes, '
                "choose classification as the task."
            )
        return
    if untested := learnt - tested:
        yield f"Classes that no held-out row has, and that are not tested: {_some(untested)}."
    if unlearnt := tested - learnt:
        yield f"Classes that no training row has, and that are never predicted: {_some(unlearnt)}."


def _some(labels: set[str]) -> str:
    shown = ", ".join(f'"{each[:80]}"' for each in sorted(labels)[:5])
    return f"{shown} and {len(labels) - 5:,} more" if len(labels) > 5 else shown
