"""Steps that compute a column of any type."""

from typing import Literal

from flowstudio.core.schema import Text
from flowstudio.core.values import Value
from flowstudio.recipes.conditions import Conditions
from flowstudio.recipes.fields import Formula, Given
from flowstudio.recipes.prepare.step import OnMisfit, Step


class ChangeTypeStep(Step):
    type: Literal["change_type"]
    columns: tuple[Text, ...] = ()
    to: Text = ""
    """A column type, such as `integer` or `decimal(18,2)`."""
    on_misfit: OnMisfit = "fail"
    """`set_null` also counts the values that do not fit, in a warning."""


class FormulaStep(Step):
    type: Literal["formula"]
    formula: Formula = ""
    output: Text = ""
    """A new column, or one to replace."""


class Outcome(Value):
    source: Literal["value", "column", "formula"] = "value"
    """Which of the other settings counts."""
    value: Given = None
    column: Text = ""
    formula: Formula = ""


class IfBranch(Conditions):
    then: Outcome = Outcome()


class IfThenElseStep(Step):
    type: Literal["if_then_else"]
    branches: tuple[IfBranch, ...] = ()
    """The first whose conditions hold gives the value."""
    otherwise: Outcome = Outcome()
    output: Text = ""
    """A new column, or one to replace."""
    output_type: Text = ""
    """By default the type that the outcomes share."""


class ValueMapping(Value):
    value: Given = None
    """Null stands for an empty cell."""
    to: Given = None


class MapValuesStep(Step):
    type: Literal["map_values"]
    column: Text = ""
    mappings: tuple[ValueMapping, ...] = ()
    ignore_case: bool = False
    others: Literal["keep", "set_null", "value"] = "keep"
    """What becomes of values that are not listed."""
    other_value: Given = None
    """For `others: value`."""
    output: Text = ""
    """By default the column itself."""
    output_type: Text = ""
    """By default the column's type if the new values fit it, or else theirs."""
