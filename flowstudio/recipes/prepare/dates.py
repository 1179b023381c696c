"""Steps on dates and times."""

from typing import Literal

from flowstudio.core.schema import Text
from flowstudio.recipes.fields import Given, Template
from flowstudio.recipes.prepare.step import OnMisfit, Step

Unit = Literal["year", "quarter", "month", "week", "day", "hour", "minute", "second"]
Part = Literal[
    "year",
    "quarter",
    "month",
    "month_name",
    "iso_year",
    "week",
    "day",
    "day_of_year",
    "weekday",
    "weekday_name",
    "hour",
    "minute",
    "second",
]


class ParseDateStep(Step):
    type: Literal["parse_date"]
    column: Text = ""
    formats: tuple[Template, ...] = ()
    """Such as `%d/%m/%Y`. The first that fits a value reads it."""
    to: Literal["date", "timestamp", "timestamptz", "time"] = "date"
    on_misfit: OnMisfit = "fail"
    output: Text = ""
    """By default the column itself."""


class FormatDateStep(Step):
    type: Literal["format_date"]
    column: Text = ""
    format: Template = ""
    """Such as `%d/%m/%Y`."""
    output: Text = ""
    """By default the column itself."""


class TruncateDateStep(Step):
    type: Literal["truncate_date"]
    column: Text = ""
    unit: Unit = "month"
    """A week begins on Monday."""
    output: Text = ""
    """By default the column itself."""


class DatePartsStep(Step):
    type: Literal["date_parts"]
    column: Text = ""
    parts: tuple[Part, ...] = ("year", "month", "day")
    prefix: Text = ""
    """Before each part's name. By default the column's name and `_`."""


class DateDifferenceStep(Step):
    type: Literal["date_difference"]
    start: Text = ""
    """A column."""
    until: Literal["column", "value"] = "column"
    """Whether `end` or `end_value` counts."""
    end: Text = ""
    """A column."""
    end_value: Given = None
    """Such as 2024-12-31."""
    unit: Unit = "day"
    """Whole ones count. The result is negative if the end comes first."""
    output: Text = ""
    """A new column."""
