"""What is told about a trained model. A version stores its report beside the model, as JSON."""

from typing import Literal

from flowstudio.core.schema import Column
from flowstudio.core.values import Value
from flowstudio.recipes.base import Task
from flowstudio.recipes.train import Algorithm, Metric, Treatment

MODEL_FILE = "model.skops"
REPORT_FILE = "report.json"


class MetricValue(Value):
    metric: Metric
    value: float | None
    """Null where the rows do not define it, as ROC AUC on one class."""
    baseline: float | None
    """What always predicting the commonest class, or the mean, gives on the same rows."""
    higher_is_better: bool


class AlgorithmResult(Value):
    algorithm: Algorithm
    metrics: list[MetricValue]


class TrainingRows(Value):
    read: int
    sampled_out: int
    """Left out by a sample, or by `max_rows`."""
    without_target: int
    incomplete: int
    """Left out since they lack a feature's value."""
    train: int
    test: int


class ClassCount(Value):
    label: str
    rows: int
    """In the training set."""


class FeatureReport(Value):
    column: Column
    treatment: Treatment
    missing: int
    """Training rows without a usable value."""
    categories: int | None = None
    """How many values the training rows have."""
    rare_categories: int | None = None
    """How many of those count as one."""
    importance: float | None = None
    """How much worse the metric gets on held-out rows when this feature is shuffled."""
    importance_spread: float | None = None
    """The standard deviation of that between shuffles."""


class UnusedColumn(Value):
    name: str
    reason: str


class TrainingOutline(Value):
    """What is known before any fitting."""

    task: Task
    target: Column
    metric: Metric
    """The one that decides between the algorithms, and that importance is measured in."""
    test_set: Literal["split", "dataset", "partitions"]
    rows: TrainingRows
    classes: list[ClassCount]
    """In the order of their values. Empty for regression."""
    features: list[FeatureReport]
    unused: list[UnusedColumn]
    """Chosen as features, but of no use."""
    warnings: list[str]


class ConfusionMatrix(Value):
    labels: list[str]
    counts: list[list[int]]
    """Held-out rows, by actual class and then by predicted class."""


class ResidualPoint(Value):
    actual: float
    predicted: float


class ModelReport(TrainingOutline):
    algorithm: Algorithm
    """The one that is stored."""
    metrics: list[MetricValue]
    """Its results on the held-out rows."""
    algorithms: list[AlgorithmResult]
    """All that were compared."""
    baseline_prediction: str
    """The commonest class of the training rows, or their mean."""
    refitted: bool
    """False: the stored model is the one that was measured. True: it then learnt all rows."""
    confusion: ConfusionMatrix | None
    residuals: list[ResidualPoint]
    """For regression: at most 1,000 held-out rows."""
    seed: int
    scikit_learn: str
    """The release that trained it."""
