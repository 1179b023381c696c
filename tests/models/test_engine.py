import numpy as np
import pytest

from flowstudio.core.errors import Interrupted
from flowstudio.core.schema import Column


def test_metrics_in_batches_are_those_of_scikit_learn():
    from sklearn import metrics

    from flowstudio.engines.learning.metrics import tally_for

    chance = np.random.RandomState(0)
    actual, given = chance.randint(3, size=500), chance.dirichlet([1, 1, 1], 500)
    numbers = 1e9 + chance.normal(size=(2, 500))
    classes, errors = tally_for("classification"), tally_for("regression")
    for rows in np.split(np.arange(500), [1, 200]):
        classes.add("abc", actual[rows], given[rows])
        errors.add((), *numbers[:, rows])
    expected = {
        "accuracy": metrics.accuracy_score(actual, given.argmax(1)),
        "balanced_accuracy": metrics.balanced_accuracy_score(actual, given.argmax(1)),
        "f1": metrics.f1_score(actual, given.argmax(1), average="macro"),
        "roc_auc": metrics.roc_auc_score(actual, given, multi_class="ovr"),
        "log_loss": metrics.log_loss(actual, given),
        "r2": metrics.r2_score(*numbers),
        "rmse": metrics.root_mean_squared_error(*numbers),
        "mae": metrics.mean_absolute_error(*numbers),
    }
    assert classes.values() | errors.values() == pytest.approx(expected, abs=1e-4)


def test_boosting_tells_its_progress_and_stops_between_rounds():
    from flowstudio.engines.learning.encoding import EncodedFeature, Encoding
    from flowstudio.engines.learning.estimators import fit, one_thread

    column, told = Column(name="x", type="string"), []
    feature = EncodedFeature(column=column, treatment="category", position=0)
    encoding = Encoding(task="classification", target=column, features=[feature], classes=[*"ab"])

    def progress(share):
        told.append(share)
        if share >= 0.03:
            raise Interrupted

    rows = np.arange(40) % 2
    with one_thread(), pytest.raises(Interrupted):
        fit("gradient_boosting", encoding, rows[:, None], rows, 1, progress)
    assert told[-3:] == [0.01, 0.02, 0.03]
