"""Fitting each algorithm, keeping the better one, and reporting on it."""

from collections.abc import Callable

import pyarrow as pa
import sklearn

from flowstudio.engines.control import Control
from flowstudio.engines.learning import explaining
from flowstudio.engines.learning.encoding import Encoding, encoding_of
from flowstudio.engines.learning.estimators import Predictor, Progress, fit, one_thread
from flowstudio.engines.learning.examples import Examples
from flowstudio.engines.learning.explaining import Encoded
from flowstudio.engines.learning.metrics import beside_baseline, merit
from flowstudio.engines.learning.reports import AlgorithmResult, ModelReport, TrainingOutline
from flowstudio.recipes.train import Lesson, Metric


def train(
    lesson: Lesson,
    examples: Examples,
    outline: TrainingOutline,
    control: Control,
    log: Callable[[str], None],
) -> tuple[Predictor, ModelReport]:
    used = {each.column.name for each in outline.features}
    positions = [n for n, (column, _) in enumerate(lesson.features) if column.name in used]
    steps, seed = len(lesson.algorithms) + 2 + lesson.refit, lesson.seed
    stages = (_stage(control, number, steps) for number in range(steps))
    encoding = encoding_of(lesson, examples.train, positions)
    learnt, test = _encoded(encoding, examples.train), _encoded(encoding, examples.test)
    baseline = test.tally(encoding.baseline(len(test.truth)))
    warnings, metric = [*outline.warnings], lesson.metric
    if metric not in baseline.values():
        metric = "accuracy" if encoding.classes else "rmse"
        warnings.append(
            f"The held-out rows all have the same target, so {lesson.metric} is not defined. "
            f"The algorithms are compared by {metric}."
        )
    with one_thread():
        predictors, tallies = {}, {}
        for each in lesson.algorithms:
            predictors[each] = fit(each, encoding, learnt.matrix, learnt.truth, seed, next(stages))
            tallies[each] = test.tally(predictors[each].predict(test.matrix))
            log(f"Trained {each}: {_told(metric, tallies[each].values())}")
        merits = {name: _merit(metric, each.values()) for name, each in tallies.items()}
        best = max(merits, key=merits.__getitem__)
        log(f"Keeping {best}. The baseline has {_told(metric, baseline.values())}")
        predictor, predicted = predictors[best], predictors[best].predict(test.matrix)
        importances = [*explaining.importances(predictor, test, metric, seed, next(stages))]
        warnings += (
            f'"{name}" alone predicts the target almost perfectly. If it is not known before the '
            "target is, leave it out: the metrics are then too good to be true."
            for name in explaining.leaks(encoding, learnt, test, seed, next(stages))
        )
        if lesson.refit:
            log("Training it again on all rows")
            rows = pa.concat_tables([examples.train, examples.test])
            whole = _encoded(final := encoding_of(lesson, rows, positions), rows)
            predictor = fit(best, final, whole.matrix, whole.truth, seed, next(stages))
    if merits[best] <= _merit(metric, baseline.values()):
        warnings.append(f"By {metric}, it is no better than the baseline, which uses no feature.")
    results = {name: beside_baseline(lesson.task, each, baseline) for name, each in tallies.items()}
    features = [
        each.but(importance=mean, importance_spread=spread)
        for each, (mean, spread) in zip(outline.features, importances, strict=True)
    ]
    return predictor, ModelReport(
        **dict(outline.but(metric=metric, features=features, warnings=warnings)),
        algorithm=best,
        metrics=results[best],
        algorithms=[AlgorithmResult(algorithm=a, metrics=each) for a, each in results.items()],
        baseline_prediction=_baseline_prediction(encoding),
        refitted=lesson.refit,
        confusion=explaining.confusion_of(test, predicted) if encoding.classes else None,
        residuals=[] if encoding.classes else explaining.residuals_of(test, predicted, seed),
        seed=seed,
        scikit_learn=sklearn.__version__,
    )


def _stage(control: Control, number: int, steps: int) -> Progress:
    def progress(share: float) -> None:
        control.check()
        control.report(100 * (number + share) / steps)

    return progress


def _encoded(encoding: Encoding, rows: pa.Table) -> Encoded:
    return Encoded(encoding.task, encoding.matrix(rows), *encoding.truth(rows))


def _merit(metric: Metric, values: dict[Metric, float]) -> float:
    return merit(metric, values[metric]) if metric in values else float("-inf")


def _told(metric: Metric, values: dict[Metric, float]) -> str:
    return f"{metric} {values[metric]:.4g}" if metric in values else f"no {metric}"


def _baseline_prediction(encoding: Encoding) -> str:
    if encoding.target_scale:
        return f"{encoding.target_scale.mean:.12g}"
    return encoding.classes[encoding.shares.index(max(encoding.shares))]
