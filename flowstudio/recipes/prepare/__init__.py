"""Prepare: a list of steps, each working on what the one before it gives."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Annotated, Self, Union

from pydantic import Discriminator

from flowstudio.core.nodes import Item
from flowstudio.core.schema import Renames
from flowstudio.core.values import UNTAGGED
from flowstudio.recipes.base import Context, Note, Rows, Settings
from flowstudio.recipes.following import Renaming, changed
from flowstudio.recipes.prepare import (
    bins,
    columns,
    dates,
    gaps,
    nested,
    numbers,
    reshaping,
    rounding,
    rows,
    searching,
    text,
    values,
)
from flowstudio.recipes.prepare.chain import Chain
from flowstudio.recipes.prepare.renaming import final_names, renamed_steps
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
    rounding.RoundStep,
    bins.BinStep,
    numbers.ClipStep,
    dates.ParseDateStep,
    dates.FormatDateStep,
    dates.TruncateDateStep,
    dates.DatePartsStep,
    dates.DateDifferenceStep,
    reshaping.UnpivotStep,
    reshaping.PivotStep,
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

    def renamed(self, renaming: Renaming) -> Self:
        return changed(self, steps=renamed_steps(self.steps, renaming))

    def own_renames(self) -> Renames:
        return final_names(self.steps)

    def essence(self, outputs: Sequence[Item]) -> object:
        return self.but(steps=tuple(each for each in self.steps if each.enabled)).brief()

    def queries(self, context: Context) -> tuple[str, ...]:
        return (self._chain(context).query(),)

    def notes(self, context: Context) -> Sequence[Note]:
        return self._chain(context).notes

    def keeps_values(self) -> bool:
        return any(each.enabled and isinstance(each, reshaping.PivotStep) for each in self.steps)

    def with_new_values(self, context: Context, ask: Callable[[str], Rows]) -> Self:
        chain, steps = Chain(context), [*self.steps]
        for index, step in enumerate(self.steps):
            chain.index = index
            if step.enabled and isinstance(step, reshaping.PivotStep):
                step = steps[index] = step.extended(
                    chain.table, context, chain.field, lambda query: ask(chain.over_inputs(query))
                )
            if step.enabled:
                step.apply(chain)
        return self.but(steps=tuple(steps))

    def _chain(self, context: Context) -> Chain:
        chain = Chain(context)
        for index, step in enumerate(self.steps):
            if step.enabled:
                chain.index = index
                step.apply(chain)
        return chain
