"""Steps that tidy and join text."""

from typing import Literal

from flowstudio.core.schema import Text
from flowstudio.recipes.fields import Template
from flowstudio.recipes.prepare.step import Step


class ConcatenateStep(Step):
    type: Literal["concatenate"]
    columns: tuple[Text, ...] = ()
    separator: Template = " "
    skip_empty: bool = True
    """Otherwise an empty cell keeps its place between separators."""
    output: Text = ""
    """A new column, or one of `columns` to replace."""


class TrimStep(Step):
    type: Literal["trim"]
    columns: tuple[Text, ...] = ()
    side: Literal["both", "start", "end"] = "both"
    characters: Template = ""
    """Those to remove. By default every kind of white space."""
    collapse_spaces: bool = False
    """Whether each run of white space within the text becomes one space."""


class ChangeCaseStep(Step):
    type: Literal["change_case"]
    columns: tuple[Text, ...] = ()
    case: Literal["lower", "upper", "title", "sentence"] = "lower"
