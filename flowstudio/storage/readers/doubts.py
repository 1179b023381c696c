"""Warnings that a read setting answers, and the questions that all formats share."""

import re
from calendar import month_name
from collections.abc import Iterable, Mapping
from typing import Self

Settings = Mapping[str, str | int | bool]


class Doubt(str):
    """A warning, which is plain text wherever it is printed, with a question for the browser.

    `choices` maps each answer's label to the read settings that it sets. Doubts whose choices set
    the same are asked as one question.
    """

    question: str
    choices: Mapping[str, Settings]

    def __new__(cls, warning: str, question: str, choices: Mapping[str, Settings]) -> Self:
        doubt = super().__new__(cls, warning)
        doubt.question, doubt.choices = question, choices
        return doubt

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), (str(self), self.question, self.choices)

    def reworded(self, warning: str) -> "Doubt":
        return Doubt(warning, self.question, self.choices)


def which_header(warning: str, rows: Mapping[int, Iterable[str]], unit: str = "line") -> Doubt:
    """`rows` has the filled cells of each line that might be the header."""
    choices = {
        f"{unit.title()} {line}: {_glimpse(cells)}": {"header_row": line}
        for line, cells in sorted(rows.items())
    }
    return Doubt(warning, f"Which {unit} holds the column names?", choices)


def which_date_order(warning: str, value: str) -> Doubt:
    one, other = [*map(int, re.findall("[0-9]{1,4}", value)), 0, 0][:2]

    def label(first: str, day: int, month: int) -> str:
        is_date = 1 <= day <= 31 and 1 <= month <= 12
        return f"{first} first: {day} {month_name[month]}" if is_date else f"{first} first"

    choices = {
        label("Day", one, other): {"date_order": "dmy"},
        label("Month", other, one): {"date_order": "mdy"},
    }
    return Doubt(warning, f"Which date is {value.strip()}?", choices)


def which_mark(warning: str, value: str) -> Doubt:
    mark, other, name = (",", ".", "comma") if "," in value else (".", ",", "point")
    value = value.strip()
    choices = {
        f"The {name} marks thousands: {value.replace(mark, '')}": {"decimal_mark": other},
        f"The {name} marks decimals": {"decimal_mark": mark},
    }
    return Doubt(warning, f"Which number is {value}?", choices)


def _glimpse(cells: Iterable[str]) -> str:
    text = "".join(each if each.isprintable() else " " for each in ", ".join(cells)[:41])
    return text if len(text) <= 40 else text[:40] + "…"
