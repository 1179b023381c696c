"""The two algorithms. They fit in steps, between which they tell progress and can be stopped."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from threadpoolctl import ThreadpoolController

from flowstudio.engines.learning.encoding import Array, Encoding
from flowstudio.recipes.train import Algorithm

Progress = Callable[[float], None]
"""Takes the share that is done. It raises to stop the work."""

_ROUNDS, _STEPS_IN_A_ROUND = 20, 25
_MOST_TREES = 2000
_POOLS = ThreadpoolController()


@dataclass(frozen=True)
class Predictor:
    encoding: Encoding
    estimator: Any

    def predict(self, matrix: Array) -> Array:
        """A number for each row, or its probability of each class."""
        if scale := self.encoding.target_scale:
            return np.asarray(self.estimator.predict(matrix) * scale.spread + scale.mean)
        return np.asarray(self.estimator.predict_proba(matrix))


@contextmanager
def one_thread() -> Iterator[None]:
    """Activities already run side by side, and sums then add up in one order on any machine."""
    with (
        _POOLS.limit(limits=1),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        yield


def fit(
    algorithm: Algorithm,
    encoding: Encoding,
    matrix: Array,
    truth: Array,
    seed: int,
    progress: Progress,
) -> Predictor:
    if scale := encoding.target_scale:
        truth = (truth - scale.mean) / scale.spread
    progress(0)
    if algorithm == "linear":
        return Predictor(encoding, _linear(encoding, matrix, truth, progress))
    return Predictor(encoding, _boosted(encoding, matrix, truth, seed, progress))


def _linear(encoding: Encoding, matrix: Array, truth: Array, progress: Progress) -> Any:
    categories = [place for place, is_one in enumerate(encoding.categorical) if is_one]
    one_hot = ("categories", OneHotEncoder(handle_unknown="ignore"), categories)
    widening = ColumnTransformer([one_hot], remainder="passthrough")
    wide = widening.fit_transform(matrix)
    if encoding.task == "regression":
        return make_pipeline(widening, Ridge(tol=1e-8, max_iter=1000).fit(wide, truth))
    model = LogisticRegression(max_iter=_STEPS_IN_A_ROUND, warm_start=True)
    for done in range(_ROUNDS):
        progress(done / _ROUNDS)
        if model.fit(wide, truth).n_iter_.max() < _STEPS_IN_A_ROUND:
            break
    return make_pipeline(widening, model)


def _boosted(encoding: Encoding, matrix: Array, truth: Array, seed: int, progress: Progress) -> Any:
    rounds, done = min(100, _MOST_TREES // max(len(encoding.classes), 1)), count()

    def each_round(*_: object) -> int:
        """A scorer is its only hook between rounds. A score that keeps rising never stops it."""
        progress((number := next(done)) / rounds)
        return number

    kind = HistGradientBoostingClassifier if encoding.classes else HistGradientBoostingRegressor
    model = kind(
        max_iter=rounds,
        min_samples_leaf=min(20, max(len(truth) // 20, 2)),
        l2_regularization=1.0,
        categorical_features=encoding.categorical if any(encoding.categorical) else None,
        early_stopping=True,
        validation_fraction=None,
        scoring=each_round,
        random_state=seed,
    ).fit(matrix, truth)
    vars(model).pop("_scorer", None)
    return model.set_params(scoring="loss", early_stopping=False)
