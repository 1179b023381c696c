"""From rows to a matrix of numbers, by what the training rows showed."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from flowstudio.core.schema import Column
from flowstudio.core.values import Value
from flowstudio.engines.learning.examples import check_classes, class_counts
from flowstudio.engines.learning.values import TARGET, part_names
from flowstudio.recipes.base import Task
from flowstudio.recipes.train import Lesson, Treatment

Array = NDArray[Any]
NULL_CODE, RARE_CODE = 0, 1
_FARTHEST = 1e6


class NumberScale(Value):
    median: float
    mean: float
    spread: float
    flags_missing: bool


class EncodedFeature(Value):
    column: Column
    treatment: Treatment
    position: int
    """Among the recipe's features. It names the parts."""
    scales: tuple[NumberScale, ...] = ()
    """One for each part, unless it is a category."""
    categories: tuple[str, ...] = ()
    complete: bool = True
    """Whether `categories` has every value of the training rows."""

    @property
    def parts(self) -> list[str]:
        return part_names(self.position, self.treatment)

    @property
    def width(self) -> int:
        return sum(1 + each.flags_missing for each in self.scales) or 1

    def encoded(self, rows: pa.Table) -> list[Array]:
        if self.treatment == "category":
            values = rows[self.parts[0]]
            found = pc.index_in(values, pa.array(self.categories, values.type))
            codes = pc.add(found, RARE_CODE + 1).fill_null(RARE_CODE)
            return [np.asarray(pc.if_else(values.is_null(), NULL_CODE, codes))]
        columns = []
        for name, scale in zip(self.parts, self.scales, strict=True):
            missing = np.isnan(numbers := numbers_of(rows, name))
            scaled = (np.where(missing, scale.median, numbers) - scale.mean) / scale.spread
            columns.append(scaled.clip(-_FARTHEST, _FARTHEST))
            columns += [missing] if scale.flags_missing else []
        return columns


class Encoding(Value):
    """All that scoring needs beside the estimator."""

    task: Task
    target: Column
    features: tuple[EncodedFeature, ...]
    classes: tuple[str, ...] = ()
    shares: tuple[float, ...] = ()
    """Of the classes among the training rows."""
    target_scale: NumberScale | None = None

    @property
    def categorical(self) -> list[bool]:
        """For each column of the matrix."""
        return [f.treatment == "category" for f in self.features for _ in range(f.width)]

    @property
    def spans(self) -> list[slice]:
        """Each feature's columns of the matrix."""
        ends = np.cumsum([each.width for each in self.features]).tolist()
        return [slice(end - f.width, end) for f, end in zip(self.features, ends, strict=True)]

    def matrix(self, rows: pa.Table) -> Array:
        matrix = np.empty((len(rows), len(self.categorical)))
        for feature, span in zip(self.features, self.spans, strict=True):
            matrix[:, span] = np.column_stack(feature.encoded(rows))
        return matrix

    def truth(self, rows: pa.Table) -> tuple[list[str], Array]:
        """The target's numbers, or its places among the labels: the classes, then any others."""
        if self.task == "regression":
            return [], numbers_of(rows, TARGET)
        values = rows[TARGET]
        labels = [*self.classes, *sorted({*values.unique().to_pylist()} - {*self.classes})]
        return labels, np.asarray(pc.index_in(values, pa.array(labels, values.type)))

    def baseline(self, rows: int) -> Array:
        """What a model that looks at no feature predicts."""
        if self.target_scale:
            return np.full(rows, self.target_scale.mean)
        return np.tile(self.shares, (rows, 1))


def numbers_of(rows: pa.Table, name: str) -> Array:
    """With NaN for null."""
    return np.asarray(rows[name].fill_null(np.nan))


def commonest(values: pa.ChunkedArray) -> pa.Table:
    """`value` and `rows` for each that is not null. Ties go by value."""
    counts = values.drop_null().value_counts()
    table = pa.table({"value": counts.field("values"), "rows": counts.field("counts")})
    return table.sort_by([("rows", "descending"), ("value", "ascending")])


def encoding_of(lesson: Lesson, rows: pa.Table, positions: Sequence[int]) -> Encoding:
    features = tuple(feature_of(lesson, rows, each) for each in positions)
    encoding = Encoding(task=lesson.task, target=lesson.target, features=features)
    if lesson.task == "regression":
        return encoding.but(target_scale=_scale(numbers_of(rows, TARGET), may_flag=False))
    counts = class_counts(lesson.target, rows)
    check_classes(lesson.target, [*counts])
    return encoding.but(classes=(*counts,), shares=tuple(n / len(rows) for n in counts.values()))


def feature_of(lesson: Lesson, rows: pa.Table, position: int) -> EncodedFeature:
    column, treatment = lesson.features[position]
    feature = EncodedFeature(column=column, treatment=treatment, position=position)
    if treatment != "category":
        parts = enumerate(feature.parts)
        return feature.but(scales=tuple(_scale(numbers_of(rows, p), n == 0) for n, p in parts))
    counts = commonest(rows[feature.parts[0]])
    first = counts.slice(0, lesson.max_categories).to_pylist()
    kept = tuple(each["value"] for each in first if each["rows"] >= lesson.min_category_rows)
    return feature.but(categories=kept, complete=len(kept) == len(counts))


def _scale(numbers: Array, may_flag: bool) -> NumberScale:
    missing = np.isnan(numbers)
    median = 0.0 if missing.all() else float(np.median(numbers[~missing]))
    filled = np.where(missing, median, numbers)
    # The deviation of equal numbers is a rounding error, and not always 0.
    spread = float(filled.std()) if filled.min() < filled.max() else 0
    return NumberScale(
        median=median,
        mean=float(filled.mean()),
        spread=spread or max(abs(median), 1),
        flags_missing=may_flag and bool(missing.any()),
    )
