"""Steps that drop or mark rows."""

from typing import Literal

from flowstudio.core.schema import Text
from flowstudio.recipes.conditions import Conditions
from flowstudio.recipes.prepare.step import Step


class FilterRowsStep(Conditions, Step):
    type: Literal["filter_rows"]
    action: Literal["keep", "remove"] = "keep"


class FlagRowsStep(Conditions, Step):
    type: Literal["flag_rows"]
    output: Text = ""
    """A new column: true where the conditions hold, and false elsewhere."""


class RemoveEmptyRowsStep(Step):
    type: Literal["remove_empty_rows"]
    columns: tuple[Text, ...] | None = None
    """Null is all columns, later ones included."""
    match: Literal["all", "any"] = "all"
    """A row goes if all of these cells are empty, or if any is."""
