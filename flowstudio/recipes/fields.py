"""Types for the settings that may use variables. A recipe finds its variables by them."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import AfterValidator, BaseModel

from flowstudio.core.names import Scalar
from flowstudio.core.schema import Text
from flowstudio.core.variables import REFERENCE
from flowstudio.recipes.sql_text import variables_in


class _Template(str):
    __slots__ = ()


class _Code(str):
    __slots__ = ()


def _as_template(value: Scalar) -> Scalar:
    return _Template(value) if isinstance(value, str) else value


Template = Annotated[Text, AfterValidator(_as_template)]
"""Text in which `${name}` stands for a variable. Read it with `Context.text`."""
Given = Annotated[Scalar, AfterValidator(_as_template)]
"""A number, or any other single value, or a template for one."""
Formula = Annotated[Text, AfterValidator(lambda text: _Code(text))]
"""A SQL expression. Read it with `formulas.row_formula`."""


def is_formula(value: object) -> bool:
    return isinstance(value, _Code)


def variables_within(value: object) -> Iterator[str]:
    """A part that is `enabled: false` uses none."""
    if isinstance(value, _Code):
        yield from variables_in(str(value))
    elif isinstance(value, _Template):
        yield from REFERENCE.findall(value)
    elif isinstance(value, tuple):
        for each in value:
            yield from variables_within(each)
    elif isinstance(value, BaseModel) and getattr(value, "enabled", True):
        yield from variables_within(tuple(each for _, each in value))
