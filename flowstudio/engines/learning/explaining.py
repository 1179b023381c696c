"""What a trained model rests on, and where it errs, from held-out rows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from flowstudio.engines.learning.encoding import Array, Encoding
from flowstudio.engines.learning.estimators import Predictor, Progress
from flowstudio.engines.learning.examples import MOST_CLASSES
from flowstudio.engines.learning.metrics import Tally, merit, tally_for
from flowstudio.engines.learning.reports import ConfusionMatrix, ResidualPoint
from flowstudio.recipes.base import Task
from flowstudio.recipes.train import Metric

_SHUFFLES = 3
_SHUFFLED_ROWS = 2000
_RESIDUALS = 1000
_LEAK, _LEAK_ROWS, _LEAST_LEAK_ROWS = 0.99, 5000, 10


@dataclass(frozen=True)
class Encoded:
    task: Task
    matrix: Array
    labels: list[str]
    truth: Array

    def tally(self, predicted: Array, ranks: bool = True) -> Tally:
        tally = tally_for(self.task, ranks)
        tally.add(self.labels, self.truth, predicted)
        return tally

    def at_most(self, rows: int, seed: int) -> "Encoded":
        kept = _drawn(len(self.truth), rows, seed)
        return Encoded(self.task, self.matrix[kept], self.labels, self.truth[kept])


def _drawn(rows: int, most: int, seed: int) -> Array:
    return np.sort(np.random.RandomState(seed).permutation(rows)[:most])


def importances(
    predictor: Predictor, test: Encoded, metric: Metric, seed: int, progress: Progress
) -> Iterator[tuple[float, float] | tuple[None, None]]:
    """For each feature: the mean loss when its columns are shuffled together, and the spread."""
    test, random = test.at_most(_SHUFFLED_ROWS, seed), np.random.RandomState(seed)

    def measured(predicted: Array) -> float | None:
        value = test.tally(predicted, ranks=metric == "roc_auc").values().get(metric)
        return None if value is None else merit(metric, value)

    whole, spans = measured(predictor.predict(test.matrix)), predictor.encoding.spans
    for done, span in enumerate(spans):
        progress(done / len(spans))
        copies = [test.matrix.copy() for _ in range(_SHUFFLES)]
        for each in copies:
            each[:, span] = each[random.permutation(len(each)), span]
        results = map(measured, np.split(predictor.predict(np.vstack(copies)), _SHUFFLES))
        losses = [whole - each for each in results if whole is not None and each is not None]
        yield (float(np.mean(losses)), float(np.std(losses))) if losses else (None, None)


def leaks(
    encoding: Encoding, train: Encoded, test: Encoded, seed: int, progress: Progress
) -> Iterator[str]:
    """The features from which alone a tree tells the target of nearly every held-out row."""
    train, test = train.at_most(_LEAK_ROWS, seed), test.at_most(_LEAK_ROWS, seed)
    if len(test.truth) < _LEAST_LEAK_ROWS or len(np.unique(test.truth)) < 2:
        return
    for done, (feature, span) in enumerate(zip(encoding.features, encoding.spans, strict=True)):
        progress(done / len(encoding.features))
        kind = DecisionTreeClassifier if encoding.classes else DecisionTreeRegressor
        tree = kind(random_state=seed).fit(train.matrix[:, span], train.truth)
        predicted = tree.predict(test.matrix[:, span])
        if encoding.classes:
            predicted = np.eye(len(encoding.classes))[predicted]
        values = test.tally(predicted, ranks=False).values()
        if values.get("balanced_accuracy" if encoding.classes else "r2", 0) >= _LEAK:
            yield feature.column.name


def confusion_of(test: Encoded, predicted: Array) -> ConfusionMatrix:
    """A test set may have any number of classes that were not learnt. The first ones are shown."""
    labels = test.labels[: 2 * MOST_CLASSES]
    counts, shown = np.zeros((len(labels), len(labels)), int), test.truth < len(labels)
    np.add.at(counts, (test.truth[shown], predicted.argmax(axis=1)[shown]), 1)
    return ConfusionMatrix(labels=labels, counts=counts.tolist())


def residuals_of(test: Encoded, predicted: Array, seed: int) -> list[ResidualPoint]:
    return [
        ResidualPoint(actual=float(test.truth[row]), predicted=float(predicted[row]))
        for row in _drawn(len(predicted), _RESIDUALS, seed)
    ]
