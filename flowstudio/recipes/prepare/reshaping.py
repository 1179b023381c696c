"""Steps that turn columns into rows, and rows into columns."""

from typing import Literal

from flowstudio.core.schema import Text
from flowstudio.recipes.fields import Template
from flowstudio.recipes.prepare.step import Step


class UnpivotStep(Step):
    type: Literal["unpivot"]
    columns: tuple[Text, ...] = ()
    """Each gives a row."""
    all_but: bool = False
    """Whether `columns` are instead those that stay, while all others give a row."""
    name_output: Text = "name"
    value_output: Text = "value"
    drop_empty: bool = False


class SplitIntoRowsStep(Step):
    type: Literal["split_into_rows"]
    column: Text = ""
    """Text, or a list, which needs no `mode` or `separator`."""
    mode: Literal["text", "pattern", "json_array"] = "text"
    separator: Template = ","
    trim: bool = True
    """Whether to remove white space around each part of a text."""
    drop_empty: bool = False
    """Otherwise a cell without parts keeps its row."""
    output: Text = ""
    """By default the column itself."""
