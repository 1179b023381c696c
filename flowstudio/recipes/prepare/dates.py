"""Steps on dates and times."""

import re
from typing import Literal

from sqlglot import exp

from flowstudio.core.schema import Column, Text
from flowstudio.core.types import Type
from flowstudio.recipes import trees
from flowstudio.recipes.fields import Given, Template
from flowstudio.recipes.formulas import Typed
from flowstudio.recipes.prepare.chain import MOMENTS, Chain, Needs, Output
from flowstudio.recipes.prepare.constants import Constant, shared_type
from flowstudio.recipes.prepare.conversion import (
    Attempt,
    OnMisfit,
    described,
    settled,
)
from flowstudio.recipes.prepare.patterns import checked_format
from flowstudio.recipes.prepare.step import Step
from flowstudio.recipes.prepare.terms import (
    DATE,
    INTEGER,
    STRING,
    TIMESTAMP,
    as_string,
    call,
    case,
    cell,
    function_of,
)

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

_OF_THE_CLOCK = ("hour", "minute", "second")
_DUCKDB_NAMES = {
    "month_name": "monthname",
    "iso_year": "isoyear",
    "day_of_year": "dayofyear",
    "weekday": "isodow",
    "weekday_name": "dayname",
}
_READABLE = Needs(("string", "integer"), "text or integers", "Change type")


class ParseDateStep(Step):
    type: Literal["parse_date"]
    column: Text = ""
    formats: tuple[Template, ...] = ()
    """Such as `%d/%m/%Y`. The first that fits a value reads it."""
    to: Literal["date", "timestamp", "timestamptz", "time"] = "date"
    on_misfit: OnMisfit = "fail"
    output: Text = ""
    """By default the column itself."""

    def apply(self, chain: Chain) -> None:
        column, to = chain.column(self.column, needs=_READABLE), Type(self.to)
        if not self.formats:
            raise chain.broken("formats", "Enter a format, such as %d/%m/%Y.")
        formats = [self._format(each, chain, f"formats.{n}") for n, each in enumerate(self.formats)]
        text = as_string(cell(column))
        # DuckDB reads the word "epoch" in any format, and 24 as a year of four digits.
        moment = Type("timestamptz") if self.to == "timestamptz" else TIMESTAMP
        readings = (
            trees.cast(call("try", call("try_strptime", text, each)), moment) for each in formats
        )
        likely = function_of(lambda each: call("year", each) >= 1000)
        first = call("list_extract", call("list_filter", call("list_value", *readings), likely), 1)
        result = case((call("regexp_matches", text, r"\d"), trees.cast(first, to)))
        wanted = f"{described(to)} written as {' or '.join(formats)}"
        tried = Attempt(column.name, cell(column), Typed(result, to), wanted)
        chain.write(column, self.output, *settled([tried], self.on_misfit, chain))

    def _format(self, template: str, chain: Chain, key: str) -> str:
        text = checked_format(template, chain, key, to_read=True)
        codes = set(re.findall(r"%-?(.)", text))
        if self.to != "time" and not codes & set("YyGcx"):
            raise chain.broken(key, "The format has no year. Add %Y, or read it as a time.")
        if "I" in codes and "p" not in codes:
            raise chain.broken(
                key, "%I is the hour up to 12, so it needs %p for AM or PM. Or use %H."
            )
        return text


class FormatDateStep(Step):
    type: Literal["format_date"]
    column: Text = ""
    format: Template = ""
    """Such as `%d/%m/%Y`."""
    output: Text = ""
    """By default the column itself."""

    def apply(self, chain: Chain) -> None:
        column = chain.column(self.column, needs=MOMENTS)
        text = checked_format(self.format, chain, "format", to_read=False)
        if column.type == "time" and not set(re.findall(r"%-?(.)", text)) <= set("HIMSfgnpXT%"):
            raise chain.broken("format", f"{column.name} holds times, which have no date to write.")
        value = call("strftime", _moment(cell(column)), text)
        chain.write(column, self.output, Typed(value, STRING))


class TruncateDateStep(Step):
    type: Literal["truncate_date"]
    column: Text = ""
    unit: Unit = "month"
    """A week begins on Monday."""
    output: Text = ""
    """By default the column itself."""

    def apply(self, chain: Chain) -> None:
        column = chain.column(self.column, needs=MOMENTS)
        _check_unit(column, self.unit, chain, "unit")
        value = call("date_trunc", self.unit, _moment(cell(column)))
        chain.write(column, self.output, Typed(value, column.parsed_type))


class DatePartsStep(Step):
    type: Literal["date_parts"]
    column: Text = ""
    parts: tuple[Part, ...] = ("year", "month", "day")
    prefix: Text = ""
    """Before each part's name. By default the column's name and `_`."""

    def apply(self, chain: Chain) -> None:
        column, outputs = chain.column(self.column, needs=MOMENTS), []
        if not self.parts:
            raise chain.broken("parts", "Choose at least one part.")
        for index, part in enumerate(self.parts):
            if part in self.parts[:index]:
                raise chain.broken(f"parts.{index}", f"{part} is listed twice.")
            _check_unit(column, part, chain, f"parts.{index}")
            value = call(_DUCKDB_NAMES.get(part, part), cell(column).tree)
            name, kind = (
                (self.prefix or f"{column.name}_") + part,
                STRING if part.endswith("name") else INTEGER,
            )
            outputs.append(Output(name, "prefix", Typed(value, kind)))
        chain.add(outputs, column.name)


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

    def apply(self, chain: Chain) -> None:
        start = chain.column(self.start, "start", MOMENTS)
        if self.until == "column":
            end = cell(chain.column(self.end, "end", MOMENTS))
        elif (value := Constant.of(self.end_value, chain, "end_value")).blank:
            raise chain.broken("end_value", "Enter a date or a time.")
        else:
            end = Typed(value.tree(start.parsed_type, start.name), start.parsed_type)
        if (kind := shared_type([start.parsed_type, end.type])) == STRING:
            raise chain.broken("end", "A time of day can only be compared with another.")
        if start.type == "time":
            _check_unit(start, self.unit, chain, "unit")
        ends = (trees.cast(each.tree, kind) for each in (cell(start), end))
        chain.add(
            [Output(self.output, "output", Typed(call("date_sub", self.unit, *ends), INTEGER))]
        )


def _check_unit(column: Column, unit: str, chain: Chain, key: str) -> None:
    if column.type == ("date" if unit in _OF_THE_CLOCK else "time"):
        raise chain.broken(
            key, f"{column.name} holds {column.type}s, which have no {unit.replace('_', ' ')}."
        )


def _moment(value: Typed) -> exp.Expr:
    """A time of day is put on some date, since DuckDB's functions take no bare time."""
    if value.type.kind == "time":
        return trees.cast(trees.text("2000-01-01"), DATE) + value.tree
    return value.tree
