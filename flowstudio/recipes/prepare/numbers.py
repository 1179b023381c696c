"""Steps on numbers."""

from typing import Literal

from flowstudio.core.schema import Text
from flowstudio.recipes.fields import Given, Template
from flowstudio.recipes.prepare.step import OnMisfit, Step


class ParseNumbersStep(Step):
    """Currency signs, thousands separators and an accountant's parentheses are understood."""

    type: Literal["parse_numbers"]
    columns: tuple[Text, ...] = ()
    decimal_mark: Literal["point", "comma"] = "point"
    """The other one, a space or an apostrophe may separate thousands."""
    ignore: tuple[Template, ...] = ()
    """Words that may stand before or after the number, such as `EUR` or `kg`."""
    to: Text = "float"
    """`float`, `integer` or `decimal(p,s)`."""
    on_misfit: OnMisfit = "fail"


class RoundStep(Step):
    type: Literal["round"]
    columns: tuple[Text, ...] = ()
    digits: Given = 0
    """After the decimal mark. -2 rounds to hundreds."""
    mode: Literal["nearest", "half_even", "down", "up", "toward_zero"] = "nearest"
    """`nearest` rounds a half away from zero."""


class BinStep(Step):
    type: Literal["bin"]
    column: Text = ""
    method: Literal["width", "edges"] = "width"
    width: Given = None
    origin: Given = 0
    """With `width`: where one bin begins."""
    edges: tuple[Given, ...] = ()
    """In rising order. There is also a bin below the first, and one from the last on."""
    labels: tuple[Template, ...] = ()
    """With `edges`: one for each bin, so one more than edges. A blank one is the bin's range."""
    result: Literal["label", "lower_bound"] = "label"
    output: Text = ""
    """By default the column's name and `_bin`."""


class ClipStep(Step):
    type: Literal["clip"]
    columns: tuple[Text, ...] = ()
    min: Given = None
    max: Given = None
    outside: Literal["clip", "set_null"] = "clip"
    """What becomes of a value beyond a bound."""
