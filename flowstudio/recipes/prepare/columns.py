"""Steps that choose, name and arrange columns."""

from typing import Literal

from flowstudio.core.schema import Text
from flowstudio.core.values import Value
from flowstudio.recipes.prepare.step import Step


class KeepColumnsStep(Step):
    type: Literal["keep_columns"]
    columns: tuple[Text, ...] = ()
    """They keep the order that they have."""


class DeleteColumnsStep(Step):
    type: Literal["delete_columns"]
    columns: tuple[Text, ...] = ()


class ColumnRename(Value):
    column: Text = ""
    to: Text = ""


class RenameColumnsStep(Step):
    type: Literal["rename_columns"]
    renames: tuple[ColumnRename, ...] = ()
    """All at once, so two columns can swap names."""


class CopyColumnStep(Step):
    type: Literal["copy_column"]
    column: Text = ""
    output: Text = ""
    """By default the column's name and `_copy`."""


class ReorderColumnsStep(Step):
    type: Literal["reorder_columns"]
    columns: tuple[Text, ...] = ()
    """They move together, in this order."""
    position: Literal["first", "last", "before", "after"] = "first"
    anchor: Text = ""
    """The column that they go `before` or `after`."""
