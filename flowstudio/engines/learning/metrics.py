"""Metrics that add up batch by batch, so that training and evaluating measure alike."""

from collections import Counter
from collections.abc import Sequence
from math import sqrt
from statistics import fmean

import numpy as np

from flowstudio.engines.learning.encoding import Array
from flowstudio.engines.learning.reports import MetricValue
from flowstudio.recipes.base import Task
from flowstudio.recipes.train import METRICS, Metric

LOSSES: tuple[Metric, ...] = ("log_loss", "rmse", "mae")
_SUREST = 1e-15


class _Ranking:
    """For one class: its rows and the others, by log-odds to three places. That bounds memory."""

    def __init__(self) -> None:
        self.odds: Array = np.empty(0)
        self.own: Array = np.empty(0)
        self.others: Array = np.empty(0)

    def add(self, probabilities: Array, own: Array) -> None:
        bounded = probabilities.clip(_SUREST, 1 - _SUREST)
        odds = np.log(bounded / (1 - bounded)).round(3)
        self.odds, places = np.unique(np.r_[self.odds, odds], return_inverse=True)
        self.own = np.bincount(places, np.r_[self.own, own])
        self.others = np.bincount(places, np.r_[self.others, ~own])

    def area(self, own: int, others: int) -> float:
        """Rows that were not added, since their model lacks the class, rank lowest."""
        owns = np.r_[own - self.own.sum(), self.own]
        rest = np.r_[others - self.others.sum(), self.others]
        return float((owns * (rest.cumsum() - rest / 2)).sum() / own / others)


class ClassTally:
    def __init__(self, ranks: bool) -> None:
        self.rows, self._loss, self._ranks = 0, 0.0, ranks
        self._actual, self._predicted, self._right = Counter[str](), Counter[str](), Counter[str]()
        self._rankings: dict[str, _Ranking] = {}

    def add(self, labels: Sequence[str], actual: Array, predicted: Array) -> None:
        """`actual` has places in `labels`, and `predicted` the probabilities of the first ones."""
        best, known = predicted.argmax(axis=1), actual < predicted.shape[1]
        pairs = (
            (self._actual, actual),
            (self._predicted, best),
            (self._right, best[best == actual]),
        )
        for counter, places in pairs:
            counter.update({labels[n]: int(c) for n, c in enumerate(np.bincount(places)) if c})
        given = np.where(known, predicted[np.arange(len(actual)), actual * known], 0)
        self._loss -= float(np.log(given.clip(_SUREST)).sum())
        self.rows += len(actual)
        for place, column in enumerate(predicted.T if self._ranks else ()):
            self._rankings.setdefault(labels[place], _Ranking()).add(column, actual == place)

    def values(self) -> dict[Metric, float]:
        """Those that the rows define."""
        if not self.rows:
            return {}
        actual, right, either = self._actual, self._right, self._actual + self._predicted
        values: dict[Metric, float] = {
            "accuracy": right.total() / self.rows,
            "balanced_accuracy": fmean(right[label] / rows for label, rows in actual.items()),
            "f1": fmean(2 * right[label] / rows for label, rows in either.items()),
            "log_loss": self._loss / self.rows,
        }
        if self._ranks and len(actual) > 1:
            values["roc_auc"] = fmean(
                self._rankings.get(label, _Ranking()).area(rows, self.rows - rows)
                for label, rows in actual.items()
            )
        return values


class NumberTally:
    def __init__(self) -> None:
        self.rows = 0
        self._origin = self._sum = self._squares = self._errors = self._squared_errors = 0.0

    def add(self, labels: Sequence[str], actual: Array, predicted: Array) -> None:
        if not self.rows:  # Measured from one of them, large and close numbers keep their spread.
            self._origin = float(actual[0])
        self.rows += len(actual)
        self._sum += float((actual - self._origin).sum())
        self._squares += float(((actual - self._origin) ** 2).sum())
        self._errors += float(abs(actual - predicted).sum())
        self._squared_errors += float(((actual - predicted) ** 2).sum())

    def values(self) -> dict[Metric, float]:
        if not self.rows:
            return {}
        values: dict[Metric, float] = {
            "rmse": sqrt(self._squared_errors / self.rows),
            "mae": self._errors / self.rows,
        }
        if (variation := self._squares - self._sum**2 / self.rows) > 0:
            values["r2"] = 1 - self._squared_errors / variation
        return {metric: value for metric, value in values.items() if np.isfinite(value)}


Tally = ClassTally | NumberTally


def tally_for(task: Task, ranks: bool = True) -> Tally:
    """Without `ranks` it is quicker, and gives no ROC AUC."""
    return ClassTally(ranks) if task == "classification" else NumberTally()


def merit(metric: Metric, value: float) -> float:
    """More is better."""
    return -value if metric in LOSSES else value


def beside_baseline(task: Task, model: Tally, baseline: Tally) -> list[MetricValue]:
    values, trivial = model.values(), baseline.values()
    return [
        MetricValue(
            metric=each,
            value=values.get(each),
            baseline=trivial.get(each),
            higher_is_better=each not in LOSSES,
        )
        for each in METRICS[task]
    ]
