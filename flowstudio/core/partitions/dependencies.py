"""A dependency: which values of one input dimension a recipe reads for a target partition."""

import ast
import re
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple, Self, cast

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from flowstudio.core.partitions.periods import Hours, Unit, ordinal_of, period_of
from flowstudio.core.schema import Text
from flowstudio.core.values import Value

Function = Literal[
    "equals",
    "since_week_start",
    "since_month_start",
    "whole_month",
    "time_range",
    "values",
    "latest_available",
    "all_available",
    "python",
]
ON_TIME = ("since_week_start", "since_month_start", "whole_month", "time_range")
_ARGUMENTS = {"time_range": {"from", "to"}, "values": {"values"}, "python": {"code"}}
_OFFSET = re.compile(r"\s*(-?\d{1,7})\s*(hour|day|week|month|year)s?\s*", re.ASCII)


class Offset(NamedTuple):
    back: int
    unit: Unit


def offset_of(text: str) -> Offset:
    if not (match := _OFFSET.fullmatch(text)):
        raise ValueError(
            f'"{text}" is not an offset. Write it like 3 days, in hours, days, weeks, months '
            "or years"
        )
    return Offset(int(match[1]), cast(Unit, match[2]))


def start_of(text: str) -> Offset | Hours:
    """A range starts at an offset, or at a fixed id."""
    if period := period_of(text):
        return Hours.of(period, ordinal_of(period, text))
    if not _OFFSET.fullmatch(text):
        raise ValueError(f'"{text}" is neither an offset, like 3 days, nor an id, like 2020-11-04')
    return offset_of(text)


def _defines_reads(code: str) -> str:
    try:
        body = ast.parse(code).body
    except SyntaxError as error:
        raise ValueError(f"line {error.lineno}: {error.msg}") from None
    except (RecursionError, MemoryError):
        raise ValueError("is nested too deeply") from None
    if not any(isinstance(each, ast.FunctionDef) and each.name == "reads" for each in body):
        raise ValueError("should define the function reads(partition)")
    return code


@lru_cache(maxsize=1000)
def variables_named(code: str) -> frozenset[str]:
    """What a function may look up in `variables`, as far as its text tells."""
    nodes = [*ast.walk(ast.parse(code))]
    if not any(isinstance(each, ast.Name) and each.id == "variables" for each in nodes):
        return frozenset()
    constants = (each.value for each in nodes if isinstance(each, ast.Constant))
    return frozenset(each for each in constants if isinstance(each, str))


# In YAML, the year 2020 is a number.
_Words = Annotated[
    Text,
    BeforeValidator(
        lambda value: str(value) if type(value) is int else value,
        json_schema_input_type=str | int,
    ),
]


class Dependency(Value):
    function: Function
    start: Annotated[_Words, AfterValidator(lambda text: start_of(text) and text)] | None = Field(
        default=None, alias="from"
    )
    """For `time_range`: an offset backward, such as `3 days`, or a fixed id."""
    to: Annotated[_Words, AfterValidator(lambda text: offset_of(text) and text)] | None = None
    """For `time_range`: an offset backward. `0 days` is the target's own day."""
    values: _Words | None = None
    """For `values`: a spec for this one dimension."""
    code: Annotated[Text, AfterValidator(_defines_reads)] | None = None
    """For `python`: defines `reads(partition)`, which returns a value or a list of them."""

    @model_validator(mode="after")
    def _has_its_arguments(self) -> Self:
        given, needed = self.brief().keys() - {"function"}, _ARGUMENTS.get(self.function, set())
        if lacking := sorted(needed - given):
            raise ValueError(f"{self.function} needs {' and '.join(lacking)}")
        if extra := sorted(given - needed):
            raise ValueError(f"{self.function} takes no {' and no '.join(extra)}")
        if self.start and self.to:
            start, end = start_of(self.start), offset_of(self.to)
            if isinstance(start, Offset) and start.unit == end.unit and start.back < end.back:
                raise ValueError(
                    f"from {self.start} to {self.to} ends before it starts. Offsets count "
                    "backward, so swap them"
                )
        return self
