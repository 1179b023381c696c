"""Train: a model from a dataset. Its queries give the rows to learn from and to test on."""

from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, Literal

from sqlglot import exp

from flowstudio.core.errors import Broken
from flowstudio.core.nodes import ItemKind
from flowstudio.core.schema import Column, Text
from flowstudio.core.values import Value
from flowstudio.recipes import trees
from flowstudio.recipes.base import Context, Settings, Table, Task
from flowstudio.recipes.fields import Given, Template
from flowstudio.recipes.positions import Positioned
from flowstudio.recipes.sampling import RowSample, ratio_of

Algorithm = Literal["linear", "gradient_boosting"]
Metric = Literal["accuracy", "balanced_accuracy", "f1", "roc_auc", "log_loss", "r2", "rmse", "mae"]
Treatment = Literal["number", "category", "date"]

METRICS: dict[Task, tuple[Metric, ...]] = {
    "classification": ("accuracy", "balanced_accuracy", "f1", "roc_auc", "log_loss"),
    "regression": ("r2", "rmse", "mae"),
}
"""The first is the default."""


def treatments_for(column: Column) -> tuple[Treatment, ...]:
    """Those that its type allows. The first is the default."""
    kind = column.parsed_type
    if kind.nested or kind.kind == "binary":
        return ()
    if kind.kind in ("date", "timestamp", "timestamptz"):
        return ("date", "category")
    if kind.numeric or kind.kind == "time":
        return ("number", "category")
    return ("category", "number")


class FeatureChoice(Value):
    only: tuple[Text, ...] | None = None
    """Exactly these. Left out, all usable columns but the target, those added later too."""
    without: tuple[Text, ...] = ()


class FeatureTreatment(Value):
    column: Text
    treatment: Treatment


@dataclass(frozen=True)
class Lesson:
    """A train recipe's settings, resolved against its inputs."""

    target: Column
    task: Task
    features: tuple[tuple[Column, Treatment], ...]
    unusable: tuple[Column, ...]
    drops_rows: bool
    max_categories: int
    min_category_rows: int
    algorithms: tuple[Algorithm, ...]
    metric: Metric
    test_ratio: Fraction
    seed: int
    max_rows: int
    refit: bool


class TrainSettings(Settings):
    """A second input is the test set."""

    input_count: ClassVar[tuple[int, int | None]] = (1, 2)
    output_kinds: ClassVar[tuple[ItemKind, ...]] = ("model",)

    target: Text = ""
    """The column to predict."""
    task: Task | None = None
    """Left out, regression for a target that is a number, and classification for any other."""
    features: FeatureChoice = FeatureChoice()
    treatments: tuple[FeatureTreatment, ...] = ()
    """For the features that are not to be treated as their type suggests."""
    missing: Literal["impute", "drop_rows"] = "impute"
    """What training does with a row that lacks a feature's value. Scoring always imputes."""
    max_categories: Given = 50
    """For each feature. Its rarer values count as one category."""
    min_category_rows: Given = 2
    """A value in fewer training rows is rare."""
    algorithms: tuple[Algorithm, ...] = ("linear", "gradient_boosting")
    metric: Metric | None = None
    """Decides between the algorithms. Left out, accuracy or r2."""
    test_ratio: Given = "20%"
    """The share of the rows to hold out, without a second input or `test_partitions`."""
    test_partitions: Template = ""
    """A spec. Of the partitions that are read, these are the test set."""
    seed: Given = 1
    sample: RowSample | None = None
    """Taken before the split, or from the training set if the test set is another."""
    test_sample: RowSample | None = None
    """Taken from the second input, or from `test_partitions`."""
    max_rows: Given = 200_000
    """A set that is still larger is sampled at random, with a warning."""
    refit: bool = False
    """Whether the better algorithm is trained again on all rows, the held-out ones too."""

    def aim(self, table: Table) -> tuple[Column, Task]:
        target = table.column(self.target, "settings.target")
        if not treatments_for(target):
            problem = f'"{target.name}" is of type {target.type}, which a model cannot predict.'
            raise Broken(problem, field="settings.target")
        numeric = target.parsed_type.numeric
        if self.task == "regression" and not numeric:
            raise Broken(
                f'Regression predicts numbers, and "{target.name}" is of type {target.type}.',
                field="settings.task",
            )
        return target, self.task or ("regression" if numeric else "classification")

    def may_use(self, name: str) -> bool:
        """Whether a column of this name would be a feature."""
        only, without = self.features.only, self.features.without
        return name != self.target and name not in without and (only is None or name in only)

    def lesson(self, context: Context) -> Lesson:
        """Raises `Broken` where the settings do not fit."""
        table = context.tables[0]
        target, task = self.aim(table)
        features = self._features(table)
        if not self.algorithms:
            raise Broken("Choose at least one algorithm.", field="settings.algorithms")
        if self.metric and self.metric not in METRICS[task]:
            raise Broken(
                f"{self.metric} is no metric for {task}. Choose {', '.join(METRICS[task])}.",
                field="settings.metric",
            )
        if context.tables[1:]:
            self._check_test_set(context.tables[1], [target, *(each for each, _ in features)])
        ratio = ratio_of(self.test_ratio, context, "settings.test_ratio")
        if ratio in (0, 1):
            raise Broken("Hold out more than 0% and less than 100%.", field="settings.test_ratio")
        number = context.whole_number
        return Lesson(
            target=target,
            task=task,
            features=features,
            unusable=tuple(
                c for c in table.columns if self.may_use(c.name) and not treatments_for(c)
            ),
            drops_rows=self.missing == "drop_rows",
            max_categories=number(self.max_categories, "settings.max_categories", 2, 250),
            min_category_rows=number(self.min_category_rows, "settings.min_category_rows", 1),
            algorithms=tuple(dict.fromkeys(self.algorithms)),
            metric=self.metric or METRICS[task][0],
            test_ratio=ratio,
            seed=number(self.seed, "settings.seed", 0, 2**32 - 1),
            max_rows=number(self.max_rows, "settings.max_rows", 10),
            refit=self.refit,
        )

    def _features(self, table: Table) -> tuple[tuple[Column, Treatment], ...]:
        for index, name in enumerate(self.features.only or ()):
            column = table.column(name, field := f"settings.features.only.{index}")
            if not treatments_for(column):
                problem = f'"{name}" is of type {column.type}, which a model cannot use.'
                raise Broken(f"{problem} Leave it out, or derive columns from it.", field=field)
        # One that is gone is no misfit, but one that is renamed must be followed.
        names = {each.name for each in table.columns}
        for index, name in enumerate(self.features.without):
            if name in names:
                table.column(name, f"settings.features.without.{index}")
        chosen = {}
        for index, each in enumerate(self.treatments):
            if each.column in names:
                column = table.column(each.column, f"settings.treatments.{index}.column")
                if self.may_use(column.name) and each.treatment not in treatments_for(column):
                    raise Broken(
                        f'"{column.name}" is of type {column.type}, which cannot be treated as '
                        f"a {each.treatment}.",
                        field=f"settings.treatments.{index}.treatment",
                    )
                chosen[column.name] = each.treatment
        features = tuple(
            (each, chosen.get(each.name, allowed[0]))
            for each in table.columns
            if self.may_use(each.name) and (allowed := treatments_for(each))
        )
        if not features:
            raise Broken("Choose at least one feature.", field="settings.features")
        return features

    def _check_test_set(self, table: Table, needed: list[Column]) -> None:
        if self.test_partitions.strip():
            raise Broken(
                f"The test set is {table.name}. Choose its partitions in the dependencies.",
                field="settings.test_partitions",
            )
        found = {each.name: each for each in table.columns}
        for each in needed:
            if each.name not in found:
                problem = f'The test set {table.name} has no column "{each.name}".'
                raise Broken(problem, field="inputs")
            other = found[each.name]
            if other.type != each.type and not all(c.parsed_type.numeric for c in (each, other)):
                raise Broken(
                    f'"{each.name}" is of type {each.type} in the training set, but {other.type} '
                    f"in the test set {table.name}.",
                    field="inputs",
                )

    def queries(self, context: Context) -> tuple[str, ...]:
        """The training set's and, if the test set is not split from it, that one's."""
        self.lesson(context)
        queries = [_sampled(context.tables[0], self.sample, context, "settings.sample")]
        if context.tables[1:] or self.test_partitions.strip():
            table = context.tables[-1]
            queries.append(_sampled(table, self.test_sample, context, "settings.test_sample"))
        return tuple(map(trees.render, queries))


def _sampled(table: Table, sample: RowSample | None, context: Context, field: str) -> exp.Select:
    return sample.query(Positioned(table), context, field) if sample else trees.select_all(table)
