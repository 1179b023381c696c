"""Score and evaluate: what a model makes of a dataset's rows.

Their queries are never run. They give the outputs' columns, and show lineage what each rests on.
"""

from collections.abc import Sequence
from typing import ClassVar, Self

from sqlglot import exp

from flowstudio.core.errors import Broken
from flowstudio.core.nodes import ItemKind
from flowstudio.core.schema import Column, Schema, Text, bare_column
from flowstudio.recipes import trees
from flowstudio.recipes.base import Context, Forecast, Settings
from flowstudio.recipes.following import Renaming, changed

METRIC_COLUMNS: Schema = (
    bare_column("metric", "string"),
    bare_column("value", "float"),
    bare_column("baseline", "float"),
    bare_column("rows", "integer"),
)


class ModelUse(Settings):
    """Its inputs are a dataset and a model, in either order."""

    input_count: ClassVar[tuple[int, int | None]] = (2, 2)
    input_kinds: ClassVar[tuple[ItemKind, ...]] = ("dataset", "model")
    scored_output: ClassVar[int]
    """The position of the output that has the scored rows."""

    prediction_column: Text = "prediction"
    probability_column: Text = "probability"
    """For classification: the probability of the predicted class. Empty leaves it out."""
    probabilities_column: Text = ""
    """For classification: the name of a column to add, which maps each class to its probability."""

    def added(self, forecast: Forecast) -> dict[str, Column]:
        """By the setting that names it: each column that follows those of the input."""
        if not self.prediction_column:
            raise Broken("Enter a name.", field="settings.prediction_column")
        types = {"prediction_column": forecast.prediction_type}
        if forecast.task == "classification":
            types |= {"probability_column": "float", "probabilities_column": "map(string, float)"}
        names = {key: getattr(self, key) for key in types}
        return {key: bare_column(names[key], kind) for key, kind in types.items() if names[key]}

    def renamed(self, renaming: Renaming) -> Self:
        if not (renaming.outputs[self.scored_output :] and (forecast := renaming.before.forecast)):
            return self
        names = {key: each.name for key, each in self.added(forecast).items()}
        inputs = [each.name for each in renaming.after.tables[0].columns]
        for key, name in names.items():
            others = (other for each, other in names.items() if each != key)
            names[key] = renaming.name_beside(name, [*inputs, *others])
        return changed(self, **names)

    def _scored(self, context: Context) -> str:
        [table], forecast = context.tables, context.forecast
        assert forecast
        columns: list[tuple[str, exp.Expr]] = [
            (each.name, trees.column(each.name)) for each in table.columns
        ]
        for key, column in self.added(forecast).items():
            if any(name.casefold() == column.name.casefold() for name, _ in columns):
                raise Broken(
                    f'The output would have two columns named "{column.name}". '
                    "Choose another name.",
                    field=f"settings.{key}",
                )
            columns.append((column.name, _resting_on(forecast.features, column)))
        return trees.render(trees.select_named(columns, "settings").from_(trees.table(table)))


def _resting_on(names: Sequence[str], column: Column) -> exp.Expr:
    values = (trees.column(each) for each in names)
    test = exp.EQ(this=trees.call("hash", exp.convert(0), *values), expression=exp.convert(0))
    return exp.case().when(test, trees.cast(exp.null(), column.parsed_type))


class ScoreSettings(ModelUse):
    scored_output: ClassVar[int] = 0

    def queries(self, context: Context) -> tuple[str, ...]:
        return (self._scored(context),)


class EvaluateSettings(ModelUse):
    """Its first output takes the metrics. A second one takes the scored rows."""

    output_count: ClassVar[tuple[int, int | None]] = (1, 2)
    scored_output: ClassVar[int] = 1

    def queries(self, context: Context) -> tuple[str, ...]:
        [table], forecast = context.tables, context.forecast
        assert forecast
        used = [c.name for c in table.columns if c.name in (*forecast.features, forecast.target)]
        columns = [(each.name, _resting_on(used, each)) for each in METRIC_COLUMNS]
        metrics = trees.render(trees.select_named(columns, "settings").from_(trees.table(table)))
        return (metrics, self._scored(context)) if context.output_count > 1 else (metrics,)
