"""Steps that fill empty cells."""

from typing import Literal

from flowstudio.core.schema import Text
from flowstudio.recipes.fields import Given
from flowstudio.recipes.prepare.step import Step


class FillEmptyStep(Step):
    type: Literal["fill_empty"]
    columns: tuple[Text, ...] = ()
    method: Literal["value", "mean", "median", "mode", "min", "max", "previous", "next"] = "value"
    value: Given = None
    """For the method `value`."""
    group_by: tuple[Text, ...] = ()
    """For the other methods: only rows with the same values in these columns count."""


class CoalesceStep(Step):
    type: Literal["coalesce"]
    columns: tuple[Text, ...] = ()
    """The first that is not empty gives the value."""
    fallback: Given = None
    """For rows in which all are empty."""
    output: Text = ""
    """A new column, or one of `columns` to replace."""
