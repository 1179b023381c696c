"""Prepare: a list of steps, each working on what the one before it gives."""

from typing import TYPE_CHECKING, Annotated, Union

from pydantic import Discriminator

from flowstudio.core.errors import Broken
from flowstudio.core.values import UNTAGGED
from flowstudio.recipes import trees
from flowstudio.recipes.base import Context, Settings
from flowstudio.recipes.prepare import (
    columns,
    dates,
    gaps,
    nested,
    numbers,
    reshaping,
    rows,
    searching,
    text,
    values,
)
from flowstudio.recipes.prepare.step import Step

STEPS = (
    columns.KeepColumnsStep,
    columns.DeleteColumnsStep,
    columns.RenameColumnsStep,
    columns.CopyColumnStep,
    columns.ReorderColumnsStep,
    values.ChangeTypeStep,
    values.FormulaStep,
    values.IfThenElseStep,
    values.MapValuesStep,
    rows.FilterRowsStep,
    rows.FlagRowsStep,
    rows.RemoveEmptyRowsStep,
    gaps.FillEmptyStep,
    gaps.CoalesceStep,
    text.ConcatenateStep,
    text.TrimStep,
    text.ChangeCaseStep,
    searching.FindReplaceStep,
    searching.SplitColumnStep,
    searching.ExtractPatternStep,
    numbers.ParseNumbersStep,
    numbers.RoundStep,
    numbers.BinStep,
    numbers.ClipStep,
    dates.ParseDateStep,
    dates.FormatDateStep,
    dates.TruncateDateStep,
    dates.DatePartsStep,
    dates.DateDifferenceStep,
    reshaping.UnpivotStep,
    reshaping.SplitIntoRowsStep,
    nested.UnnestJsonStep,
)

if TYPE_CHECKING:
    AnyStep = Step
else:
    AnyStep = Annotated[Union[STEPS], Discriminator("type"), UNTAGGED]  # noqa: UP007


class PrepareSettings(Settings):
    steps: tuple[AnyStep, ...] = ()
    redispatch: bool = False
    """Whether to split the rows into the output's partitions, by each dimension's column."""

    def redispatches(self) -> bool:
        return self.redispatch

    def queries(self, context: Context) -> tuple[str, ...]:
        for index, step in enumerate(self.steps):
            if step.enabled:
                raise Broken("This step cannot run yet.", field=f"settings.steps.{index}")
        return (trees.render(trees.select_all(context.tables[0])),)
