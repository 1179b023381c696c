"""Frames: which rows around each row a window's aggregate takes."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Literal

from sqlglot import exp

from flowstudio.core.errors import Broken
from flowstudio.core.schema import Column
from flowstudio.core.values import Value
from flowstudio.recipes import trees
from flowstudio.recipes.base import Context
from flowstudio.recipes.fields import Given

_DISTANCE = re.compile(r"-?(\d{1,19}(\.\d{0,18})?|\.\d{1,18})", re.ASCII)
_DATED = ("date", "timestamp", "timestamptz")
_SIDES = ("preceding", "following")
_MOST_STEPS = 2**31 - 1


class WindowFrame(Value):
    type: Literal["whole", "running", "rows", "range"] = "whole"
    preceding: Given = None
    """How far before the row it starts. Null is at the first row, and below 0 is after the row."""
    following: Given = 0
    """How far after the row it ends. Null is at the last row, and below 0 is before the row."""
    unit: Literal["second", "minute", "hour", "day", "week", "month", "year"] = "day"
    """For a range of dates or timestamps."""

    def tree(self, order: Sequence[Column], context: Context, field: str) -> exp.Expr:
        """`order` has the columns that the window is sorted by."""
        if self.type in ("whole", "running"):
            start, end = None, None if self.type == "whole" else Decimal(0)
        else:
            if self.type == "range" and not order:
                raise Broken("Choose a column to sort by: a range is of its values.", field=field)
            start, end = (self._distance(side, order, context, field) for side in _SIDES)
        if start is not None and end is not None and -start > end:
            raise Broken("The frame ends before it starts.", field=f"{field}.following")
        dated = self.type == "range" and order[0].type in _DATED

        def bound(distance: Decimal | None, side: str, other: str) -> tuple[str | exp.Expr, str]:
            if not distance:
                return ("UNBOUNDED", side) if distance is None else ("CURRENT ROW", "")
            size: exp.Expr = exp.Literal.number(format(distance.copy_abs(), "f"))
            if dated:
                size = trees.call(f"to_{self.unit}s", size)
            return size, side if distance > 0 else other

        first, first_side = bound(start, "PRECEDING", "FOLLOWING")
        last, last_side = bound(end, "FOLLOWING", "PRECEDING")
        kind = "RANGE" if self.type == "range" else "ROWS"
        return exp.WindowSpec(
            kind=kind, start=first, start_side=first_side, end=last, end_side=last_side
        )

    def _distance(
        self, side: str, order: Sequence[Column], context: Context, field: str
    ) -> Decimal | None:
        if (given := getattr(self, side)) is None:
            return None
        text, at = context.text(given).strip(), f"{field}.{side}"
        if text in ("", "-"):
            raise Broken("Enter a number.", field=at)
        if self.type == "range" and text != "0":
            key = order[0]
            if len(order) > 1:
                raise Broken(
                    f"A range needs one sort key, and there are {len(order)}.", field=field
                )
            if not (key.parsed_type.numeric or key.type in _DATED):
                raise Broken(
                    f"A range needs numbers or dates to sort by, and {key.name} is of type "
                    f"{key.type}.",
                    field=field,
                )
            if key.parsed_type.numeric:
                return _between_numbers(text, key, at)
        return Decimal(context.whole_number(given, at, -_MOST_STEPS, _MOST_STEPS))


def _between_numbers(text: str, key: Column, field: str) -> Decimal:
    if not _DISTANCE.fullmatch(text):
        raise Broken(f'"{text}" is not a number, written like 2.5.', field=field)
    # To add it to a wide decimal, DuckDB would round it.
    places = len(text.partition(".")[2].rstrip("0"))
    if key.parsed_type.kind == "decimal" and places > key.parsed_type.digits[1]:
        raise Broken(f"{text} has more decimal places than {key.name}, a {key.type}.", field=field)
    return Decimal(text)
