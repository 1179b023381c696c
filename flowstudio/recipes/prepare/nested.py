"""The step that takes JSON apart."""

from typing import Literal

from flowstudio.core.schema import Text
from flowstudio.core.values import Value
from flowstudio.recipes.fields import Template
from flowstudio.recipes.prepare.step import OnMisfit, Step


class JsonField(Value):
    path: Template = ""
    """Such as `address.city` or `items[0].price`."""
    output: Text = ""
    """By default the path's keys, joined by `_`."""
    output_type: Text = "string"


class UnnestJsonStep(Step):
    type: Literal["unnest_json"]
    column: Text = ""
    """JSON text, or a struct, map or list."""
    fields: tuple[JsonField, ...] = ()
    """Each gives a new column. For a struct, none means all of its own."""
    keep_column: bool = True
    on_misfit: OnMisfit = "fail"
    """For text that is not JSON, and for a value that does not fit its type."""
